// The browser's own webcam, read picture by picture. Browsers allow it on localhost, where the workbench is.

import { attempt, pause } from "./api.js";
import { ask } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { Lens } from "./lens.js";
import { drawReading, readPhoto, setPicker } from "./photo.js";
import { t } from "./words.js";

const PAUSE_MS = 300;
const QUALITY = 0.92;

export async function tryWebcam(highest) {
  const lens = new Lens();
  await lens.open();
  const [picker, set] = setPicker(highest);
  const result = html("div", { class: "stack" }, t("Reading…"));
  const read = attempt(
    async (jpeg) => fill(result, drawReading(await readPhoto(jpeg, set()))),
    (text) => fill(result, html("p", { class: "error" }, text)),
  );
  ask(t("Try your webcam"), () => [picker, result], { leave: t("Close") });
  try {
    while (result.isConnected) {
      const jpeg = lens.snapshot(QUALITY);
      if (jpeg) await read(jpeg);
      await pause(PAUSE_MS);
    }
  } finally {
    lens.close();
  }
}
