// The page that makes this browser the camera: from the scanned code to filming, one step on show at a time.

import { action, attempt, request } from "./api.js";
import { field, form, mainButton } from "./dialogs.js";
import { button, byId, fill, html, row } from "./dom.js";
import { Lens } from "./lens.js";
import { Monitor } from "./monitor.js";
import { Sender } from "./sender.js";
import { pinInput, sendPin, useScannedKey } from "./unlock.js";
import { chosenLanguage, t } from "./words.js";

/** In the address while the camera runs, so that a reload goes on filming. */
const STARTED = "?started";
const REVIVE_MS = 2000;

const scannedKey = location.hash;
const lens = new Lens();
const sender = new Sender(lens);
let isFilming = false;
let wakeLock = null;

const show = (...children) => fill(byId("step"), html("div", { class: "stack" }, children));

function noteStarted(started) {
  history.replaceState(null, "", location.pathname + (started ? STARTED : ""));
}

/** The first step, and the one to which any trouble leads back. */
async function offerToStart(trouble) {
  lens.close();
  noteStarted(false);
  const fitted = await attempt(request, (text) => (trouble = text))("api/setup");
  if (fitted && !fitted.phoneCamera) {
    const advice = t("To use a phone as the camera, start with --camera phone.");
    show(html("p", { class: "hint" }, advice), button(t("Start the camera"), null, { disabled: true }));
    return;
  }
  const error = html("p", { class: "error", role: "alert" }, trouble);
  const isLocked = fitted?.unlocked === false;
  const pin = pinInput();
  const starter = mainButton(t("Start the camera"));

  async function submit() {
    starter.disabled = true;
    try {
      if (isLocked) await sendPin(pin);
      // Browsers give the camera only to a secure page.
      if (isSecureContext) start();
      else location.assign(`https://${location.host}${location.pathname}${STARTED}${scannedKey}`);
    } finally {
      starter.disabled = false;
    }
  }

  show(
    html("h2", {}, t("Be the camera")),
    html("p", {}, t("Plug this phone in, and prop it up where it sees the whole table, from above if you can.")),
    !isSecureContext && explainWarning(),
    form(
      attempt(submit, (text) => fill(error, text)),
      isLocked && [html("p", {}, t("Give the PIN, or scan the camera's code again.")), field(t("PIN"), pin)],
      error,
      starter,
    ),
    html("a", { href: "./" }, t("Keep the score instead")),
  );
}

function explainWarning() {
  const why = t("That is because the certificate is your own computer's. The pictures go to it alone.");
  return html(
    "section",
    { class: "card" },
    html("p", {}, html("b", {}, t("The first time, the browser warns that the connection is not private."))),
    html("p", { class: "soft" }, why),
    html("p", { class: "hint" }, t("On Android, tap Advanced, then Proceed.")),
    html("p", { class: "hint" }, t("On an iPhone, tap Show Details, then visit this website.")),
  );
}

const start = attempt(async () => {
  show(html("p", { class: "hint" }, t("Allow the camera when the browser asks.")));
  await lens.open();
  if (await sender.claim()) await film();
  else askToTakeOver();
}, offerToStart);

function askToTakeOver() {
  noteStarted(false);
  const takeOver = attempt(async () => {
    show();
    await sender.claim(true);
    await film();
  }, offerToStart);
  show(
    html("h2", {}, t("Another phone is the camera")),
    html("p", {}, t("If this one takes over, the other stops, and the game goes on from what this one sees.")),
    row(
      button(t("Cancel"), () => offerToStart(), { class: "main" }),
      button(t("Take over"), takeOver),
    ),
  );
}

async function film() {
  const monitor = new Monitor(lens);
  const stop = action(t("Stop the camera"), () => sender.release());
  show(monitor.element, row(await drawLensChoice(), stop));
  noteStarted(true);
  isFilming = true;
  stayAwake();
  const reviving = setInterval(revive, REVIVE_MS);
  let ending;
  try {
    do ending = await sender.run((answer) => monitor.show(answer));
    while (ending === "forgotten" && (await sender.claim()));
  } finally {
    isFilming = false;
    clearInterval(reviving);
    monitor.close();
    wakeLock?.release();
  }
  const reasons = { released: null, locked: t("Dominoscope has restarted, with a new PIN.") };
  await offerToStart(ending in reasons ? reasons[ending] : t("Another phone has taken over."));
}

/** Nothing where there is one camera. */
async function drawLensChoice() {
  const choices = await lens.choices();
  const options = choices.map(({ deviceId, label }) =>
    html("option", { value: deviceId, selected: deviceId === lens.deviceId }, label),
  );
  const onchange = attempt(({ target }) => lens.open(target.value));
  return choices.length > 1 && html("select", { onchange, "aria-label": t("Camera") }, options);
}

const revive = attempt(async () => {
  if (!document.hidden) await lens.reopenIfEnded();
});

/** Browsers end it when the page is hidden, and may refuse it, as on a low battery. */
async function stayAwake() {
  if (!isFilming || document.hidden) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

document.addEventListener("visibilitychange", stayAwake);
addEventListener("hashchange", () => location.reload()); // The code was scanned again, with a new key.
document.documentElement.lang = chosenLanguage();
const wasStarted = location.search === STARTED;
await attempt(useScannedKey, () => {})(); // An old key leaves the page locked, and it then asks for the PIN.
const mayStart = wasStarted && isSecureContext && (await attempt(request)("api/setup"))?.unlocked;
if (mayStart) start();
else offerToStart();
