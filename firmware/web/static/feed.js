// A picture that follows the device for as long as it is on the page.

import { html } from "./dom.js";

/** The next picture is asked for only once the last has come, so a slow link builds no queue. */
export function feed(path, pause, attributes) {
  const image = html("img", { hidden: true, ...attributes });

  async function load() {
    const response = await fetch(path);
    if (response.status !== 200) return;
    const old = image.src;
    image.src = URL.createObjectURL(await response.blob());
    image.hidden = false;
    await image.decode().finally(() => URL.revokeObjectURL(old));
  }

  async function next() {
    if (!image.isConnected) return;
    // The stream's own warning says when the device is away.
    if (!document.hidden && image.parentElement.offsetParent) await load().catch(() => {});
    setTimeout(next, document.body.classList.contains("offline") ? 2000 : pause);
  }

  setTimeout(next);
  return image;
}
