"""The panel and its buttons as the players meet them: the table's screen, and menus stacked over it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from firmware.camera.viewfinder import Viewfinder
from firmware.config.pairing import Pairing
from firmware.panel.pages import Display, Page
from firmware.store import StoreError
from firmware.table import REPEAT_SECONDS, Choose, Command, Hold, Offer, Outcome, Prompt, Role
from firmware.table.dialogue import ChangedError
from firmware.table.hints import ruling
from firmware.table.host import Host
from firmware.translations import Phrase, Translator
from firmware.translations.advice import BEING_AIMED
from firmware.translations.wording import FAULTS, Refusal, RefusedError, refusal_phrase
from hardware.driver import Clock
from hardware.errors import Fault
from hardware.gpio import Key, Press
from hardware.network import Hotspot
from scoring import Game, ScoringError

BANNER_SECONDS = 2.5
RULING_SECONDS = 5.0
REMINDER_SECONDS = 8.0
IDLE_SECONDS = 60.0
"""How long a forgotten menu may hide a game in play."""


class _Banner(NamedTuple):
    """A passing message, and the time at which it goes."""

    text: str = ""
    until: float = 0.0


class _LastPress(NamedTuple):
    press: Press | None = None
    time: float = -math.inf
    stepped: bool = False


class Screen(ABC):
    """One thing that the panel can show, and what each key does there."""

    stays = False
    """Whether it is unaffected by the log. Any other holds new tiles back, and closes if the log changes."""
    offer: Offer | None = None
    """Set on a screen that takes up an offer, and so closes only once that has lapsed."""
    aims = False
    """Whether the camera is being aimed, and so watches no game, while it is open."""
    shows_history = False
    """Whether it tells of earlier games or their players, and so is for the panel's glass alone."""
    idle_seconds = IDLE_SECONDS

    def __init__(self, console: "Console") -> None:
        self.console = console

    @property
    def t(self) -> Translator:
        return self.console.t

    @property
    def alive(self) -> bool:
        return True

    @abstractmethod
    def page(self) -> Page: ...

    @abstractmethod
    def press(self, key: Key) -> None:
        """May raise a refusal. Over the table's screen, B always leads back."""

    def steps(self, key: Key) -> bool:
        """Whether this key steps through a list or a number, and so may be pressed as fast as one likes."""
        return False


class Console:
    """Gives presses to the top screen, and says what to display.

    At the bottom is the `front` screen, which follows the table's prompt. Menus are in `stack`, over it.
    """

    def __init__(self, host: Host, clock: Clock, front: Callable[["Console"], Screen]) -> None:
        self.host = host
        self.clock = clock
        self.faults: dict[str, Fault] = {}
        self.pairing: Pairing | None = None
        """Set once the page is being served."""
        self.viewfinder: Viewfinder | None = None
        """Set if there is a camera."""
        self.aimed_until = -math.inf
        """Until when a page has the camera, to aim it."""
        self.hotspot: Hotspot | None = None
        """Set if the device can make a network of its own."""
        self.bonnet = False
        """Whether the buttons are wired as the OLED Bonnet's."""
        self.demo = False
        self.shutting_down = False
        self.totals_seen: Game | None = None
        """The game as it stood when the last round's totals were acknowledged."""
        self.stack: list[Screen] = []
        self._choose_front = front
        self._front: Screen | None = None
        self._front_chosen_for: object = None
        self._followed_prompt = host.prompt
        self._holding_tiles = False
        self._banner = _Banner()
        self._pressed_at = clock()
        self._last = _LastPress()

    @property
    def t(self) -> Translator:
        return self.host.t

    @property
    def prompt(self) -> Prompt:
        """For screens that exist only with a game."""
        assert self.host.prompt is not None
        return self.host.prompt

    @property
    def front(self) -> Screen:
        """The screen that the table's prompt calls for."""
        prompt = self.host.prompt
        state = (
            self.t.language,
            self.totals_seen,
            prompt and (prompt.game, prompt.question, prompt.credited, prompt.totals),
        )
        if self._front is None or self._front_chosen_for != state:
            self._front = self._choose_front(self)
            self._front_chosen_for = state
        return self._front

    @property
    def top(self) -> Screen:
        self._follow()
        return self.stack[-1] if self.stack else self.front

    def open(self, screen: Screen) -> None:
        self._follow()
        self.stack.append(screen)
        self._pressed_at = self.clock()

    def back(self) -> None:
        del self.stack[-1:]

    def close_all(self) -> None:
        self.stack.clear()

    def send(self, command: Command) -> Outcome:
        """Raises the table's refusal."""
        outcome = self.host.handle(command)
        if outcome.refusal is not None:
            raise outcome.refusal
        return outcome

    def say(self, text: str, seconds: float = BANNER_SECONDS) -> None:
        self._banner = _Banner(text, self.clock() + seconds)

    def warn(self, device: str) -> None:
        self.say(self.t(FAULTS[device]))

    def refuse(self, error: Refusal) -> None:
        self.say(self.t(refusal_phrase(error) or Phrase("The rules do not allow that now")))

    def press(self, press: Press, time: float, *, unseen: bool = False) -> bool:
        """Returns False if what the press asked for was refused.

        A press does nothing if it is `unseen`, as on a dark panel, or is a slip that repeats the last one.
        """
        screen = self.top
        steps = screen.steps(press.key)
        is_repeat = press == self._last.press and time - self._last.time < REPEAT_SECONDS
        is_stepping_on = steps and self._last.stepped
        if is_repeat and not is_stepping_on:
            return True
        self._last = _LastPress(press, time, stepped=steps and not unseen)
        if unseen:
            return True
        self._banner = _Banner()
        self._pressed_at = self.clock()
        try:
            if press.seat is None:
                screen.press(press.key)
            else:
                self._press_seat_button(press.seat)
        except (RefusedError, ScoringError) as error:
            self.refuse(error)
            return False
        except StoreError:
            self.say(self.t("The saved games are out of reach"))
            return False
        return True

    def _press_seat_button(self, seat: int) -> None:
        """Seats count from 1."""
        prompt = self.host.prompt
        if prompt is None or seat > len(prompt.game.seated):
            return
        if offer := prompt.offer(Role.SEAT, prompt.game.seated[seat - 1]):
            self.send(Choose(offer.key))

    def settle(self) -> None:
        """Close forgotten menus, and tell the camera and the table about those that are open."""
        self._follow()
        if self.viewfinder is not None:
            panel_is_aiming = any(screen.aims for screen in self.stack)
            self.viewfinder.aiming = panel_is_aiming or self._page_is_aiming()
        prompt = self.host.prompt
        if prompt is None:
            return
        patience = self.stack[-1].idle_seconds if self.stack else IDLE_SECONDS
        is_forgotten = self.clock() >= self._pressed_at + patience
        if is_forgotten and not prompt.game.finished:
            self.close_all()
        holding_tiles = bool(self.stack) and not self.top.stays
        if holding_tiles != self._holding_tiles:
            self._holding_tiles = holding_tiles
            self.host.handle(Hold(holding_tiles))

    def _page_is_aiming(self) -> bool:
        return self.clock() < self.aimed_until

    def display(self) -> Display:
        screen = self.top
        page = screen.page()
        prompt = self.host.prompt
        names = prompt.game.everyone if prompt else ()
        return Display(page, self._banner_text(), bool(self.faults), names, screen.shows_history)

    def _banner_text(self) -> str:
        now = self.clock()
        if now < self._banner.until:
            return self._banner.text
        if self.stack:
            return ""
        return self._reminder(quiet_seconds=now - max(self._banner.until, self._pressed_at))

    def _reminder(self, quiet_seconds: float) -> str:
        """Each fault and warning in turn, for the last moments of every `REMINDER_SECONDS` of quiet."""
        phrases = [FAULTS[device] for device in self.faults]
        if prompt := self.host.prompt:
            phrases += prompt.warnings
        if self._page_is_aiming():
            phrases.append(BEING_AIMED)
        turn, seconds_into_turn = divmod(quiet_seconds, REMINDER_SECONDS)
        if not phrases or seconds_into_turn < REMINDER_SECONDS - BANNER_SECONDS:
            return ""
        return self.t(phrases[int(turn) % len(phrases)])

    def _follow(self) -> None:
        """Close the screens that the table has overtaken, and show what it has to say."""
        old = self._followed_prompt
        new = self.host.prompt
        self._followed_prompt = new
        self.stack = [screen for screen in self.stack if screen.alive]
        if new is old:
            return
        if old and new and new.number == old.number:
            self._announce_change(old, new)
            self.stack = [screen for screen in self.stack if _outlasts_change(screen, old, new)]
        else:  # It is another game, or none.
            self.stack = []
            self._holding_tiles = False

    def _announce_change(self, old: Prompt, new: Prompt) -> None:
        log_has_grown = len(new.game.events) > len(old.game.events)
        if new.remark is not None and new.remark != old.remark:
            self.say(self.t(new.remark.text))
        elif log_has_grown and (text := ruling(new.game)):
            self.say(self.t(text), RULING_SECONDS)
        elif any(screen.offer and not new.holds(screen.offer.key) for screen in self.stack):
            self.refuse(ChangedError())


def _outlasts_change(screen: Screen, old: Prompt, new: Prompt) -> bool:
    if screen.offer:
        return new.holds(screen.offer.key)
    return screen.stays or new.game.events == old.game.events
