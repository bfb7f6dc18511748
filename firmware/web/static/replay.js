// One stored game, move by move.

import { attempt, request } from "./api.js";
import { Board } from "./board.js";
import { print } from "./controls.js";
import { agree } from "./dialogs.js";
import { button, html, row } from "./dom.js";
import { dateOf, download } from "./history.js";
import { t } from "./words.js";

export async function replayView({ unlocked, printer }, number) {
  const path = `api/history/${number}`;
  const game = await request(path);

  async function remove() {
    if (!(await agree(t("Delete game {number} for good?", { number }), t("Delete")))) return;
    await request(path, { method: "DELETE" });
    location.hash = "history";
  }

  return html(
    "div",
    { class: "stack" },
    html("h2", {}, `#${game.id} · ${game.title} · ${dateOf(game)} · ${game.outcome}`),
    game.board
      ? player(path, game)
      : html("p", { class: "error" }, t("It cannot be replayed: {text}", { text: game.refused })),
    row(
      download(t("Save the record"), `${path}.txt`),
      download(t("Save as CSV"), `${path}.csv`),
      unlocked &&
        printer &&
        button(
          t("Print"),
          attempt(() => print(number)),
        ),
      unlocked && button(t("Delete"), attempt(remove)),
    ),
  );
}

function player(path, { length, board: last }) {
  const slider = html("input", {
    type: "range",
    min: 0,
    max: length,
    value: length,
    "aria-label": t("Move"),
  });
  const count = html("p", { role: "status" }, `${length} / ${length}`);
  let shown = last;
  let asking = false;

  // One request at a time: a dragged slider skips to wherever it is by then.
  const follow = attempt(async () => {
    if (asking) return;
    asking = true;
    try {
      while (shown.length !== slider.valueAsNumber) {
        shown = (await request(path, { query: { move: slider.value } })).board;
        board.show(shown);
        count.textContent = `${shown.length} / ${length}`;
      }
    } finally {
      asking = false;
    }
  });

  function step(label, name, moves) {
    function go() {
      slider.value = slider.valueAsNumber + moves;
      follow();
    }
    return button(label, go, { "aria-label": name });
  }

  slider.addEventListener("input", follow);
  const steps = [
    step("«", t("First move"), -length),
    step("‹", t("Move back"), -1),
    step("›", t("Move on"), 1),
  ];
  const board = new Board(html("div", { class: "card" }, row(steps, slider, count)));
  new ResizeObserver(() => requestAnimationFrame(() => board.show(shown))).observe(board.element);
  return board.element;
}
