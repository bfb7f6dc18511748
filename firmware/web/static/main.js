// Joins the stream, the header and the two views.

import { attempt, request } from "./api.js";
import { button, byId, fill, html, refresh } from "./dom.js";
import { historyView } from "./history.js";
import { replayView } from "./replay.js";
import { canSpeak, isSpeaking, speakChanges, toggleSpeech } from "./speech.js";
import { remember } from "./storage.js";
import { Stream } from "./stream.js";
import { showTable } from "./table.js";
import { askPin, useScannedKey } from "./unlock.js";
import { language, t } from "./words.js";

const state = {};
let table = null;
let offline = false;
let visits = 0;

const inHistory = () => location.hash.match(/^#history(?:\/(\d+))?$/);

const loadSetup = attempt(async () => {
  Object.assign(state, await request("api/setup"));
  draw();
});

const stream = new Stream({
  onOpen: loadSetup, // After a restart the page is locked again.
  onLost() {
    offline = true;
    draw();
  },
  onTable(next) {
    speakChanges(table, next);
    [table, offline] = [next, false];
    Object.assign(state, next);
    draw();
  },
});

function draw() {
  document.documentElement.lang = language();
  document.body.classList.toggle("offline", offline);
  const warnings = offline ? [t("The device is out of reach. Trying again…")] : (state.warnings ?? []);
  refresh(byId("warnings"), warnings, () => warnings.map((text) => html("p", {}, text)));
  refresh(byId("views"), !inHistory(), drawViews);
  refresh(byId("tools"), [isSpeaking(), state.unlocked], drawTools);
  byId("table").hidden = !!inHistory();
  byId("history").hidden = !inHistory();
  if (table && state.kinds && !inHistory()) showTable(state);
}

function drawViews() {
  const link = (label, href, current) => html("a", { href, "aria-current": current && "page" }, label);
  return [link(t("Table"), "#", !inHistory()), link(t("History"), "#history", !!inHistory())];
}

function drawTools() {
  const [other, name] = language() === "fr" ? ["en", "English"] : ["fr", "Français"];

  function translate() {
    remember("language", other);
    table = null;
    stream.open();
    visit();
  }

  return [
    canSpeak && button(t("Speak"), () => draw(toggleSpeech()), { "aria-pressed": `${isSpeaking()}` }),
    button(name, translate, { lang: other }),
    state.unlocked === false && button(t("Unlock"), async () => (await askPin()) && visit()),
  ];
}

const visit = attempt(async () => {
  const turn = ++visits;
  await attempt(useScannedKey)();
  await loadSetup();
  const [wanted, number] = inHistory() ?? [];
  fill(byId("history"));
  const view = wanted && (await (number ? replayView(state, number) : historyView(state)));
  if (turn === visits) fill(byId("history"), view);
});

// A browser allows a host six connections, so tabs that nobody sees or hears give theirs up.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) stream.open();
  else if (!isSpeaking()) stream.close();
});
addEventListener("hashchange", visit);
addEventListener("resize", draw);
await visit();
stream.open();
