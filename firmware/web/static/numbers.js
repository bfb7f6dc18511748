// The forms that take numbers: typed, tapped on a keypad, or counted from a photo of the tiles.

import { ask, field, form, mainButton } from "./dialogs.js";
import { button, fillOrHide, html, row } from "./dom.js";
import { drawDoubts, drawPicture, photoPicker } from "./photo.js";
import { drawTilePads } from "./tile-pads.js";
import { loneTile, tileName } from "./tiles.js";
import { t } from "./words.js";

const selectAll = ({ target }) => target.select();

const numberInput = ({ min, max, value }, attributes) =>
  html("input", { type: "number", min, max, value, onfocus: selectAll, ...attributes });

/** With `counting`, the answer may be the tiles of a photo in place of the number. */
export function drawNumberForm(asked, send) {
  const hasKeypad = asked.min >= 0; // A phone's own keys are then kept away. Only they have a minus.
  const input = numberInput(asked, { required: true, class: "figure", inputmode: hasKeypad && "none" });
  const ok = mainButton(t("OK"));
  const count = asked.counting && new PhotoCount(asked.counting, input, ok);
  return form(
    () => send(count?.tiles || `${input.valueAsNumber}`),
    field(asked.label, input),
    count?.tileButtons,
    count?.doubtLines,
    hasKeypad ? drawKeypad(input, ok) : [html("p", { class: "soft" }, t("A minus takes points away.")), ok],
    count?.picker,
  );
}

/** The first digit takes the place of any number that was suggested or counted. */
function drawKeypad(input, ok) {
  let typed = null;
  function set(digits) {
    typed = digits.slice(0, input.max.length);
    input.value = typed;
    input.dispatchEvent(new Event("input"));
  }
  const ownDigits = () => (input.value === typed ? typed : "");
  const digit = (value) => button(value, () => set(ownDigits() + value), { "data-steps": true });
  const erase = button("⌫", () => set(input.value.slice(0, -1)), {
    "data-steps": true,
    "aria-label": t("Erase"),
  });
  return html("div", { class: "keypad" }, [..."123456789"].map(digit), erase, digit("0"), ok);
}

const costOf = (pips, costs) => costs[tileName(pips)] ?? pips[0] + pips[1];

/** With no tile there is no count, so the reason goes with the picture. */
const drawPhoto = (reading) => [drawPicture(reading), !reading.tiles.length && drawDoubts(reading)];

/** The doubts that are left once a person has named the tile at this place. */
function doubtsLeft(doubts, place) {
  const isSettled = ({ tiles }) => tiles.length === 1 && tiles[0] === place;
  const withoutIt = ({ words, tiles }) => ({ words, tiles: tiles.filter((other) => other !== place) });
  return doubts.filter((doubt) => !isSettled(doubt)).map(withoutIt);
}

/**
 * The tiles of a photo, which always add up to the `total` on show. Typing a total takes them away.
 * The doubts stand right below them, where a phone shows them before OK.
 */
class PhotoCount {
  tileButtons = row();
  doubtLines = html("div", { class: "stack", role: "alert" });
  #tiles = [];
  #doubts = [];
  #isAwaited = false;
  #counting;
  #total;
  #ok;

  constructor(counting, total, ok) {
    this.#counting = counting;
    this.#total = total;
    this.#ok = ok;
    this.#show([], []);
    total.addEventListener("input", () => {
      this.#await(false);
      this.#show([], []);
    });
    this.picker = photoPicker(() => counting.highest, {
      label: counting.label,
      draw: drawPhoto,
      onStart: () => this.#await(true),
      onEnd: (reading) => {
        if (this.#isAwaited && reading?.tiles.length) this.#show(reading.tiles, reading.doubts);
        this.#await(false);
      },
    });
  }

  /** As the table takes them, or "" with none. */
  get tiles() {
    return this.#tiles.map(tileName).join(" ");
  }

  #await(isAwaited) {
    this.#isAwaited = isAwaited;
    this.#ok.disabled = isAwaited;
    this.tileButtons.inert = isAwaited;
  }

  #show(tiles, doubts) {
    this.#tiles = tiles;
    this.#doubts = doubts;
    const doubted = new Set(doubts.flatMap((doubt) => doubt.tiles));
    const buttons = tiles.map((pips, at) => {
      const label = `${t("Fix")} ${tileName(pips)}`;
      const attributes = { class: doubted.has(at) && "doubted", "aria-label": label };
      return button(loneTile(pips), () => this.#correct(at), attributes);
    });
    fillOrHide(this.tileButtons, buttons);
    fillOrHide(this.doubtLines, drawDoubts({ tiles, doubts }));
    if (!tiles.length) return;
    this.#total.value = tiles.reduce((sum, pips) => sum + costOf(pips, this.#counting.costs), 0);
  }

  async #correct(at) {
    const title = `${t("Fix")} ${tileName(this.#tiles[at])}`;
    const name = await ask(title, (propose) => drawTilePads(this.#counting, propose));
    if (!name) return;
    const halves = name.split("-").map(Number);
    const pips = [Math.max(...halves), Math.min(...halves)];
    const tiles = this.#tiles.map((old, place) => (place === at ? pips : old));
    this.#show(tiles, doubtsLeft(this.#doubts, at));
  }
}

/** A number for each side, of which an empty one is 0. */
export function drawPointsForm({ sides, max, counting }, send) {
  const inputs = sides.map(([, points]) =>
    numberInput({ min: 0, max, value: points || null }, { placeholder: 0, inputmode: "numeric" }),
  );

  async function countFor(side, input) {
    const asked = { label: t("Points"), min: 0, max, value: null, counting };
    const answer = await ask(side, (propose) => drawNumberForm(asked, propose));
    if (answer !== undefined) input.value = totalOf(answer, counting.costs);
  }

  const lines = sides.map(([side], at) => {
    const label = { "aria-label": `${counting?.label} · ${side}` };
    const photo = counting && button(t("Photo"), () => countFor(side, inputs[at]), label);
    return html("div", { class: "points" }, field(side, inputs[at]), photo);
  });
  const answer = () => send(inputs.map((input) => input.valueAsNumber || 0).join(" "));
  return form(answer, lines, mainButton(t("OK")));
}

/** What a number form's answer comes to, be it a number or tiles. */
function totalOf(answer, costs) {
  if (!answer.includes("-")) return Number(answer);
  const tiles = answer.split(" ").map((name) => name.split("-").map(Number));
  return tiles.reduce((sum, pips) => sum + costOf(pips, costs), 0);
}
