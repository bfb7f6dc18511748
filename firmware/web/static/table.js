// The live view: the board, with the prompt and the controls around its layout.

import { attempt } from "./api.js";
import { drawAiming, drawWorkbench } from "./bench.js";
import { Board } from "./board.js";
import { drawControls } from "./controls.js";
import { fixMove } from "./corrections.js";
import { button, byId, card, html, refresh, row } from "./dom.js";
import { newGame } from "./new-game.js";
import { drawPrompt } from "./prompt.js";
import { t } from "./words.js";

const [welcome, prompt, controls] = [html("div"), html("div", { "aria-live": "polite" }), html("div")];
const board = new Board(null, [prompt, controls]);
byId("live").append(welcome, board.element);

/** `state` joins what api/setup and api/live give. It is one object, changed in place. */
export function showTable(state) {
  const { unlocked, workbench, camera, moment, offers, credited, provisional } = state;
  const bench = { camera, seats: state.board?.players.length ?? 0, highest: offers?.highest ?? 6 };
  const aiming = unlocked && camera && (!state.board || !!state.board.outcome);
  refresh(byId("bench"), workbench ? bench : aiming, () =>
    workbench ? drawWorkbench(bench) : aiming && drawAiming(),
  );
  refresh(welcome, [!state.board, unlocked], () => !state.board && drawWelcome(state));
  board.element.hidden = !state.board;
  if (!state.board) return;
  const now = { ...state }; // A button acts on what was shown when it was drawn.
  refresh(prompt, [moment, state.prompt, state.calls, unlocked], () => drawPrompt(now));
  refresh(controls, [moment, offers, unlocked], () => unlocked && drawControls(now));
  board.show(state.board, {
    credited,
    provisional,
    onFix: unlocked && attempt((move) => fixMove(move, state)),
  });
}

function drawWelcome(state) {
  const start = row(button(t("New game"), () => newGame(state), { class: "main" }));
  return card(
    t("No game yet."),
    state.unlocked ? start : html("p", {}, t("Start one on the device, or unlock this page.")),
  );
}
