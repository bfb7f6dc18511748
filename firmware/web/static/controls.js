// The buttons of an unlocked page: whatever the game allows now, and each player's callouts.

import { attempt, command, post, toast } from "./api.js";
import { agree, choose, choosePlayer } from "./dialogs.js";
import { button, html, row } from "./dom.js";
import { askAdjustment, askEvent, askSum } from "./entry.js";
import { newGame } from "./new-game.js";
import { tryPhoto } from "./photo.js";
import { t } from "./words.js";

const FEW_PLAYERS = 4;
const ENTERED = ["remove", "deal", "play"];
const ON_TURN = ["draw", "pass"];
const PLAIN = ["domino", ...ON_TURN, "stuck", "topple"];

const action = (label, work, attributes) => button(label, attempt(work), attributes);

async function add(answer) {
  const line = await answer;
  if (line) await command("add", { line });
}

export async function print(number) {
  await post(`api/history/${number}/print`);
  toast(t("Printing…"), { good: true });
}

export function drawControls(state) {
  const { board, offers, moment, canUndo } = state;
  const seats = !board.outcome && offers.calls && board.players.map((player) => callouts(state, player));
  const moves = row(
    board.outcome ? again(state) : [entries(state), plain(state)],
    action(t("Undo"), () => command("undo", { moment }), { disabled: !canUndo }),
    action(t("More…"), () => more(state)),
  );
  // A row for each of many players would push the moves off a phone's screen.
  const rows = board.players.length > FEW_PLAYERS ? [moves, seats] : [seats, moves];
  return html("section", { class: "card controls", "aria-label": t("Controls") }, rows);
}

const allowedTo = ({ board, offers }, kind) =>
  board.players.filter((_, at) => offers.seats[at].includes(kind));

function again(state) {
  const { game, options } = state.offers;
  const same = {
    game,
    players: state.board.players,
    options: Object.entries(options).map((pair) => pair.join("=")),
  };
  return [
    action(t("Same again"), () => command("new", same), { class: "main" }),
    action(t("New game"), () => newGame(state)),
  ];
}

function entries(state) {
  const { kinds, credited, offers, prompt } = state;
  const enter = (label, kind, player) =>
    action(label, () => add(askEvent({ kind, player }, state)), { class: !prompt && "main" });
  const kind = ENTERED.find((each) => allowedTo(state, each).includes(credited));
  return [
    offers.table.includes("start") && enter(`${kinds.start} ${offers.doubleDue ?? ""}`.trim(), "start"),
    kind && enter(kinds[kind], kind, credited),
    allowedTo(state, "hand").map((player) => enter(`${kinds.hand} · ${player}`, "hand", player)),
  ];
}

function plain(state) {
  const { kinds, credited, offers, board, moment } = state;
  const buttons = PLAIN.map((kind) => {
    const allowed = allowedTo(state, kind);
    const names = ON_TURN.includes(kind) && allowed.includes(credited) ? [credited] : allowed;
    async function work() {
      const player = await choosePlayer(kinds[kind], names);
      if (player) await add(`${player}: ${kind}`);
    }
    return names.length > 0 && action(kinds[kind], work);
  });
  const mayMoveOn =
    credited && board.players.length > 1 && (board.phase === "opening" || (state.prompt && board.turn));
  return [
    buttons,
    offers.table.includes("blocked") && action(kinds.blocked, () => add("blocked")),
    mayMoveOn && action(t("Next player"), () => command("next", { moment })),
  ];
}

function callouts({ kinds, offers }, player) {
  async function call(kind) {
    await command("call", { player, kind }); // At once, so that claims wait while the number is picked.
    if (kind !== "announce") return;
    const number = await askSum(`${player} · ${kinds[kind]}`, offers);
    await (number === undefined
      ? command("withdraw", { player })
      : command("call", { player, kind, number }));
  }
  const buttons = offers.calls.map((kind) => action(kinds[kind], () => call(kind)));
  return html(
    "div",
    { class: "row seat", role: "group", "aria-label": player },
    html("p", {}, player),
    buttons,
  );
}

async function more(state) {
  const { kinds, offers, printer, number } = state;
  const adjustable = allowedTo(state, "adjust");

  async function adjust() {
    const player = await choosePlayer(t("Whose score?"), adjustable);
    if (player) await add(askAdjustment(player));
  }

  async function voidRound() {
    if (await agree(t("Points already scored stay. Nothing is added for the hands."), kinds.void))
      await add("void");
  }

  const choices = [
    [t("New game"), () => newGame(state)],
    adjustable.length > 0 && [t("Adjust a score"), adjust],
    offers.table.includes("void") && [kinds.void, voidRound],
    [t("Read a photo"), () => tryPhoto(offers.highest)],
    printer && [t("Print"), () => print(number)],
  ];
  await (
    await choose(t("More…"), choices.filter(Boolean))
  )?.();
}
