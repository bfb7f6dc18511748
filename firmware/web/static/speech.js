// Says aloud what has changed: points that were scored, totals, and questions.

import { recall, remember } from "./storage.js";
import { language, sideName, t } from "./words.js";

export const canSpeak = "speechSynthesis" in window;

export const isSpeaking = () => canSpeak && recall("speech") === "on";

export function toggleSpeech() {
  remember("speech", isSpeaking() ? "off" : "on");
  if (isSpeaking())
    say(t("I will call the scores.")); // A phone speaks only once a tap has made it speak.
  else speechSynthesis.cancel();
}

function say(text) {
  const utterance = new SpeechSynthesisUtterance(text.replace(/(\d)-(\d)/g, "$1 $2")); // not "six minus three"
  utterance.lang = language();
  speechSynthesis.speak(utterance);
}

export function speakChanges(before, now, remark) {
  if (isSpeaking()) news(before, now, remark).forEach(say);
}

function news(before, { board, question }, remark) {
  const totals = board.sides.map((side) => `${sideName(side)} ${side.score}`).join(", ");
  const added = board.moves.filter(({ at }) => at >= before.board.length);
  const scored = added.flatMap(({ awards }) => awards);
  const phrases = scored.map(({ player, points }) => t("{player} scores {points}.", { player, points }));
  const changed = board.sides.some((side, at) => side.score !== before.board.sides[at]?.score);
  if (remark && !scored.length) phrases.push(remark);
  if (changed) phrases.push(`${totals}.`);
  if (board.outcome && !before.board.outcome) phrases.push(board.outcome);
  if (question?.urgent && question.text !== before.question?.text) phrases.push(question.text);
  return phrases;
}
