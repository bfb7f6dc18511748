// Requests to the device. One that fails throws a Refusal, whose message is for the player.

import { byId } from "./dom.js";
import { knows, language, t } from "./words.js";

const TOAST_MS = 5000;

export class Refusal extends Error {}

export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ lang: language(), ...query })}`;
}

export async function request(path, { method = "GET", query, body } = {}) {
  let response, answer;
  try {
    response = await fetch(address(path, query), { method, body });
    answer = await response.json();
  } catch {
    throw new Refusal(t("The device does not answer."));
  }
  if (response.ok) return answer;
  const wait = path === "api/unlock" && response.headers.get("Retry-After");
  if (wait) throw new Refusal(t("Too many wrong PINs. Wait {wait} s.", { wait }));
  const text = answer.said ?? (knows(answer.error) ? t(answer.error) : t("The device refused that."));
  const sentence = text[0].toUpperCase() + text.slice(1);
  throw new Refusal(answer.line ? t("Line {line}: {text}", { line: answer.line, text }) : sentence);
}

export const post = (path, values) => request(path, { method: "POST", body: JSON.stringify(values) });

export const command = (name, values) => post("api/command", { do: name, ...values });

export function upload(path, file, megabytes, query) {
  if (file.size > megabytes * 1e6) throw new Refusal(t("The file is over {megabytes} MB.", { megabytes }));
  return request(path, { method: "POST", body: file, query });
}

let toastTimer;

export function toast(text, { good = false } = {}) {
  Object.assign(byId("toast"), { textContent: text, className: good ? "good" : "" });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), TOAST_MS);
}

/** A handler that shows its refusals. Any other error is a bug, and reaches the console. */
export function attempt(work, show = toast) {
  return async (...values) => {
    try {
      await work(...values);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(error.message);
    }
  };
}
