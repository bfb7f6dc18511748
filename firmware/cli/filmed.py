"""A filmed game: the watcher, a table and a stand-in at its buttons, with no device around them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from firmware.config.settings import Confirm
from firmware.stand_in import STILL_SECONDS, Asked, StandIn
from firmware.table import Command, Observe, Outcome, Table
from firmware.tracking import Notice, Verdict, watcher_for
from hardware.camera import Frame
from scoring import Game, Kind, Phase, Tile
from vision.watching import Observation, TableView

_LINGER_SECONDS = 3.0
_MOST_PRESSES = 500  # for one frame


class Play(NamedTuple):
    player: str
    tile: Tile
    frame: int


class FilmedGame:
    """`cues` are what people would press, as frame numbers and lines of an events file.

    `on_observed` is given each observation, from which `observe` can do it all again. `on_answered` is
    given each verdict that is accepted or asked about, with its frame.
    """

    def __init__(self, game: Game, cues: Iterable[tuple[int, str]] = ()) -> None:
        self.game = game
        self.warnings: list[Asked] = []
        self.on_observed: Callable[[Observation], object] = lambda observation: None
        self.on_answered: Callable[[int, Verdict], object] = lambda frame, verdict: None
        self._watcher = watcher_for(game)
        self.kind = self._watcher.kind
        self._table = Table(game, confirm=Confirm.AUTO)
        self._stand_in = StandIn(self._table, self._send, cues)
        self.questions = self._stand_in.questions
        self._plays: dict[tuple[Tile, int], Play] = {}
        """By the tile, and by how many times it had then been laid in the game."""
        self._notices: tuple[Notice, ...] = ()
        self._frame = 0
        self._time = 0.0
        self._view: TableView | None = None

    @property
    def plays(self) -> list[Play]:
        """Each with its player as the log now has it, and the frame at which it was accepted."""
        return list(self._plays.values())

    def see(self, frame: Frame) -> None:
        """Raises PictureError."""
        time = frame.index * STILL_SECONDS if frame.time is None else frame.time
        self.observe(frame.index, self._watcher.look(frame.data, time, still=frame.still))

    def observe(self, frame: int, view: TableView) -> None:
        self.on_observed(Observation(frame, view))
        self._follow(frame, view)

    def _follow(self, frame: int, view: TableView) -> None:
        self._frame = frame
        self._time = view.time
        self._view = view
        self._stand_in.before(frame, view.time, still=view.still)
        self._send(Observe(view))
        self._act()
        notices = self._table.prompt().notices
        self.warnings += [Asked(frame, each.value) for each in notices if each not in self._notices]
        self._notices = notices

    def finish(self) -> None:
        if view := self._watcher.collect(wait=True):
            self.observe(self._frame, view)
        if self._view is not None:  # The table stays as it was last seen, so a tile in doubt was let go.
            self._follow(self._frame, replace(self._view, time=self._time + _LINGER_SECONDS))
        self._stand_in.end()
        self._act()
        if self.game.phase is Phase.SHOWING:
            missing = ", ".join(self.game.to_show)
            self.questions.append(Asked(self._frame, f"the film ends with no hand from {missing}"))

    def _act(self) -> None:
        for _ in range(_MOST_PRESSES):
            if not self._stand_in.act():
                return

    def _send(self, command: Command) -> Outcome:
        outcome = self._table.handle(command, self._time)
        if self._table.failure is not None:
            raise self._table.failure
        for verdict in outcome.verdicts:
            self.on_answered(self._frame, verdict)
        if outcome.save is not None:
            self.game = self._table.prompt().game
            self._date_plays()
        return outcome

    def _date_plays(self) -> None:
        """List the log's plays anew. One that was there before keeps its frame, and a new one gets this."""
        earlier = self._plays
        self._plays = {}
        laid = Counter[Tile]()
        for event in self.game.events:
            if event.kind is Kind.PLAY:
                laid[event.tile] += 1
                key = event.tile, laid[event.tile]
                frame = earlier[key].frame if key in earlier else self._frame
                self._plays[key] = Play(str(event.player), event.tile, frame)
