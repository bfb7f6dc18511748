"""The one loop. It owns the game, takes messages, and publishes views."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PIL import Image

from firmware.device.keeper import Keeper
from firmware.device.messages import Inbox, Message, Request, Seen
from firmware.device.requests import REFUSALS, carry_out, is_blank
from firmware.device.view import Pending, View, state_json
from firmware.screens.console import Console
from firmware.screens.drawing import draw
from firmware.screens.front import front_screen
from firmware.screens.pages import Display, blanked
from firmware.screens.widgets import reading
from firmware.store import StoreError
from firmware.watchdog import Watchdog
from hardware.driver import Clock, Status
from hardware.errors import Fault, FaultKind
from hardware.gpio import Buzzer, Key, Press, Sound
from hardware.link import Line, SerialLink
from hardware.panel import HEIGHT, WIDTH, Panel
from hardware.printer import Printer

T = TypeVar("T")

TICK_SECONDS = 0.1
RETRY_SECONDS = 5.0
"""How long a reading that the store refused waits before it tries again by itself."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outputs:
    panel: Panel
    buzzer: Buzzer | None = None
    link: SerialLink | None = None
    printer: Printer | None = None


class Device:
    """`view`, `ask` and `stop` are for any thread. All else belongs to the one in `step`."""

    def __init__(self, keeper: Keeper, inbox: Inbox, outputs: Outputs, clock: Clock) -> None:
        self.keeper = keeper
        self.inbox = inbox
        self.console = Console(keeper, clock, front_screen)
        self.console.printer = outputs.printer
        self.view = View(None, None, None, Image.new("1", (WIDTH, HEIGHT)), {})
        self.display: Display | None = None
        self.on_view: Callable[[], object] | None = None
        """Called on the loop's thread when more than the panel's picture has changed. It must not wait."""
        self.watchdog = Watchdog({}, clock)
        self._outputs = outputs
        self._clock = clock
        self._stopping = False
        self._revision = keeper.revision
        self._question: object = None
        self._damaged = 0
        self._retry_at = 0.0
        self._publish()

    def run(self) -> None:
        """Until `stop`, or until the players shut the device down."""
        self.watchdog.ready()
        while not (self._stopping or self.console.shutting_down):
            self.step(TICK_SECONDS)
            self.watchdog.beat()

    def stop(self) -> None:
        self._stopping = True

    def ask(self, work: Callable[[], T]) -> Future[T]:
        """Have the loop do `work`, unless the answer is cancelled first."""
        answer: Future[T] = Future()
        self.inbox.put(Request(work, answer))
        return answer

    def step(self, timeout: float = 0.0) -> bool:
        """Take one message, if any comes in time, and do what is due. Returns whether there was one."""
        message = self.inbox.take(timeout)
        answer = self._serve(message) if isinstance(message, Request) else None
        reply = None if message is None else self._handle(message)
        if self._clock() >= self._retry_at and not self._attempt(self.console.settle):
            self._retry_at = self._clock() + RETRY_SECONDS
        self._publish(reply)
        if answer is not None:
            answer()
        return message is not None

    def _serve(self, request: Request) -> Callable[[], None] | None:
        """Do the work, and return what sends its answer."""
        if not request.answer.set_running_or_notify_cancel():
            return None
        try:
            return partial(request.answer.set_result, request.work())
        except Exception as error:  # noqa: BLE001 - It is raised again in the thread that asked.
            if isinstance(error, StoreError):
                self._refused(error)
            return partial(request.answer.set_exception, error)

    def _handle(self, message: Message) -> str | None:
        match message:
            case Press():
                # In the dark a key would act on a screen that nobody saw. A seat button needs none.
                if not self._outputs.panel.wake() or message.key is Key.SEAT:
                    self._attempt(lambda: self.console.press(message))
            case Line():
                return self._answer(message)
            case Seen(game, table):
                if self.keeper.match is not None and self.keeper.match.stored.id == game:
                    self.keeper.sight.see(table)
                    self.keeper.look_again()
            case Status(device, fault):
                self._note(device, fault)
                if fault is not None and device in ("camera", "reader"):
                    self.keeper.sight.lose()
        return None

    def _attempt(self, work: Callable[[], object]) -> bool:
        try:
            work()
        except REFUSALS as error:
            self._refused(error)
            return False
        return True

    def _refused(self, error: Exception) -> None:
        if isinstance(error, StoreError):
            log.error("not stored: %s", error)
        self.console.refuse(error)
        self._sound(Sound.LOOK)

    def _answer(self, line: Line) -> str | None:
        if line.error:
            return f"error {line.error}"
        if is_blank(line.text):
            return None
        try:
            carry_out(self.keeper, line.text)
        except REFUSALS as error:
            if isinstance(error, StoreError):
                self._refused(error)
            return f"error {error}"
        return "ok"

    def _note(self, device: str, fault: Fault | None) -> None:
        faults = self.console.faults
        if fault == faults.get(device):
            return
        log.warning("%s: %s", device, "working again" if fault is None else fault.detail)
        if fault is None:
            del faults[device]
        else:
            if device not in faults:
                self._sound(Sound.LOOK)
                self.console.warn(device)
            faults[device] = fault

    def _check_store(self) -> None:
        store, console = self.keeper.store, self.console
        if store.low_on_space:
            self._note("disk", Fault(FaultKind.FAILED, "the disk is nearly full"))
        if len(store.set_aside) > self._damaged:
            with suppress(StoreError):  # The next action writes the whole game too, or is refused.
                self.keeper.save_again()
            self._damaged = len(store.set_aside)
            text = console.t(
                "The saved games were damaged. The file is kept as {file}", file=store.set_aside[-1].name
            )
            console.open(reading(console, console.t("Damaged store"), text))
            self._sound(Sound.LOOK)

    def _sound(self, sound: Sound) -> None:
        if self._outputs.buzzer is not None:
            self._outputs.buzzer.play(sound)

    def _publish(self, reply: str | None = None) -> None:
        """The view first, so that whoever hears `ok` and then asks over HTTP finds the event there."""
        keeper, old, link = self.keeper, self.view, self._outputs.link
        self._check_store()
        self._note("tracker", keeper.sight.fault)
        changed, self._revision = keeper.revision != self._revision, keeper.revision
        picture = self._show(changed)
        faults = {device: fault.detail for device, fault in self.console.faults.items()}
        result, match = keeper.result, keeper.match
        state = None if result is None else state_json(result, keeper.provisional, faults)
        game, number = (match.game, match.stored.id) if match else (None, None)
        self.view = View(game, number, state, picture, faults, Pending.of(keeper, self.console.referee))
        if self.on_view is not None and self.view != old:
            self.on_view()
        if link is not None and reply is not None:
            link.send(reply)
        if link is not None and state is not None and (changed or state != old.state):
            link.send(f"state {state}", droppable=True)
        question = self.console.front.question
        if question is not None and question != self._question:
            self._sound(Sound.LOOK)
        elif changed:
            self._sound(Sound.TAKEN)
        self._question = question

    def _show(self, changed: bool) -> Image.Image:
        display, old = self.console.display(), self.display
        if changed:
            self._outputs.panel.wake()
        if display == old:
            return self.view.picture
        self.display, picture = display, draw(display)
        # A warning that blinks all night must not keep the panel lit.
        self._outputs.panel.show(picture, wake=old is None or display.page != old.page)
        public = blanked(display)
        return picture if public is display else draw(public)
