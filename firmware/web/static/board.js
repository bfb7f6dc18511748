// A game on show, live or replayed: scores, layout, race, sheet and moves.

import { button, card, html, refresh, scrolling } from "./dom.js";
import { drawRace } from "./race.js";
import { drawLine } from "./tiles.js";
import { sideName, signed, t } from "./words.js";

const HALF_TILE_REMS = [1.6, 3]; // on a phone, and on a wide screen
const MOST_SHRINKING = [1.3, 1.6]; // A phone scrolls, and twelve pips need the room.

export class Board {
  #sides = html("ul", { class: "sides" });
  #felt = html("section", { class: "card felt" });
  #race = html("div");
  #sheet = html("div");
  #moves = html("section", { class: "card" });

  /** `above` and `below` go on either side of the layout. */
  constructor(above, below) {
    const play = html("div", { class: "play" }, above, this.#felt, below);
    const record = html("div", { class: "record" }, this.#race, this.#sheet, this.#moves);
    this.element = html("div", { class: "board" }, this.#sides, play, record);
  }

  show(board, { credited = board.turn, provisional = false, onFix = null, totals = false } = {}) {
    if (totals) board = { ...board, hasLayout: false, toShow: [] };
    const { sides, scored, rounds, moves, race, players } = board;
    const width = this.#halvesAcross(board);
    refresh(
      this.#sides,
      [sides, board.phase, board.toShow, board.target, scored, credited, provisional],
      () => sides.map((side, at) => drawSide(board, side, at, credited, provisional)),
    );
    refresh(this.#felt, [board, width], () => drawFelt(board, width));
    refresh(
      this.#race,
      [race, sides, scored, board.target],
      () => scored && card(t("The race"), drawRace(board)),
    );
    refresh(this.#sheet, [rounds, sides, scored], () => scored && card(t("Score sheet"), drawSheet(board)));
    refresh(this.#moves, [moves, players, !onFix], () => drawMoves(board, onFix));
  }

  /** Tiles are as large as the screen allows, and smaller for a long layout or many trains. */
  #halvesAcross({ lines }) {
    const rems = this.#felt.clientWidth / parseFloat(getComputedStyle(document.documentElement).fontSize) - 2;
    const crowd = lines.reduce((count, { tiles }) => count + tiles.length + 6, 0);
    const wide = +(innerWidth >= 900);
    const roomy = Math.floor(rems / HALF_TILE_REMS[wide]);
    const shrinking = Math.min(MOST_SHRINKING[wide], Math.sqrt(crowd / 30));
    return Math.max(10, roomy, Math.ceil(shrinking * roomy));
  }
}

function drawSide({ scored, target, phase, toShow }, side, at, credited, provisional) {
  const showing = side.names.some((name) => toShow.includes(name));
  const playing = !["showing", "over"].includes(phase) && side.names.includes(credited);
  const turn = side.names.length > 1 ? t("{name} to play", { name: credited }) : t("to play");
  const share = target && `${Math.min(100, Math.max(0, (100 * side.score) / target))}%`;
  return html(
    "li",
    { class: `card side-${at}${side.won || showing || playing ? " on" : ""}${side.left ? " left" : ""}` },
    html("span", { class: "name" }, sideName(side)),
    scored && html("span", { class: "score" }, side.score, provisional && "?"),
    share && html("span", { class: "bar" }, html("span", { style: { width: share } })),
    html(
      "span",
      { class: "note" },
      side.won ? t("wins") : showing ? t("shows a hand") : playing ? turn : side.left && t("has left"),
    ),
  );
}

function drawFelt(board, width) {
  const { lines, outcome, hasLayout } = board;
  const several = lines.length > 1;
  const drawings = lines.map((line) =>
    html("div", { class: "line" }, several && lineTitle(line), drawLine(line, width, { centred: !several })),
  );
  return [
    html("div", { class: "row heading" }, html("h2", {}, facts(board)), drawEnds(board)),
    hasLayout &&
      html(
        "div",
        { class: several ? "layout several" : "layout" },
        lines.length ? drawings : html("p", { class: "soft" }, t("The table is empty.")),
      ),
    outcome && html("p", { class: "outcome" }, outcome),
    drawNews(board),
  ];
}

function facts({ title, lines, target, rounds, phase, scored, lowest, lastRound, moves, endless, double }) {
  const begun = Math.max(rounds.length, moves.at(-1)?.round ?? 0);
  const round = Math.max(1, begun + (phase === "opening" && !lines.length ? 1 : 0));
  return [
    title,
    scored && t("Round {round}", { round: lastRound ? `${Math.min(round, lastRound)}/${lastRound}` : round }),
    target && t("to {target}", { target }),
    double,
    endless && t("no end"),
    lowest && t("lowest wins"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function drawEnds({ ends, cover }) {
  if (cover) return html("p", { class: "news" }, html("strong", {}, t("Cover {cover} first", { cover })));
  return ends.length > 0 && html("p", { class: "soft" }, t("Open ends: {ends}", { ends: ends.join(", ") }));
}

function lineTitle({ owner, on, marker }) {
  const title = owner ?? (on ? t("From {on}", { on }) : marker !== undefined && t("Everyone"));
  return title && html("h3", {}, title, marker && ` · ${t("open to all")}`);
}

/** The latest points and their reason, for as long as no other tile has been laid. */
function drawNews({ moves }) {
  const latest = moves.findLast(
    ({ kind, awards, note }) => awards.length || note || ["play", "result"].includes(kind),
  );
  if (!latest) return null;
  if (latest.note || !(latest.player || latest.awards.length))
    return html("p", { class: "news" }, latest.note ?? latest.text);
  if (!latest.awards.length) return html("p", { class: "news" }, `${latest.player} · ${latest.text}`);
  const size = latest.awards.length > 2 ? "news many" : "news";
  return latest.awards.map((award) => html("p", { class: size }, awardWords(award)));
}

export const awardWords = (award) => [
  `${award.player} `,
  html("strong", {}, signed(award.points)),
  ` · ${award.why}`,
];

function drawSheet({ sides, rounds }) {
  const line = (label, cells) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      cells.map((cell) => html("td", {}, cell)),
    );
  const names = sides.map((side, at) => html("th", { scope: "col", class: `side-${at}` }, sideName(side)));
  const lines = rounds.map((round, at) =>
    line(round.void ? t("{round} (void)", { round: at + 1 }) : at + 1, round.points),
  );
  const head = html("thead", {}, html("tr", {}, html("th", { scope: "col" }, t("Round")), names));
  const foot = html(
    "tfoot",
    {},
    line(
      t("Total"),
      sides.map(({ score }) => score),
    ),
  );
  const sheet = scrolling("sheet", t("Score sheet"), html("table", {}, head, html("tbody", {}, lines), foot));
  requestAnimationFrame(() => (sheet.scrollTop = sheet.scrollHeight)); // Nobody scrolls a television.
  return sheet;
}

function drawMoves({ moves, sides }, onFix) {
  const rounds = [...new Set(moves.map(({ round }) => round))].reverse().map((round) => {
    const items = moves.filter((move) => move.round === round).map((move) => drawMove(move, sides, onFix));
    return [html("h3", {}, t("Round {round}", { round: round || 1 })), html("ol", {}, items.reverse())];
  });
  return [html("h2", {}, t("Moves")), scrolling("moves", t("Moves"), rounds)];
}

function drawMove({ player, text, awards, note, fix }, sides, onFix) {
  const side = sides.findIndex(({ names }) => names.includes(player));
  const points = awards.map((each) => {
    const name = each.player === player ? "" : `${each.player} `;
    return html("small", {}, html("strong", {}, name, signed(each.points)), ` · ${each.why}`);
  });
  const label = { "aria-label": `${t("Fix")} ${player ?? ""} ${text}` };
  const words = html(
    "p",
    {},
    player && html("b", { class: `side-${side}` }, `${player} `),
    text,
    points,
    note && html("small", {}, note),
  );
  return html("li", {}, words, onFix && fix && button(t("Fix"), () => onFix(fix), label));
}
