"""The watcher's views of a film, saved so that tracking can be tried on them without the film.

A file is gzipped JSON lines: a header, one line for each frame, and last a line that says how the film
ended. Numbers come back exactly as they were. The lines follow the records of `view.py`, so a change there
needs a new `VERSION`.
"""

import gzip
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from vision.reading.results import TileReading
from vision.watching.view import TableView, Track

FORMAT = "dominoscope observations"
VERSION = 3

_LONGEST_LINE = 1_000_000  # bytes; 150 new tracks of a double-twelve set take a fifth of it
_HEAD = 100  # bytes, within which a header names its format
_NO_OBSERVATIONS = "not a file of observations"
_DAMAGED = "the observations are cut short or damaged"


class ObservationsError(Exception):
    """The file cannot be used. The text names the cause, without the file's name."""


@dataclass(frozen=True)
class Observation:
    frame: int
    view: TableView


class _Header(msgspec.Struct):
    format: str
    version: int
    kind: Any = None  # of the table that was watched; its form is that version's


class _Frame(msgspec.Struct, tag="frame"):
    """The view's tracks stand apart. One that is just as it was in the frame before is only its id."""

    frame: int
    view: TableView
    tracks: list[int | Track]


class _End(msgspec.Struct, tag="end"):
    fault: str | None


def _as_lists(value: complex | np.ndarray | np.generic) -> Any:
    """For what JSON lacks: points, arrays and numpy's own numbers."""
    if isinstance(value, complex):
        return [value.real, value.imag]
    return value.tolist()


def _from_lists(kind: type, lists: Any) -> complex | np.ndarray:
    """A point, or else a reading's chances, which are the only array in a view."""
    if kind is complex:
        x, y = lists
        return complex(x, y)
    return np.array(lists, float).reshape(2, -1)


_ENCODER = msgspec.json.Encoder(enc_hook=_as_lists)
_DECODER: msgspec.json.Decoder[_Frame | _End] = msgspec.json.Decoder(_Frame | _End, dec_hook=_from_lists)


class ObservationWriter:
    """Use it in a `with` block. `kind` is the watcher's. Raises OSError.

    The file is left as it is until there is something to write. Set `fault` if the film ends in one.
    """

    def __init__(self, path: Path, kind: Sequence[int]) -> None:
        self.fault: str | None = None
        self._path = path
        self._kind = kind
        self._file: gzip.GzipFile | None = None
        self._written: dict[int, Track] = {}

    def add(self, observation: Observation) -> None:
        view = observation.view
        tracks = [track.id if track == self._written.get(track.id) else track for track in view.tracks]
        self._write(_Frame(observation.frame, replace(view, tracks=()), tracks))
        self._written = {track.id: track for track in view.tracks}

    def _write(self, line: _Header | _Frame | _End) -> None:
        if self._file is None:
            self._file = gzip.GzipFile(self._path, "wb", compresslevel=3, mtime=0)
            self._write(_Header(FORMAT, VERSION, self._kind))
        self._file.write(_ENCODER.encode(line) + b"\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_: object) -> None:
        if self._file is not None:
            with self._file:
                if interruption is None:
                    self._write(_End(self.fault))


def may_be_replaced(path: Path) -> bool:
    """Whether saving here would destroy nothing but other observations."""
    try:
        with gzip.open(path) as file:
            head = file.read(_HEAD)
    except (OSError, zlib.error, EOFError):
        return not path.is_file()
    return not head or FORMAT.encode() in head


def read_observations(path: Path, kind: Sequence[int]) -> Iterator[Observation]:
    """Raises ObservationsError, after yielding whatever came before the damage, to the file or its film."""
    cause = _NO_OBSERVATIONS
    try:
        with gzip.open(path) as file:
            _check(msgspec.json.decode(file.readline(_LONGEST_LINE), type=_Header), kind)
            cause = _DAMAGED
            yield from _observations(file)
    except (gzip.BadGzipFile, zlib.error, EOFError, msgspec.DecodeError, UnicodeError, RecursionError):
        raise ObservationsError(cause) from None
    except OSError as error:
        raise ObservationsError(f"cannot be read: {error.strerror}") from None


def _check(header: _Header, kind: Sequence[int]) -> None:
    if header.format != FORMAT:
        raise ObservationsError(_NO_OBSERVATIONS)
    if header.version != VERSION:
        raise ObservationsError("saved by another version: watch the film again")
    if header.kind != list(kind):
        raise ObservationsError("saved for another set or shape of table: watch the film again")


def _observations(file: gzip.GzipFile) -> Iterator[Observation]:
    before: dict[int, Track] = {}
    while isinstance(line := _DECODER.decode(file.readline(_LONGEST_LINE)), _Frame):
        tracks = tuple(_track(entry, before) for entry in line.tracks)
        yield Observation(line.frame, replace(line.view, tracks=tracks))
        before = {track.id: track for track in tracks}
    file.read(1)  # The checksum is tested at the end.
    if line.fault is not None:
        raise ObservationsError(line.fault)


def _track(entry: int | Track, before: Mapping[int, Track]) -> Track:
    """As in the watcher's own views, a tile that has not been read again keeps the very same reading."""
    if isinstance(entry, int):
        if entry not in before:
            raise ObservationsError(_DAMAGED)
        return before[entry]
    old = before.get(entry.id)
    if old is not None and _are_equal(old.reading, entry.reading):
        return replace(entry, reading=old.reading)
    return entry


def _are_equal(one: TileReading, other: TileReading) -> bool:
    return _ENCODER.encode(one) == _ENCODER.encode(other)
