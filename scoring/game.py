"""A game in progress: its log of events, and everything that follows from the log."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from scoring.errors import IllegalEventError, Reason
from scoring.events import CHANGES, NAMELESS, Event, Kind
from scoring.games import find_game
from scoring.layout import End, Laid
from scoring.log import Log
from scoring.notation import find_newcomer, find_player, parse_event
from scoring.options import Setting
from scoring.rules import Rules
from scoring.scores import Award, Score
from scoring.setup import Options, Setup
from scoring.state import Phase, Round
from scoring.summary import GameResult, GameSummary, end_values, last_event, partnerships
from scoring.teams import Side, check_team_names, named_sides
from scoring.tiles import Tile
from scoring.traits import Goal, Shape, Traits


@dataclass(frozen=True)
class Step:
    """An event that stands, the number of its round, what it scored and the ends that it left."""

    event: Event
    round: int
    awards: tuple[Award, ...]
    ends: tuple[End, ...]


class Game:
    """A game, given by its id or its rules. Raises SetupError.

    `players` is a list of names, or one text with commas. `options` is a mapping, or texts "KEY=VALUE".
    """

    def __init__(
        self,
        game: str | type[Rules],
        players: str | Iterable[str],
        options: Options = (),
        *,
        date: datetime.date | None = None,
        team_names: str | Iterable[str] = (),
    ) -> None:
        self.date = date
        """When it began, if that is known: a day, or a `datetime` in local time."""
        self.rules = find_game(game) if isinstance(game, str) else game
        self.traits: Traits = self.rules.traits
        setup = Setup.check(self.traits, players, options)
        self.players = setup.players
        """Those who began the game."""
        self._log = Log(self.rules(setup))
        self.team_names = check_team_names(team_names, len(partnerships(self.teams)))
        """One for each team, where an empty one leaves it unnamed. It is empty if none has a name."""

    # The log

    def apply(self, event: Event | str) -> tuple[Award, ...]:
        """Add an event or its line, and return what it scored. A ScoringError leaves the game as it was."""
        event = parse_event(event, self.everyone) if isinstance(event, str) else self._respelt(event)
        if event.kind is Kind.UNDO:
            self.undo()
            return ()
        self._log.append(event)
        return self._log.state.awards

    def undo(self) -> Event:
        """Take back the last event that stands, and return it."""
        if not self._log.events:
            raise IllegalEventError(Reason.NOTHING_TO_UNDO)
        event = self._log.events[-1]
        self._log.truncate(-1)
        return event

    def copy(self, length: int | None = None) -> "Game":
        """An independent game with the same events, or only the first `length`."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin._log = self._log.copy()
        if length is not None:
            twin._log.truncate(length)
        return twin

    def after(self, *events: Event | str) -> "Game":
        """A copy with these events replayed on it."""
        twin = self.copy()
        for event in events:
            twin.apply(event)
        return twin

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def _spelling(self, name: str | None) -> str | None:
        return None if name is None else find_player(name, self.everyone)

    def _respelt(self, event: Event) -> Event:
        """The event with its names spelt as this game has them."""
        joins = event.kind is Kind.JOINS
        player = find_newcomer(str(event.player), self.everyone) if joins else self._spelling(event.player)
        other = self._spelling(event.other)
        points = tuple((find_player(name, self.everyone), number) for name, number in event.points)
        same = (player, other, points) == (event.player, event.other, event.points)
        return event if same else replace(event, player=player, other=other, points=points)

    @property
    def events(self) -> tuple[Event, ...]:
        """The events that stand."""
        return tuple(self._log.events)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(Step(event, state.number, state.awards, state.ends()) for event, state in self._log)

    # The set-up

    @property
    def options(self) -> Mapping[str, int | str]:
        """The options in force, defaults and a changed target included."""
        return self._log.state.options

    @property
    def chosen_options(self) -> Mapping[str, int | str]:
        return self._log.state.setup.chosen

    @property
    def settings(self) -> tuple[Setting, ...]:
        """Each option that makes sense at this table, with its value and where that comes from."""
        return self._log.state.setup.settings(len(self.seated))

    @property
    def endless(self) -> bool:
        """Whether only `end` can finish the game."""
        return self.goal is not Goal.NO_POINTS and not {"target", "rounds"} & set(self.options)

    @property
    def seated(self) -> tuple[str, ...]:
        """Who is playing now, in the order of play."""
        return self._log.state.players

    @property
    def everyone(self) -> tuple[str, ...]:
        """All who have a score, in the order in which they first sat down."""
        return tuple(self._log.state.scores)

    @property
    def teams(self) -> tuple[tuple[str, ...], ...]:
        return self._now.teams()

    @property
    def sides(self) -> tuple[Side, ...]:
        """The teams or lone players at the table, then those who have left."""
        have_left = [(name,) for name in self.everyone if name not in self.seated]
        return named_sides([*self.teams, *have_left], self.team_names)

    @property
    def shape(self) -> Shape:
        """How the tiles lie under these options."""
        return self._now.shape()

    @property
    def goal(self) -> Goal:
        """Which score wins under these options."""
        return self._now.goal()

    @property
    def deal(self) -> int:
        """The tiles dealt to each player from this set."""
        return self._now.deal

    def hand_value(self, hand: Event) -> int:
        """What a `hand` counts, which in some games is more than its pips."""
        return self._log.state.count_hand(hand).points

    def going_out_points(self, pips: int) -> int:
        """Where the highest score wins, what going out is worth when the hands that count hold `pips`."""
        return self._log.state.score_going_out([pips]).points

    def score_ends(self, ends: Sequence[End]) -> Score | None:
        """What a position is worth under these options."""
        return self._log.state.score_position(ends)

    @property
    def counts_hands(self) -> bool:
        """Whether the others show their hands when a player goes out."""
        return self._log.state.counts_hands()

    @property
    def hides_sum(self) -> bool:
        """Whether players must call their own points, so that nothing may show the sum of the ends."""
        return self._now.hides_sum()

    # The score

    @property
    def scores(self) -> dict[str, int]:
        return dict(self._log.state.scores)

    @property
    def rounds(self) -> list[Round]:
        """Each round that has begun."""
        return self._log.state.rounds()

    @property
    def finished(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def winners(self) -> tuple[str, ...]:
        return self._log.state.winners

    def summary(self) -> GameSummary:
        """What `dominoscope score --json` prints, less the file."""
        events = self._log.events
        return {
            **self.result(),
            "ends": end_values(self.ends),
            "last": last_event(events[-1], self._log.state) if events else None,
        }

    def result(self) -> GameResult:
        """The part of the summary that says how the game stands."""
        return {
            "game": self.traits.id,
            "scores": self.scores,
            "rounds": [each.points for each in self.rounds],
            "finished": self.finished,
            "winners": list(self.winners),
            "turn": self.turn,
            "teams": partnerships(self.teams),
            "team_names": list(self.team_names),
        }

    # The round under way. Once its last hand is in, these describe the empty table of the next.

    @property
    def _now(self) -> Rules:
        return self._log.state.upcoming()

    @property
    def phase(self) -> Phase:
        return self._log.state.phase

    @property
    def turn(self) -> str | None:
        return self._log.state.turn

    @property
    def table(self) -> tuple[Laid, ...]:
        """The tiles on the table, oldest first."""
        return self._now.table()

    @property
    def ends(self) -> tuple[End, ...]:
        return self._now.ends()

    @property
    def markers(self) -> frozenset[str]:
        """The players whose trains are open to all, even if they have yet to be started."""
        return self._now.markers

    @property
    def double_due(self) -> Tile | None:
        """The tile to set out now, where only one will do."""
        return None if self._now.started or self.finished else self._now.double_due()

    @property
    def suggested_opener(self) -> str | None:
        """Who is expected to open the next round, while it has not begun. Anybody else may."""
        return None if self._now.started or self.finished else self._now.suggested_opener()

    @property
    def hand_sizes(self) -> dict[str, int]:
        """Estimates, which are too low when draws go unreported."""
        sizes = self._now.hand_sizes
        return {name: sizes.get(name, 0) for name in self.seated}

    @property
    def last_player(self) -> str | None:
        """Who laid the last tile."""
        return self._now.last_player

    @property
    def went_out(self) -> str | None:
        return self._now.went_out

    @property
    def to_show(self) -> tuple[str, ...]:
        """Who has yet to show a hand."""
        return self._now.to_show

    @property
    def only_total_matters(self) -> bool:
        """Whether the hands being shown may be counted as one heap."""
        return self.phase is Phase.SHOWING and self._now.pools_hands() and self.went_out is not None

    def allowed(self, player: str | None = None) -> frozenset[Kind]:
        """The kinds of event to offer a player now or, with no player, those that carry no name."""
        player = self._spelling(player)
        kinds_of_play = self.traits.events - CHANGES - {Kind.UNDO}
        if player is None:
            offered = self._offered(kinds_of_play & NAMELESS, None)
            return offered | {Kind.UNDO} if self._log.events else offered
        if player not in self.seated:
            return frozenset()
        return self._offered(kinds_of_play - NAMELESS, player)

    def allowed_changes(self, player: str | None = None) -> frozenset[Kind]:
        """Which of `end`, `result`, `target` and a newcomer's `joins` may come now.

        For a player, it is `leaves` or, once they have left, `joins`.
        """
        player = self._spelling(player)
        if player is None:
            return self._offered(CHANGES - {Kind.LEAVES}, None)
        return self._offered([Kind.LEAVES if player in self.seated else Kind.JOINS], player)

    def _offered(self, kinds: Iterable[Kind], player: str | None) -> frozenset[Kind]:
        now = self._now
        offered = set()
        for kind in kinds:
            try:
                now.check(kind, player)
            except IllegalEventError:
                continue
            if now.offers(kind, player):
                offered.add(kind)
        return frozenset(offered)

    def legal_plays(self, player: str | None = None) -> list[Event]:
        """Every `play` (in a row, every `remove`) open to a player, by default the one on turn."""
        player = self._spelling(player) or self.turn
        if player is None or not self.allowed(player) & {Kind.PLAY, Kind.REMOVE}:
            return []
        return list(self._now.legal_plays(player))
