// Unlocking, with the PIN or the key in the QR code.

import { action, post } from "./api.js";
import { askForm, field } from "./dialogs.js";
import { card, html, row } from "./dom.js";
import { t } from "./words.js";

export const pinInput = () => html("input", { inputmode: "numeric", autocomplete: "off", required: true });

export const sendPin = (input) => post("api/unlock", { pin: input.value.replace(/\s/g, "") });

export async function askPin({ panel, reload }) {
  const pin = pinInput();
  const help = panel
    ? t("On the device, open the menu and choose Phone.")
    : t("The PIN is on the computer, in the terminal where Dominoscope was started.");
  const send = () => sendPin(pin);
  if (await askForm(t("Unlock"), t("Unlock"), [html("p", {}, help), field(t("PIN"), pin)], send)) reload();
}

/** What a locked page shows in the place of the history. */
export function drawLockedHistory(fitted) {
  const unlock = action(t("Enter the PIN"), () => askPin(fitted), { class: "main" });
  return card(t("History"), html("p", {}, t("Give the PIN to see earlier games.")), row(unlock));
}

/** The key is taken out of the address, so that sharing the link does not share the control. */
export async function useScannedKey() {
  const [, key] = location.hash.match(/^#([\w-]{20})$/) ?? [];
  if (!key) return false;
  history.replaceState(null, "", location.pathname);
  return post("api/unlock", { pin: key });
}
