// The sides, their scores and the last move, for streaming software. ?lang=fr chooses the language.

import { byId, html, refresh } from "./dom.js";
import { Stream } from "./stream.js";
import { signed } from "./words.js";

const overlay = byId("overlay");

function drawSide(side, { board, credited }) {
  const isMarked = board.outcome ? side.won : side.names.includes(credited);
  return html(
    "div",
    { class: isMarked ? "side marked" : "side" },
    html("span", { class: "name" }, side.name),
    board.scored && html("b", { class: "score" }, `${side.score}`),
  );
}

function drawLast({ outcome, moves }) {
  if (outcome) return html("p", { class: "last" }, html("b", {}, outcome));
  const move = moves.at(-1);
  if (!move) return null;
  const words = move.player ? `${move.player} · ${move.text}` : move.text;
  const awards = move.awards.map(({ player, points }) =>
    html("b", {}, player === move.player ? ` ${signed(points)}` : ` · ${player} ${signed(points)}`),
  );
  return html("p", { class: "last" }, words, awards);
}

function show(table) {
  const { board, credited, language } = table;
  document.documentElement.lang = language;
  overlay.classList.remove("offline");
  const draw = () => board && [board.sides.map((side) => drawSide(side, table)), drawLast(board)];
  refresh(overlay, [board, credited], draw);
}

const listeners = { onTable: show, onOpen() {}, onLost: () => overlay.classList.add("offline") };
new Stream(listeners, Object.fromEntries(new URLSearchParams(location.search))).open();
