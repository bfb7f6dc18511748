// A game on show, live or replayed: scores, layout, race, sheet and moves.

import { button, card, html, refresh, scrolling } from "./dom.js";
import { drawRace } from "./race.js";
import { drawLine } from "./tiles.js";
import { reason, sideName, signed, t } from "./words.js";

const HALF_TILE_REMS = [1.6, 3]; // on a phone, and on a wide screen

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

  show(board, { credited = board.turn, provisional = false, onFix = null } = {}) {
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
    const roomy = Math.floor(rems / HALF_TILE_REMS[+(innerWidth >= 900)]);
    return Math.max(10, roomy, Math.min(2 * roomy, Math.ceil(Math.sqrt(crowd / 30) * roomy)));
  }
}

function drawSide({ scored, target, phase, toShow }, side, at, credited, provisional) {
  const showing = side.names.some((name) => toShow.includes(name));
  const playing = !["showing", "over"].includes(phase) && side.names.includes(credited);
  const turn = side.names.length > 1 ? t("{name} to play", { name: credited }) : t("to play");
  const share = target && `${Math.min(100, Math.max(0, (100 * side.score) / target))}%`;
  return html(
    "li",
    { class: `card side-${at}${side.won || showing || playing ? " on" : ""}` },
    html("span", { class: "name" }, sideName(side)),
    scored && html("span", { class: "score" }, side.score, provisional && "?"),
    share && html("span", { class: "bar" }, html("span", { style: { width: share } })),
    html("span", { class: "note" }, side.won ? t("wins") : showing ? t("shows a hand") : playing && turn),
  );
}

function drawFelt(board, width) {
  const { title, lines, ends, target, outcome, rounds, phase, scored } = board;
  const begun = board.moves.at(-1)?.round ?? 0;
  const round = Math.max(rounds.length, begun) + (phase === "opening" && !lines.length ? 1 : 0);
  const facts = [
    title,
    scored && t("Round {round}", { round: Math.max(1, round) }),
    target && t("to {target}", { target }),
  ];
  const drawings = lines.map((line) => [
    lines.length > 1 && lineTitle(line),
    drawLine(line, width, { centred: lines.length === 1 }),
  ]);
  return [
    html(
      "div",
      { class: "row heading" },
      html("h2", {}, facts.filter(Boolean).join(" · ")),
      ends.length > 0 && html("p", { class: "soft ends" }, t("Open ends: {ends}", { ends: ends.join(", ") })),
    ),
    html(
      "div",
      { class: "layout" },
      lines.length ? drawings : html("p", { class: "soft" }, t("The table is empty.")),
    ),
    outcome && html("p", { class: "outcome" }, outcome),
    drawNews(board),
  ];
}

function lineTitle({ owner, on, marker }) {
  const title = owner ?? (on ? t("From {on}", { on }) : marker !== undefined && t("Everyone"));
  return title && html("h3", {}, title, marker && ` · ${t("open to all")}`);
}

/** The latest points and their reason, for as long as no other tile has been laid. */
function drawNews({ moves }) {
  const latest = moves.findLast(({ kind, awards }) => awards.length || kind === "play");
  if (!latest) return null;
  if (!latest.awards.length) return html("p", { class: "news" }, `${latest.player} · ${latest.text}`);
  return latest.awards.map((award) => html("p", { class: "news" }, awardWords(award)));
}

export const awardWords = (award) => [
  `${award.player} `,
  html("strong", {}, signed(award.points)),
  ` · ${reason(award)}`,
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
  const sheet = scrolling(
    "sheet",
    t("Score sheet"),
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, html("th", { scope: "col" }, t("Round")), names)),
      html("tbody", {}, lines),
      html(
        "tfoot",
        {},
        line(
          t("Total"),
          sides.map(({ score }) => score),
        ),
      ),
    ),
  );
  requestAnimationFrame(() => (sheet.scrollTop = sheet.scrollHeight)); // Nobody scrolls a television.
  return sheet;
}

function drawMoves({ moves, sides }, onFix) {
  const round = moves.at(-1)?.round;
  const items = [...moves].reverse().map((move) => {
    const side = sides.findIndex(({ names }) => names.includes(move.player));
    const points = move.awards.map(
      (each) => ` · ${each.player === move.player ? "" : `${each.player} `}${signed(each.points)}`,
    );
    const fixable = onFix && move.correctable && (move.round === round || move.kind === "hand");
    return html(
      "li",
      {},
      html(
        "span",
        {},
        move.player && html("b", { class: `side-${side}` }, `${move.player} `),
        move.text,
        points,
      ),
      fixable &&
        button(t("Fix"), () => onFix(move), {
          "aria-label": `${t("Fix")} ${move.player ?? ""} ${move.text}`,
        }),
    );
  });
  return [html("h2", {}, t("Moves")), scrolling("moves", t("Moves"), html("ol", {}, items))];
}
