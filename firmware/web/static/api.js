// Requests to the device. One that fails throws a Refusal, whose message is for the player.

import { button, byId } from "./dom.js";
import { chosenLanguage, t } from "./words.js";

const TOAST_MS = 5000;

export class Refusal extends Error {}

export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ lang: chosenLanguage(), ...query })}`;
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
  const text = answer.said ?? answer.error;
  const sentence = text[0].toUpperCase() + text.slice(1);
  const message = answer.line ? t("Line {line}: {text}", { line: answer.line, text }) : sentence;
  throw Object.assign(new Refusal(message), { status: response.status });
}

export const post = (path, values) => request(path, { method: "POST", body: JSON.stringify(values) });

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
      return await work(...values);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(error.message, error.status);
    }
  };
}

export const action = (label, work, attributes) => button(label, attempt(work), attributes);
