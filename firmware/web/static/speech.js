// Says aloud what has changed at the table, as much of it as this browser has chosen.

import { button, html } from "./dom.js";
import { recall, remember } from "./storage.js";
import { language, t } from "./words.js";

/** From the quietest. Each says all that those before it do. */
const LEVELS = ["results", "points", "turns"];
const ENDS_OF_A_ROUND = ["domino", "blocked", "hand", "result", "void"];
const CALLED_OUT = ["domino", "blocked", "void"];

const canSpeak = "speechSynthesis" in window;

export const isSpeaking = () => canSpeak && recall("speech") === "on";

/** Null while it is silent. */
function speechLevel() {
  if (!isSpeaking()) return null;
  const chosen = recall("speechLevel");
  return LEVELS.includes(chosen) ? chosen : "turns";
}

/** The button, and while it is on, the choice of how much is said. */
export function drawSpeech(redraw) {
  if (!canSpeak) return [];

  function toggle() {
    remember("speech", isSpeaking() ? "off" : "on");
    // A phone speaks only once a tap has made it speak.
    if (isSpeaking()) say(t("I will call the scores."));
    else speechSynthesis.cancel();
    redraw();
  }

  const labels = { turns: t("Every turn"), points: t("Points"), results: t("Results") };
  const levels = Object.entries(labels).map(([value, label]) =>
    html("option", { value, selected: value === speechLevel() }, label),
  );
  const onchange = ({ target }) => remember("speechLevel", target.value);
  return [
    button(t("Speak"), toggle, { "aria-pressed": `${isSpeaking()}` }),
    isSpeaking() && html("select", { onchange, "aria-label": t("How much is said") }, levels),
  ];
}

function say(text) {
  const withoutMinus = text.replace(/(\d)-(\d)/g, "$1 $2"); // 6-3 is not "six minus three".
  const utterance = new SpeechSynthesisUtterance(withoutMinus);
  utterance.lang = language();
  speechSynthesis.speak(utterance);
}

/** `before` and `now` are what api/live gave. `remark` is the table's new verdict, if it has one. */
export function speakChanges(before, now, remark) {
  if (!isSpeaking()) return;
  const isBehind = speechSynthesis.pending; // The turn would be over before it was called.
  const chosen = LEVELS.indexOf(speechLevel());
  const most = isBehind ? Math.min(chosen, LEVELS.indexOf("points")) : chosen;
  for (const { level, text } of news(before, now, remark)) {
    if (LEVELS.indexOf(level) <= most) say(text);
  }
}

/** Each sentence in order, with the quietest level that says it. */
function* news(before, now, remark) {
  const { board, question } = now;
  const added = board.moves.filter((move) => move.at >= before.board.length);
  for (const move of added) yield* newsOfMove(move, board);

  const hasScored = added.some((move) => move.awards.length > 0);
  if (remark && !hasScored) yield { level: "points", text: remark };

  const roundResult = board.recap?.title;
  if (roundResult && roundResult !== before.board.recap?.title && !board.outcome) {
    yield { level: "results", text: roundResult };
  }

  const scoresHaveChanged = board.sides.some((side, at) => side.score !== before.board.sides[at]?.score);
  if (scoresHaveChanged) {
    const totals = board.sides.map((side) => `${side.name} ${side.score}`);
    yield { level: added.some(endsRound) ? "results" : "points", text: `${totals.join(", ")}.` };
  }

  if (board.outcome && !before.board.outcome) {
    yield { level: "results", text: board.outcome };
    if (now.series) yield { level: "results", text: now.series.text };
  }

  // A sure tile that waits for a tap is no question to call out.
  const wantsAnAnswer = question?.urgent || question?.topic === "opener";
  if (wantsAnAnswer && question.text !== before.question?.text) {
    yield { level: "points", text: question.text };
  }

  const name = playerOnTurn(now);
  if (name && name !== playerOnTurn(before)) yield { level: "turns", text: t("{name} to play", { name }) };
}

function* newsOfMove(move, board) {
  if (move.kind === "pass") yield { level: "turns", text: t("{player} passes.", { player: move.player }) };
  if (CALLED_OUT.includes(move.kind)) {
    yield { level: "results", text: move.player ? `${move.player}, ${move.text}` : move.text };
  }
  for (const award of move.awards) {
    yield { level: endsRound(move) ? "results" : "points", text: awardSentence(award, board) };
  }
}

function awardSentence({ player, points }, board) {
  const side = board.sides.find((each) => each.name === player);
  if (side?.names.length > 1) return t("{points} for {side}.", { points, side: side.name });
  return t("{player} scores {points}.", { player, points });
}

const endsRound = (move) => ENDS_OF_A_ROUND.includes(move.kind);

function playerOnTurn({ board, credited, totals }) {
  const isInPlay = !board.outcome && !totals && board.toShow.length === 0;
  return isInPlay ? credited : null;
}
