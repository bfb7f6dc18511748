// The list of stored games, under the standings of the same period.

import { action, attempt, post, request, toast, upload } from "./api.js";
import { ask, askForm, field, fileButton } from "./dialogs.js";
import { button, html, refresh, row } from "./dom.js";
import { importButton } from "./importing.js";
import { askPeriod, dayText, periodText } from "./period.js";
import { drawLeague, nameWithPlayers } from "./standings.js";
import { language, t } from "./words.js";

const BACKUP_MEGABYTES = 30;

export const download = (label, href) => html("a", { class: "button", href, download: true }, label);

export function dateOf({ started, day }) {
  if (day) return dayText(day);
  return new Date(started * 1000).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}

/** The history's order: by date, and then by number. */
const isLater = (game, other) => (game.started === other.started ? game.id > other.id : game.started > other.started);

export function historyView(update) {
  let shown = null;
  let period = {};
  /** The oldest game on show. It stays on show, however many games come. */
  let oldestShown = null;
  /** The game whose *Older games* was tapped, until they have come. */
  let wantedAfter = null;

  /** Whether these games stop short of the oldest on show, or of the older ones that were asked for. */
  function needsMore(games) {
    const last = games.at(-1);
    const wasOnShow = oldestShown && isLater(last, oldestShown);
    const isWanted = wantedAfter && !isLater(wantedAfter, last);
    return wasOnShow || isWanted;
  }

  async function load() {
    const query = period;
    const { leagues } = await request("api/standings", { query });
    const games = [];
    let page;
    do {
      const before = games.length ? { before: games.at(-1).id } : {};
      page = await request("api/history", { query: { ...query, ...before } });
      games.push(...page.games);
    } while (page.more && needsMore(games));
    if (query !== period) return; // Another period was chosen meanwhile, and is loaded next.
    oldestShown = games.at(-1);
    shown = { period, leagues, games, more: page.more };
  }

  async function choosePeriod() {
    const chosen = await askPeriod(period);
    if (!chosen) return;
    period = chosen;
    oldestShown = null;
    wantedAfter = null;
    update();
  }

  function showOlder() {
    wantedAfter = shown.games.at(-1);
    update();
  }

  function drawList({ period, leagues, games, more }) {
    const isAllTime = !period.since && !period.until;
    const nothing = isAllTime ? t("No game yet.") : t("No game in this period.");
    return [
      row(button(t("Period: {period}", { period: periodText(period) }), choosePeriod), importButton()),
      leagues.length > 0 && html("div", { class: "leagues" }, leagues.map(drawLeague)),
      html("h2", {}, t("Games")),
      games.length ? html("ul", { class: "games" }, games.map(drawGame)) : html("p", {}, nothing),
      more && row(button(t("Older games"), showOlder)),
      row(
        download(t("Save as CSV"), `api/history.csv?${new URLSearchParams(period)}`),
        games.length > 0 && action(t("Rename a player"), rename),
        download(t("Save a backup"), "api/backup"),
        fileButton(t("Restore a backup"), null, attempt(restore)),
      ),
    ];
  }

  const draw = (place) => refresh(place, shown, () => shown && drawList(shown));
  return { load, draw };
}

async function restore(file) {
  const restored = await upload("api/backup", file, BACKUP_MEGABYTES);
  const { added, extended, known, forks, names } = restored;
  const counts = t("Games restored: {added}. Here already: {known}.", { added: added + extended, known });
  const remarks = [
    ...forks.map(([here, other]) => t("Game #{here} went two ways: the backup's is #{other}.", { here, other })),
    ...Object.entries(names).map(([old, name]) => t("{old} is called {name} here.", { old, name })),
    ...restored.tables_left_out.map((name) => t("The saved table {name} stays as it is here. The backup's differs.", { name })),
  ];
  if (remarks.length === 0) return toast(counts, { good: true });
  // A toast would be gone before they are read.
  const paragraphs = [counts, ...remarks].map((words) => html("p", {}, words));
  await ask(t("Restore a backup"), () => paragraphs, { leave: t("OK") });
}

async function rename() {
  const { players } = await request("api/players");
  const names = () => players.map((player) => html("option", { value: player }, player));
  const old = html("select", {}, names());
  const name = html("input", { list: "players", required: true });
  const fields = [
    field(t("Player"), old),
    field(t("New name"), name),
    html("datalist", { id: "players" }, names()),
    html("p", { class: "soft" }, t("Another player's name merges the two, for good.")),
  ];
  const send = () => post("api/rename", { old: old.value, new: name.value });
  const done = await askForm(t("Rename a player"), t("Rename"), fields, send);
  if (done) toast(t("Games changed: {games}.", done), { good: true });
}

/** Puts a stored game on the table, to go on with it or to correct it. */
export function resumeButton({ id, finished }) {
  async function resume() {
    await post(`api/history/${id}/resume`);
    location.hash = "";
  }
  return action(finished ? t("Correct this game") : t("Resume"), resume, { class: !finished && "main" });
}

function drawGame(game) {
  const drawSide = (side) => html("p", { class: "result" }, nameWithPlayers(side), html("b", {}, side.score));
  const link = html(
    "a",
    { class: "card", href: `#history/${game.id}` },
    html("h3", {}, `${game.title} · ${game.outcome}`),
    game.sides.map(drawSide),
    html("p", { class: "soft" }, `#${game.id} · ${dateOf(game)}`),
  );
  return html("li", {}, link);
}
