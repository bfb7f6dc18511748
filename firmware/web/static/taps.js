// A finger that comes down twice acts once, whatever lies beneath it the second time.

let last = { time: -Infinity };

/** Buttons marked `data-steps` may be tapped as fast as anybody likes. */
export function dropRepeats(seconds) {
  function onClick(event) {
    const target = event.isTrusted && event.target.closest("button, a");
    if (!target) return;
    const box = target.getBoundingClientRect();
    const [x, y] = event.detail ? [event.x, event.y] : [box.x + box.width / 2, box.y + box.height / 2];
    const soon = event.timeStamp - last.time < 1000 * seconds();
    const there =
      soon && last.box.left <= x && x < last.box.right && last.box.top <= y && y < last.box.bottom;
    if (target === last.target ? soon && !("steps" in target.dataset) : there) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { time: event.timeStamp, target, box };
  }
  addEventListener("click", onClick, { capture: true });
}
