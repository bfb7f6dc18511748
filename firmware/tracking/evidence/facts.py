"""The kinds of fact that a history of the round must explain.

Facts are values. The search looks again only from the first one that differs from the time before.
"""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple, TypeAlias

from msgspec import Struct

from firmware.tracking.evidence.suspicions import Suspicion
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.seats import SeatClue
from scoring import Event, Tile
from vision.watching import Track

Group: TypeAlias = tuple[Track, ...]
"""Face-up tiles that lie together."""


class Fact(Struct, frozen=True, kw_only=True):
    """Something that the camera saw or a person said."""

    is_closing: ClassVar[bool] = False
    """Whether it describes the whole table as it is now. Such facts come last, after every tile."""

    logged: tuple[Event, ...] = ()
    """The events that the log has for it. It is empty for a fact that is new."""
    track: KnownTrack | None = None
    """The track that it puts on the table, if it is about one."""
    may_have_come_first: tuple["Fact", ...] = ()
    """Facts that are listed later, but may have come before this one."""


class RoundBegan(Fact, frozen=True, kw_only=True):
    """The first fact of every round."""

    tiles_may_be_lots: bool = False  # The game has a layout, and the log has no tile of it yet.
    camera_may_have_moved: bool = False  # since the seats were learned, with no layout to show by how much


class Said(Fact, frozen=True, kw_only=True):
    """An event of the log that is tied to no track: a press, a typed tile, or a pass that a marker showed."""

    after: KnownTrack | None = None  # the play that it followed, if that tile has since left the table
    name_is_a_guess: bool = False  # The camera saw that somebody passed, and took it for the player on turn.
    is_unseen_opener: bool = False  # It is the round's first tile, and the camera has not found it.


class Appeared(Fact, frozen=True, kw_only=True):
    """A tile came to lie face up."""

    track: KnownTrack
    version: object = None  # of the track, so that this fact differs once anything about the track does
    is_lone: bool = False  # No tile lies near it. For a doubtful tile, other doubtful ones do not count.
    is_in_a_hand: bool = False  # It lies side by side with another loose tile, as tiles of a hand do.
    suspicion: Suspicion | None = None  # what other tiles say against its reading
    may_date_from: float | None = None  # the earliest time at which it may have come, if it was read late


class PassShown(Fact, frozen=True, kw_only=True):
    """Something on the table shows that somebody has passed."""

    key: str
    time: float


class MarkerPut(PassShown, frozen=True, kw_only=True):
    """A marker was put on a train."""

    train: Tile  # its first


class TriedInVain(PassShown, frozen=True, kw_only=True):
    """In a blind game, a tile was turned up and not laid."""

    tried: KnownTrack


class FirstTiles(Fact, frozen=True, kw_only=True):
    """The log has no tile yet, so the tiles on the table may be lots, or turned up in the shuffle."""

    is_closing = True

    loose: frozenset[KnownTrack]  # every face-up tile; the other fields are some of these
    clear: frozenset[KnownTrack]  # read well enough to open a round
    at_rest: frozenset[KnownTrack]  # with no hand moving over them
    lain_long: frozenset[KnownTrack]  # for longer than a tile that is turned up to see who opens
    awaited: frozenset[KnownTrack] | None  # may be the named opener's tile; None if nobody is named


class HandsShown(Fact, frozen=True, kw_only=True):
    """Tiles lie face up beside the layout, or did until they were swept up."""

    is_closing = True

    tiles: Group
    named: tuple[str, ...]  # who has said that they show a hand, in order
    is_cleared: bool  # The table has been cleared since.
    is_quiet: bool  # They have lain unchanged for a good while.
    play_is_over: bool  # The log says so, somebody has said that they show, or the table is cleared.
    unread: tuple[complex, ...]  # the places among them at which a tile may lie that could not be read


class LayoutStands(Fact, frozen=True, kw_only=True):
    """The layout lies as the log has it."""

    is_closing = True


class LayoutBroken(Fact, frozen=True, kw_only=True):
    """The layout is being swept up."""

    is_closing = True

    since: float
    is_cleared: bool  # It is gone, and no more hands are to be expected.


# A row


class RowChanged(Fact, frozen=True, kw_only=True):
    """Of the tiles dealt to a row, others lie in it than the log says."""

    staying: frozenset[Tile]  # those that are seen in it
    hidden: frozenset[Tile]  # those of the log's row whose places are covered
    moved: tuple[Tile, ...]  # those that have left the row, or come back to it
    left_at: Mapping[Tile, float]  # when each of those that are not staying was last seen in it
    since: float
    is_settled: bool  # Nobody can still be half-way through a removal.


class RowExtended(Fact, frozen=True, kw_only=True):
    """New tiles lie in line with the row."""

    tiles: Group
    as_dealt: Group  # the new tiles as they lay before any left again, without those that were read later
    known: Mapping[int, KnownTrack]  # the tracks of both, by their ids
    places: Mapping[Tile, complex]  # of the tiles that were dealt before
    began_a_while_ago: bool  # Any removal that came before them has had time to show.
    has_stopped_growing: bool  # No more have come for a while, and no hand is at work.


# A pile


class CameToPile(Appeared, frozen=True, kw_only=True):
    """In a game with a pile, a tile has come that is not in the log. It may lie on top, beneath or beside."""

    in_sight: frozenset[KnownTrack]  # which of the log's top tile and the new ones are seen now
    lay_before_opener_was_named: bool  # and that was only a moment ago


class PileLies(Fact, frozen=True, kw_only=True):
    """How a pile looks now."""

    is_closing = True

    loose: Group  # the face-up tiles that are not in the log, except those that a shuffle is still moving
    top: KnownTrack | None  # the log's highest tile that has a track
    top_is_in_sight: bool
    top_is_missing: bool  # Neither it nor any tile in its place has been seen for a while.
    table_is_bare: bool  # Something else is seen where it lay, so it is not merely covered.
    is_quiet: bool  # It has been missing for so long that no next tile is to be expected.


# A tally


class Naming(NamedTuple):
    """A player has said that they show a hand."""

    player: str
    over_at: float | None = None  # when the next player was named, if people are named one by one


class GroupShown(Fact, frozen=True, kw_only=True):
    """In a tally, a group of tiles was laid face up."""

    place: SeatClue
    namings: tuple[Naming, ...] = ()  # in order
    known: tuple[KnownTrack, ...] = ()
    tiles: Group = ()  # empty once it is in the log
    begun_at: float = 0.0  # when its owner set about laying it down
    came_with_another: bool = False  # so that their order says nothing
    adjoins: Tile | None = None  # a tile of a hand in the log that it lies against
    is_complete: bool = True  # It has been taken away or another has come, so it will not grow.
    unread: tuple[complex, ...] = ()  # the places beside it at which a tile may lie that could not be read


class NoHandInSight(Fact, frozen=True, kw_only=True):
    """In a tally, hands have been counted and none is to be seen now, though not everybody's was."""

    is_closing = True

    since: float
    seconds: int  # for which it has been so
    lay_together: bool  # Two or more were in sight at once, so they were not shown one at a time.
    table_is_bare: bool  # They have left, and are not merely covered.
