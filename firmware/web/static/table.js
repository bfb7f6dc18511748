// The live view: the board, with the controls under its layout.

import { action, attempt, post, request } from "./api.js";
import { drawAiming, drawWorkbench } from "./bench.js";
import { Board } from "./board.js";
import { drawControls } from "./controls.js";
import { byId, card, fill, html, refresh, row } from "./dom.js";
import { take } from "./forms.js";
import { newGame, savedTables } from "./new-game.js";
import { t } from "./words.js";

const [welcome, dock] = [html("div"), html("div", { class: "card dock", "aria-live": "polite" })];
const board = new Board(null, dock);
byId("live").append(welcome, board.element);

/** `table` is what api/live gives, and `fitted` what api/setup does. */
export function showTable(table, fitted) {
  const [{ unlocked, workbench, camera }, { credited, provisional, totals }] = [fitted, table];
  const bench = { camera, seats: table.board?.players.length ?? 0, highest: table.setup?.set ?? 6 };
  const aiming = unlocked && camera && (!table.board || !!table.board.outcome);
  refresh(byId("bench"), workbench ? bench : aiming, () =>
    workbench ? drawWorkbench(bench) : aiming && drawAiming(),
  );
  refresh(welcome, [!table.board, unlocked], () => !table.board && drawWelcome(table, unlocked));
  board.element.hidden = !table.board;
  if (!table.board) return;
  const shown = [table.question, table.offers, table.calls, table.board.outcome, credited, unlocked];
  refresh(dock, shown, () => drawControls(table, fitted));
  board.show(table.board, { credited, provisional, totals, onFix: unlocked && attempt(take) });
}

function drawWelcome(table, unlocked) {
  if (!unlocked)
    return card(t("No game in play."), html("p", {}, t("Start one on the device, or unlock this page.")));
  const saved = html("div", { class: "stack" });
  const start = attempt((values) => post("api/command", values));
  const show = attempt(async () => fill(saved, savedTables((await request("api/setup")).tables, start)));
  show();
  const earlier = html("a", { class: "button", href: "#history" }, t("Resume a game"));
  const begin = action(t("New game"), () => newGame(table).then(show), { class: "main" });
  return card(t("No game in play."), saved, row(begin, earlier));
}
