"""What is in front of a film camera at one instant. Lengths are in tile widths, as on a stage."""

from dataclasses import dataclass

from vision.rendering.placing import Piece
from vision.rendering.props import Prop


@dataclass(frozen=True, slots=True)
class Arm:
    """`person` picks its looks. `way` is the unit vector from the fingertips towards the shoulder."""

    person: int
    tip: complex
    way: complex


@dataclass(frozen=True, slots=True)
class Room:
    """The light and the stand. The stand has turned the picture by `turn` radians, then moved it by `shift`.

    `shade` is the point of a shadow's edge nearest the table's middle; the shadow lies beyond it.
    """

    lamp: bool = False
    shade: complex | None = None
    turn: float = 0
    shift: complex = 0


@dataclass(frozen=True, slots=True)
class Shot:
    pieces: tuple[Piece, ...] = ()
    props: tuple[Prop, ...] = ()
    arms: tuple[Arm, ...] = ()
    room: Room = Room()
    shake: complex = 0
