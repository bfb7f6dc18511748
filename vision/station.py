"""The starting piece of a train game: its double, the trains that leave it, and the hub under it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.layout import gap, groups
from vision.pose import Array, Pose
from vision.pyramid import Pyramid
from vision.reading import Sighting

HUB_REACH = 3.6  # how far from its double a hub may hold a train, in tile widths
_SCALE = 8  # pixels to a tile's width in the squared-up view of the hub
_RADIUS = 6  # widths that the view reaches


@dataclass(frozen=True)
class Station:
    double: Sighting
    value: int
    hub: bool
    trains: int


def leaves(double: Pose, half: int, tile: Pose, near: int) -> float | None:
    """The gap from a half of the double to a tile that points straight out from it, if it does."""
    width = gap(double, half, tile, near)
    way = (tile.halves[near] - double.center) / (tile.halves[1 - near] - tile.halves[near])
    return width if width < HUB_REACH and abs(way.imag) < 0.45 * way.real else None


def find_station(pixels: Array, tiles: Sequence[Sighting]) -> Station | None:
    """A double in a train has two neighbours at most and no hub. Failing both signs, the highest wins."""
    pyramid, ranked = Pyramid(pixels), []
    poses = [tile.pose for tile in tiles]
    layout = max(groups(poses, HUB_REACH), key=len, default=[])
    for index, tile in enumerate(tiles):
        both = tile.chances.prod(0) * (tile.chances.shape[1] if sum(tile.hidden) == 1 else 1)
        value = int(both.argmax())
        if both[value] < 0.3:
            continue
        gaps = _trains(tile, value, tiles)
        hub = _lies_on_hub(pyramid, tile.pose, poses)
        held_off = sum(width > 0.45 for width in gaps)
        if any(tile.hidden) and len(gaps) < 3:
            continue
        if hub or len(gaps) > 2 or (index in layout and (gaps or len(layout) == 1)):
            rank = (2 * hub + 1.2 * max(0, len(gaps) - 2) + held_off, value)
            ranked.append((rank, Station(tile, value, hub, len(gaps))))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _trains(double: Sighting, value: int, tiles: Sequence[Sighting]) -> list[float]:
    """The gap to the first tile of each train. A marker may hide its value, but not the way it points."""
    center, gaps = double.pose.center, []
    for tile in tiles:
        if tile is double:
            continue
        near = int(abs(tile.pose.halves[1] - center) < abs(tile.pose.halves[0] - center))
        touching = min(gap(double.pose, half, tile.pose, near) for half in (0, 1))
        pointing = any(leaves(double.pose, half, tile.pose, near) is not None for half in (0, 1))
        matches = tile.chances[near, value] > 0.02
        if (pointing or (touching < 0.4 and matches)) and (
            matches or tile.confidence < 0.9 or touching > 0.3
        ):
            between = [
                center + (tile.pose.halves[near] - center) * share for share in np.linspace(0.3, 0.9, 7)
            ]
            others = (other.pose for other in tiles if other is not tile and other is not double)
            if not any(pose.covers(point, -0.1) for pose in others for point in between):
                gaps.append((touching, matches))
    # One that does not match is a train only among others that do, at their distance: its pips are hidden.
    sound = [width for width, matches in gaps if matches]
    return sound + [w for w, matches in gaps if not matches and any(abs(w - other) < 0.7 for other in sound)]


def _lies_on_hub(pyramid: Pyramid, double: Pose, tiles: list[Pose]) -> bool:
    view, free = _squared_up(pyramid, double, tiles)
    steps = (np.arange(len(view)) - (len(view) - 1) / 2) / _SCALE
    radius = np.hypot(steps[None, :], steps[:, None])
    inner, outer = view[free & (radius < 1.65)], view[free & (radius > 3.6) & (radius < _RADIUS)][::5]
    if len(inner) < 25 or len(outer) < 25:
        return False
    colour = np.median(inner, axis=0)
    spread = np.median(np.abs(inner - colour).max(-1))
    # Shade only darkens, so a colour must also differ from the table's once brought to its brightness.
    distances = np.abs(outer - colour).max(-1)
    shaded = np.abs(outer * np.clip(colour.sum() / (outer.sum(-1, keepdims=True) + 1), 0.8, 1) - colour).max(
        -1
    )
    unlike = np.quantile(np.minimum(distances, shaded), 0.15) > 9 + spread
    plainer = np.median(distances) > 22 + 4 * spread and np.quantile(np.abs(inner - colour).max(-1), 0.8) < 20
    return bool(unlike or plainer or _outline_share(view, free) > 0.72)


def _squared_up(pyramid: Pyramid, double: Pose, tiles: list[Pose]) -> tuple[Array, Array]:
    """The table around the double as if from straight above, and where no tile or picture's edge hides it."""
    index = max(0, int(np.log2(double.width / _SCALE)))
    side, small = 2 * _RADIUS * _SCALE, double.resized(0.5**index)
    origin = small.at(-(side - 1) / 2 / _SCALE, -(side - 1) / 2 / _SCALE)
    columns = [small.along / _SCALE, small.across / _SCALE, origin]
    warp = np.array([[point.real for point in columns], [point.imag for point in columns]])
    level, flags = pyramid.level(index), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    mask = np.full(level.shape[:2], 255, np.uint8)
    for pose in tiles:
        cv2.fillConvexPoly(mask, pose.grown(0.25).resized(0.5**index).corners.round().astype(np.int32), (0,))
    view, free = (cv2.warpAffine(each, warp, (side, side), flags=flags) for each in (level, mask))
    return view.astype(np.float32), free > 250


def _outline_share(view: Array, free: Array) -> float:
    """The best share of directions in which the strongest edge lies at about one distance."""
    middle, size = ((len(view) - 1) / 2,) * 2, (_RADIUS * _SCALE, 48)
    rays = cv2.warpPolar(view, size, middle, _RADIUS * _SCALE, cv2.INTER_LINEAR)
    clear = cv2.warpPolar(free.astype(np.uint8), size, middle, _RADIUS * _SCALE, cv2.INTER_NEAREST) > 0
    edges = np.abs(rays[:, 2:] - rays[:, :-2]).max(-1) * (clear[:, 2:] & clear[:, :-2])
    usual = np.quantile(edges[edges > 0], 0.8) if edges.any() else 0
    best = 0.0
    for start in range(int(1.4 * _SCALE), int(3.6 * _SCALE), 2):
        band = np.s_[:, start : int(start * 1.32) + 1]
        open_rays = clear[band].mean(1) > 0.8
        if open_rays.sum() >= 14:
            best = max(best, float((edges[band].max(1) > 6 + 2 * usual)[open_rays].mean()))
    return best
