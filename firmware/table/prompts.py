"""What the table shows, asks and offers, as frozen data for any front end."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from firmware.table.series import Series
from firmware.tracking import Notice, Proposal
from firmware.translations import Phrase
from scoring import Award, Event, Game, Kind

REPEAT_SECONDS = 0.4
"""A press or a tap that is repeated sooner is a slip of the finger, and front ends drop it."""


_NOTICES = {
    Notice.NEAR_EDGE: Phrase("An end nears the edge"),
    Notice.TOO_SMALL: Phrase("Tiles too small: lower the camera"),
}


class Role(StrEnum):
    """What an offer is for, from which a front end chooses its button."""

    ANSWER = auto()
    IGNORE = auto()  # the answer that there is nothing to record
    FIX = auto()  # corrects what is asked about, or else the latest reading
    NEXT = auto()  # credits the next player; in a count, gives the hands to other owners
    ENTER = auto()  # the tile, hand or deal that is due
    SCORE = auto()  # in totals only, gives the round to one side
    MOVE = auto()  # anything else that the game allows now
    COUNT = auto()  # shows the camera's doubtful guess that the round is over
    SHOW = auto()  # says whose hand the camera will see next
    CALL = auto()  # by whoever laid the tile
    CHALLENGE = auto()  # by an opponent
    SEAT = auto()  # what a player's one button does
    UNDO = auto()
    REDO = auto()
    AMEND = auto()  # the table's last word
    EVENING = auto()  # changes the players, the target or the way of keeping score, or stops the game
    AGAIN = auto()  # a rematch
    RETURN = auto()  # to the game that this one has displaced


@dataclass(frozen=True)
class Offer:
    """Something that a person may do. `key` lasts for exactly as long as it means the same."""

    key: str
    role: Role
    label: Phrase
    player: str | None = None
    event: Event | None = None
    """The event that an answer is about."""
    details: tuple[Phrase, ...] = ()
    """What an undo takes back, or a redo puts back."""


class Topic(StrEnum):
    OPENER = auto()
    TILE = auto()  # a sure tile, which the next one confirms as well
    READING = auto()  # anything else that the camera saw
    COUNT = auto()  # the end of a round as the camera read it, one event at a time
    HELD = auto()  # an event that a correction made illegal
    SUM = auto()
    CALLER = auto()


@dataclass(frozen=True)
class Question:
    topic: Topic
    text: Phrase
    answers: tuple[Offer, ...]
    """The likeliest first."""
    urgent: bool = True
    """Whether it wants somebody's attention."""
    awards: tuple[Award, ...] = ()
    """What the first answer would score."""
    suggests: bool = False
    """Whether the rules expect the first answer."""


class Calling(NamedTuple):
    """A callout that has not counted yet."""

    kind: Kind
    player: str | None


class Remark(NamedTuple):
    """A verdict for everybody, to be shown once for each `number`."""

    number: int
    text: Phrase


@dataclass(frozen=True)
class Prompt:
    number: int
    """The game's id."""
    game: Game
    """To be copied before any change."""
    credited: str | None
    """Who gets the tile that waits, or else the next."""
    provisional: bool
    question: Question | None
    offers: tuple[Offer, ...]
    fixes: Mapping[int, Offer] = field(repr=False)
    """For each event that can be corrected, by its place in the log."""
    reading: Proposal | None
    """What the camera shows next."""
    calls: tuple[Calling, ...]
    notices: tuple[Notice, ...]
    remark: Remark | None
    totals: bool = False
    """Whether the rounds are given by their results, and the camera is not heeded."""
    series: Series = field(default_factory=Series)

    @property
    def warnings(self) -> tuple[Phrase, ...]:
        return tuple(_NOTICES[notice] for notice in self.notices)

    def offer(self, role: Role, player: str | None = None) -> Offer | None:
        """The first in this role, or the one for this player."""
        in_role = (offer for offer in self.offers if offer.role is role)
        return next((offer for offer in in_role if player in (None, offer.player)), None)

    def holds(self, key: str) -> bool:
        """Whether the offer with this key still stands."""
        answers = self.question.answers if self.question else ()
        return any(offer.key == key for offer in (*answers, *self.offers, *self.fixes.values()))
