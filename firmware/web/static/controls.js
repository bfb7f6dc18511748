// What the table asks and offers. A locked page shows the question, and an unlocked one the buttons too.

import { action, post, toast } from "./api.js";
import { deviceChoices } from "./beside.js";
import { choose } from "./dialogs.js";
import { classes, html, row } from "./dom.js";
import { awardWords } from "./felt.js";
import { take } from "./forms.js";
import { newGame } from "./new-game.js";
import { tryPhoto } from "./photo.js";
import { placeOfPlayer, sideClass } from "./sides.js";
import { loneTile } from "./tiles.js";
import { t } from "./words.js";

const FEW_PLAYERS = 4;
const FIRST_MOVES = 2;
const TOPICS_OF_READINGS = ["tile", "reading", "count"];
const MAIN_ROLES = ["enter", "again"];

/** Where an offer goes, by its role. One whose role is not named here joins the moves. */
const PLACES = {
  seat: "nowhere",
  score: "sides",
  call: "calls",
  challenge: "calls",
  undo: "corner",
  redo: "corner",
  show: "more",
  amend: "more",
  evening: "more",
};

export async function print(number) {
  await post(`api/history/${number}/print`);
  toast(t("Printing…"), { good: true });
}

function placeOf({ role }, { question, offers }) {
  if (["fix", "next"].includes(role))
    return TOPICS_OF_READINGS.includes(question?.topic) ? "question" : "more";
  const sidesHaveButtons = offers.some((offer) => offer.role === "score");
  if (role === "enter" && sidesHaveButtons) return "more";
  return PLACES[role] ?? "moves";
}

function labelOf({ role, label, player }, { credited }) {
  // The panel's words for these two are cut short.
  if (role === "undo") return t("Undo");
  if (role === "fix") return t("Fix");
  const isAnothers = player && player !== credited;
  return [label, isAnothers && html("span", { class: "name" }, ` · ${player}`)];
}

function takeUp({ key, role, label, player }) {
  const whose = role === "move" ? null : player; // *Pass* is the same button whoever's turn it has become.
  return take(key, [role, label, whose]);
}

const offerButton = (offer, label, className) =>
  action(label, () => takeUp(offer), { class: className, title: offer.details.join(", ") || null });

export function drawControls(table, fitted) {
  const { board, question, calls } = table;
  const offersAt = (place) => table.offers.filter((offer) => placeOf(offer, table) === place);
  const askedAbout = calls.find(({ text }) => text === question?.text);
  const otherCalls = calls.filter((call) => call !== askedAbout);
  const news = [
    drawTurn(table, fitted),
    otherCalls.map((call) => html("p", { class: "asked" }, callWords(call))),
  ];
  if (!fitted.unlocked) return [news, question && drawQuestion(question, askedAbout)];

  const isMain = ({ role }) => !question && MAIN_ROLES.includes(role);
  const buttonFor = (offer) => offerButton(offer, labelOf(offer, table), isMain(offer) && "main");
  const moves = offersAt("moves");
  const mainFirst = [...moves.filter(isMain), ...moves.filter((offer) => !isMain(offer))];
  const more = action(t("More…"), () => openMore(table, fitted, offersAt("more")));
  return [
    news,
    question &&
      drawQuestion(question, askedAbout, row(drawAnswers(question), offersAt("question").map(buttonFor))),
    drawCallouts(offersAt("calls"), board.players),
    drawScoring(offersAt("sides"), board.sides),
    html(
      "div",
      { class: "row controls" },
      mainFirst.map(buttonFor),
      board.outcome && action(t("New game"), () => newGame(table)),
      // Undo keeps its place whatever comes and goes, since it is tapped several times running.
      row(offersAt("corner").reverse().map(buttonFor), more),
    ),
  ];
}

/** Whose turn it is and, at the start of a game that a camera follows, that nothing need be tapped. */
function drawTurn({ board, credited, totals, question, cameraFault }, { unlocked, aimable }) {
  const isInPlay = !board.outcome && !totals && !board.toShow.length;
  if (!isInPlay || !credited) return null;
  const isWatched = unlocked && aimable && !cameraFault;
  const hasJustBegun = board.length < FIRST_MOVES && !question;
  return [
    html("p", { class: "turn" }, t("{name} to play", { name: credited })),
    isWatched && hasJustBegun && html("p", { class: "soft" }, t("Just play: the camera reads the tiles.")),
  ];
}

const callWords = ({ player, text }) => (player ? `${player} · ${text}` : text);

function drawAnswers({ answers, suggests }) {
  return answers.map((answer, place) => offerButton(answer, answer.label, place === 0 && suggests && "main"));
}

function drawQuestion({ tile, text, awards, urgent }, call, buttons) {
  const asked = html("p", { class: "asked" }, call ? callWords(call) : text);
  const points = awards.map((award) => html("p", {}, awardWords(award)));
  return html(
    "div",
    { class: classes("prompt", urgent && "urgent") },
    row(tile && loneTile(tile), asked, points),
    buttons,
  );
}

/** Many players share the buttons that have no name, and the table then asks who called. */
function drawCallouts(offers, players) {
  if (!offers.length) return null;
  const seats = players.length > FEW_PLAYERS ? [null] : players;
  const groups = seats.map((player) => {
    const own = offers.filter((offer) => offer.player === player);
    const buttons = own.map((offer) => offerButton(offer, offer.label));
    return html("div", { role: "group", "aria-label": player }, player && html("p", {}, player), buttons);
  });
  return html("div", { class: "callouts" }, groups);
}

/** In totals only, a button in each side's colour gives it a round. */
function drawScoring(offers, sides) {
  const buttons = offers.map((offer) =>
    offerButton(offer, offer.label, sideClass(placeOfPlayer(sides, offer.player))),
  );
  return buttons.length > 0 && html("div", { class: "scoring" }, buttons);
}

async function openMore(table, fitted, offers) {
  const choices = offers.map((offer) => [labelOf(offer, table), () => takeUp(offer)]);
  choices.push([t("New game"), () => newGame(table)]);
  choices.push([t("Review"), () => (location.hash = `history/${table.number}`)]);
  choices.push([t("Read a photo"), () => tryPhoto(table.setup.set)]);
  choices.push(...deviceChoices(fitted));
  if (fitted.printer) choices.push([t("Print"), () => print(table.number)]);
  const chosen = await choose(t("More…"), choices);
  await chosen?.();
}
