// What the table asks. A locked page shows the question, and an unlocked one its answers too.

import { attempt, command } from "./api.js";
import { awardWords } from "./board.js";
import { button, html, row } from "./dom.js";
import { askEvent } from "./entry.js";
import { loneTile } from "./tiles.js";
import { t } from "./words.js";

export function drawPrompt(state) {
  const { prompt, moment, unlocked, calls } = state;
  const called = calls.map(({ player, text }) =>
    html("p", { class: "asked" }, player ? `${player} · ${text}` : text),
  );
  if (!prompt) return called.length > 0 && html("div", { class: "card prompt" }, called);

  async function fix() {
    const line = await askEvent(prompt.fix, state, { instead: "" });
    if (line) await command("instead", { moment, line });
  }

  const answers = prompt.choices.map((label, choice) =>
    button(
      label,
      attempt(() => command("answer", { moment, choice })),
      { class: !choice && prompt.fix && "main" },
    ),
  );
  return html(
    "div",
    { class: `card prompt${prompt.urgent ? " urgent" : ""}` },
    called,
    row(
      prompt.tile && loneTile(prompt.tile),
      html("p", { class: "asked" }, prompt.text),
      prompt.awards.map((award) => html("p", {}, awardWords(award))),
    ),
    unlocked && row(answers, prompt.fix && button(t("Fix"), attempt(fix))),
  );
}
