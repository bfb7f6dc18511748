// The list of stored games, and each player's wins and averages.

import { attempt, request, toast, upload } from "./api.js";
import { fileButton } from "./dialogs.js";
import { button, card, fill, html, row, scrolling } from "./dom.js";
import { language, t } from "./words.js";

const MOST_MEGABYTES = 1;

export const download = (label, href) => html("a", { class: "button", href, download: true }, label);

export const dateOf = ({ started }) =>
  new Date(started * 1000).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export async function historyView({ unlocked }) {
  const page = await request("api/history");
  const [list, older] = [html("ul", { class: "games" }), row()];

  function extend({ games, more }) {
    list.append(...games.map(drawGame));
    async function next() {
      extend(await request("api/history", { query: { before: games.at(-1).id } }));
    }
    fill(older, more && button(t("Older games"), attempt(next)));
  }

  async function bringIn(file) {
    const { id } = await upload("api/history", file, MOST_MEGABYTES);
    toast(t("The game is imported."), { good: true });
    location.hash = `history/${id}`;
  }

  extend(page);
  return html(
    "div",
    { class: "stack" },
    row(
      download(t("All games as CSV"), "api/history.csv"),
      unlocked && fileButton(t("Import a record"), null, attempt(bringIn)),
    ),
    page.standings.length > 0 && card(t("Players"), drawStandings(page.standings)),
    html("h2", {}, t("Games")),
    page.games.length ? list : html("p", {}, t("No game yet.")),
    older,
  );
}

function drawGame(game) {
  const link = html(
    "a",
    { class: "card", href: `#history/${game.id}` },
    html("h3", {}, `${game.title} · ${game.outcome}`),
    html("p", {}, game.scores.map((pair) => pair.join(" ")).join(" · ")),
    html("p", { class: "soft" }, `#${game.id} · ${dateOf(game)}`),
  );
  return html("li", {}, link);
}

function drawStandings(standings) {
  const titles = [t("Player"), t("Game"), t("Played"), t("Won"), t("Average")];
  const head = html(
    "tr",
    {},
    titles.map((title, at) => html("th", { scope: "col", class: at < 2 && "words" }, title)),
  );
  const lines = standings.map(({ player, title, played, won, average }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, player),
      html("td", { class: "words" }, title),
      [played, won, average].map((n) =>
        html("td", {}, n.toLocaleString(language(), { maximumFractionDigits: 1 })),
      ),
    ),
  );
  return scrolling(
    "moves",
    t("Players"),
    html("table", {}, html("thead", {}, head), html("tbody", {}, lines)),
  );
}
