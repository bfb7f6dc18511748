"""What All Threes, All Fives and Muggins share: the sum of the ends, and the calls that earn it."""

from collections.abc import Sequence
from itertools import product
from typing import ClassVar, NamedTuple

from scoring.events import Event, Kind
from scoring.games.common import BLOCKED_RULE, TIE_RULING
from scoring.layout import End
from scoring.options import Option
from scoring.rules import CALLOUTS, Rules
from scoring.scores import Score, Why
from scoring.tiles import Tile
from scoring.traits import ROUND_EVENTS, Traits
from scoring.translations import Text

CALLOUTS_OPTION = Option(
    "callouts",
    Text("Points credited at once, or only when called"),
    "auto",
    ("auto", "strict"),
    main=True,
)
_DOUBLES = Option.among(
    "doubles",
    Text("What a double at an end counts"),
    {
        "both": Text("Both halves"),
        "best": Text("One half or both"),
    },
)
MUGGINS = Text("Muggins!")


def multiples_traits(
    *, id: str, name: str, multiple: int, example: str, call: Text, deal: dict[int, int]
) -> Traits:
    return Traits(
        id=id,
        name=Text(name),
        brief=Text(f"Score the sum of the ends when it is a multiple of {multiple}. First to 100."),
        rules=(
            "Any tile opens. If you cannot play, draw until you can.",
            f"A play scores the sum of the two ends if that is a multiple of {multiple}. Both halves of a "
            f"double at an end count: {example}.",
            "With doubles=best, each double at an end counts one half or both, whichever scores more.",
            "Going out scores the exact pips in the other hands.",
            "With callouts=auto, points are credited as the tile is laid and calls have no effect.",
            "With callouts=strict the sum is kept hidden, and you score only by announcing it correctly. "
            f'Until you have, an opponent may call "{call.en}" (claim) and take the points. A wrong or late '
            "call costs nothing. Points still uncalled at the next play, draw, pass or hand are lost.",
        ),
        rulings=(
            "By default, counting both halves of a double is not optional. A first tile alone counts its "
            "pips once, so 5-5 and 6-4 each make 10.",
            "You have one try at announcing. If it is wrong, the points can still be claimed.",
            f"{BLOCKED_RULE}.",
            TIE_RULING,
        ),
        deal=deal,
        target=100,
        doubles_score=True,
        pools_hands=True,
        own_events=ROUND_EVENTS | CALLOUTS,
        own_options=(CALLOUTS_OPTION, _DOUBLES),
        claim=call,
    )


def add_ends(ends: Sequence[End]) -> Score:
    """A double counts both halves, a lone tile counts once, and a spinner's bare tip not at all."""
    if len({end.tile for end in ends}) == 1:
        return Score.adding(Why.ENDS, [ends[0].tile])
    terms: list[Tile | int] = [*dict.fromkeys(end.tile for end in ends if end.tile.is_double and not end.tip)]
    terms += sorted((end.value for end in ends if not end.tile.is_double), reverse=True)
    return Score.adding(Why.ENDS, terms)


def _ways_to_count(term: Tile | int) -> tuple[Tile | int, ...]:
    """With doubles=best, a double counts both halves or one."""
    if isinstance(term, Tile) and term.is_double:
        return term, term.high
    return (term,)


class _Chance(NamedTuple):
    """A play that is open to calls. So is one that scores nothing, or the buttons would give that away."""

    player: str
    score: Score | None
    announced: bool = False


class Multiples(Rules):
    multiple: ClassVar[int]

    chance: _Chance | None = None

    @classmethod
    def score_ends(cls, ends: Sequence[End]) -> Score | None:
        return cls._if_multiple(add_ends(ends))

    @classmethod
    def _if_multiple(cls, score: Score) -> Score | None:
        return score if score.points and score.points % cls.multiple == 0 else None

    def score_position(self, ends: Sequence[End]) -> Score | None:
        if self.options.get("doubles") != "best":
            return self.score_ends(ends)
        ways = [_ways_to_count(term) for term in add_ends(ends).terms]
        scores = (self._if_multiple(Score.adding(Why.ENDS, terms)) for terms in product(*ways))
        return max(filter(None, scores), key=lambda score: score.points, default=None)

    def may_score(self, player: str, score: Score) -> bool:
        """Whether a play's points can go to this player."""
        return True

    def hides_sum(self) -> bool:
        return self.options["callouts"] == "strict"

    def offers(self, kind: Kind, player: str | None) -> bool:
        if kind not in CALLOUTS:
            return super().offers(kind, player)
        is_too_late = self.closed or bool(self.winners)
        if self.chance is None or is_too_late:
            return False
        if kind is Kind.ANNOUNCE:
            return player == self.chance.player and not self.chance.announced
        return player not in self.team(self.chance.player)

    def begin_turn(self, player: str) -> None:
        super().begin_turn(player)
        self.chance = None

    def after_play(self, player: str, event: Event) -> None:
        score = self.score_position(self.layout.ends)
        if score and not self.may_score(player, score):
            score = None
        if self.hides_sum():
            self.chance = _Chance(player, score)
        else:
            self.award(player, score)
        self.turn = self.left_of(player)

    def on_hand(self, player: str, event: Event) -> None:
        self.chance = None
        super().on_hand(player, event)

    def on_announce(self, player: str, event: Event) -> None:
        if self.chance and self.offers(Kind.ANNOUNCE, player):
            score = self.chance.score
            if score and score.points == event.number:
                self.award(player, score)
                self.chance = None
            else:
                self.chance = self.chance._replace(announced=True)

    def on_claim(self, player: str, event: Event) -> None:
        score = self.chance.score if self.chance else None
        if score is None:
            return
        if self.offers(Kind.CLAIM, player) and self.may_score(player, score):
            self.award(player, score._replace(why=Why.CLAIMED))
            self.chance = None
