"""The page in the system's Chromium, and a person's taps on it."""

import re
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from firmware.translations.wording import KINDS
from scoring import STAR, Kind

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_WITHOUT_WINDOWS = shutil.which("chromium-headless-shell") or CHROMIUM
"""The same engine, less all that surrounds a page, and so much quicker."""
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
HUNG_MS = 60_000

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
# The test machine has no voice, so what the page asks to be said is noted instead.
_LISTEN = "window.said = []; speechSynthesis.speak = (utterance) => said.push(utterance.text);"
# Taps come `pause` ms apart on the page's clock, however fast or slow the machine is.
_FINGER = """
let now = 0;
window.pause = 1000;
for (const name of ["pointerdown", "keydown"]) addEventListener(name, () => (now += pause), true);
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
"""
# What cannot be scrolled into view and tapped in its middle. A dialog hides all that is beneath it.
_OUT_OF_REACH = """(selector) => {
  const top = [...document.querySelectorAll("dialog")].at(-1) ?? document.body;
  const isOutOfReach = (element) => {
    element.scrollIntoView({ block: "center", inline: "nearest" });
    const box = element.getBoundingClientRect();
    const isCut = box.left < 0 || box.right > document.documentElement.clientWidth + 1;
    const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return isCut || !element.contains(onTop);
  };
  const shown = [...top.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  return shown.length ? shown.filter(isOutOfReach).map((element) => element.outerHTML) : ["nothing is shown"];
}"""
_REFUSAL = re.compile(r"Failed to load resource: .* status of (409|422|503)")


def zoomed(screen, times):
    """A browser's zoom leaves a page fewer pixels of its own."""
    return screen | {"viewport": {side: pixels // times for side, pixels in screen["viewport"].items()}}


@contextmanager
def chromium(*flags):
    """`flags` are for a camera or a certificate, which need the whole browser."""
    expect.set_options(timeout=HUNG_MS)
    with sync_playwright() as playwright:
        program = CHROMIUM if flags else _WITHOUT_WINDOWS
        browser = playwright.chromium.launch(executable_path=program, args=[*_FLAGS, *flags])
        yield browser
        browser.close()


class Visitor:
    def __init__(self, browser, url, size, locale="en-GB", **options):
        self.context = browser.new_context(locale=locale, **size, **options)
        self.context.set_default_timeout(HUNG_MS)
        self.context.add_init_script(_LISTEN + _FINGER)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(url)

    def _note(self, line):
        if line.type == "error" and not _REFUSAL.match(line.text):
            self.errors.append(line.text)

    @property
    def dialog(self):
        return self.page.locator("dialog:last-of-type")

    def button(self, label, within="body"):
        return self.page.locator(within).get_by_role("button", name=str(label), exact=True)

    def tap(self, *labels, within="body"):
        for label in labels:
            self.button(label, within).click()

    def pick(self, *labels):
        self.tap(*labels, within="dialog:last-of-type")

    def pick_tile(self, first, second):
        self.tap(first, within="dialog:last-of-type [aria-label='One half']")
        self.tap(second, within="dialog:last-of-type [aria-label='The other half']")

    def tap_twice(self, button, pause, between):
        """On one spot, with `between` awaited before the second."""
        button.click(trial=True)
        box = button.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.touchscreen.tap(*spot)
        between()
        self.page.evaluate(f"pause = {pause}")
        self.page.touchscreen.tap(*spot)
        self.page.evaluate("pause = 1000")

    def has_no_dialog(self):
        expect(self.page.locator("dialog")).to_have_count(0)

    def has_moves(self, count):
        expect(self.page.locator("#live .moves li")).to_have_count(count)

    def is_told(self, text):
        expect(self.page.locator("#toast")).to_have_text(text)

    def begin(self, game, players, **fields):
        self.tap("New game")
        self.dialog.get_by_role("combobox", name="Game").select_option(game)
        self.dialog.get_by_role("combobox", name="Players").select_option(str(len(players)))
        if fields:
            self.dialog.locator("details").evaluate("folded => folded.open = true")
        for label, text in [
            *((f"Seat {seat}", name) for seat, name in enumerate(players, 1)),
            *fields.items(),
        ]:
            self.dialog.get_by_label(label).fill(text)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def shows_scores(self, *scores):
        expect(self.page.locator(".score:visible")).to_have_text(list(map(str, scores)))

    def choose_file(self, label, file):
        with self.page.expect_file_chooser() as chooser:
            self.tap(label)
        chooser.value.set_files(file)

    def enter(self, game, event):
        """Tap in an event of a dealt game, and add it to `game`."""
        label = str(KINDS[event.kind])
        player = event.player
        if event.kind is Kind.PLAY and game.turn is None and len(game.players) > 1:
            self.tap(player, within=".prompt")
        if event.kind is Kind.HAND:
            self.tap(f"{label} · {player}")
            self.dialog.get_by_label("Pips left").fill(str(game.hand_value(event)))
            self.pick("OK")
        elif due := game.double_due:
            self.tap(f"{label} {due}")
        else:
            self.page.locator(".controls").get_by_role("button", name=label).click()
        if event.kind in (Kind.PLAY, Kind.START) and not game.double_due:
            self.pick("★") if event.tile == STAR else self.pick_tile(*event.tile)
        moves = self.page.locator("#live .moves li")
        place = self.dialog.locator("h2", has_text="on…")
        expect(moves.nth(len(game.events)).or_(place).first).to_be_attached()
        if place.count():
            self.dialog.get_by_role("button", name=str(event.on)).click()
        game.apply(event)
        self.has_moves(len(game.events))
        self.has_no_dialog()

    def out_of_reach(self, selector="a, button, input, select, summary"):
        return self.page.evaluate(_OUT_OF_REACH, selector) + self._too_wide()

    def _too_wide(self):
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return [f"{width} px wide"] if width > self.page.viewport_size["width"] else []

    def findings(self):
        """All that axe finds, and a page wider than its screen."""
        found = Axe().run(self.page).response["violations"]
        return [f"{each['id']}: {each['nodes'][0]['html']}" for each in found] + self._too_wide()
