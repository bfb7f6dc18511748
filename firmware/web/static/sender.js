// Sends a lens's pictures to the device. Each is taken once the last has been answered, so none ever queues.

import { address, pause, post } from "./api.js";
import { recall, remember } from "./storage.js";

const STEP_MS = 190; // Five a second, without falling behind a camera that gives just so many.
const POLL_MS = 15;
const RETRY_MS = 500;
const GIVE_UP_MS = 6000;

// A slow link gets lighter pictures. Their size stays, as the device would take another for a new view.
const QUALITIES = [0.85, 0.7, 0.55, 0.45];
const SLOW_MS = 450;
const QUICK_MS = 150;

const LOCKED = 403;
const TAKEN = 409;
const FORGOTTEN = 410; // The device has restarted.

/** The device knows this browser again by it, after a reload. */
function browserName() {
  if (!recall("browser")) remember("browser", crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return recall("browser");
}

export class Sender {
  #lens;
  #ticket = null;
  #lightness = 0;

  constructor(lens) {
    this.#lens = lens;
  }

  /** False if another browser is the camera. Throws a Refusal. */
  async claim(takeOver = false) {
    const { ticket } = await post("api/camera/start", { browser: browserName(), takeOver });
    this.#ticket = ticket;
    return ticket !== null;
  }

  async release() {
    const ticket = this.#ticket;
    this.#ticket = null;
    await post("api/camera/stop", { ticket });
  }

  /**
   * Gives why it has ended: "released", "locked", "taken" or "forgotten".
   * `onAnswer` gets the device's feedback on each picture, or its `error`, or null if it is out of reach.
   */
  async run(onAnswer) {
    while (this.#ticket) {
      const takenAt = performance.now();
      const jpeg = this.#lens.snapshot(QUALITIES[this.#lightness]);
      if (!jpeg) {
        await pause(POLL_MS);
        continue;
      }
      const sentAt = performance.now();
      const { status, answer } = await this.#send(jpeg, takenAt);
      if (!this.#ticket) break;
      if (status === LOCKED) return "locked";
      if (status === TAKEN) return "taken";
      if (status === FORGOTTEN) return "forgotten";
      this.#adapt(performance.now() - sentAt);
      onAnswer(answer);
      await pause(status === 200 ? takenAt + STEP_MS - performance.now() : RETRY_MS);
    }
    return "released";
  }

  async #send(jpeg, takenAt) {
    const url = address("api/camera/frame", { ticket: this.#ticket, taken: Math.round(takenAt) });
    try {
      const response = await fetch(url, { method: "POST", body: jpeg, signal: AbortSignal.timeout(GIVE_UP_MS) });
      return { status: response.status, answer: await response.json() };
    } catch {
      return { status: null, answer: null };
    }
  }

  #adapt(roundTripMs) {
    if (roundTripMs > SLOW_MS) this.#lightness = Math.min(this.#lightness + 1, QUALITIES.length - 1);
    if (roundTripMs < QUICK_MS) this.#lightness = Math.max(this.#lightness - 1, 0);
  }
}
