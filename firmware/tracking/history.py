"""A history is one way in which the round may have gone. It grows by one step for each fact."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from firmware.tracking.evidence.facts import Appeared, Fact
from firmware.tracking.evidence.ledger import PlayId
from firmware.tracking.evidence.log import tiles_not_yet_shown
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.seats import Seats
from firmware.tracking.thresholds import BEAM
from scoring import Drawing, Event, Game, Kind, ScoringError, Shape, Tile


class RoundPhase(Enum):
    """How far a round has come, as one history has it."""

    LOTS = auto()  # No round has begun. Any face-up tiles were turned up to see who opens, or by chance.
    PLAY = auto()
    HANDS = auto()  # Play is over, and the hands are being shown.
    SWEEP = auto()  # The round is paid or given up, and its tiles mean nothing more.


class Step(Struct, frozen=True, kw_only=True, eq=False):
    """One explanation of one fact. Its kinds are in `steps`."""

    before: "History"
    fact: Fact
    events: tuple[Event, ...] = ()
    """What it adds to the log."""
    undo: int = 0
    """How many of the log's last events those replace."""
    ties: tuple[tuple[Tile, KnownTrack], ...] = ()
    """The tiles that it puts on the table, each with its track."""
    phase: RoundPhase | None = None
    """The phase that it leads to, if that is another."""
    goes_on: bool = False
    """Whether the same fact needs a further step."""

    def seats_after(self) -> Seats:
        return self.before.seats


class Price(NamedTuple):
    """A step's cost in nats, and how much of each term it incurs, by the term's name."""

    cost: float
    measures: Mapping[str, float]


class Progress(NamedTuple):
    """How far a history has come through the list of facts, and whether it has agreed with the log so far."""

    next_fact: int = 0
    ahead: frozenset[KnownTrack] = frozenset()  # the tracks of later facts that it has explained already
    is_loyal: bool = True  # It has explained every fact of the log by the very events that the log has.


FREE = Price(0.0, {})
_NO_PROGRESS = Progress()


@dataclass(eq=False)
class History:
    """A legal log, and what it costs to believe it. It is never changed once it is made."""

    game: Game
    seats: Seats
    openers: tuple[str, ...]
    """Who may open the round, likeliest first."""
    phase: RoundPhase = RoundPhase.LOTS
    tied: Mapping[PlayId, KnownTrack] = field(default_factory=dict)
    """The track of each tile that it has put on the table, in the order of play."""
    lacks: frozenset[tuple[str | None, int]] = frozenset()
    """Each player with a value that they have passed on, and so do not hold."""
    cost: float = 0.0
    last_step: Step | None = field(default=None, repr=False)
    last_price: Price = FREE
    progress: Progress = _NO_PROGRESS

    @property
    def step(self) -> Step:
        """The step that led here. Only the history that a search starts from has none."""
        assert self.last_step
        return self.last_step

    @cached_property
    def path(self) -> list["History"]:
        """This history after its first step, after its second, and so on. The last is itself."""
        return [*self.last_step.before.path, self] if self.last_step else []

    @cached_property
    def as_far_as_the_log(self) -> "History":
        """This history without the steps at its end that are about facts which the log lacks."""
        return next((each for each in reversed(self.path) if each.step.fact.logged), self.path[0])

    @property
    def rank_cost(self) -> float:
        """Its cost, plus a penalty if it would change the log. Histories are ranked by this."""
        if self.progress.is_loyal:
            return round(self.cost, 6)
        loyalty = BEAM.first_lap_loyalty if self.seats.are_being_learned else BEAM.loyalty
        return round(self.cost + loyalty, 6)

    @cached_property
    def laid(self) -> frozenset[KnownTrack]:
        """The tracks that it takes for plays."""
        return frozenset(self.tied.values())

    @cached_property
    def last_tile(self) -> Appeared | None:
        """The fact of the latest tile that it has put on the table."""
        step = self.last_step
        if step is None:
            return None
        return step.fact if step.ties and isinstance(step.fact, Appeared) else step.before.last_tile

    @cached_property
    def not_yet_shown(self) -> frozenset[Tile]:
        """The tiles of the set that are neither on its table nor in a hand that it has counted."""
        return tiles_not_yet_shown(self.game)

    @cached_property
    def outcome(self) -> object:
        """The scores and the winners. Histories that agree on these are not worth a question."""
        return tuple(self.game.scores.values()), self.game.winners

    @cached_property
    def wanted_values(self) -> frozenset[int]:
        """The values at the two ends of a line, which a player who passes now cannot hold.

        It is empty for other layouts, and where a player draws only once, since a pass proves less there.
        """
        traits = self.game.traits
        is_one_line = traits.shape is Shape.LINE and self.game.shape is Shape.LINE
        if not is_one_line or traits.drawing is Drawing.ONE:
            return frozenset()
        return frozenset(end.value for end in self.game.ends)

    @property
    def boneyard_is_empty(self) -> bool:
        """Whether somebody has passed in a game where that takes drawing every tile first."""
        traits = self.game.traits
        return traits.drawing is Drawing.UNTIL_ABLE and not traits.penalty_tiles and bool(self.lacks)

    def track_of(self, tile: Tile) -> KnownTrack | None:
        return self.tied.get(PlayId(tile))

    def is_rival_of(self, best: "History") -> bool:
        """Whether it is so nearly as likely as `best` that a difference between them is worth a question."""
        return self.cost < best.cost + BEAM.rival


def take_step(step: Step, price: Price = FREE, progress: Progress = _NO_PROGRESS) -> History | None:
    """The history that a step leads to, or None if the rules refuse its events."""
    before = step.before
    game = before.game
    try:
        if step.undo:
            game = game.copy(len(game.events) - step.undo)
        if step.events:
            game = game.after(*step.events)
    except ScoringError:
        return None
    passers = [event.player for event in step.events if event.kind is Kind.PASS]
    return History(
        game=game,
        seats=step.seats_after(),
        openers=before.openers,
        phase=RoundPhase.SWEEP if game.finished else step.phase or before.phase,
        tied=_tied_after(step),
        lacks=before.lacks.union((player, value) for player in passers for value in before.wanted_values),
        cost=before.cost + price.cost,
        last_step=step,
        last_price=price,
        progress=progress,
    )


def _tied_after(step: Step) -> Mapping[PlayId, KnownTrack]:
    """The history's `tied`, with the tiles of this step."""
    if not step.ties:
        return step.before.tied
    game = step.before.game
    earlier = [laid.tile for laid in game.table] if game.traits.tiles_repeat else []
    new = {PlayId(tile, earlier.count(tile)): track for tile, track in step.ties}
    return {**step.before.tied, **new}
