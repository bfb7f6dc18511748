// Aiming the camera: its picture, the tiles that it finds, the play area and the verdict.

import { action, attempt, pause, post, toast } from "./api.js";
import { ask } from "./dialogs.js";
import { card, html, refresh, row } from "./dom.js";
import { feed } from "./feed.js";
import { drawArea, drawPlace, drawVerdict } from "./viewfinder.js";
import { t } from "./words.js";

const CAMERA_MS = 350;
const LOOK_MS = 500;
const FORGOTTEN_MS = 600_000;
const LAST_STEPS = ["save", "leave"];

export const cameraFeed = () =>
  feed("camera.jpg", CAMERA_MS, { class: "camera", alt: t("What the camera sees") });

/** Between games. */
export function drawCamera({ cameraFault }, fitted) {
  if (cameraFault) {
    const help = t("To use a phone as the camera, start with --camera phone.");
    const cause = html("p", { class: "verdict", lang: "en" }, cameraFault);
    return card(t("Camera"), cause, !fitted.panel && html("p", {}, help));
  }
  const begin = action(t("Aim the camera"), () => aim(fitted), { class: !fitted.aimed && "main" });
  return card(t("Camera"), cameraFeed(), row(begin));
}

function helpFor(seen) {
  if (seen.private) return t("The picture is hidden, as it could show a hand. Each ring is a tile.");
  if (seen.ready && !seen.area) return t("If spare tiles will lie in view, limit the play area to these.");
  return t("Lay a tile face up in each corner of where you will play. Each one that is found gets a ring.");
}

function drawSteps({ area, ready, seen }, propose) {
  const label = ready ? t("Save the aim") : t("Save anyway");
  const save = action(label, () => propose("save"), { class: ready && "main", disabled: !seen });
  if (area) return row(save, action(t("Use the whole view"), () => propose("whole")));
  return row(save, action(t("Limit to the tiles"), () => propose("limit"), { disabled: !seen }));
}

/** The aiming dialog. It keeps asking what the camera sees, and meanwhile the device follows no game. */
export async function aim(fitted) {
  const help = html("p", { class: "soft" });
  const picture = html("div");
  const marks = html("div");
  const viewfinder = html("div", { class: "viewfinder" }, picture, marks);
  const verdict = html("div", { role: "status" });
  const refusal = html("p", { class: "error", role: "alert" });
  const steps = html("div");
  let asked = Promise.resolve();
  let refusedAt = null;
  let situation = null;

  /** Sends a step once the one before is answered, so that a late look cannot take the camera back. */
  function send(step) {
    const answer = asked.then(() => post("api/aim", { step }));
    asked = answer.catch(() => {});
    return answer;
  }

  function show(seen, propose) {
    help.textContent = helpFor(seen);
    viewfinder.style.setProperty("--aspect", seen.aspect);
    refresh(picture, seen.private, () => !seen.private && cameraFeed());
    refresh(marks, [seen.area, seen.places], () => [drawArea(seen.area), seen.places.map(drawPlace)]);
    refresh(verdict, [seen.verdict, seen.hint], () => drawVerdict(seen));
    refresh(steps, [!seen.area, seen.ready, seen.seen], () => drawSteps(seen, propose));
    // A refusal is about the table as it was then.
    situation = `${seen.verdict} ${seen.places.length}`;
    if (situation !== refusedAt) refusal.textContent = "";
  }

  async function follow(propose) {
    const look = attempt(
      async () => show(await send("look"), propose),
      (text) => refresh(verdict, text, () => html("p", { class: "error" }, text)),
    );
    const began = Date.now();
    while (true) {
      await pause(LOOK_MS);
      if (!verdict.isConnected) return;
      if (Date.now() - began > FORGOTTEN_MS) return propose("leave");
      if (!document.hidden) await look();
    }
  }

  /** Gives the step if it closes the dialog. */
  async function take(step) {
    refusal.textContent = "";
    await send(step);
    return LAST_STEPS.includes(step) ? step : undefined;
  }

  function refuse(text) {
    refusal.textContent = text;
    refusedAt = situation;
  }

  const first = await send("open");
  function content(propose) {
    show(first, propose);
    follow(propose);
    return [help, viewfinder, verdict, refusal, steps];
  }
  const last = await ask(t("Aim the camera"), content, { submit: attempt(take, refuse) });
  await send("leave");
  if (last === "save") toast(t("Aim saved. Clear the table to play."), { good: true });
  fitted.reload();
}
