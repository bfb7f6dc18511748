"""Announcing, claiming, and the last-tile warning."""

from functools import partial

from firmware.device.edits import OWN_CALLS
from firmware.device.referee import Call, announcements, call_kinds
from firmware.screens.console import Console
from firmware.screens.widgets import Item, Pad
from firmware.screens.wording import KINDS
from scoring import Kind


def call(console: Console, kind: Kind, player: str | None = None) -> None:
    made = console.referee.call(kind, console.clock(), player)
    if kind is not Kind.ANNOUNCE:
        console.say(
            console.t(KINDS[kind])
            if kind in OWN_CALLS
            else console.t("{call} Wait…", call=console.t(KINDS[kind]))
        )
    elif made.number is None and not isinstance(console.top, Announcing):
        console.open(Announcing(console, made))


def call_from_seat(console: Console, player: str) -> None:
    """A seat's one button: its own call on its own tile, and a challenge on anyone else's."""
    if kinds := call_kinds(console.keeper.game):
        call(console, kinds[player != console.referee.layer()], player)


class Announcing(Pad):
    stays = True

    def __init__(self, console: Console, made: Call) -> None:
        self._call = made
        items = [Item(str(n), partial(self._say, n)) for n in announcements(console.keeper.game)]
        super().__init__(console, console.t(KINDS[Kind.ANNOUNCE]), items)

    @property
    def alive(self) -> bool:
        return self._call in self.console.referee.calls and self._call.number is None

    def leave(self) -> None:
        self.console.referee.withdraw(self._call)

    def _say(self, number: int) -> None:
        self._call.number = number


class WhoCalled(Pad):
    def __init__(self, console: Console, made: Call) -> None:
        self._call = self.question = made
        items = [Item(name, partial(self.press_seat, name)) for name in made.callers]
        super().__init__(console, console.t("Who called?"), items)

    def press_seat(self, player: str) -> None:
        if player in self._call.callers:
            self._call.player = player

    def leave(self) -> None:
        self.console.referee.withdraw(self._call)

    def leave_hint(self) -> str:
        return self.t("Nobody")
