"""Aiming the camera, with a few tiles for a target."""

from firmware.camera.viewfinder import PREFERENCE, WHOLE, Framing, Viewfinder
from firmware.panel.console import Console, Screen
from firmware.panel.pages import AimPage, Page
from firmware.translations import Phrase
from hardware.gpio import Key
from vision.reading.aiming import Advice

ADVICE = {
    Advice.TOO_DARK: Phrase("Too dark"),
    Advice.GLARE: Phrase("Glare"),
    Advice.OUT_OF_FOCUS: Phrase("Out of focus"),
    Advice.LAY_TILES: Phrase("Lay tiles"),
    Advice.LOWER: Phrase("Lower"),
    Advice.HIGHER: Phrase("Higher"),
    Advice.READY: Phrase("Ready"),
}

ADVICE_HINTS = {
    Advice.TOO_DARK: Phrase("Light the table more"),
    Advice.GLARE: Phrase("Move the lamp or lay a matt cloth"),
    Advice.OUT_OF_FOCUS: Phrase("Wait, or clean the lens"),
    Advice.LAY_TILES: Phrase("One in each corner, face up"),
    Advice.LOWER: Phrase("Bring the camera down"),
    Advice.HIGHER: Phrase("Raise the camera, or centre it"),
    Advice.READY: Phrase("The tiles read well"),
}


class Aiming(Screen):
    """While it is open, the camera chooses its own focus and exposure, and no tile is a play."""

    stays = True
    aims = True
    idle_seconds = 600.0  # Both hands are on the stand.

    def __init__(self, console: Console, viewfinder: Viewfinder) -> None:
        super().__init__(console)
        self._viewfinder = viewfinder
        self._area = viewfinder.framing.area if viewfinder.framing else WHOLE
        self._pressed_at = console.clock()

    @property
    def alive(self) -> bool:
        return self.console.clock() < self._pressed_at + self.idle_seconds

    def page(self) -> Page:
        t, seen = self.t, self._viewfinder.seen
        if seen is None or self.console.faults.keys() & {"camera", "reader"}:
            return AimPage(title=t("No picture yet"), area=self._area, keys=(("B", t("Back")),))
        advice = seen[0].advice
        return AimPage(
            title=t(ADVICE[advice]),
            hint=t(ADVICE_HINTS[advice]),
            places=tuple((round(x, 2), round(y, 2)) for x, y in seen[0].places),
            area=self._area,
            arrows=(("↓", t("Limit to the tiles") if self._area == WHOLE else t("Use the whole view")),),
            keys=(("A", t("Lock") if advice is Advice.READY else t("Lock anyway")), ("B", t("Back"))),
        )

    def press(self, key: Key) -> None:
        console, seen = self.console, self._viewfinder.seen
        self._pressed_at = console.clock()
        if key is Key.B:
            console.back()
        elif seen is None:
            return
        elif key is Key.A:
            framing = Framing(self._area, focus=seen[1])
            console.host.prefer(PREFERENCE, framing.stored())
            self._viewfinder.framing = framing
            console.close_all()
            console.say(self.t("Aim saved"))
        elif key is Key.DOWN and self._area != WHOLE:
            self._area = WHOLE
        elif key is Key.DOWN:
            self._area = seen[0].around or WHOLE
            if self._area == WHOLE:
                console.say(self.t("Lay a tile in each corner of the area"))
