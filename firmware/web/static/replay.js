// One stored game, move by move.

import { action, request } from "./api.js";
import { Board } from "./board.js";
import { print } from "./controls.js";
import { choose } from "./dialogs.js";
import { button, fill, html, refresh, row } from "./dom.js";
import { dateOf, download, resumeButton } from "./history.js";
import { t } from "./words.js";

export function replayView(number, update) {
  const path = `api/history/${number}`;
  const slider = html("input", { type: "range", min: 0, oninput: () => go(slider.valueAsNumber) });
  const [heading, steps, count, tools] = [
    html("div", { class: "stack" }),
    row(),
    html("p", { role: "status" }),
    row(),
  ];
  const board = new Board(html("div", { class: "card" }, row(steps, slider, count)));
  let [game, move] = []; // With no `move`, it stays at the end.

  function go(to) {
    move = to < game.length ? Math.max(0, to) : undefined;
    update();
  }

  async function load() {
    game = await request(path, { query: move === undefined ? {} : { move } }).catch((error) => {
      if (error.status !== 400) throw error;
      move = undefined; // An undo has taken that move away.
      return request(path);
    });
  }

  async function remove(inPlay) {
    const warning = inPlay && t("This is the game in play.");
    if (!(await choose(t("Delete game {number} for good?", { number }), [[t("Delete"), true]], warning)))
      return;
    location.replace("#history");
    await request(path, { method: "DELETE" });
  }

  const step = (label, name, moves) =>
    button(label, () => go((move ?? game.length) + moves), { "aria-label": name, "data-steps": true });

  function draw(place, { unlocked, printer }, table) {
    refresh(place, [number, !game], () => game && [heading, board.element, tools]);
    if (!game) return;
    const [title, inPlay] = [`#${game.id} · ${game.title} · ${dateOf(game)}`, table?.number === game.id];
    const refusal = game.refused && t("It cannot be replayed: {text}", { text: game.refused });
    refresh(heading, [title, game.outcome, refusal, unlocked], () => [
      html("h2", {}, `${title} · ${game.outcome}`),
      html("p", { class: "error" }, refusal),
      unlocked && !refusal && row(resumeButton(game)),
    ]);
    refresh(tools, [unlocked, printer, inPlay], () => [
      download(t("Save the record"), `${path}.txt`),
      download(t("Save as CSV"), `${path}.csv`),
      unlocked && printer && action(t("Print"), () => print(number)),
      unlocked && action(t("Delete"), () => remove(inPlay)),
    ]);
    board.element.hidden = !game.board;
    if (!game.board) return;
    refresh(steps, [], () => [
      step("«", t("First move"), -Infinity),
      step("‹", t("Move back"), -1),
      step("›", t("Move on"), 1),
    ]);
    Object.assign(slider, { max: game.length, value: move ?? game.length, ariaLabel: t("Move") });
    fill(count, `${game.board.length} / ${game.length}`);
    board.show(game.board);
  }

  return { load, draw };
}
