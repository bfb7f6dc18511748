// Events entered by hand. Each function gives a line of the record, or undefined if it is cancelled.

import { request } from "./api.js";
import { ask, askForm, choose, field } from "./dialogs.js";
import { button, html, row } from "./dom.js";
import { photoPicker } from "./photo.js";
import { t } from "./words.js";

/** Two taps make a tile. With `several`, tiles add up until they are confirmed. */
function askTiles(title, { highest, star }, { several = false } = {}) {
  return ask(title, (answer) => {
    const halves = [];
    const shown = html("p", { class: "news", role: "status" }, "?-?");
    const text = () =>
      halves
        .map((value, at) => (at % 2 ? `${value} ` : `${value}-`))
        .join("")
        .trim();
    const update = () => (shown.textContent = text() + (halves.length % 2 ? "?" : " ?-?"));
    function tap(value) {
      halves.push(value);
      update();
      if (halves.length === 2 && !several) answer(text());
    }
    const values = Array.from({ length: highest + 1 }, (_, value) => button(value, () => tap(value)));
    const done = () => halves.length && halves.length % 2 === 0 && answer(text());
    return [
      shown,
      html("div", { class: "pad" }, values, star && button("★", () => answer("star"))),
      row(
        button(t("Erase"), () => update(halves.pop())),
        several && button(t("OK"), done, { class: "main" }),
      ),
    ];
  });
}

async function askPlay(title, player, offers, where) {
  const tile = await askTiles(title, offers);
  if (!tile) return undefined;
  const { places } = await request("api/places", { query: { player, tile, ...where } });
  if (places.length === 1 && places[0].fits) return places[0].line;
  const question = places[0].fits ? t("Where does it lie?") : t("It does not match. Let it stand?");
  return choose(
    question,
    places.map(({ text, line }) => [text, line]),
  );
}

/** A photo fills in the total, which its owner then checks. */
function askHand(title, player, { highest, costs }) {
  const pips = html("input", { type: "number", min: 0, max: 9999, required: true, inputmode: "numeric" });
  const photo = photoPicker(
    t("Count from a photo"),
    () => highest,
    ({ counts }) => (pips.value = counts),
  );
  return askForm(
    title,
    t("OK"),
    [field(t("Pips left"), pips), costs && html("p", { class: "soft" }, costs), photo],
    () => `${player}: hand ${pips.valueAsNumber}`,
  );
}

export function askAdjustment(player) {
  const points = html("input", { type: "number", min: -9999, max: 9999, required: true });
  const fields = field(t("Points to add, or with a minus to take away"), points);
  return askForm(player, t("OK"), fields, () => `${player}: adjust ${points.valueAsNumber}`);
}

/** `where` is for api/places: the move or the reading that this one replaces, if any. */
export async function askEvent({ kind, player }, { kinds, offers }, where = null) {
  const title = player ? `${player} · ${kinds[kind]}` : kinds[kind];
  if (kind === "play") return askPlay(title, player, offers, where);
  if (kind === "hand") return askHand(title, player, offers);
  if (kind === "start" && offers.doubleDue && !where) return `start ${offers.doubleDue}`;
  if (kind === "remove" && !where)
    return choose(
      title,
      offers.removals.map(({ text, line }) => [text, line]),
    );
  const tiles = await askTiles(title, offers, { several: kind !== "start" });
  return tiles && `${player ? `${player}: ` : ""}${kind} ${tiles}`;
}

export const askSum = (title, { sums }) =>
  choose(
    title,
    sums.map((sum) => [sum, sum]),
    { pad: true },
  );
