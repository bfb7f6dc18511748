"""The watcher's views of a film, saved so that tracking can be tried on them without the film.

A file is gzipped JSON lines: a header, then one line for each frame, which spells out only the tracks that
differ from the frame before. Numbers come back exactly as they were.
"""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from vision.reading.pose import Pose
from vision.reading.results import Sighting
from vision.watching.view import Marker, Reach, TableView, Track, Visibility

FORMAT, VERSION = "dominoscope observations", 1
_LONGEST_LINE = 1_000_000  # bytes; 150 new tracks of a double-twelve set take a sixth of it


class ObservationsError(Exception):
    """The file cannot be used. The text names the cause, without the file's name."""


@dataclass(frozen=True)
class Observation:
    """`time` is the frame's. The view's is earlier if the watcher passed over this frame."""

    frame: int
    time: float
    view: TableView


class ObservationWriter:
    """Use it in a `with` block. Raises OSError."""

    def __init__(self, path: Path) -> None:
        self._file = gzip.GzipFile(path, "wb", mtime=0)
        self._tracks: dict[int, Track] = {}
        self._write({"format": FORMAT, "version": VERSION})

    def add(self, observation: Observation) -> None:
        view = observation.view
        self._write(
            {
                "frame": observation.frame,
                "time": observation.time,
                "seen_at": view.time,
                "shape": view.shape,
                "tracks": [self._entry(track) for track in view.tracks],
                "markers": [[*_pair(marker.point), marker.time, marker.arrived] for marker in view.markers],
                "reaches": [_reach_entry(reach) for reach in view.reaches],
                "still": view.still,
                "settling": view.settling,
                "too_small": view.too_small,
            }
        )
        self._tracks = {track.id: track for track in view.tracks}

    def _entry(self, track: Track) -> int | dict[str, Any]:
        old, tile = self._tracks.get(track.id), track.tile
        if track == old:
            return track.id
        entry: dict[str, Any] = {
            "id": track.id,
            "visibility": track.visibility.name,
            "since": track.since,
            "changed": track.changed,
            "stirred": track.stirred,
            "cut": track.cut,
            "arm": track.arm and _reach_entry(track.arm),
        }
        if old is None or tile is not old.tile:
            entry["tile"] = {
                "pose": [_pair(point) for point in (tile.pose.center, tile.pose.along, tile.pose.across)],
                "chances": tile.chances,
                "presence": tile.presence,
                "hidden": tile.hidden,
            }
        return entry

    def _write(self, entry: dict[str, Any]) -> None:
        text = json.dumps(entry, separators=(",", ":"), default=lambda numbers: numbers.tolist())
        self._file.write(f"{text}\n".encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


def read_observations(path: Path) -> Iterator[Observation]:
    """Raises ObservationsError, after yielding whatever came before the damage."""
    begun = False
    try:
        with gzip.open(path) as file:
            entries = map(json.loads, iter(lambda: file.readline(_LONGEST_LINE), b""))
            header: Any = next(entries, {})
            if header["format"] != FORMAT:
                raise ObservationsError("not a file of observations")
            if header["version"] != VERSION:
                raise ObservationsError("saved by another version: watch the film again")
            begun = True
            tracks: dict[int, Track] = {}
            for entry in entries:
                tracks = {track.id: track for track in (_track(each, tracks) for each in entry["tracks"])}
                yield _observation(entry, tuple(tracks.values()))
    except (gzip.BadGzipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RecursionError):
        cause = "the observations are cut short or damaged" if begun else "not a file of observations"
        raise ObservationsError(cause) from None
    except OSError as error:
        raise ObservationsError(f"cannot be read: {error.strerror}") from None


def _observation(entry: dict[str, Any], tracks: tuple[Track, ...]) -> Observation:
    rows, columns = map(int, entry["shape"])
    markers = tuple(Marker(complex(x, y), float(time), bool(came)) for x, y, time, came in entry["markers"])
    flags = {name: bool(entry[name]) for name in ("still", "settling", "too_small")}
    reaches = tuple(map(_reach, entry.get("reaches", ())))
    view = TableView(float(entry["seen_at"]), (rows, columns), tracks, markers, reaches=reaches, **flags)
    return Observation(int(entry["frame"]), float(entry["time"]), view)


def _track(entry: int | dict[str, Any], before: Mapping[int, Track]) -> Track:
    if isinstance(entry, int):
        return before[entry]
    return Track(
        int(entry["id"]),
        _sighting(entry["tile"]) if "tile" in entry else before[entry["id"]].tile,
        Visibility[entry["visibility"]],
        float(entry["since"]),
        float(entry["changed"]),
        bool(entry["stirred"]),
        bool(entry["cut"]),
        _reach(entry["arm"]) if entry.get("arm") else None,
    )


def _reach_entry(reach: Reach) -> list[Any]:
    return [reach.id, *map(_pair, (reach.entry, reach.heading, reach.tip)), reach.began, reach.ended]


def _reach(entry: list[Any]) -> Reach:
    number, entered, heading, tip, began, ended = entry
    return Reach(int(number), complex(*entered), complex(*heading), complex(*tip), float(began), float(ended))


def _sighting(entry: dict[str, Any]) -> Sighting:
    first, second = map(bool, entry["hidden"])
    pose = Pose(*(complex(x, y) for x, y in entry["pose"]))
    chances = np.array(entry["chances"], float).reshape(2, -1)
    return Sighting(pose, chances, float(entry["presence"]), (first, second))


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag
