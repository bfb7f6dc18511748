"""Table tops: felt, wood, cloth, printed boards, and patterns that could pass for tiles or pips."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.rendering import paint
from vision.rendering.paint import Rng, any_colour, heading, hsv, log_uniform, mix, noise, pick, ramp

Shape = tuple[int, int]


def random_surface(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    """An 8-bit picture of a table on which a tile is `unit` pixels wide."""
    surface = _material(rng, shape, unit, tile_colour)
    if rng.random() < 0.25:  # the table's edge or corner, or a mat
        way = heading(rng)
        edge = ramp(shape, way) - rng.uniform(0.1, 0.5) * min(shape)
        if rng.random() < 0.4:
            edge = np.maximum(edge, ramp(shape, way * 1j) - rng.uniform(0.1, 0.5) * min(shape))
        surface = mix(surface, _material(rng, shape, unit, tile_colour), np.clip(edge, 0, 1))
        rim = (np.abs(edge) < unit * log_uniform(rng, 0.04, 0.6)).astype(np.float32)
        surface = mix(surface, any_colour(rng), paint.blur(rim, 0.7) * rng.random())
    picture = paint.to_bytes(surface)
    if rng.random() < 0.15:
        _seam(picture, rng, unit)
    if rng.random() < 0.25:
        _scuff(picture, rng, unit)
    return picture


def awkward_surface(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    """Any of the cloths on which tiles are hard to find."""
    make = pick(rng, (dotted_cloth, cloth_of_own_colour, _equally_bright_cloth, _pure_felt), (3, 2, 2, 2))
    return make(rng, shape, unit, tile_colour)


def dotted_cloth(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    """Its dots could pass for pips, and half the time its ground for a tile."""
    ground = pick(rng, (tile_colour, any_colour(rng)))
    return _with_nap(rng, _dots(rng, shape, unit, ground), unit)


def cloth_of_own_colour(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    """On it, only a tile's pips, sides and shadow show."""
    colour = tile_colour * rng.uniform(0.88, 1.05)
    return _with_nap(rng, _plain(rng, shape, unit, colour), unit)


def _equally_bright_cloth(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    value = float(tile_colour.max() * rng.uniform(0.6, 1.1))
    if tile_colour.max() < 0.3:  # Few cloths are as black as a black tile.
        value += rng.uniform(0, 0.2)
    saturation = rng.random() * (1.1 - min(1, value)) / 1.1
    return _with_nap(rng, _plain(rng, shape, unit, hsv(rng.random(), saturation, value)), unit)


def _pure_felt(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    green = rng.uniform(0.27, 0.45)
    colour = hsv(pick(rng, (rng.random(), green)), 1, rng.uniform(0.15, 0.9))
    return _with_nap(rng, _plain(rng, shape, unit, colour), unit)


def _with_nap(rng: Rng, surface: Array, unit: float) -> Array:
    rows, columns = surface.shape[:2]
    nap = noise(rng, (rows, columns), unit * log_uniform(rng, 0.03, 0.2)) * log_uniform(rng, 0.005, 0.1)
    return paint.to_bytes(surface * (1 + nap)[..., None])


def _any_pixel(rng: Rng, shape: Shape) -> complex:
    rows, columns = shape
    return complex(rng.uniform(0, columns), rng.uniform(0, rows))


def _seam(picture: Array, rng: Rng, unit: float) -> None:
    """A cable, hem or row of stitches: a band about as wide as a line of tiles, often with dots along it."""
    rows, columns = picture.shape[:2]
    middle = _any_pixel(rng, (rows, columns))
    way = heading(rng)
    pitch = unit * log_uniform(rng, 0.15, 0.7)
    width = unit * log_uniform(rng, 0.15, 1.4)
    waviness = pick(rng, (0.001, 0.06))
    turns = rng.normal(0, waviness, int(max(rows, columns) / pitch) + 2)
    ways = way * np.exp(1j * np.cumsum(turns))
    path = np.cumsum(ways) * pitch
    path += middle - path[len(path) // 2]
    paint.stroke(picture, path, any_colour(rng), width)
    thread = any_colour(rng)
    size = pitch * rng.uniform(0.12, 0.4)
    for offset in rng.uniform(-0.6, 0.6, rng.integers(3)):
        for point in path + ways * 1j * offset * width:
            paint.fill(picture, point + paint.ring(8) * size, thread)


def _scuff(picture: Array, rng: Rng, unit: float) -> None:
    """Crumbs, specks, knots and scratches."""
    rows, columns = picture.shape[:2]
    colour = pick(rng, (any_colour(rng), hsv(0, 0, rng.random())))
    size = log_uniform(rng, 0.02, 0.14)
    count = min(300, rows * columns / unit**2 * log_uniform(rng, 0.05, 1.2))
    for _ in range(int(count)):
        at = _any_pixel(rng, (rows, columns))
        speck = paint.ring(7) * rng.uniform(0.4, 1.2, 7) * unit * size
        stretch = pick(rng, (1, rng.uniform(2, 12)), (5, 1))
        stretched = speck.real * stretch + 1j * speck.imag / stretch**0.5
        paint.fill(picture, at + stretched * heading(rng), colour)


def _material(rng: Rng, shape: Shape, unit: float, tile_colour: Array) -> Array:
    base = tile_colour * rng.uniform(0.75, 1.08) if rng.random() < 0.14 else any_colour(rng)
    makers: list[Callable[[Rng, Shape, float, Array], Array]]
    makers = [_plain, _wood, _checks, _grid, _dots, _swirls, _print, _speckle, _clouds, _room]
    make = pick(rng, makers, (21, 16, 6, 10, 11, 6, 10, 5, 7, 8))
    surface = make(rng, shape, unit, base)
    texture = 1 + noise(rng, shape, unit * log_uniform(rng, 0.03, 0.2)) * log_uniform(rng, 0.003, 0.1)
    texture += noise(rng, shape, unit * log_uniform(rng, 0.6, 5)) * log_uniform(rng, 0.005, 0.08)
    if rng.random() < 0.15:  # weave or knit
        way = heading(rng) * 6.28 / max(2.6, unit * log_uniform(rng, 0.08, 0.45))
        texture += np.sin(ramp(shape, way)) * np.sin(ramp(shape, way * 1j)) * rng.uniform(0.04, 0.3)
    if rng.random() < 0.15:  # creases and veins
        creases = np.abs(noise(rng, shape, unit * rng.uniform(1, 4), rng.uniform(1, 3)))
        texture += np.exp(creases * -log_uniform(rng, 3, 30)) * rng.uniform(-0.4, 0.4)
    textured: Array = surface * texture[..., None]
    return textured


def _plain(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    return np.broadcast_to(base, (*shape, 3))


def _wood(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    side = int(np.hypot(*shape)) + 2
    fibres = noise(rng, (side, side), unit * rng.uniform(0.04, 0.15), rng.uniform(6, 30))
    rings = np.sin(noise(rng, (side, side), unit * rng.uniform(1, 4), 6) * rng.uniform(3, 14))
    grain = 1 + fibres * rng.uniform(0.02, 0.14) + rings * rng.uniform(0.01, 0.15)
    if rng.random() < 0.4:
        plank = max(4, int(unit * log_uniform(rng, 0.9, 8)))
        for row in range(int(rng.integers(plank)), side, plank):
            grain[row : row + plank] *= rng.uniform(0.85, 1.15)
            grain[row : row + 1 + int(unit / 20)] *= 0.5
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 180), 1)
    turn[:, 2] -= np.array([side - shape[1], side - shape[0]]) / 2
    surface: Array = cv2.warpAffine(grain, turn, shape[::-1])[..., None] * paint.wood(rng)
    return surface


def _bands(shape: Shape, way: complex, period: float, duty: float) -> Array:
    """Stripes across `way`, every `period` pixels, which cover the share `duty` of the picture."""
    distance = np.abs(ramp(shape, way) % period - period / 2)
    bands: Array = np.clip(duty * period / 2 - distance + 0.5, 0, 1)
    return bands


def _checks(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    way = heading(rng)
    period = unit * log_uniform(rng, 0.4, 5)
    duty = rng.uniform(0.2, 0.6)
    stripes = _bands(shape, way, period, duty)
    cross_stripes = _bands(shape, way * 1j, period, duty)
    gingham = (stripes + cross_stripes) / 2
    chequers = np.abs(stripes - cross_stripes)
    return mix(base, any_colour(rng), pick(rng, (stripes, gingham, chequers)))


def _grid(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    way = pick(rng, (heading(rng), 1 + 0j))
    period = unit * log_uniform(rng, 0.5, 2.2)
    duty = log_uniform(rng, 0.015, 0.14)
    aspect = pick(rng, (1, 2), (3, 1))
    lines = np.maximum(_bands(shape, way, period, duty), _bands(shape, way * 1j, period * aspect, duty))
    canvas = paint.to_bytes(mix(base, pick(rng, (any_colour(rng), base * 0.3)), lines))
    if rng.random() < 0.5:  # a game board: some squares carry a sign
        middle = complex(shape[1], shape[0]) / 2
        colour = any_colour(rng)
        reach = int(max(shape) / period / 2) + 1
        for _ in range(min(200, reach * reach)):
            at = middle + complex(*rng.integers(-reach, reach + 1, 2)) * period * way + period * way * 0.5
            sign = paint.ring(8) * np.tile([1, rng.uniform(0.3, 0.8)], 4) * period * rng.uniform(0.2, 0.45)
            paint.fill(canvas, at + period * way * 0.5j + sign * way, colour)
    return canvas.astype(np.float32) / 255


def _dots(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    way = heading(rng)
    period = unit * log_uniform(rng, 0.22, pick(rng, (0.8, 2)))
    rows = ramp(shape, way * 1j)
    stagger = rows // period * period * pick(rng, (0.0, 0.5), (2, 1))
    x = (ramp(shape, way) + stagger) % period - period / 2
    y = rows % period - period / 2
    dots = np.clip(period * rng.uniform(0.08, 0.38) - np.hypot(x, y) + 0.5, 0, 1)
    if rng.random() < 0.55:  # embroidery: dots in trails and patches
        dots *= np.clip(noise(rng, shape, unit * rng.uniform(0.5, 2)) * 8 - rng.uniform(0, 5), 0, 1)
    return mix(base, pick(rng, (any_colour(rng), 1 - base)), dots)


def _swirls(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    surface = base
    for _ in range(rng.integers(1, 4)):
        field = np.sin(noise(rng, shape, unit * log_uniform(rng, 0.25, 2)) * rng.uniform(1, 6))
        surface = mix(surface, any_colour(rng), np.clip((field - rng.uniform(0, 0.7)) * 4, 0, 1))
    return surface


def _print(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    """Flowers, leaves, lettering and scribbles."""
    canvas = paint.sheet(shape, base)
    palette = [any_colour(rng) for _ in range(rng.integers(1, 6))]
    odds_of_kinds = rng.random(4) ** 3
    count = min(600, shape[0] * shape[1] / unit**2 * log_uniform(rng, 0.08, 1))
    for _ in range(int(count)):
        at = _any_pixel(rng, shape)
        size = unit * log_uniform(rng, 0.08, 1.4)
        colour = pick(rng, palette)
        kind = pick(rng, ("flower", "leaf", "text", "scribble"), list(odds_of_kinds))
        if kind == "flower":
            petals = 1 + rng.uniform(0, 0.5) * (paint.ring(40) ** rng.integers(3, 8)).real
            paint.fill(canvas, at + paint.ring(40) * petals * size * heading(rng), colour)
            paint.fill(canvas, at + paint.CIRCLE * size * 0.25, pick(rng, palette))
        elif kind == "leaf":
            leaf = paint.CIRCLE.real + 1j * paint.CIRCLE.imag * rng.uniform(0.2, 1)
            paint.fill(canvas, at + leaf * size * heading(rng), colour)
        elif kind == "text":
            paint.write(canvas, rng, at, max(4, size), colour)
        else:
            steps = np.exp(1j * np.cumsum(rng.normal(0, 0.6, 12))) * heading(rng) * size * 0.4
            paint.stroke(canvas, at + np.cumsum(steps), colour, unit * rng.uniform(0.02, 0.1))
    return canvas.astype(np.float32) / 255


def _speckle(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    flecks = noise(rng, shape, unit * log_uniform(rng, 0.05, 0.3), rng.uniform(1, 3))
    return mix(base, any_colour(rng), np.clip((flecks - rng.uniform(-0.5, 1.5)) * rng.uniform(0.5, 3), 0, 1))


def _clouds(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    """Detail at every scale, as in stone, leather, grass and denim."""
    falloff = rng.uniform(0.55, 1.1)
    stretch = pick(rng, (1, rng.uniform(1, 4)))
    field = sum(noise(rng, shape, unit * 3 / 2**step, stretch) * falloff**step for step in range(6))
    tinted = mix(base, any_colour(rng), np.clip(noise(rng, shape, unit * rng.uniform(0.5, 4)), 0, 1))
    surface: Array = tinted * np.exp(np.asarray(field) * rng.uniform(0.05, 0.4))[..., None]
    return surface


def _room(rng: Rng, shape: Shape, unit: float, base: Array) -> Array:
    """What lies past the table's edge: boxes, legs and blobs of all sizes, each casting a shadow."""
    canvas = paint.to_bytes(_clouds(rng, shape, unit, base))
    palette = [any_colour(rng) for _ in range(5)]
    shadow_shift = heading(rng) * unit * 0.12
    way_of_walls = heading(rng)
    sizes = [unit * log_uniform(rng, 0.15, 6) for _ in range(rng.integers(8, 70))]
    for size in sorted(sizes, reverse=True):
        at = _any_pixel(rng, shape)
        width = rng.uniform(0.08, 1)
        outline = pick(rng, (paint.rounded_box(1, width, width * rng.uniform(0.01, 0.5)), paint.CIRCLE / 2))
        outline = at + outline * size * pick(rng, (way_of_walls, heading(rng)))
        colour = pick(rng, palette) * rng.uniform(0.6, 1.1)
        paint.fill(canvas, outline + shadow_shift, colour * 0.35)
        paint.fill(canvas, outline, colour)
    shading = np.exp(noise(rng, shape, unit * rng.uniform(0.4, 2)) * rng.uniform(0.05, 0.3))
    surface: Array = paint.blur(canvas, unit * rng.uniform(0, 0.08)) * (shading / 255)[..., None]
    return surface
