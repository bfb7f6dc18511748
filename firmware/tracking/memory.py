"""What the tracker must remember across a restart, as typed records that can be stored as JSON.

They are stored as arrays, so their only texts are names, and renaming a player can hit nothing else.
A new field goes last, with a default.
"""

from collections.abc import Mapping

import msgspec
import numpy as np
from msgspec import Struct, structs

from firmware.tracking.evidence.ledger import Ledger, PlayId
from firmware.tracking.evidence.tracks import Clues, KnownTrack, Testimony
from firmware.tracking.seats import SeatClue
from scoring import Tile
from vision.reading.pose import Pose
from vision.reading.results import TileReading

_LONG_AGO = 60.0  # seconds: the frames' clock begins again at a restart, and the stored tiles came before it


class StoredPlay(Struct, frozen=True, array_like=True):
    """A tile of the log, and its track."""

    pips: tuple[int, int]
    repeat: int  # as in `PlayId`
    pose: tuple[float, float, float, float, float, float]  # x and y of its middle, its length and its width
    chances: tuple[list[float], list[float]]  # of each value, for each half
    clues: Clues  # Its time counts from the round's latest play.
    testimony: Testimony


class Memory(Struct, frozen=True, array_like=True):
    """The seats, and the round's `Ledger`. Fields with no note of their own are the ledger's."""

    seats: Mapping[str, tuple[SeatClue, ...]] = {}
    """As they were known when the round began."""
    plays: tuple[StoredPlay, ...] = ()
    undone: tuple[tuple[int, int], ...] = ()
    passes_are_pressed: bool = False
    table_was_swept: bool = False
    """Whether the last round's layout was gone when that round ended."""
    opener_stands: bool = False
    seats_are_fresh: bool = False
    """Whether the same camera has only just seen the players in those seats, in their last game."""
    denied_gaps: tuple[tuple[int, int], ...] = ()

    def as_json(self) -> msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(self))

    @classmethod
    def from_json(cls, data: msgspec.Raw) -> "Memory":
        """What cannot be read is forgotten, as the tracker can find the tiles again by their values."""
        try:
            return msgspec.json.decode(data, type=cls)
        except msgspec.ValidationError:
            return cls()


def remembered(ledger: Ledger, seats: Mapping[str, tuple[SeatClue, ...]], *, table_was_swept: bool) -> Memory:
    latest = max((track.clues.laid_at for track in ledger.tied.values()), default=0.0)
    return Memory(
        seats=dict(seats),
        plays=tuple(_stored(play, track, latest) for play, track in ledger.tied.items()),
        undone=tuple((tile.high, tile.low) for tile in sorted(ledger.undone)),
        passes_are_pressed=ledger.passes_are_pressed,
        table_was_swept=table_was_swept,
        opener_stands=ledger.opener_stands,
        denied_gaps=tuple((tile.high, tile.low) for tile in sorted(ledger.denied_gaps)),
    )


def recalled_ledger(memory: Memory) -> Ledger:
    ledger = Ledger()
    ledger.tied = {PlayId(Tile(*play.pips), play.repeat): _recalled(play) for play in memory.plays}
    ledger.undone = {Tile(*pips): None for pips in memory.undone}
    ledger.passes_are_pressed = memory.passes_are_pressed
    ledger.opener_stands = memory.opener_stands
    ledger.denied_gaps = {Tile(*pips) for pips in memory.denied_gaps}
    return ledger


def _stored(play: PlayId, track: KnownTrack, latest: float) -> StoredPlay:
    pose = track.pose
    x, y = _rounded(pose.center)
    first, second = track.reading.chances.astype(float).round(4).tolist()
    return StoredPlay(
        pips=(play.tile.high, play.tile.low),
        repeat=play.repeat,
        pose=(x, y, *_rounded(pose.along), *_rounded(pose.across)),
        chances=(first, second),
        clues=structs.replace(track.clues, laid_at=track.clues.laid_at - latest),
        testimony=structs.replace(track.testimony),
    )


def _recalled(play: StoredPlay) -> KnownTrack:
    pose = Pose(complex(*play.pose[:2]), complex(*play.pose[2:4]), complex(*play.pose[4:]))
    return KnownTrack(
        id=None,
        reading=TileReading(pose, np.array(play.chances), presence=1.0),
        pose=pose,
        clues=structs.replace(play.clues, laid_at=play.clues.laid_at - _LONG_AGO),
        testimony=structs.replace(play.testimony),
        is_settled=True,
        has_lain_long=True,
        stored_pose=pose,
    )


def _rounded(point: complex) -> tuple[float, float]:
    return round(float(point.real), 3), round(float(point.imag), 3)
