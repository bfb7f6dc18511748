"""Aiming the camera, with a few tiles for a target."""

from firmware.camera.viewfinder import PREFERENCE, WHOLE, Viewfinder
from firmware.panel.console import Console, Screen
from firmware.panel.pages import AimPage, Page
from firmware.translations.advice import ADVICE, ADVICE_HINTS, NO_CORNERS
from hardware.gpio import Key
from vision.reading.aiming import Advice, Aim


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
        t = self.t
        aim = self._latest_aim()
        is_blind = "camera" in self.console.faults or "reader" in self.console.faults
        back = ("B", t("Back"))
        if aim is None or is_blind:
            return AimPage(title=t("No picture yet"), area=self._area, keys=(back,))
        change_area = t("Limit to the tiles") if self._area == WHOLE else t("Use the whole view")
        lock = t("Lock") if aim.advice is Advice.READY else t("Lock anyway")
        return AimPage(
            title=t(ADVICE[aim.advice]),
            hint=t(ADVICE_HINTS[aim.advice]),
            places=tuple((round(x, 2), round(y, 2)) for x, y in aim.places),
            area=self._area,
            arrows=(("↓", change_area),),
            keys=(("A", lock), back),
        )

    def press(self, key: Key) -> None:
        self._pressed_at = self.console.clock()
        aim = self._latest_aim()
        if key is Key.B:
            self.console.back()
        elif key is Key.A and aim is not None:
            self._lock()
        elif key is Key.DOWN and aim is not None:
            self._change_area(aim)

    def _latest_aim(self) -> Aim | None:
        seen = self._viewfinder.seen
        return None if seen is None else seen.aim

    def _lock(self) -> None:
        framing = self._viewfinder.chosen(self._area)
        self.console.host.prefer(PREFERENCE, framing.stored())
        self._viewfinder.framing = framing
        self.console.close_all()
        self.console.say(self.t("Aim saved"))

    def _change_area(self, aim: Aim) -> None:
        """From the whole view to the part round the tiles, or back."""
        if self._area != WHOLE:
            self._area = WHOLE
            return
        self._area = aim.around or WHOLE
        if self._area == WHOLE:
            self.console.say(self.t(NO_CORNERS))
