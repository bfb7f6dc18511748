// Tiles and lines of tiles, as drawings. The unit is half a tile.

import { svg } from "./dom.js";

// Places on a grid of three by three, then for the big sets of four by three.
const SMALL = ["", "4", "26", "246", "0268", "02468", "012678", "0124678", "01235678", "012345678"];
const LARGE = { 10: "01234789ab", 11: "012345789ab", 12: "0123456789ab" };
const MARGIN = 0.15;

function half(value, middle) {
  const [columns, places] = value < SMALL.length ? [3, SMALL[value]] : [4, LARGE[value]];
  return [...places].map((digit) => {
    const place = parseInt(digit, 12);
    const across = ((place % columns) / (columns - 1) - 0.5) * (columns === 3 ? 0.52 : 0.62);
    return svg("circle", {
      cx: middle + across,
      cy: (Math.floor(place / columns) - 1) * 0.26,
      r: 0.27 / columns,
    });
  });
}

function drawTile({ pips, open = [], latest }, x, y, angle) {
  const outline = (left, width, name) =>
    svg("rect", { x: left + 0.02, y: -0.48, width: width - 0.04, height: 0.96, rx: 0.12, class: name });
  const face = pips
    ? [svg("line", { y1: -0.36, y2: 0.36 }), half(pips[0], -0.5), half(pips[1], 0.5)]
    : svg("text", { y: 0.3, "font-size": 0.85, "text-anchor": "middle" }, "★");
  const ends =
    open[0] && open[1] ? outline(-1, 2, "open") : open.map((is, at) => is && outline(at - 1, 1, "open"));
  const transform = `translate(${x} ${y}) rotate(${angle})`;
  return svg("g", { class: latest ? "tile latest" : "tile", transform }, outline(-1, 2), face, ends);
}

export const tileName = (pips) => (pips ? pips.join("-") : "★");

export function loneTile(pips) {
  const attributes = { class: "lone", viewBox: "-1 -0.5 2 1", role: "img", "aria-label": tileName(pips) };
  return svg("svg", attributes, drawTile({ pips }, 0, 0, 0));
}

/** Back and forth within `width`, with doubles across the line except just after a bend. */
function snake(tiles, width) {
  let [x, y, way, bent] = [0, 0, 1, false];
  return tiles.map((tile, at) => {
    const across = tile.pips[0] === tile.pips[1] && !bent;
    const length = across ? 1 : 2;
    const room = way > 0 ? width - x : x;
    bent = length + (at < tiles.length - 1) > room;
    const place = bent
      ? { x: x + way / 2, y: y + 0.5, angle: 90 }
      : { x: x + (way * length) / 2, y, angle: across ? 90 : way > 0 ? 0 : 180 };
    [x, y, way] = bent ? [x + way, y + 2, -way] : [x + way * length, y, way];
    return place;
  });
}

/** Side by side, for a row or a pile, whose tiles need not match. */
function apart(tiles, width) {
  const across = Math.floor(width / 1.2);
  return tiles.map((_, at) => ({
    x: (at % across) * 1.2 + 0.5,
    y: Math.floor(at / across) * 2.2,
    angle: 90,
  }));
}

export function drawLine({ tiles, loose }, width, { centred }) {
  const places = (loose ? apart : snake)(tiles, width);
  const right = Math.max(...places.map(({ x, angle }) => x + (angle === 90 ? 0.5 : 1)));
  const reach = places.flatMap(({ y, angle }) => (angle === 90 ? [y - 1, y + 1] : [y - 0.5, y + 0.5]));
  const [top, bottom] = [Math.min(...reach) - MARGIN, Math.max(...reach) + MARGIN];
  const left = (centred ? (right - width) / 2 : 0) - MARGIN;
  return svg(
    "svg",
    {
      viewBox: `${left} ${top} ${width + 2 * MARGIN} ${bottom - top}`,
      preserveAspectRatio: centred ? "xMidYMid" : "xMinYMid",
      role: "img",
      "aria-label": tiles.map(({ pips }) => tileName(pips)).join(", "),
    },
    tiles.map((tile, at) => drawTile(tile, places[at].x, places[at].y, places[at].angle)),
  );
}
