// The form for a new game. It starts from the last game's choices.

import { post, request } from "./api.js";
import { askForm, field } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { t } from "./words.js";

const LONGEST_NAME = 40;

function select(pairs, chosen, onchange = () => {}) {
  const options = pairs.map(([value, label]) =>
    html("option", { value, selected: `${value}` === `${chosen}` }, label),
  );
  return html("select", { onchange }, options);
}

function optionInput(option, value) {
  if (option.choices.length) return select(option.choices, value ?? option.default);
  return html("input", { type: "number", min: option.least, placeholder: option.default, value });
}

export async function newGame({ board, setup }) {
  const { games, names } = await request("api/setup");
  const [brief, count, seats, options] = ["p", "div", "div", "div"].map((tag) =>
    html(tag, { class: "stack" }),
  );
  const picker = select(
    games.map(({ id, name }) => [id, name]),
    setup?.game,
    showGame,
  );
  const inputs = []; // They outlive a change of game or of number, and so keep what was typed.
  let seated = board?.players.length ?? 2;
  let chosen = [];
  const offered = () => chosen.filter(([option]) => option.seats.includes(seated));

  function showSeats() {
    while (inputs.length < seated) {
      const [value, placeholder] = [
        board?.players[inputs.length],
        t("Seat {number}", { number: inputs.length + 1 }),
      ];
      inputs.push(
        html("input", { list: "names", maxlength: LONGEST_NAME, autocomplete: "off", value, placeholder }),
      );
    }
    fill(
      options,
      offered().map(([option, input]) => field(option.about, input)),
    );
    fill(
      seats,
      inputs.slice(0, seated).map((input) => field(input.placeholder, input)),
    );
  }

  function showGame() {
    const game = games.find(({ id }) => id === picker.value);
    seated = game.seats.find((number) => number >= seated) ?? game.seats.at(-1);
    const numbers = select(
      game.seats.map((number) => [number, number]),
      seated,
      () => {
        seated = Number(numbers.value);
        showSeats();
      },
    );
    const before = game.id === setup?.game ? setup.options : {};
    chosen = game.options.map((option) => [option, optionInput(option, before[option.key])]);
    const teams = game.teams.map((team) => team.join(" & ")).join(", ");
    fill(brief, game.brief, teams && html("span", {}, t("Seats that play together: {teams}.", { teams })));
    fill(count, field(t("Players"), numbers));
    showSeats();
  }

  const start = () =>
    post("api/command", {
      game: picker.value,
      players: inputs.slice(0, seated).map((input) => input.value.trim() || input.placeholder),
      options: offered()
        .filter(([option, input]) => input.value && input.value !== `${option.default}`)
        .map(([option, input]) => `${option.key}=${input.value}`),
    });

  showGame();
  const known = html(
    "datalist",
    { id: "names" },
    names.map((value) => html("option", { value })),
  );
  const warning =
    board?.length > 0 && !board.outcome && html("p", { class: "error" }, t("This ends the game in play."));
  return askForm(
    t("New game"),
    t("Start"),
    [warning, field(t("Game"), picker), brief, count, seats, known, options],
    start,
  );
}
