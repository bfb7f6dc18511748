"""Things on a table that are not tiles: hands, cups, phones, dice, coins and markers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vision.reading.pose import Array
from vision.rendering import paint
from vision.rendering.paint import CIRCLE, Rng, any_colour, heading, hsv, log_uniform, pick, rounded_box


@dataclass(frozen=True, eq=False)
class Prop:
    """Coloured polygons, painted in order, in tile widths around the prop's own middle.

    The first `solid` of them make its outline. A prop that is `above` is painted over the tiles.
    """

    shapes: tuple[tuple[Array, Array], ...]
    height: float
    solid: int = 1
    above: bool = False
    center: complex = 0
    way: complex = 1
    opacity: float = 1

    def at(self, center: complex, way: complex = 1) -> "Prop":
        return replace(self, center=center, way=way)

    def polygons(self) -> list[Array]:
        return [points * self.way + self.center for points, _ in self.shapes]


def _limb(start: complex, end: complex, width: float) -> Array:
    span = end - start
    return rounded_box(abs(span) + width, width, width / 2, 5) * span / abs(span) + (start + end) / 2


def arm(rng: Rng) -> Prop:
    """A hand whose fingertips are at the origin, with its arm stretching along the positive real axis."""
    skin = paint.skin(rng)
    spread = rng.uniform(0.45, 0.9)
    palm = (_limb(4.4, 6, 3.1), skin)
    forearm = (_limb(7, 60, 2.5), skin * 0.96)
    thumb = (_limb(5 + 1.3j, 2.4 + 2.6j, 0.85), skin * 0.95)
    shapes = [palm, forearm, thumb]
    tips = [complex(abs(n) * 0.45 + rng.uniform(0, 0.5), n * spread) for n in (-1.5, -0.5, 0.5, 1.5)]
    for index, tip in enumerate(tips):
        knuckle = complex(3.8, index * 0.75 - 1.1)
        shapes.append((_limb(knuckle, tip, 0.72), skin * rng.uniform(0.88, 1.05)))
    sleeve = (_limb(rng.uniform(10, 18), 60, 3.3), any_colour(rng))
    shapes.append(sleeve)
    nails = [(rounded_box(0.5, 0.42, 0.2) + tip, skin * 0.8 + 0.2) for tip in tips]
    return Prop((*shapes, *nails), height=1.2, solid=len(shapes), above=True)


def marker(rng: Rng) -> Prop:
    """What a player puts on a train that is open to all."""
    return _coin(rng) if rng.random() < 0.45 else _toy_train(rng)


def _coin(rng: Rng) -> Prop:
    radius = rng.uniform(0.3, 0.52)
    metal = hsv(rng.uniform(0.05, 0.14), rng.uniform(0, 0.7), 0.7)
    colour = pick(rng, (metal, any_colour(rng)), (2, 1))
    stamp = paint.ring(9) * rng.uniform(0.2, 0.6, 9) * radius
    shapes = ((CIRCLE * radius, colour), (CIRCLE * radius * 0.85, colour * 0.85), (stamp, colour * 1.1))
    return Prop(shapes, height=0.08, above=True)


def _toy_train(rng: Rng) -> Prop:
    colour = hsv(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.4, 1))
    length = rng.uniform(0.8, 1.4)
    boiler = (rounded_box(length, rng.uniform(0.35, 0.55), 0.1), colour * 0.8)
    cab = (rounded_box(length * 0.35, 0.45, 0.05) - length * 0.3, colour)
    funnel = (CIRCLE * 0.11 + length * 0.28, colour * 0.7 + 0.25)
    return Prop((boiler, cab, funnel), height=0.5, above=True)


def _dice(rng: Rng) -> Prop:
    side = rng.uniform(0.55, 1)
    body = pick(rng, (hsv(0.1, 0.05, 0.93), any_colour(rng)))
    spots = hsv(0, 0, 0.08 if body.mean() > 0.45 else 0.95)
    places = [(0j, 1 + 0j)]
    if rng.random() < 0.5:
        places.append((complex(rng.uniform(1.2, 1.9), rng.normal(0, 0.4)), heading(rng)))
    shapes = [((rounded_box(1, 1, rng.uniform(0.1, 0.3)) * way + at) * side, body) for at, way in places]
    for at, way in places:
        grid = _spots_of_die(int(rng.integers(1, 7)))
        shapes += [(((CIRCLE * 0.095 + point * 0.26) * way + at) * side, spots) for point in grid]
    return Prop(tuple(shapes), height=side, solid=len(places))


def _spots_of_die(value: int) -> list[complex]:
    """One in the middle if the value is odd, and the others in opposite pairs."""
    spots = [0j] if value % 2 else []
    for spot in (1 + 1j, 1 - 1j, 1j)[: value // 2]:
        spots += [-spot, spot]
    return spots


def _cup(rng: Rng) -> Prop:
    radius = rng.uniform(0.8, 2)
    colour = any_colour(rng)
    handle = (rounded_box(1.2, 0.45, 0.2) + radius + 0.3, colour)
    inside = [(CIRCLE * radius * 0.88, colour * 0.7), (CIRCLE * radius * 0.7 + 0.1, any_colour(rng))]
    return Prop(((CIRCLE * radius, colour), handle, *inside), height=1.5, solid=2)


def _gadget(rng: Rng) -> Prop:
    """A phone, remote control, card, lighter or eraser: oblongs with buttons, lenses and labels."""
    width = log_uniform(rng, 0.6, 3.2)
    length = width * rng.uniform(1.3, 3)
    colour = any_colour(rng)
    shapes = [(rounded_box(length, width, width * rng.uniform(0.02, 0.25)), colour)]
    if rng.random() < 0.6:
        share = rng.uniform(0.2, 0.92)
        panel = rounded_box(length * share, width * rng.uniform(0.6, 1), width * 0.04)
        shapes.append((panel + length * (1 - share) * rng.uniform(0.2, 0.5), any_colour(rng)))
    ink = any_colour(rng)
    luck = rng.random()
    if luck < 0.35:
        shapes += [(key, ink) for key in _keys(rng, length, width)]
    elif luck < 0.75:
        shapes += [(blot, ink) for blot in _blots(rng, length, width)]
    return Prop(tuple(shapes), height=rng.uniform(0.02, 0.5))


def _keys(rng: Rng, length: float, width: float) -> Iterator[Array]:
    columns = int(rng.integers(3, 9))
    rows = int(rng.integers(2, 5))
    rounding = min(length / columns, width / rows) / 8
    key = rounded_box(length / columns * 0.55, width / rows * 0.5, rounding)
    for column, row in np.ndindex(columns, rows):
        at = complex(((column + 0.5) / columns - 0.5) * length, ((row + 0.5) / rows - 0.5) * width)
        yield key + at * 0.88


def keypad(rng: Rng) -> Prop:
    """A key fob, remote control or calculator of about a tile's shape, with rows of buttons like pips."""
    width = log_uniform(rng, 0.8, 2.4)
    length = width * rng.uniform(1.6, 2.8)
    body = pick(rng, (hsv(0, 0, 0.1), hsv(0.1, 0.05, 0.9), any_colour(rng)))
    ink = pick(rng, (1 - body, any_colour(rng)), (2, 1))
    # With fewer buttons it would be a 4-4 or a 6-6 with no divider, to anybody's eye.
    rows = pick(rng, (3, 4), (3, 1))
    columns = int(rng.integers(5, 9))
    no_screen = -0.55  # It would end before the keypad begins.
    screen_end = pick(rng, (no_screen, rng.uniform(-0.25, 0)))  # a share of the length, from the middle
    shapes = [(rounded_box(length, width, width * rng.uniform(0.05, 0.3)), body)]
    if screen_end != no_screen:
        screen = rounded_box(length * (screen_end + 0.42), width * 0.8, 0.04)
        shapes.append((screen + length * (screen_end - 0.48) / 2, any_colour(rng)))
    first_column = (screen_end + 0.13) * length
    last_column = 0.42 * length
    pitch = min(0.6 * width / (rows - 1), (last_column - first_column) / (columns - 1))
    button = pick(rng, (CIRCLE, rounded_box(1.5, 2, 0.4))) * pitch * rng.uniform(0.22, 0.42)
    for along in np.linspace(first_column, last_column, columns):
        for across in np.linspace(-0.3, 0.3, rows) * width:
            shapes.append((button + complex(along, across), pick(rng, (ink, any_colour(rng)), (9, 1))))
    return Prop(tuple(shapes), height=rng.uniform(0.1, 0.6))


def _blots(rng: Rng, length: float, width: float) -> Iterator[Array]:
    for _ in range(rng.integers(1, 9)):
        at = complex(rng.uniform(-0.4, 0.4) * length, rng.uniform(-0.35, 0.35) * width)
        blot = paint.ring(7) * rng.uniform(0.2, 1, 7) * width * rng.uniform(0.05, 0.25)
        yield blot + at


def _pen(rng: Rng) -> Prop:
    length = rng.uniform(2, 7)
    width = rng.uniform(0.15, 0.7)
    cap = (_limb(length / 2, length / 2 - 0.8, width * 1.1), any_colour(rng))
    return Prop(((_limb(-length / 2, length / 2, width), any_colour(rng)), cap), height=width)


def _counter(rng: Rng) -> Prop:
    return replace(marker(rng), above=False)


def random_clutter(rng: Rng) -> Prop:
    return pick(rng, (_dice, _cup, _gadget, _pen, _counter), (3, 1, 5, 1, 2))(rng)
