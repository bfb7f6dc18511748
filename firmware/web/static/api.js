// Requests to the device. One that fails throws a Refusal, whose message is for the player.

import { button, byId } from "./dom.js";
import { chosenLanguage, t } from "./words.js";

const TOAST_MS = 5000;
const ANSWER_MS = 30_000;
const SLOW_MS = 2000; // After so long with no reply, a person may well tap again.
const RESEND_MS = [300, 1000];
const IN_DOUBT_MS = 120_000;

export class Refusal extends Error {}

export function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ lang: chosenLanguage(), ...query })}`;
}

/** Gives the response and its JSON, or undefined if none comes. */
async function tryOnce(url, options) {
  try {
    const signal = options.body instanceof Blob ? null : AbortSignal.timeout(ANSWER_MS);
    const response = await fetch(url, { ...options, signal });
    return { response, answer: await response.json() };
  } catch {
    return undefined;
  }
}

/** The commands that may or may not have reached the device, by what each was meant to do. */
const inDoubt = new Map();

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * A command carries a key, by which the device knows it again, so it is safe to send it until a reply comes.
 * If none does, the next tap with the same `intent` sends this very command, and not a second one.
 */
async function sendCommand(url, method, body, intent) {
  const earlier = inDoubt.get(intent);
  const isRepeat = earlier && Date.now() - earlier.since < IN_DOUBT_MS;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const options = isRepeat ? earlier.options : { method, body, headers: { "Idempotency-Key": key } };
  const doubt = () => inDoubt.set(intent, { options, since: Date.now() });
  const slow = setTimeout(doubt, SLOW_MS);
  let reply = await tryOnce(url, options);
  for (const ms of RESEND_MS) {
    if (reply) break;
    doubt();
    await pause(ms);
    reply = await tryOnce(url, options);
  }
  clearTimeout(slow);
  if (reply) inDoubt.delete(intent);
  else doubt();
  if (reply?.answer.done) inDoubt.clear(); // The game has moved on, so a later tap is a new one.
  return reply;
}

/**
 * Gives the reply's JSON, or throws a Refusal.
 * Two commands with one `intent` are the same to a person, even if their bodies differ. It defaults to the body.
 */
export async function request(path, { method = "GET", query, body, intent } = {}) {
  const url = address(path, query);
  const content = body instanceof Blob ? [body.name, body.size, body.lastModified] : body;
  const meant = JSON.stringify([method, path, query, intent ?? content]);
  const reply = await (method === "GET" ? tryOnce(url, {}) : sendCommand(url, method, body, meant));
  if (!reply) throw new Refusal(t("The device does not answer."));
  const { response, answer } = reply;
  if (response.ok) return answer;
  const wait = path === "api/unlock" && response.headers.get("Retry-After");
  if (wait) throw new Refusal(t("Too many wrong PINs. Wait {wait} s.", { wait }));
  throw Object.assign(new Refusal(sentenceOf(answer)), { status: response.status });
}

function sentenceOf({ said, error, line }) {
  const text = said ?? error;
  return line ? t("Line {line}: {text}", { line, text }) : text[0].toUpperCase() + text.slice(1);
}

export const post = (path, values, intent) =>
  request(path, { method: "POST", body: JSON.stringify(values), intent });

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
