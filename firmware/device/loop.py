"""The one loop. It owns the game, takes messages, and publishes views."""

import json
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PIL import Image

from firmware.camera.viewfinder import Viewfinder
from firmware.device.health import Health
from firmware.device.host import Scorekeeper
from firmware.device.inbox import Inbox, Pressed, Request, Seen
from firmware.device.privacy import Privacy
from firmware.device.watchdog import Watchdog
from firmware.panel.console import Console
from firmware.panel.drawing import draw
from firmware.panel.front import front_screen
from firmware.panel.pages import Display, blanked
from firmware.serial.lines import reply_to
from firmware.table import Observe, Prompt, Tick
from firmware.web.loop import View
from hardware.driver import Clock, Status
from hardware.gpio import Buzzer, Key, Sound
from hardware.link import Line, SerialLink
from hardware.panel import HEIGHT, WIDTH, Panel

T = TypeVar("T")

TICK_SECONDS = 0.1


@dataclass(frozen=True)
class Outputs:
    panel: Panel
    buzzer: Buzzer | None = None
    link: SerialLink | None = None

    def sound(self, sound: Sound) -> None:
        if self.buzzer is not None:
            self.buzzer.play(sound)


class Device:
    """`view`, `ask` and `stop` are for any thread. All else belongs to the one in `step`."""

    def __init__(self, host: Scorekeeper, inbox: Inbox, outputs: Outputs, clock: Clock) -> None:
        self.host = host
        self.inbox = inbox
        self.console = Console(host, clock, front_screen)
        self.view = View(host.prompt, None, Image.new("1", (WIDTH, HEIGHT)), {})
        self.display: Display | None = None
        self.on_view: Callable[[], object] | None = None
        """Called on the loop's thread when more than the panel's picture has changed. It must not wait."""
        self.on_game: Callable[[bool], object] | None = None
        """Called when another game takes the table, with whether it is still to be played."""
        self.phone_camera = False
        self.watchdog = Watchdog({}, clock)
        self._outputs = outputs
        self._health = Health(host, self.console, alert=lambda: outputs.sound(Sound.LOOK))
        self._privacy = Privacy()
        self._stopping = False
        self._published_revision = host.revision
        self._sounded_question: str | None = None
        host.on_not_stored = self._health.not_stored
        self._health.check(game_in_memory=None)  # A game that was just resumed holds no more than the store.
        self._publish()

    @property
    def viewfinder(self) -> Viewfinder | None:
        return self.console.viewfinder

    def aim_for(self, seconds: float) -> None:
        self.console.aimed_until = self.console.clock() + seconds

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
        """Take one message, if any comes in time, and do what is due. Returns whether there was one.

        A sender is answered only once the view shows what it did.
        """
        message = self.inbox.take(timeout)
        send_answer = None
        serial_reply = None
        match message:
            case Request():
                send_answer = self._carry_out(message)
            case Line():
                serial_reply = reply_to(message, self.host)
            case Pressed():
                self._press(message)
            case Seen():
                self._observe(message)
            case Status():
                self._health.report(message)
        self.console.settle()
        self.host.handle(Tick())
        self._health.check(game_in_memory=_number_of(self.view.prompt))
        self._publish(serial_reply)
        if send_answer is not None:
            send_answer()
        return message is not None

    def _carry_out(self, request: Request) -> Callable[[], None] | None:
        """Do the work, and return what sends its answer. None if it was cancelled."""
        if not request.answer.set_running_or_notify_cancel():
            return None
        try:
            result = request.work()
        except Exception as error:  # noqa: BLE001 - It is raised again in the thread that asked.
            return partial(request.answer.set_exception, error)
        return partial(request.answer.set_result, result)

    def _press(self, pressed: Pressed) -> None:
        was_dark = self._outputs.panel.wake()
        # In the dark a key would act on a screen that nobody saw. A seat button needs none.
        is_unseen = was_dark and pressed.press.key is not Key.SEAT
        was_taken = self.console.press(pressed.press, pressed.time, unseen=is_unseen)
        if not was_taken:
            self._outputs.sound(Sound.LOOK)

    def _observe(self, seen: Seen) -> None:
        latest = self.host.latest
        if latest is not None and latest.id == seen.game:
            self.host.handle(Observe(seen.table))

    def _publish(self, serial_reply: str | None = None) -> None:
        """Show what has changed: on the panel, in the view, down the serial link and by the buzzer.

        The view comes before the reply, so that whoever hears `ok` and asks over HTTP finds the event there.
        """
        game_has_changed = self.host.revision != self._published_revision
        self._published_revision = self.host.revision
        old = self.view
        new = self._make_view(self._show_on_panel(wake=game_has_changed))
        if self.on_game is not None and _number_of(new.prompt) != _number_of(old.prompt):
            self.on_game(new.prompt is not None and not new.prompt.game.finished)
        self.view = new
        if self.on_view is not None and new != old:
            self.on_view()

        link = self._outputs.link
        if link is not None and serial_reply is not None:
            link.send(serial_reply)
        state_is_news = new.state is not None and (game_has_changed or new.state != old.state)
        if link is not None and state_is_news:
            link.send(f"state {new.state}", droppable=True)

        question = _urgent_question(new.prompt)
        if question is not None and question != self._sounded_question:
            self._outputs.sound(Sound.LOOK)
        elif game_has_changed:
            self._outputs.sound(Sound.TAKEN)
        self._sounded_question = question

    def _make_view(self, picture: Image.Image) -> View:
        prompt = self.host.prompt
        return View(
            prompt=prompt,
            state=self._state_json(),
            picture=picture,
            faults=dict(self.console.faults),
            demo=self.console.demo,
            damage=self._health.damage,
            private=self._privacy.holds(prompt, self.console.clock()),
            aiming=self.viewfinder is not None and self.viewfinder.aiming,
            phone_camera=self.phone_camera,
        )

    def _state_json(self) -> str | None:
        """What other programs are told of the latest game, if there is one."""
        summary = self.host.summary
        if summary is None:
            return None
        state: dict[str, object] = {"file": None, **summary}
        prompt = self.host.prompt
        if prompt is not None and prompt.provisional:
            state["provisional"] = True
        if self.console.faults:
            state["faults"] = {device: fault.detail for device, fault in self.console.faults.items()}
        return json.dumps(state)

    def _show_on_panel(self, *, wake: bool) -> Image.Image:
        """Returns the panel's picture as anybody may see it."""
        panel = self._outputs.panel
        old = self.display
        new = self.console.display()
        if wake:
            panel.wake()
        if new == old:
            return self.view.picture
        self.display = new
        picture = draw(new)
        # A warning that blinks all night must not keep the panel lit.
        panel.show(picture, wake=old is None or new.page != old.page)
        public = blanked(new)
        return picture if public is new else draw(public)


def _number_of(prompt: Prompt | None) -> int | None:
    return prompt.number if prompt else None


def _urgent_question(prompt: Prompt | None) -> str | None:
    """The key of its first answer, which tells one question from another."""
    question = prompt.question if prompt else None
    return question.answers[0].key if question and question.urgent else None
