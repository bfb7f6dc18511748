"""The panel and its buttons as the players meet them: the table's screen, and menus stacked over it."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from firmware.device.keeper import Keeper
from firmware.device.pairing import Pairing
from firmware.device.referee import Referee
from firmware.device.viewfinder import Viewfinder
from firmware.screens.pages import Display, Page
from firmware.screens.wording import FAULTS, NOTICES, refusal_text
from firmware.translations import Translator
from hardware.driver import Clock
from hardware.errors import Fault
from hardware.gpio import Key, Press
from hardware.printer import Printer

BANNER_SECONDS = 2.5
REMINDER_SECONDS = 8.0
IDLE_SECONDS = 60.0
"""How long a forgotten menu may hide a game in play."""


class Screen(ABC):
    stays = False
    """Whether it is unaffected by the log. Any other holds new tiles back, and closes if the log changes."""
    aims = False
    """Whether the camera is being aimed, and so watches no game, while it is open."""
    idle_seconds = IDLE_SECONDS
    question: object = None
    """Set on a screen that wants a person's attention: what it asks about."""

    def __init__(self, console: "Console") -> None:
        self.console = console
        self.keeper = console.keeper

    @property
    def t(self) -> Translator:
        return self.keeper.t

    @property
    def alive(self) -> bool:
        return True

    @abstractmethod
    def page(self) -> Page: ...

    @abstractmethod
    def press(self, key: Key) -> None:
        """May raise what the keeper's actions raise. Over the table's screen, B always leads back."""

    def press_seat(self, player: str) -> None:  # noqa: B027
        """Only the table's screen hears seat buttons, whatever is open over it."""


class Console:
    def __init__(self, keeper: Keeper, clock: Clock, front: Callable[["Console"], Screen]) -> None:
        self.keeper = keeper
        self.clock = clock
        self.referee = Referee(keeper, self.say)
        self.faults: dict[str, Fault] = {}
        self.printer: Printer | None = None
        self.pairing: Pairing | None = None
        """Set once the page is being served."""
        self.viewfinder: Viewfinder | None = None
        """Set if there is a camera."""
        self.shutting_down = False
        self.totals_seen = -1
        """The keeper's revision at which the last round's totals were acknowledged."""
        self.stack: list[Screen] = []
        self._choose_front = front
        self._front: tuple[object, Screen] | None = None
        self._revision = keeper.revision
        self._match = keeper.match
        self._banner = ("", 0.0)
        self._pressed_at = clock()

    @property
    def t(self) -> Translator:
        return self.keeper.t

    @property
    def front(self) -> Screen:
        """The screen that the state of the table calls for."""
        keeper, head = self.keeper, self.keeper.proposal
        state = (
            (keeper.revision, keeper.opener, keeper.t.language, self.totals_seen, self.referee.unclaimed),
            head and (head.key, head.answer, head.ask, head.choices, head.tiles),
        )
        if self._front is None or self._front[0] != state:
            self._front = (state, self._choose_front(self))
        return self._front[1]

    @property
    def top(self) -> Screen:
        self._tidy()
        return self.stack[-1] if self.stack else self.front

    def open(self, screen: Screen) -> None:
        self._tidy()
        self.stack.append(screen)
        self._pressed_at = self.clock()

    def back(self) -> None:
        del self.stack[-1:]

    def close_all(self) -> None:
        self.stack.clear()

    def say(self, text: str) -> None:
        self._banner = (text, self.clock() + BANNER_SECONDS)

    def warn(self, device: str) -> None:
        self.say(self.t(FAULTS[device]))

    def refuse(self, error: Exception) -> None:
        self.say(refusal_text(self.t, error))

    def press(self, press: Press) -> None:
        self._banner, self._pressed_at = ("", 0.0), self.clock()
        players = self.keeper.game.players if self.keeper.match else ()
        screen = self.top
        if press.seat is None:
            screen.press(press.key)
        elif 1 <= press.seat <= len(players):
            self.front.press_seat(players[press.seat - 1])

    def settle(self) -> None:
        self._tidy()
        if self.viewfinder is not None:
            self.viewfinder.aiming = any(screen.aims for screen in self.stack)
        if self.keeper.match is None:
            return
        patience = self.stack[-1].idle_seconds if self.stack else IDLE_SECONDS
        if not self.keeper.game.finished and self.clock() >= self._pressed_at + patience:
            self.close_all()
        self.referee.settle(self.clock(), paused=bool(self.stack) and not self.top.stays)

    def display(self) -> Display:
        now, (banner, until) = self.clock(), self._banner
        page = self.top.page()
        if now >= until:
            banner = "" if self.stack else self._reminder(now - max(until, self._pressed_at))
        return Display(page, banner, bool(self.faults))

    def _reminder(self, quiet: float) -> str:
        """Each fault and notice in turn, for a moment."""
        phrases = [
            *map(FAULTS.get, self.faults),
            *(NOTICES.get(n, n.value) for n in self.keeper.sight.notices),
        ]
        turn, into = divmod(quiet, REMINDER_SECONDS)
        if not phrases or into < REMINDER_SECONDS - BANNER_SECONDS:
            return ""
        return self.t(str(phrases[int(turn) % len(phrases)]))

    def _tidy(self) -> None:
        keeper = self.keeper
        if keeper.match is not self._match:
            self.stack.clear()
            self.referee.calls.clear()
        changed = keeper.revision != self._revision
        self._match, self._revision = keeper.match, keeper.revision
        self.stack = [screen for screen in self.stack if screen.alive and (screen.stays or not changed)]
