"""Tables of a train game, with the truth about their starting piece."""

from dataclasses import dataclass, replace

from vision.pose import Array
from vision.rendering import props
from vision.rendering.film_stage import legible_stage, legible_tile_set, overhead_view
from vision.rendering.paint import Rng, heading, pick, ring
from vision.rendering.placing import Piece, places_against


@dataclass(frozen=True)
class StationScene:
    picture: Array
    center: complex
    value: int
    hub: bool
    trains: int


def random_station(rng: Rng, highest: int = 6, shape: tuple[int, int] = (800, 800)) -> StationScene:
    """The round's highest double, on a hub or not, with up to eight trains, some of which carry markers."""
    tiles, view = legible_tile_set(rng, highest), overhead_view(rng, shape, 27)
    value, hub = int(rng.integers(highest // 2, highest + 1)), rng.random() < 0.75
    slots = ring(pick(rng, (4, 6, 8)))
    radius = rng.uniform(1.8 if len(slots) < 8 else 2.1, 2.8)
    double = Piece((value, value), complex(*rng.normal(0, 0.7, 2)), heading(rng), length=tiles.length)
    pieces, used = [double], {(value, value)}
    things = [props.hub(rng, radius, list(slots)).at(double.center, double.way)] if hub else []

    def unused(near: int) -> tuple[int, int] | None:
        for far in map(int, rng.permutation(highest + 1)):
            if (max(near, far), min(near, far)) not in used and (near != far or near < value):
                used.add((max(near, far), min(near, far)))
                return near, far
        return None

    ends = []
    for slot in rng.permutation(slots)[: rng.integers(len(slots) + 1)]:
        if pips := unused(value):
            edge = (0.5 if abs(slot.imag) > 0.9 else tiles.length / 2) + 0.04
            start = edge if not hub and len(slots) == 4 else radius * 0.9 - 0.65
            center = double.center + slot * double.way * (max(start, edge) + tiles.length / 2)
            piece = replace(double, pips=pips, center=center, way=slot * double.way)
            if not piece.collides(pieces):
                pieces.append(piece)
                ends.append(piece)
    for end in ends:
        for _ in range(rng.integers(4)):
            pips = unused(end.pips[1])
            places = places_against(end, 1, pips, rng, turning=0.1) if pips else ()
            further = (p for p in places if abs(p.center - double.center) > abs(end.center - double.center))
            if laid := next(
                (p for p in further if not p.collides([o for o in pieces if o is not end], 0.1)), None
            ):
                pieces.append(laid)
                end = laid
        if rng.random() < 0.35:
            things.append(props.marker(rng).at(end.footprint.at(rng.uniform(-0.5, 0.6), 0), heading(rng)))
    picture, truths = legible_stage(rng, view, tiles).photograph(pieces, things, rng)
    return StationScene(picture, truths[0].pose.center, value, hub, len(ends))
