// Questions in a modal dialog. Each gives its answer, or undefined if it is cancelled.

import { attempt } from "./api.js";
import { button, html, row } from "./dom.js";
import { t } from "./words.js";

/** `content` is given the function that answers. */
export function ask(title, content, leave = t("Cancel")) {
  return new Promise((resolve) => {
    const dialog = html("dialog", { "aria-label": title, onclose: () => answer() });
    function answer(value) {
      dialog.close();
      dialog.remove();
      resolve(value);
    }
    dialog.append(
      html(
        "div",
        { class: "stack" },
        html("h2", {}, title),
        content(answer),
        button(leave, () => answer()),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** `choices` are pairs of a label and a value. */
export function choose(title, choices, { pad = false } = {}) {
  const buttons = (answer) => choices.map(([label, value]) => button(label, () => answer(value)));
  return ask(title, (answer) => html("div", { class: pad ? "pad" : "stack" }, buttons(answer)));
}

export function choosePlayer(title, names) {
  return names.length === 1
    ? names[0]
    : choose(
        title,
        names.map((name) => [name, name]),
      );
}

export const agree = (title, verb) => choose(title, [[verb, true]]);

export const field = (label, input) => html("label", {}, label, input);

/** It stays open, with the reason, if `submit` is refused. */
export function askForm(title, verb, fields, submit) {
  return ask(title, (answer) => {
    const error = html("p", { class: "error", role: "alert" });
    const confirm = html("button", { class: "main" }, verb);
    const send = attempt(
      async () => answer(await submit()),
      (text) => (error.textContent = text),
    );
    async function onsubmit(event) {
      event.preventDefault();
      confirm.disabled = true;
      await send().finally(() => (confirm.disabled = false));
    }
    return html("form", { onsubmit }, fields, error, confirm);
  });
}

/** A button that opens the device's files, or a phone's camera. */
export function fileButton(label, accept, use) {
  const input = html("input", { type: "file", accept, hidden: true });
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) use(file);
  });
  return row(
    button(label, () => input.click()),
    input,
  );
}
