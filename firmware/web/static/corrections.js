// Putting a logged move right: its tile, its player, or a callout that was said but not pressed.

import { command } from "./api.js";
import { choose, choosePlayer } from "./dialogs.js";
import { askEvent, askSum } from "./entry.js";
import { t } from "./words.js";

export async function fixMove(move, state) {
  const { board, offers, kinds } = state;
  const place = { at: move.at, was: move.line };
  const others = board.players.filter((name) => name !== move.player);

  async function correct() {
    const line = await askEvent(move, state, { at: move.at });
    if (line) await command("correct", { ...place, line });
  }

  async function give() {
    const player = await choosePlayer(t("Who laid it?"), others);
    if (player) await command("give", { ...place, player });
  }

  async function ownCall(kind) {
    const sum = kind === "announce" ? await askSum(kinds[kind], offers) : "";
    if (sum !== undefined) await command("said", { ...place, line: `${move.player}: ${kind} ${sum}` });
  }

  async function challenge(kind) {
    const player = await choosePlayer(t("Who called?"), others);
    if (player)
      await command("said", { ...place, line: `${player}: ${kind} ${kind === "catch" ? move.player : ""}` });
  }

  if (move.kind !== "play" || !others.length) return correct();
  const calls = (offers.calls ?? []).map((kind, at) => [
    t("Said in time: {call}", { call: kinds[kind] }),
    () => (at ? challenge : ownCall)(kind),
  ]);
  const choices = [[t("Another tile"), correct], [t("Another player's"), give], ...calls];
  return (await choose(`${move.player} · ${move.text}`, choices))?.();
}
