// Reading a photo, to count a hand or to try the reader.

import { attempt, upload } from "./api.js";
import { ask, field, fileButton } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { tileName } from "./tiles.js";
import { t } from "./words.js";

const MOST_MEGABYTES = 30;

export const readPhoto = (file, set) => upload("api/photo", file, MOST_MEGABYTES, { set });

export const drawPicture = ({ picture }) =>
  html("img", { class: "reading", src: picture, alt: t("The photo, with what was read") });

/** A line for each doubt, which names the tiles that raised it. */
export function drawDoubts({ tiles, doubts }) {
  return doubts.map(({ words, tiles: places }) => {
    const names = new Set(places.map((place) => tileName(tiles[place])));
    const doubt = names.size ? `${words} (${[...names].join(", ")})` : words;
    return html("p", { class: "error" }, t("Check it: {doubt}.", { doubt }));
  });
}

export function drawReading(reading) {
  const { tiles, total } = reading;
  return [
    drawPicture(reading),
    html("p", { class: "news" }, t("Tiles: {count}. Pips: {total}.", { count: tiles.length, total })),
    html("p", {}, tiles.map(tileName).join(" ")),
    drawDoubts(reading),
  ];
}

/** The buttons, and the place where `draw` shows their reading. `set` gives the highest value. */
export function photoPicker(set, { label, onStart, onEnd, draw = drawReading } = {}) {
  const result = html("div", { class: "stack", role: "status" });
  const read = attempt(readPhoto, (text) => fill(result, html("p", { class: "error" }, text)));
  async function use(file) {
    onStart?.();
    buttons.disabled = true;
    fill(result, t("Reading…"));
    const reading = await read(file, set());
    if (reading) fill(result, draw(reading));
    buttons.disabled = false;
    onEnd?.(reading);
  }
  // From Android 14 the chooser of pictures has no camera. A computer ignores `capture`.
  const handheld = matchMedia("(any-pointer: coarse)").matches;
  const buttons = html(
    "fieldset",
    { class: "row photo" },
    label && html("legend", {}, label),
    handheld && fileButton(t("Take a photo"), "image/*", use, "environment"),
    fileButton(t("Choose a photo"), "image/*,.heic,.heif", use),
  );
  return [buttons, result];
}

export function setPicker(highest) {
  const options = [6, 9, 12, 15].map((value) => html("option", { selected: value === highest }, value));
  const select = html("select", {}, options);
  return [field(t("The highest value in the set"), select), () => select.value];
}

export function tryPhoto(highest) {
  const [picker, set] = setPicker(highest);
  return ask(t("Read a photo"), () => [picker, photoPicker(set)], { leave: t("Close") });
}
