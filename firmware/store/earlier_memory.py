"""Brings what the first two releases remembered of the tiles and seats into the form that the tracker reads.

They kept places in pixels, and an arm as the point and direction at which it crossed the edge of the picture.
"""

import cmath
import math

import msgspec
from msgspec import Struct, structs

from firmware.store.memory import TableMemory

_HALF_THE_PICTURE = 24 + 13.5j  # in tile widths, for the reference camera
_EDGE_TO_SEAT = 8  # tile widths
_OFF_THE_TABLE = 1000  # Pixels tell only how tiles lay to each other, so the camera must find them by value.
_VALUES = 13  # on the largest set

_Arm = tuple[float, float, float]
"""The x and y at which it came into the picture, and its direction in radians."""


class _Known(Struct):
    """What the second release knew of a tile besides its place."""

    chances: list[list[float]]
    laid: float = 0
    arm: _Arm | None = None
    visits: tuple[_Arm, ...] = ()
    presses: bool = False
    player: str | None = None
    told: bool = False
    agreed: bool = False
    kept: bool = False
    passes: int = 0


class _Place(Struct, array_like=True):
    pips: tuple[int, int]
    pose: tuple[float, float, float, float, float, float]
    """The x and y of its middle, of its length and of its width."""
    known: _Known | None = None


class _Tracking(Struct):
    """The fields that the tracker had in the table's memory."""

    places: list[_Place]
    seats: dict[str, list[_Arm]] = {}
    undone: list[tuple[int, int]] = []
    presses: bool = False
    swept: bool = False


def upgraded_memory(text: str | bytes) -> TableMemory:
    """From an earlier release's JSON. Raises DamageError.

    Tiles that cannot be read are left for the camera to find again.
    """
    memory = TableMemory.from_json(text)
    try:
        tracker = _as_tracker_memory(msgspec.json.decode(text, type=_Tracking))
    except (msgspec.ValidationError, ArithmeticError):
        return memory
    return structs.replace(memory, tracker=msgspec.Raw(msgspec.json.encode(tracker)))


# The tracker stores its records as arrays. These functions give the fields in the order of each record.


def _as_tracker_memory(old: _Tracking) -> list[object]:
    seats = {name: [_as_seat_clue(arm) for arm in arms] for name, arms in old.seats.items()}
    plays = [_as_stored_play(place) for place in old.places]
    return [seats, plays, old.undone, old.presses, old.swept]


def _as_stored_play(place: _Place) -> list[object]:
    """The first release kept only where each tile lay, so there the log is taken as a person's word."""
    known = place.known or _Known(chances=[_certainly(pip) for pip in place.pips], told=True)
    tile_width = math.hypot(*place.pose[2:4])
    x, *rest_of_pose = (pixels / tile_width for pixels in place.pose)
    pose = [x + _OFF_THE_TABLE, *rest_of_pose]
    repeat = 0
    testimony = [known.player, known.told, known.agreed, known.kept, known.passes]
    return [place.pips, repeat, pose, known.chances, _as_clues(known), testimony]


def _as_clues(known: _Known) -> list[object]:
    visits = [_as_seat_clue(arm) for arm in known.visits]
    is_cut = False
    is_gone = False
    was_tried = False
    return [known.laid, _as_seat_clue(known.arm), visits, is_cut, is_gone, was_tried, known.presses]


def _as_seat_clue(arm: _Arm | None) -> list[list[int]]:
    """The bearing of an arm's seat from the middle of the picture, in degrees."""
    if arm is None:
        return []
    x, y, radians = arm
    heading = _on_the_table(cmath.rect(1, radians))
    seat = _on_the_table(complex(x, y)) - _EDGE_TO_SEAT * heading / abs(heading)
    return [[round(math.degrees(cmath.phase(seat)))]]


def _certainly(pip: int) -> list[float]:
    """The chance of each value, for a half that is known."""
    return [1.0 if value == pip else 0.0 for value in range(_VALUES)]


def _on_the_table(point: complex) -> complex:
    """Those releases took the picture for the square from -1 to 1."""
    return complex(point.real * _HALF_THE_PICTURE.real, point.imag * _HALF_THE_PICTURE.imag)
