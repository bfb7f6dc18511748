// Unlocking, with the PIN on the panel or the key in its QR code.

import { post } from "./api.js";
import { askForm, field } from "./dialogs.js";
import { html } from "./dom.js";
import { t } from "./words.js";

export function askPin() {
  const pin = html("input", { inputmode: "numeric", autocomplete: "off", required: true });
  const help = html("p", {}, t("On the device, open the menu and choose Phone."));
  return askForm(t("Unlock"), t("Unlock"), [help, field(t("PIN"), pin)], () =>
    post("api/unlock", { pin: pin.value.replace(/\s/g, "") }),
  );
}

/** The key is taken out of the address, so that sharing the link does not share the control. */
export async function useScannedKey() {
  const [, key] = location.hash.match(/^#([\w-]{20})$/) ?? [];
  if (!key) return false;
  history.replaceState(null, "", location.pathname);
  return post("api/unlock", { pin: key });
}
