// The page's languages. As on the panel, the English phrase is the key.

import { recall } from "./storage.js";

export const LANGUAGES = await (await fetch("api/words")).json();

export function chosenLanguage() {
  const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wanted.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

/** The language on show, which follows the chosen one as soon as the device has answered in it. */
export const language = () => document.documentElement.lang;

export function t(phrase, values = {}) {
  const text = LANGUAGES[language()].phrases[phrase] ?? phrase;
  return text.replace(/\{(\w+)\}/g, (blank, name) => values[name] ?? blank);
}

export const signed = (points) => (points > 0 ? `+${points}` : `${points}`);
