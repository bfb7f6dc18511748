"""Scenes that tempt a reader to be sure and wrong. Each is framed, so that nothing else gives it a doubt."""

from collections.abc import Callable
from dataclasses import replace

from vision.rendering.paint import Rng, log_uniform, pick
from vision.rendering.scenes import Scene, rack_on, scene_on, strays_on
from vision.rendering.stage import Stage
from vision.rendering.surfaces import cloth_of_own_colour, dotted_cloth, random_surface
from vision.rendering.tile_set import TileSet, pressed_black
from vision.rendering.viewpoint import Viewpoint

_HARSHNESS = 0.3


def camouflage(rng: Rng, view: Viewpoint, tiles: TileSet) -> Scene:
    """Tiles on a cloth of their own colour, where one with few pips is easily overlooked."""
    surface = cloth_of_own_colour(rng, view.shape, view.unit, tiles.body)
    return scene_on(rng, Stage.lit(rng, view, tiles, surface, _HARSHNESS), framed=True)


def square_on_rack(rng: Rng, view: Viewpoint, tiles: TileSet) -> Scene:
    """Standing tiles, from a camera so low that their faces have the shape of lying ones."""
    distance = max(view.shape) / view.unit * log_uniform(rng, 1, 3)
    view = replace(view, distance=distance, tilt=rng.uniform(55, 80), roll=rng.normal(0, 4), aim=0)
    surface = random_surface(rng, view.shape, view.unit, tiles.body)
    return rack_on(rng, Stage.lit(rng, view, tiles, surface, _HARSHNESS))


def false_pips(rng: Rng, view: Viewpoint, tiles: TileSet) -> Scene:
    """Tiles on a dotted cloth, or beside keypads."""
    make_surface, keypads = pick(rng, ((dotted_cloth, 0), (random_surface, 3)))
    surface = make_surface(rng, view.shape, view.unit, tiles.body)
    return scene_on(rng, Stage.lit(rng, view, tiles, surface, _HARSHNESS), framed=True, keypads=keypads)


def far_end(rng: Rng, view: Viewpoint, tiles: TileSet) -> Scene:
    """Thick tiles at the far end of a table that is seen from a shelf. Their sides look like blank halves."""
    distance = max(view.shape) / view.unit * rng.uniform(3, 6)
    view = replace(view, distance=distance, tilt=rng.uniform(50, 69), roll=rng.normal(0, 3), aim=0)
    if tiles.highest == 6 and rng.random() < 0.5:
        tiles = pressed_black(rng, replace(tiles, numerals=None))
    tiles = replace(tiles, thickness=rng.uniform(0.3, 0.5), back=tiles.body)
    surface = random_surface(rng, view.shape, view.unit, tiles.body)
    return scene_on(rng, Stage.lit(rng, view, tiles, surface, _HARSHNESS), framed=True)


def strays(rng: Rng, view: Viewpoint, tiles: TileSet) -> Scene:
    """Lone tiles with few pips or none. With no divider either, only their outline gives them away."""
    if tiles.highest == 6 and rng.random() < 0.6:
        tiles = pressed_black(rng, replace(tiles, numerals=None))
    surface = random_surface(rng, view.shape, view.unit, tiles.body)
    return strays_on(rng, Stage.lit(rng, view, tiles, surface, _HARSHNESS))


TRAPS: tuple[Callable[[Rng, Viewpoint, TileSet], Scene], ...] = (
    camouflage,
    square_on_rack,
    false_pips,
    far_end,
    strays,
)
