"""The kinds of step. `shapes` makes them, `costs` prices them, and `verdict` puts them to the table."""

from collections.abc import Mapping
from typing import NamedTuple

from firmware.tracking.evidence.facts import (
    Appeared,
    CameToPile,
    Group,
    GroupShown,
    HandsShown,
    MarkerPut,
    NoHandInSight,
    PassShown,
    PileLies,
    RoundBegan,
    RowChanged,
    RowExtended,
    Said,
)
from firmware.tracking.evidence.readings import Guess
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import Step
from firmware.tracking.seats import Seats, halved
from scoring import Event, Tile


class NoChange(Step, frozen=True, kw_only=True):
    """The fact adds nothing to the log, and nothing speaks against that."""


class ChangedPlaces(Step, frozen=True, kw_only=True):
    """The players no longer sit where they did, so their seats are learned afresh."""

    fact: RoundBegan

    def seats_after(self) -> Seats:
        return Seats(self.before.seats.players)


# What people said


class AsSaid(Step, frozen=True, kw_only=True):
    """An event that a person entered is kept. Any events before it are passes that they forgot."""

    fact: Said


class NeverLaid(Step, frozen=True, kw_only=True):
    """The tile that a person entered as the opener is not the one that was laid."""

    fact: Said


# Tiles


class Placing(NamedTuple):
    """Which tile a track may be, and where it then lies. Distances are in tile widths."""

    tile: Tile
    on: Tile | None
    chance: float  # that the track shows this tile, this way round
    anyway: tuple[int, int] | None = None  # the values that touch, if they do not match
    gap: float = 0.0  # to the end that it lies against
    further: float = 0.0  # by how much that end is further off than the nearest tile
    is_held_off: bool = False  # Another tile lies between it and that end.
    is_only_in_the_log: bool = False  # It does not look like this now, but was once taken for it.
    is_misread: bool = False  # Its outer half is not what it clearly reads as.


class Lay(Step, frozen=True, kw_only=True):
    """A track is a play. Its last event lays the tile, and any before that are turns that were missed."""

    fact: Appeared
    placing: Placing

    @property
    def track(self) -> KnownTrack:
        return self.fact.track

    @property
    def play(self) -> Event:
        return self.events[-1]

    @property
    def missed_turns(self) -> tuple[Event, ...]:
        return self.events[:-1]

    def seats_after(self) -> Seats:
        seats = self.before.seats
        if self.play.player:
            return seats.after(self.play.player, self.track.clues.arm)
        # A double that is set out is nobody's play, but whoever opens has probably put it there.
        opener, *others = self.before.openers
        return seats if others else seats.after(opener, halved(self.track.clues.arm))


class Stray(Step, frozen=True, kw_only=True):
    """A track is no play."""

    fact: Appeared


# Passes that the table shows


class ShownPass(Step, frozen=True, kw_only=True):
    """Its last event is the pass that was shown. Any before that are passes that were not."""

    fact: PassShown


class MarkerOutOfTurn(Step, frozen=True, kw_only=True):
    """The marker's owner is not on turn. The `passes` that would explain it wait for the next tile."""

    fact: MarkerPut
    passes: tuple[Event, ...]


class NoPass(Step, frozen=True, kw_only=True):
    """What looked like a pass was none."""

    fact: PassShown


# The hands at the end of a round


class Sharing(NamedTuple):
    """How far the shown tiles have been shared out among the players."""

    groups: tuple[Group, ...]  # one for each of the `names`; an empty one is a hand that was not seen
    names: tuple[str, ...]
    guesses: Mapping[int, Guess]  # each track's tile, by its id
    owners: tuple[str, ...] = ()  # of the first groups
    miscount: int = 0  # by how many tiles the hands given so far disagree with the plays
    is_heap: bool = False  # All the hands lie in one group, as they may where only their sum counts.


class CountStep(Step, frozen=True, kw_only=True):
    """One of the steps by which shown tiles become hands."""

    fact: HandsShown
    sharing: Sharing


class EndOfPlay(CountStep, frozen=True, kw_only=True):
    """The first step of a count. Its event is `domino` or `blocked`, unless the log has one already."""

    went_out: str | None
    still_held: int  # tiles that whoever went out was dealt and did not lay
    regrouped: int  # how many groups on the table had to be joined or split to make the hands


class HandGiven(CountStep, frozen=True, kw_only=True):
    """A step of a count that gives the next group of tiles to a player."""

    player: str
    group: Group
    extra_tiles: int  # by how many tiles it is larger than the plays leave that hand; negative if smaller
    miscount: int  # how many of those tiles no draw can explain


class Count(CountStep, frozen=True, kw_only=True):
    """The last step of a count. Its events are the hands.

    `deduced` tiles were not seen, but can be nowhere else. A `guessed` one only makes up a short hand.
    """

    deduced: tuple[Tile, ...]
    guessed: tuple[Tile, ...]


class NoHands(Step, frozen=True, kw_only=True):
    """The `tiles` that lie face up are nobody's hand."""

    fact: HandsShown
    tiles: Group


# Other ends of a round


class Ending(Step, frozen=True, kw_only=True):
    """The round ends, and not by a count of hands."""


class Proven(Ending, frozen=True, kw_only=True):
    """The plays alone show it: no tile that would fit is left, or a last tile is down."""


class FalseStart(Ending, frozen=True, kw_only=True):
    """The round's first tiles were taken away again."""


class PutAway(Ending, frozen=True, kw_only=True):
    """The tiles were put away, in a game that ends with no hand shown."""

    fits_the_plays: bool  # Whoever went out has laid all their tiles; after any other end, they have not.


class GivenUp(Ending, frozen=True, kw_only=True):
    """The table was cleared in mid-round, and the round is void."""


# A tally


class TallyHand(Step, frozen=True, kw_only=True):
    """In a tally, a group is the hand in its one event."""

    fact: GroupShown
    guesses: Mapping[int, Guess]

    @property
    def player(self) -> str:
        return str(self.events[0].player)

    def seats_after(self) -> Seats:
        return self.before.seats.after(self.player, self.fact.place)


class RestOfHand(Step, frozen=True, kw_only=True):
    """A group is part of a hand that was counted without it. Its events are the hands from that one on."""

    fact: GroupShown


class MoreHandsToCome(Step, frozen=True, kw_only=True):
    """The pause in the showing is only a pause."""

    fact: NoHandInSight


class EmptyHands(Ending, frozen=True, kw_only=True):
    """Whoever showed no hand had no tile left."""

    fact: NoHandInSight


# A row


class Removal(Step, frozen=True, kw_only=True):
    """Legal removals, or none at all, leave the tiles that are `staying` in the row."""

    fact: RowChanged
    staying: frozenset[Tile]


class HalfRemoved(Step, frozen=True, kw_only=True):
    """Tiles have left the row, and more are about to."""

    fact: RowChanged


class BadRemoval(Step, frozen=True, kw_only=True):
    """Tiles have left the row against the rules."""

    fact: RowChanged


class Deal(Step, frozen=True, kw_only=True):
    """More tiles were dealt onto the row."""

    fact: RowExtended


class DealUnderWay(Step, frozen=True, kw_only=True):
    """More tiles are being dealt, and it is too soon to say which."""

    fact: RowExtended


class EarlyDeal(Step, frozen=True, kw_only=True):
    """Tiles were dealt while this `removal` could still be made."""

    fact: RowExtended
    removal: Event


class WrongDeal(Step, frozen=True, kw_only=True):
    """The tiles that are seen are too few for a deal, or too many."""

    fact: RowExtended


# A pile


class NotOnTop(Step, frozen=True, kw_only=True):
    """A new track is a glimpse of a buried tile, or lies beside the pile."""

    fact: CameToPile


class OnTop(Step, frozen=True, kw_only=True):
    """A new track was laid on top of the pile."""

    fact: CameToPile


class Stack(Lay, OnTop, frozen=True, kw_only=True):
    """A new tile on top of the pile is a play."""

    fact: CameToPile


class PileMisfit(OnTop, frozen=True, kw_only=True):
    """A new tile on top of the pile is no play, as it does not match the tile beneath."""


class PileState(Step, frozen=True, kw_only=True):
    """What has become of the pile."""

    fact: PileLies


class PileStands(PileState, frozen=True, kw_only=True):
    """Play goes on."""


class PileEnd(PileState, Ending, frozen=True, kw_only=True):
    """Somebody went out, toppled it, or is stuck and leaves only one player."""

    @property
    def ending(self) -> Event:
        return self.events[0]
