"""The table as it is now, and the shots taken of it so far."""

import cmath
import math
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from firmware.simulator.choreography.seating import Seat, Seating
from firmware.simulator.disturbances import Disturbance, Luck
from scoring import Event, Kind, Tile
from vision.rendering.film_shot import Arm, Room, Shot
from vision.rendering.paint import Rng
from vision.rendering.placing import Piece
from vision.rendering.props import Prop

Touch = tuple[Seat, complex]
"""Whose hand, and the point under its fingers."""

_COVER = 0.5  # how far the fingertips go past the point that they touch
_CLEAR = 2.4  # how far they go back before a tile there is in plain sight
_BEAT = 0.2  # seconds


@dataclass(frozen=True)
class Played:
    """An event that the table shows, and the first frame in which the hand has left it."""

    event: Event
    frame: int

    @property
    def player(self) -> str | None:
        return self.event.player

    @property
    def tile(self) -> Tile:
        return self.event.tile


class Timeline:
    """Callers change `pieces`, `props` and `room`, then let time pass."""

    def __init__(
        self, rng: Rng, seating: Seating, luck: Luck, fps: float, pace: float, uncued: Collection[str]
    ) -> None:
        self.rng, self.seating, self.luck, self.pace = rng, seating, luck, pace
        self._fps, self._uncued = fps, uncued
        self.pieces: dict[Hashable, Piece] = {}
        self.props: dict[Hashable, Prop] = {}
        self.room = Room()
        self.fidgets: list[Seat] = []
        self.fidget_depth = 0.0
        self.shots: list[Shot] = []
        self.rests: list[int] = []
        self.cues: list[tuple[int, str]] = []
        self.plays: list[Played] = []
        self.hands: list[Played] = []
        self.mishaps: list[tuple[int, Disturbance]] = []
        self.left = 0
        """The frame at which the latest hand left what it touched."""
        self._shake_until = 0
        self.resting: list[Arm] = []
        self._askew: dict[Seat, float] = {}
        self._leans: dict[Seat, float] = {}
        if self.happens(Disturbance.ANTICLOCKWISE):
            seating.turn_about()
        if self.happens(Disturbance.ANGLED):
            self._askew = {seat: luck.whim.uniform(-4, 4) for seat in seating.seats.values()}

    def frames(self, seconds: float) -> int:
        return max(1, round(seconds * self._fps))

    # The truth

    def tell(self, word: str, line: str) -> None:
        if word not in self._uncued:
            self.cues.append((len(self.shots), line))

    def record(self, event: Event) -> None:
        """Note an event that the latest hand made."""
        if event.kind is Kind.HAND:
            self.hands.append(Played(event, self.left))
        else:
            self.plays.append(Played(event, self.left))
            self.luck.count_play()

    def note(self, disturbance: Disturbance) -> None:
        self.mishaps.append((len(self.shots), disturbance))
        self.luck.happened(disturbance)

    def happens(self, disturbance: Disturbance) -> bool:
        """Whether a disturbance that nothing can prevent happens now."""
        if wanted := self.luck.wants(disturbance):
            self.note(disturbance)
        return wanted

    # Time

    def shake(self, seconds: float) -> None:
        self._shake_until = len(self.shots) + self.frames(seconds)

    def rest(self, seconds: float | None = None) -> None:
        """Leave the table alone, by default for what remains of a play's time."""
        busy = self.frames(self.pace * _BEAT) + 2 * self.frames(_BEAT)
        self.rests.append(len(self.shots))
        for _ in range(max(1, self.frames(self.pace) - busy) if seconds is None else self.frames(seconds)):
            self._shoot([])

    def hold(self, *touches: Touch, seconds: float = _BEAT) -> None:
        for _ in range(self.frames(seconds)):
            self._shoot([self._arm(touch, 0, hand) for hand, touch in enumerate(touches)])

    def approach(self, *touches: Touch) -> None:
        count, whim = self.frames(self.pace * _BEAT), self.luck.whim
        elbow_room = 1 if len(self.seating.seats) <= 4 else 0.5
        for seat, _ in touches if self._askew else ():
            other_hand = -7 * (whim.random() < 0.2)
            self._leans[seat] = (self._askew[seat] + whim.uniform(-2, 2)) * elbow_room + other_hand
        for step in range(count, 0, -1):
            self._shoot([self._arm(touch, step / (count + 1), hand) for hand, touch in enumerate(touches)])

    def leave(self, *touches: Touch) -> None:
        self.left, count = len(self.shots), self.frames(_BEAT)
        for step in range(1, count + 1):
            self._shoot([self._arm(touch, step / (count + 1), hand) for hand, touch in enumerate(touches)])

    @contextmanager
    def reaching(self, *touches: Touch) -> Iterator[None]:
        """Arms come in; what the block changes happens under their fingers; they leave."""
        self.approach(*touches)
        yield
        self.hold(*touches)
        self.leave(*touches)

    @contextmanager
    def leaning(self, touch: Touch) -> Iterator[None]:
        """An arm lies still on the table for as long as the block takes."""
        self.approach(touch)
        self.resting = [self._arm(touch, 0, 0)]
        self.rest(1.6)
        yield
        self.resting = []
        self.leave(touch)

    def shoulder(self, seat: Seat, hand: int = 0) -> complex:
        return seat.at(3.5 * (-1) ** hand + self._leans.get(seat, 0), -7)

    def _arm(self, touch: Touch, back: float, hand: int) -> Arm:
        """An arm drawn back by a share of its way in. Every second `hand` comes from the left shoulder."""
        seat, point = touch
        span = self.shoulder(seat, hand) - point
        way = span / abs(span) * cmath.rect(1, self.rng.normal(0, 0.015))
        distance = _CLEAR + back * max(0, abs(span) - 7 - _CLEAR) if back else -_COVER
        return Arm(seat.number, point + way * distance, way)

    def _fidget(self, seat: Seat) -> Arm:
        phase = len(self.shots) / self._fps * 4 + seat.number
        tip = seat.at(0.7 * math.sin(phase * 0.7) - 12.5, self.fidget_depth * (0.8 + 0.2 * math.cos(phase)))
        return Arm(seat.number, tip, seat.out * cmath.rect(1, 0.12 * math.sin(phase * 1.3)))

    def _shoot(self, arms: list[Arm]) -> None:
        pieces, props = tuple(self.pieces.values()), tuple(self.props.values())
        if self.shots and pieces == self.shots[-1].pieces:  # One tuple serves a whole run of shots.
            pieces = self.shots[-1].pieces
        shake = complex(*self.rng.normal(0, 0.045, 2)) if len(self.shots) < self._shake_until else 0
        arms = [*map(self._fidget, self.fidgets), *self.resting, *arms]
        self.shots.append(Shot(pieces, props, tuple(arms), self.room, shake))
