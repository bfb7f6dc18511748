// The browser's own webcam, read picture by picture. Browsers allow it on localhost, where the workbench is.

import { attempt, Refusal } from "./api.js";
import { ask } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { drawReading, readPhoto, setPicker } from "./photo.js";
import { t } from "./words.js";

const PAUSE_MS = 300;

async function openWebcam() {
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { width: 1920, facingMode: "environment" } });
  } catch (error) {
    throw new Refusal(t("The browser gives no webcam ({cause}).", { cause: error.name }));
  }
}

function snapshot(video) {
  const canvas = html("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
}

export async function tryWebcam(highest) {
  const stream = await openWebcam();
  const video = Object.assign(html("video", { playsinline: true }), { srcObject: stream, muted: true });
  const [picker, set] = setPicker(highest);
  const result = html("div", { class: "stack" }, t("Reading…"));
  const read = attempt(
    async () => fill(result, drawReading(await readPhoto(await snapshot(video), set()))),
    (text) => fill(result, html("p", { class: "error" }, text)),
  );
  ask(t("Try your webcam"), () => [picker, result], { leave: t("Close") });
  try {
    await video.play();
    while (result.isConnected) {
      await read();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  } finally {
    stream.getTracks().forEach((track) => track.stop());
  }
}
