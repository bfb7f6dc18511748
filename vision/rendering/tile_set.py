"""The look of one box of dominoes."""

from dataclasses import dataclass, replace

import numpy as np

from vision.reading.pose import Array
from vision.rendering.numerals import Numerals, random_numerals
from vision.rendering.paint import Rng, any_colour, hsv, log_uniform, pick, wood

Pips = tuple[complex, ...]


@dataclass(frozen=True, eq=False)
class TileSet:
    """Lengths are in tile widths. A pip is placed as along + i across, from the middle of its half."""

    highest: int
    length: float
    thickness: float
    corner: float
    bevel: float
    body: Array
    back: Array
    grain: float
    wear: float
    gloss: float
    pips: tuple[Pips, ...]
    pip_colours: tuple[Array, ...]
    pip_radii: tuple[float, ...]
    pip_depth: float
    pip_scatter: float
    divider_length: float
    divider_width: float
    divider_colour: Array
    pin: float
    relief: str
    relief_depth: float
    back_motif: bool
    border: float  # the printed outline of card and paper tiles
    hollow: float  # how much of a pip's middle has lost its paint, or never had any
    mixed_colours: bool  # tiles of several colours in one box
    numerals: Numerals | None = None  # printed in the pips' colours, in their place
    back_ink: Array | None = None  # of a logo or pattern

    @property
    def has_divider(self) -> bool:
        return self.divider_width > 0


def random_tile_set(rng: Rng, highest: int = 6) -> TileSet:
    """A box of a common kind, with pips. Films use these; training uses `any_tile_set`, which has more."""
    family = pick(rng, ("white", "black", "wood", "coloured"), (48, 20, 9, 23))
    body = _body_colour(rng, family)
    pip_colours = _pip_colours(rng, family, body, highest)
    has_no_divider = rng.random() < (0.55 if family == "black" else 0.07)
    divider_width = 0 if has_no_divider else log_uniform(rng, 0.018, 0.11)
    pips, radii = _pip_patterns(rng, highest, divider_width)
    pips_have_one_colour = np.array_equal(pip_colours[1], pip_colours[2])
    black_or_white = hsv(0, 0, 0.08 if body.mean() > 0.45 else 0.9)
    divider_paint = pip_colours[1] if pips_have_one_colour else black_or_white
    is_moulded = rng.random() < (0.5 if family == "black" else 0.06)
    return TileSet(
        highest=highest,
        length=float(np.clip(rng.normal(2, pick(rng, (0.05, 0.12))), 1.7, 2.3)),
        thickness=pick(rng, (rng.uniform(0.2, 0.5), rng.uniform(0.02, 0.2)), (4, 1)),
        corner=pick(rng, (rng.uniform(0.01, 0.07), rng.uniform(0.05, 0.2)), (3 if has_no_divider else 1, 1)),
        bevel=log_uniform(rng, 0.006, 0.04) if has_no_divider else log_uniform(rng, 0.012, 0.1),
        body=body,
        back=pick(rng, (body, hsv(0, 0, 0.08), any_colour(rng)), (8, 1, 1)),
        grain=rng.uniform(0.03, 0.12) if family == "wood" else pick(rng, (0.0, 0.05), (9, 1)),
        wear=pick(rng, (0.0, rng.uniform(0.1, 0.6)), (3, 1)),
        gloss=pick(rng, (rng.uniform(0, 0.2), rng.uniform(0.2, 1))),
        pips=pips,
        pip_colours=pip_colours,
        pip_radii=radii,
        pip_depth=pick(rng, (0.0, rng.uniform(0.2, 1), -rng.uniform(0.2, 0.7)), (2, 7, 1)),
        pip_scatter=pick(rng, (0.003, 0.012, 0.032), (14, 4, 2)),
        divider_length=rng.uniform(0.58, 1.0),
        divider_width=divider_width,
        divider_colour=pick(rng, (divider_paint, body * rng.uniform(0.55, 0.9)), (7, 1)),
        pin=pick(rng, (0.0, rng.uniform(0.04, 0.1)), (7, 3)) if divider_width or rng.random() < 0.3 else 0,
        relief=pick(rng, ("dimples", "hatch", "frame", "pebbled"), (4, 2, 2, 2)) if is_moulded else "",
        relief_depth=rng.uniform(0.15, 0.8),
        back_motif=rng.random() < 0.3,
        border=pick(rng, (0.0, rng.uniform(0.02, 0.07)), (14, 1)),
        hollow=pick(rng, (0.0, rng.uniform(0.2, 0.65)), (16, 1)),
        mixed_colours=family == "coloured" and rng.random() < 0.2,
    )


def any_tile_set(rng: Rng, highest: int = 6) -> TileSet:
    """Also the less usual boxes: chunky tiles, dull pips, printed backs and numerals."""
    tiles = with_separate_pips(random_tile_set(rng, highest))
    if rng.random() < 0.12 and tiles.has_divider:
        tiles = replace(tiles, bevel=rng.uniform(0.06, 0.14), corner=rng.uniform(0.1, 0.2))
        tiles = replace(tiles, thickness=rng.uniform(0.36, 0.58), back=tiles.body)
    if rng.random() < 0.1 and highest == 6:
        tiles = pressed_black(rng, tiles)
    if rng.random() < 0.1:  # An outsize 1 is easily taken for a marker.
        none, one, *rest = tiles.pip_radii
        tiles = replace(tiles, pip_radii=(none, min(0.26, one * rng.uniform(1.2, 1.9)), *rest))
    if rng.random() < 0.2 and tiles.body.max() < 0.25:
        dull = rng.uniform(0.5, 0.75)
        tiles = replace(tiles, pip_colours=tuple(colour * dull for colour in tiles.pip_colours))
    if rng.random() < 0.4:
        pressed = tiles.back * rng.uniform(0.55, 0.8)
        if tiles.back.max() < 0.3:  # On black, a pressed mark catches the light.
            pressed = pressed + 0.1
        tiles = replace(tiles, back_ink=pick(rng, (tiles.pip_colours[1], any_colour(rng), pressed)))
    odds_of_numerals = 0.4 if highest > 6 else 0.05
    return with_numerals(rng, tiles) if rng.random() < odds_of_numerals else tiles


def with_separate_pips(tiles: TileSet) -> TileSet:
    """Large sets are moulded. If their pips strayed as hand-drilled ones do, they would run together."""
    if tiles.highest <= 6:
        return tiles
    return replace(tiles, pip_scatter=min(tiles.pip_scatter, 0.012))


def pressed_black(rng: Rng, tiles: TileSet) -> TileSet:
    """The cheapest sets: square-edged black wood, with no painted divider and pips out to the edges."""
    radius = rng.uniform(0.07, 0.125)
    body = _body_colour(rng, "black")
    old_middle = tiles.pips[1][0]
    old_corner = tiles.pips[4][-1] - old_middle
    middle = rng.uniform(-0.01, 0.03)
    along = 0.5 - radius - rng.uniform(0.01, 0.11)
    across = 0.5 - radius - rng.uniform(0.01, 0.11)

    def spread_out(pip: complex) -> complex:
        x = (pip - old_middle).real / old_corner.real * along
        y = pip.imag / old_corner.imag * across
        return complex(x + middle, y)

    return replace(
        tiles,
        body=body,
        back=body,
        bevel=log_uniform(rng, 0.006, 0.03),
        corner=rng.uniform(0.01, 0.05),
        thickness=rng.uniform(0.03, 0.33),
        pips=tuple(tuple(map(spread_out, pips)) for pips in tiles.pips),
        pip_radii=(radius,) * len(tiles.pips),
        pip_colours=(hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.5, 0.95)),) * len(tiles.pips),
        divider_width=0,
        pin=0,
        border=0,
        relief=pick(rng, ("", "dimples", "hatch")),
    )


def with_numerals(rng: Rng, tiles: TileSet) -> TileSet:
    """Such sets are pale, have a divider, and give each value a colour."""
    body = _body_colour(rng, pick(rng, ("white", "wood", "black"), (18, 1, 1)))
    divider = hsv(0, 0, rng.uniform(0.05, 0.4) if body.mean() > 0.3 else 0.9)
    return replace(
        tiles,
        numerals=random_numerals(rng),
        body=body,
        back=body,
        pip_colours=_pip_colours(rng, "white", body, max(12, tiles.highest))[: tiles.highest + 1],
        divider_width=max(tiles.divider_width, 0.03),
        divider_colour=divider,
        relief="",
        mixed_colours=False,
    )


def _body_colour(rng: Rng, family: str) -> Array:
    if family == "white":
        return hsv(rng.uniform(0.08, 0.18), rng.random() ** 2 * 0.35, rng.uniform(0.8, 0.97))
    if family == "black":
        return hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.04, 0.22))
    if family == "wood":
        return wood(rng)
    return hsv(rng.random(), rng.uniform(0.35, 1), rng.uniform(0.25, 0.95))


def _pip_colours(rng: Rng, family: str, body: Array, highest: int) -> tuple[Array, ...]:
    """For each value. Most sets have black or white pips, whichever stand out."""
    odds_of_many_colours = 0.3 if family == "white" else 0.13
    if highest > 6:
        odds_of_many_colours = 0.75
    if rng.random() < odds_of_many_colours:
        return tuple(_bright_colour(rng, body) for _ in range(highest + 1))
    lightness = float(body @ (0.15, 0.55, 0.3)) + rng.normal(0, 0.07)
    if family == "coloured":
        lightness -= 0.1
    colour = hsv(rng.random(), rng.uniform(0, 0.2), rng.uniform(0.02, 0.2))
    if lightness < 0.45:
        colour = hsv(rng.uniform(0.08, 0.16), rng.uniform(0, 0.2), rng.uniform(0.72, 1))
    is_too_like_body = np.abs(colour - body).max() < 0.3
    if is_too_like_body or rng.random() < (0.3 if family == "coloured" else 0.1):
        colour = _bright_colour(rng, body)
    return (colour,) * (highest + 1)


def _bright_colour(rng: Rng, body: Array) -> Array:
    """One that stands out on the body."""
    while True:
        vivid = hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.3, 1))
        yellow = hsv(rng.uniform(0.09, 0.17), rng.uniform(0.4, 0.95), rng.uniform(0.8, 1))
        grey = hsv(0, 0, rng.random())
        colour = pick(rng, (vivid, yellow, grey), (7, 2, 1))
        if np.abs(colour - body).max() > 0.27:
            return colour


def _pip_patterns(rng: Rng, highest: int, divider: float) -> tuple[tuple[Pips, ...], tuple[float, ...]]:
    """For each value, where its pips are and their radius. `divider` is the divider's width.

    All lengths are in tile widths.
    """
    # `along` and `across` are how far the outer pips are from a half's middle, each way.
    # Four in a row are further out, and smaller.
    across = pick(rng, (rng.uniform(0.22, 0.345), rng.uniform(0.17, 0.22)), (9, 1))
    along = min(across * rng.uniform(0.82, 1.12), 0.345 - divider / 3)
    radius = min(rng.uniform(0.06, 0.15), along * 0.5, across * 0.5, 0.48 - across)
    crowded_along = min(rng.uniform(0.29, 0.35), 0.36 - divider / 3)
    crowded_radius = min(radius, crowded_along * rng.uniform(0.25, 0.32))

    furthest = max(along, crowded_along) if highest > 6 else along
    room_at_end = max(0.0, 0.48 - furthest - radius)
    outwards = rng.uniform(-0.01, min(0.06, room_at_end))
    if along < 0.23 and rng.random() < 0.4:  # drawn or stamped off centre
        outwards = rng.uniform(-0.08, 0.08)

    arrangements = _arrangements(rng)
    is_turned = pick(rng, (False, True), (6, 1))  # The rows of 6 and more run across the tile.
    all_are_small = highest > 9 and rng.random() < 0.5
    placed = []
    radii = []
    for value, arrangement in enumerate(arrangements[: highest + 1]):
        is_crowded = value > 9 or arrangement == _TWO_ROWS_OF_FOUR
        x, y = (crowded_along, max(across, 0.25)) if is_crowded else (along, across)
        if is_crowded and is_turned:
            x, y = y * 0.95, x
        turn = 1j if is_turned and value > 5 else 1
        points = [complex(point) * turn for point in arrangement]
        placed.append(tuple(complex(point.real * x + outwards, point.imag * y) for point in points))
        radii.append(crowded_radius if is_crowded or all_are_small else radius)
    if rng.random() < 0.06:
        radii[1] *= rng.uniform(1.2, 1.7)
    if highest > 12:
        densest, their_radius = _densest_patterns(rng, crowded_along, crowded_radius, is_turned=is_turned)
        placed += [tuple(pip + outwards for pip in pips) for pips in densest]
        radii += [their_radius] * len(densest)
    return tuple(placed), tuple(radii)


def _densest_patterns(rng: Rng, along: float, radius: float, *, is_turned: bool) -> tuple[list[Pips], float]:
    """The pips of 13, 14 and 15, which fill their half, and their radius.

    Makers put them in a grid of four by four, or in three rows of up to five.
    """
    across = rng.uniform(0.3, 0.36)
    if rng.random() < 0.3:
        arrangements = [_rows_of(5, middle_row, 5) for middle_row in (3, 4, 5)]
        radius = min(radius, min(along, across) * rng.uniform(0.19, 0.235))
    else:
        arrangements = _in_a_grid_of_sixteen(rng)
        radius = min(radius, across * 0.31)
    turn = 1j if is_turned else 1
    turned = [[point * turn for point in points] for points in arrangements]
    placed = [
        tuple(complex(point.real * along, point.imag * across) for point in points) for points in turned
    ]
    return placed, radius


def _rows_of(*counts: int) -> list[complex]:
    """Evenly spaced rows, each with so many pips from end to end."""
    rows = zip(np.linspace(-1, 1, len(counts)), counts, strict=True)
    return [complex(step, side) for side, count in rows for step in np.linspace(-1, 1, count)]


def _in_a_grid_of_sixteen(rng: Rng) -> list[list[complex]]:
    """13, 14 and 15, each as the twelve pips round the grid's rim and a few within."""
    rim = _rows_of(4, 2, 2, 4)
    diagonal = pick(rng, (1 + 1j, 1 - 1j)) / 3
    inner_square = [diagonal * 1j**quarter for quarter in range(4)]
    of_two = pick(rng, (diagonal, 1 / 3, 1j / 3))
    triangle = [-1 / 3 - 1j / 3, 1 / 3 - 1j / 3, 1j / 3]
    one = pick(rng, ([0j], inner_square[:1]), (5, 1))
    three = pick(rng, (triangle, inner_square[:3]), (3, 2))
    return [[*rim, *one], [*rim, -of_two, of_two], [*rim, *three]]


def _two_rows(*steps: float) -> list[complex]:
    return [complex(step, side) for step in steps for side in (-1, 1)]


_TWO_ROWS_OF_FOUR = _two_rows(-1, -1 / 3, 1 / 3, 1)


def _arrangements(rng: Rng) -> list[list[complex]]:
    """The pips of 0 to 12, from -1 to 1 each way. Makers agree on 0 to 5, and differ a little above."""
    four = _two_rows(-1, 1)
    six = _two_rows(-1, 0, 1)
    diagonal = pick(rng, (1 + 1j, 1 - 1j))
    of_two = pick(rng, (diagonal, 1, 1j), (30, 1, 1))
    eight_is_two_rows = rng.random() < 0.2
    seven = pick(rng, ([*six, 0], [*_two_rows(-0.5, 0.5), -1, 0, 1]), (14, 1))
    eight = _TWO_ROWS_OF_FOUR
    if not eight_is_two_rows:
        of_eight = pick(rng, (1, 0.5), (10, 1))
        eight = [*six, -of_eight, of_eight]
    of_ten = pick(rng, (1, 2 / 3, 1 / 3), (6, 2, 2))
    of_eleven = pick(rng, (1, 2 / 3), (6, 4))
    return [
        [],
        [0],
        [-of_two, of_two],
        [-diagonal, 0, diagonal],
        four,
        [*four, 0],
        six,
        seven,
        eight,
        [*six, -1, 0, 1],
        [*_TWO_ROWS_OF_FOUR, -of_ten, of_ten],
        [*_TWO_ROWS_OF_FOUR, 0, -of_eleven, of_eleven],
        [*_TWO_ROWS_OF_FOUR, -1, -1 / 3, 1 / 3, 1],
    ]
