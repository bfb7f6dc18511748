"""The page in the system's Chromium, and a person's taps on it."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from firmware.screens.wording import KINDS
from scoring import STAR, Kind

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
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


@contextmanager
def chromium():
    expect.set_options(timeout=HUNG_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
        yield browser
        browser.close()


class Visitor:
    def __init__(self, browser, url, size, locale="en-GB", **options):
        self.context = browser.new_context(locale=locale, **size, **options)
        self.context.set_default_timeout(HUNG_MS)
        self.context.add_init_script(_LISTEN)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(url)

    @property
    def dialog(self):
        return self.page.locator("dialog")

    def tap(self, *labels, within="body"):
        for label in labels:
            self.page.locator(within).get_by_role("button", name=str(label), exact=True).click()

    def pick(self, *labels):
        self.tap(*labels, within="dialog")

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
        label, player = KINDS[event.kind], event.player
        if event.kind is Kind.PLAY and game.turn is None and len(game.players) > 1:
            self.tap(player, within=".prompt")
        if event.kind is Kind.HAND:
            self.tap(f"{label} · {player}")
            self.dialog.get_by_label("Pips left").fill(str(game.hand_value(event)))
            self.pick("OK")
        elif due := game.double_due:
            self.tap(f"{label} {due}")
        else:
            self.tap(label, within=".controls")
        if event.kind in (Kind.PLAY, Kind.START) and not game.double_due:
            self.pick(*(["★"] if event.tile == STAR else event.tile))
        moves = self.page.locator("#live .moves li")
        expect(moves.nth(len(game.events)).or_(self.dialog.locator("h2", has_text="Where"))).to_be_attached()
        if self.dialog.count():
            self.dialog.get_by_role("button", name=f"on {event.on}").click()
        game.apply(event)
        expect(moves).to_have_count(len(game.events))

    def findings(self):
        """Serious accessibility findings, and a page wider than its screen."""
        found = Axe().run(self.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        width = self.page.evaluate("document.documentElement.scrollWidth")
        wide = [f"{width} px wide"] * (width > self.page.viewport_size["width"])
        return [f"{each['id']}: {each['nodes'][0]['html']}" for each in serious] + wide
