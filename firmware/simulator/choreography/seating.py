"""Where the players sit, and where their hands and the boneyard lie."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

from vision.rendering.paint import Rng, pick
from vision.rendering.placing import Piece, Posture

APART = 2.4
"""A gap of more than a tile's length, which sets a tile apart from the layout."""

_ROW_DEPTH = 2.5  # from the picture's edge to the middle of a row of flat tiles
_STANDING_ROW = 7

# For each number of players, ways to seat them clockwise: the side of the picture, and how far along it.
_PLANS: dict[int, list[list[tuple[complex, float]]]] = {
    1: [[(1j, 0)]],
    2: [[(1j, 0), (-1j, 0)], [(-1j, 0), (1j, 0)], [(-1, 0), (1, 0)]],
    3: [[(1j, 0), (-1, 0), (1, 0)], [(1j, 0), (-1, 0), (-1j, 0)]],
    4: [[(1j, 0), (-1, 0), (-1j, 0), (1, 0)], [(-1, 0), (-1j, 0), (1, 0), (1j, 0)]],
    5: [[(1j, -0.42), (-1, 0), (-1j, 0), (1, 0), (1j, 0.42)]],
    6: [[(1j, -0.3), (-1, 0), (-1j, -0.3), (-1j, 0.3), (1, 0), (1j, 0.3)]],
    7: [[(1j, -0.3), (-1, 0.45), (-1, -0.45), (-1j, -0.3), (-1j, 0.3), (1, 0), (1j, 0.3)]],
    8: [[(1j, -0.3), (-1, 0.45), (-1, -0.45), (-1j, -0.3), (-1j, 0.3), (1, -0.45), (1, 0.45), (1j, 0.3)]],
}


@dataclass(frozen=True)
class Seat:
    """`edge` is the point of the picture's edge in front of the player, and `out` points at them."""

    number: int
    edge: complex
    out: complex

    def at(self, right: float, depth: float) -> complex:
        """The point to the player's right and in from the edge."""
        return self.edge + self.out * complex(-depth, -right)


def within(piece: Piece, corner: complex) -> bool:
    """Whether a tile lies wholly in the box from -`corner` to `corner`."""
    x, y, reach = abs(piece.way.real), abs(piece.way.imag), piece.length / 2
    return (
        abs(piece.center.real) + x * reach + y / 2 <= corner.real
        and abs(piece.center.imag) + y * reach + x / 2 <= corner.imag
    )


class Seating:
    """`corner` is the picture's; `in_view` stays in it after a knock; `field` is the room for the layout."""

    def __init__(
        self, rng: Rng, players: Sequence[str], corner: complex, length: float, thickness: float
    ) -> None:
        if len(players) not in _PLANS:
            raise ValueError(f"a filmed table seats {max(_PLANS)} players at most")
        self._rng, self.length, self.thickness = rng, length, thickness
        self.corner, self.in_view = corner, corner - (1.4 + 1.3j)
        self.field = corner - (_ROW_DEPTH + 1.2 + APART) * (1 + 1j)
        self.seats: dict[str, Seat] = {}
        plan = pick(rng, _PLANS[len(players)])
        for number, (player, (out, along)) in enumerate(zip(players, plan, strict=True)):
            edge = complex((out.real or along) * corner.real, (out.imag or along) * corner.imag)
            self.seats[player] = Seat(number, edge, complex(out))

    def turn_about(self) -> None:
        """Seat the same players anticlockwise."""
        first, *others = self.seats.values()
        self.seats = dict(zip(self.seats, (first, *reversed(others)), strict=True))

    def piece(
        self,
        center: complex,
        way: complex,
        posture: Posture = "down",
        pips: tuple[int, int] = (0, 0),
        untidy: float = 0.02,
    ) -> Piece:
        """A tile put down by hand, so never quite where it was meant to be."""
        x, y, twist = self._rng.normal(0, untidy, 3).clip(-2 * untidy, 2 * untidy)
        return Piece(pips, center + complex(x, y), way * cmath.rect(1, twist * 0.6), posture, self.length)

    def standing(self, seat: Seat, slot: int) -> Piece:
        """A tile of a hand, with its face to its owner. Slots fill from the middle of the first row."""
        row, place = divmod(slot, _STANDING_ROW)
        right = (place + 1) // 2 * (-1) ** place * (self.length + 0.15)
        return self.piece(seat.at(right, 2.6 - row * 1.0), seat.out * -1j, "standing", untidy=0.04)

    def in_row(self, seat: Seat, right: float, posture: Posture, pips: tuple[int, int] = (0, 0)) -> Piece:
        return self.piece(seat.at(right, _ROW_DEPTH), seat.out, posture, pips, untidy=0.012)

    def boneyard(self, count: int) -> list[Piece]:
        """Face-down tiles in a far corner; those that the corner cannot hold lie out of the picture."""
        side = pick(self._rng, (-1, 1))
        pieces = []
        for index in range(count):
            row, place = divmod(index, 7)
            x, y = self.corner.real - 11.8 + place * 1.25, self.corner.imag - 3.2 + row * (self.length + 0.25)
            pieces.append(self.piece(complex(x * side, -y), 1j, untidy=0.05))
        return pieces

    def zones(self) -> list[Piece]:
        """Tiles that stand for all the room which hands of tiles, and idle hands, may come to need."""
        return [
            Piece((0, 0), seat.at(right, _ROW_DEPTH), seat.out, length=self.length + 0.3)
            for seat in self.seats.values()
            for right in range(-14, 11, 2)
        ]
