// What stands beside the board: the simulator's workbench, or the codes for phones and the camera's picture.

import { aim, drawCamera } from "./aiming.js";
import { drawWorkbench } from "./bench.js";
import { ask } from "./dialogs.js";
import { byId, card, html, refresh, row } from "./dom.js";
import { drawInvitation, drawOwnCamera } from "./invitation.js";
import { t } from "./words.js";

/** `table` is what api/live gives, and `fitted` what api/setup does. */
export function showBeside(table, fitted) {
  if (fitted.workbench) {
    const seats = table.board?.players.length ?? 0;
    const { camera, phoneCamera } = fitted;
    const bench = { camera, phoneCamera, seats, highest: table.setup?.set ?? 6 };
    refresh(byId("bench"), bench, () => drawWorkbench(bench));
    return;
  }
  const isBetweenGames = !table.board || !!table.board.outcome;
  const lacksItsPhone = fitted.phoneCamera && !!table.cameraFault;
  const isTheComputer = fitted.local && !fitted.panel;
  const wantsPhones = isBetweenGames || (lacksItsPhone && !table.totals);
  const awaitsItsCamera = isBetweenGames && lacksItsPhone;
  const mayInvite = fitted.unlocked && (isTheComputer || awaitsItsCamera);
  const showsCodes = mayInvite && wantsPhones;
  const hasCamera = fitted.camera && !lacksItsPhone;
  const showsCamera = fitted.unlocked && hasCamera && !table.private;

  function draw() {
    const codes = showsCodes && card(t("Phones"), drawPhones(lacksItsPhone));
    const camera = showsCamera && drawCamera(table, fitted);
    return (codes || camera) && html("div", { class: isTheComputer ? "stack inviting" : "stack" }, codes, camera);
  }
  refresh(byId("bench"), [showsCodes, showsCamera, table.cameraFault, fitted.aimed], draw);
}

const drawPhones = (offersOwnCamera) => [drawInvitation(), offersOwnCamera && row(drawOwnCamera())];

/** For the menu of a game in play: pairs of a label and what it does. */
export function deviceChoices(fitted) {
  const choices = [];
  if (fitted.aimable) choices.push([t("Aim the camera"), () => aim(fitted)]);
  if (!fitted.workbench) {
    const showCodes = () => ask(t("Phones"), () => drawPhones(fitted.phoneCamera), { leave: t("Close") });
    choices.push([t("Phones"), showCodes]);
  }
  return choices;
}
