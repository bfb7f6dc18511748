// The chart of the race: each side's score against the moves made.

import { svg } from "./dom.js";
import { sideName, t } from "./words.js";

const [WIDTH, HEIGHT, TOP, BOTTOM, RIGHT] = [340, 140, 10, 130, 262];
const LETTER = 7;
const LABEL_HEIGHT = 13;
const LONGEST_LABEL = 10;

export function drawRace({ race, sides, target }) {
  const scores = race.flatMap((point) => point.slice(1));
  const [low, high] = [Math.min(0, ...scores), Math.max(target ?? 1, ...scores)];
  const left = 8 + LETTER * Math.max(`${low}`.length, `${high}`.length);
  const x = (moves) => left + ((RIGHT - left) * moves) / Math.max(1, race.at(-1)[0]);
  const y = (score) => BOTTOM - ((BOTTOM - TOP) * (score - low)) / (high - low);
  const rule = (score, name) => [
    svg("line", { x1: left, x2: RIGHT, y1: y(score), y2: y(score), class: name }),
    svg("text", { x: left - 5, y: y(score) + 4, "text-anchor": "end" }, score),
  ];
  const labels = spread(sides.map(({ score }) => y(score)));
  const curves = sides.map((side, at) => {
    const steps = race.map((point) => `H${x(point[0])}V${y(point[at + 1])}`).join("");
    const name = [...sideName(side)];
    const label =
      name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1).join("")}…` : name.join("");
    return svg(
      "g",
      { class: `side-${at}` },
      svg("path", { d: `M${left} ${y(0)}${steps}` }),
      svg("text", { x: RIGHT + 5, y: labels[at] + 4 }, label),
    );
  });
  return svg(
    "svg",
    {
      class: "race",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("The scores, move by move"),
    },
    rule(0),
    target ? rule(target, "target") : rule(high),
    curves,
  );
}

/** The heights, moved apart enough for a label at each. */
function spread(heights) {
  const order = heights.map((_, at) => at).sort((one, other) => heights[one] - heights[other]);
  let above = -Infinity;
  order.forEach((at, rank) => {
    const lowest = BOTTOM - LABEL_HEIGHT * (order.length - 1 - rank);
    above = heights[at] = Math.min(Math.max(heights[at], above + LABEL_HEIGHT), lowest);
  });
  return heights;
}
