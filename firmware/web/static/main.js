// Joins the stream, the header and the views.

import { attempt, request, toast } from "./api.js";
import { button, byId, html, refresh } from "./dom.js";
import { historyView } from "./history.js";
import { replayView } from "./replay.js";
import { drawSpeech, isSpeaking, speakChanges } from "./speech.js";
import { remember } from "./storage.js";
import { Stream } from "./stream.js";
import { showTable } from "./table.js";
import { dropRepeats } from "./taps.js";
import { askPin, drawLockedHistory, useScannedKey } from "./unlock.js";
import { chosenLanguage, language, LANGUAGES, t } from "./words.js";

const RETRY_MS = 2000;

/** What api/live and api/setup gave last. */
let table = null;
let fitted = {};
let setupIsCurrent = false;
let isOffline = false;
let streamHasJustOpened = true;

/** The part of the history on show, if any: its `load` fetches, and its `draw` shows what came. */
let view = null;
let whyViewFailed = null;
let viewIsLoading = false;
let viewIsStale = false;
let retryTimer = null;
let listScroll = 0;

const mayLoadView = () => view && setupIsCurrent && fitted.unlocked;

const loadSetup = attempt(async () => {
  fitted = { ...(await request("api/setup")), reload: loadSetup };
  setupIsCurrent = true;
  update();
});

const stream = new Stream({
  onOpen() {
    streamHasJustOpened = true;
    setupIsCurrent = false; // After a restart the page is locked again.
    loadSetup();
  },
  onLost() {
    isOffline = true;
    draw();
  },
  onTable(next) {
    const isSameGame = !streamHasJustOpened && next.board && next.number === table.number;
    if (isSameGame) tellWhatChanged(table, next);
    table = next;
    isOffline = false;
    streamHasJustOpened = false;
    update();
  },
});

function tellWhatChanged(before, now) {
  const hasNewRemark = now.remark?.number > (before.remark?.number ?? 0);
  const remark = hasNewRemark ? now.remark.text : null;
  if (remark) toast(remark, { good: true });
  speakChanges(before, now, remark);
}

/** Draws the page. A view of the history is loaded first, and again if anything has changed meanwhile. */
async function update() {
  viewIsStale = true;
  if (!mayLoadView()) draw();
  if (viewIsLoading) return;
  viewIsLoading = true;
  while (viewIsStale && mayLoadView()) {
    viewIsStale = false;
    whyViewFailed = null;
    clearTimeout(retryTimer);
    await attempt(view.load, noteFailure)();
    draw();
  }
  viewIsLoading = false;
}

function noteFailure(text, status) {
  whyViewFailed = text;
  const isGoneForGood = status === 404;
  if (!isGoneForGood) retryTimer = setTimeout(update, RETRY_MS);
}

function draw() {
  // The page's own words change language together with the device's.
  document.documentElement.lang = table && !isOffline ? table.language : chosenLanguage();
  document.body.classList.toggle("offline", isOffline);
  const warnings = currentWarnings();
  refresh(byId("warnings"), warnings, () => warnings.map((text) => html("p", {}, text)));
  refresh(byId("demo"), [table?.demo, table?.board?.lastRound], () => table?.demo && drawDemo(table.board));
  refresh(byId("views"), !view, drawViews);
  refresh(byId("tools"), [isSpeaking(), fitted.unlocked], drawTools);
  byId("table").hidden = Boolean(view);
  byId("history").hidden = !view;
  if (view && fitted.unlocked === false) refresh(byId("history"), "locked", () => drawLockedHistory(fitted));
  else if (view) view.draw(byId("history"), fitted, table);
  else if (table && fitted.catalogue) showTable(table, fitted);
}

function currentWarnings() {
  if (isOffline) return [t("The device is out of reach. Trying again…")];
  const warnings = [...(table?.warnings ?? [])];
  if (mayLoadView() && whyViewFailed) warnings.push(whyViewFailed);
  return warnings;
}

const drawDemo = (board) => [
  t("This is a rendered game that plays itself."),
  board?.lastRound && ` ${t("It stops after round {round}.", { round: board.lastRound })}`,
];

function drawViews() {
  const link = (label, href, current) => html("a", { href, "aria-current": current && "page" }, label);
  return [link(t("Table"), "#", !view), link(t("History"), "#history", Boolean(view))];
}

function drawTools() {
  function translate({ target }) {
    remember("language", target.value);
    toast("");
    stream.open();
  }

  const names = Object.entries(LANGUAGES).map(([value, { name }]) =>
    html("option", { value, lang: value, selected: value === language() }, name),
  );
  return [
    drawSpeech(draw),
    html("select", { onchange: translate, "aria-label": t("Language") }, names),
    fitted.unlocked === false && button(t("Unlock"), () => askPin(fitted)),
  ];
}

const list = historyView(update);

/** Null for the table. */
function viewAt(hash) {
  if (hash === "#history") return list;
  const number = hash.match(/^#history\/(\d+)$/)?.[1];
  return number ? replayView(number, update) : null;
}

async function visit() {
  if (await attempt(useScannedKey)()) await loadSetup();
  if (view === list) listScroll = scrollY;
  view = viewAt(location.hash);
  whyViewFailed = null;
  draw();
  scrollTo(0, view === list ? listScroll : 0);
  update();
}

/** Browsers offer it only on HTTPS and localhost, end it when the page is hidden, and may refuse it. */
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});

function wake() {
  if (document.hidden) return;
  stream.open();
  stayAwake();
}

// A browser allows a host six connections, so tabs that nobody sees or hears give theirs up.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && !isSpeaking()) stream.close();
  wake();
});
addEventListener("online", wake); // A phone's Wi-Fi wakes after its screen.
history.scrollRestoration = "manual";
dropRepeats(() => fitted.repeatSeconds);
addEventListener("hashchange", visit);
addEventListener("resize", draw);
await visit();
stream.open();
stayAwake();
