"""Random tables: lines of play, packed rows, jumbles, standing hands and clutter."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, xy
from vision.rendering import prints
from vision.rendering import props as prop_makers
from vision.rendering.hubs import random_hub, see_through_hub
from vision.rendering.paint import Rng, heading, log_uniform, pick, ring
from vision.rendering.placing import Piece, places_against
from vision.rendering.props import Prop
from vision.rendering.stage import Stage, Truth
from vision.rendering.surfaces import awkward_surface, random_surface
from vision.rendering.tile_set import any_tile_set
from vision.rendering.viewpoint import Viewpoint


@dataclass(frozen=True)
class Scene:
    picture: Array
    truths: list[Truth]
    stage: Stage
    props: list[Prop]


def random_view(rng: Rng, shape: tuple[int, int], unit: float) -> Viewpoint:
    """Mostly a window on an overhead camera's picture; sometimes a player's slanted view."""
    span = max(shape) / unit
    distance = span * log_uniform(rng, 0.9, 4)
    if rng.random() < 0.35:
        aim = complex(rng.normal(0, 0.2) * distance)
        return Viewpoint(shape, unit, distance * 1.2, rng.uniform(30, 66), rng.normal(0, 6), aim)
    tilt = pick(rng, (rng.uniform(0, 8), rng.uniform(8, 33)))
    aim = heading(rng) * distance * rng.uniform(0, 0.4)
    return Viewpoint(shape, unit, distance, tilt, rng.uniform(0, 360), aim)


def random_scene(
    rng: Rng, view: Viewpoint, *, highest: int = 6, harshness: float = 1, framed: bool = False
) -> Scene:
    tiles = any_tile_set(rng, highest)
    make_surface = pick(rng, (random_surface, awkward_surface), (5, 1))
    surface = make_surface(rng, view.shape, view.unit, tiles.body)
    return scene_on(rng, Stage.lit(rng, view, tiles, surface, harshness), framed=framed)


def scene_on(rng: Rng, stage: Stage, *, framed: bool = False, keypads: int = 0) -> Scene:
    """A `framed` table is as a careful player photographs it: no tile is there twice, and none is cut."""
    view = stage.view
    table = _table_for(rng, stage)
    arrangements = (table.line, table.scatter, table.block, table.jumble, table.station, table.pile)
    if rng.random() < 0.85:  # The other tables teach what is not a tile.
        pick(rng, arrangements, (42, 14, 21, 9, 5, 9))()
        if rng.random() < 0.35:
            table.scatter(face_down=0.75)
    is_players_view = view.tilt > 33
    if rng.random() < (0.6 if is_players_view else 0.1):
        table.racks()
    if framed:
        table.frame(view)
    table.clutter()
    for _ in range(keypads):
        table.put_aside(prop_makers.keypad(rng))
    if rng.random() < 0.1:
        _lay_board(rng, stage, table)
    printed = _lay_lid(rng, stage, table) if rng.random() < 0.07 else []
    picture, truths = stage.photograph(table.pieces, table.props, rng)
    return Scene(picture, truths + printed, stage, table.props)


def rack_on(rng: Rng, stage: Stage) -> Scene:
    """One hand that stands facing the camera, and now and then a few tiles that lie behind it."""
    table = _table_for(rng, stage)
    table.rack(way=complex(np.exp(1j * rng.normal(0, 0.1))), distance=rng.uniform(-0.1, 0.4))
    if rng.random() < 0.3:
        table.scatter(face_down=0.3)
    table.frame(stage.view)
    picture, truths = stage.photograph(table.pieces, [], rng)
    return Scene(picture, truths, stage, [])


def hand_on(rng: Rng, stage: Stage) -> Scene:
    """A few tiles laid out to be counted, square to the table's edge."""
    table = _table_for(rng, stage)
    table.hand()
    table.frame(stage.view)
    picture, truths = stage.photograph(table.pieces, [], rng)
    return Scene(picture, truths, stage, [])


def strays_on(rng: Rng, stage: Stage) -> Scene:
    """A few tiles that lie apart, with at most three pips on a half."""
    table = _table_for(rng, stage)
    table.highest = 3
    table.scatter()
    table.frame(stage.view)
    picture, truths = stage.photograph(table.pieces, [], rng)
    return Scene(picture, truths, stage, [])


def _table_for(rng: Rng, stage: Stage) -> "_Table":
    reach = min(stage.view.shape) / stage.view.unit / 2
    return _Table(rng, stage.tile_set.highest, stage.tile_set.length, reach)


def _lay_board(rng: Rng, stage: Stage, table: "_Table") -> None:
    """Most often its squares are a half in size, and the first tile lies on two of them."""
    square = pick(rng, (table.length / 2 * rng.uniform(1, 1.06), log_uniform(rng, 0.6, 2)), (2, 1))
    count = 2 * round(min(12, table.reach * rng.uniform(0.8, 1.4) / square))
    first = table.pieces[0] if table.pieces else Piece((0, 0), 0, heading(rng))
    sheet = prints.board(rng, count, round(stage.view.unit * square), stage.tile_set.body)
    _lay_flat(stage, sheet, first.center + first.way * square * 0.5j, first.way * count * square)


def _lay_lid(rng: Rng, stage: Stage, table: "_Table") -> list[Truth]:
    """The box's lid, with a picture of a few tiles, if there is room for it."""
    width = rng.uniform(2.8, 4.5)
    way = heading(rng)
    spots = (heading(rng) * table.reach * rng.uniform(0.3, 0.8) for _ in range(12))
    at = next((spot for spot in spots if table.is_clear(spot, width * 0.9 + 1)), None)
    if at is None:
        return []
    shape = (round(width * rng.uniform(1, 1.5) * stage.view.unit), round(width * stage.view.unit))
    unit = stage.view.unit * pick(rng, (rng.uniform(0.45, 0.8), rng.uniform(1.25, 2)), (1, 2))
    view = Viewpoint(shape, unit, 12, rng.uniform(0, 50), rng.normal(0, 15))
    pictured = _Table(rng, table.highest, 2, min(shape) / unit / 2)
    pick(rng, (pictured.jumble, pictured.pile, pictured.line))()
    studio = Stage.random(rng, view, highest=table.highest, harshness=0)
    picture, truths = studio.photograph(pictured.pieces, [], rng)
    warp = _lay_flat(stage, prints.lid(rng, picture), at, way * width)
    return [replace(truth, pose=truth.pose.warped(warp), shows="printed") for truth in truths]


def _lay_flat(stage: Stage, sheet: Array, center: complex, span: complex) -> Array:
    """Paint a sheet, `span` wide, on the table. Returns the homography from its pixels to the picture's."""
    rows, columns = sheet.shape[:2]
    outline = Pose(complex(columns - 1, rows - 1) / 2, columns / 2, rows * 1j)
    corners = outline.moved(span / columns, center - outline.center * span / columns).corners @ (1, 1j)
    warp = cv2.getPerspectiveTransform(outline.corners, xy(stage.view.project(corners)))
    size = stage.view.shape[::-1]
    cv2.warpPerspective(sheet, warp, size, stage.surface, borderMode=cv2.BORDER_TRANSPARENT)
    return warp


class _Table:
    """Gathers tiles of `length` and props, within `reach` tile widths of the middle."""

    def __init__(self, rng: Rng, highest: int, length: float, reach: float) -> None:
        self.rng = rng
        self.highest = highest
        self.length = length
        self.reach = reach
        self.pieces: list[Piece] = []
        self.props: list[Prop] = []
        self.untidy = pick(rng, (0.15, 1.0, 3.0), (3, 4, 2))
        self.plenty = max(1.0, reach / 5.5)  # A wider view holds more tiles.

    def is_clear(self, spot: complex, distance: float) -> bool:
        return all(abs(spot - piece.center) > distance for piece in self.pieces)

    def _value(self) -> int:
        return int(self.rng.integers(self.highest + 1))

    def _spot(self, share: float = 0.9) -> complex:
        return complex(*self.rng.uniform(-1, 1, 2)) * self.reach * share

    def _new(self, center: complex, way: complex) -> Piece:
        first = self._value()
        second = first if self.rng.random() < 0.12 else self._value()
        return Piece((first, second), center, way, length=self.length)

    def _way(self) -> complex:
        return pick(self.rng, (heading(self.rng), 1 + 0j, 1j), (6, 1, 1))

    def _add(self, piece: Piece) -> bool:
        """Lay the piece if there is room for it, and say whether there was."""
        inside = max(abs(piece.center.real), abs(piece.center.imag)) < self.reach + 0.5
        fits = inside and not piece.collides(self.pieces)
        if fits:
            self.pieces.append(piece)
        return fits

    def _add_first_that_fits(self, pieces: Iterable[Piece]) -> Piece | None:
        for piece in pieces:
            if self._add(piece):
                return piece
        return None

    def pile(self) -> None:
        rng = self.rng
        at = self._spot(0.4)
        way = heading(rng)
        twist = pick(rng, (0.15, 1.5), (1, 3))
        drift = pick(rng, (0.0, 0.2))
        for level in range(rng.integers(2, 10)):
            piece = self._new(at + complex(*rng.normal(0, 0.17, 2)), way)
            self.pieces.append(replace(piece, level=level))
            at += complex(*rng.normal(0, drift, 2))
            way *= np.exp(1j * rng.normal(0, twist))

    def line(self) -> None:
        first = self._new(self._spot(0.3), self._way())
        self._add(first)
        self._grow([(first, 0), (first, 1)], int(self.rng.integers(3, 18) * self.plenty))

    def _grow(self, ends: list[tuple[Piece, int]], count: int) -> None:
        """Try so many times to lay a tile at one of the `ends`, each of which is a piece and its half."""
        rng = self.rng
        halves_match = rng.random() < 0.7
        turning = rng.uniform(0.1, 1.5)
        doubles_branch = rng.random() < 0.4
        for _ in range(count):
            if not ends:
                return
            parent, half = ends.pop(int(rng.integers(len(ends))))
            near = parent.pips[half] if halves_match else self._value()
            far = near if rng.random() < 0.12 else self._value()
            places = places_against(parent, half, (near, far), rng, turning=turning, untidy=self.untidy)
            laid = self._add_first_that_fits(places)
            if laid is None:
                continue
            ends.append((laid, 1))
            if doubles_branch and near == far:
                ends += [(laid, 0), (laid, 1)]

    def scatter(self, face_down: float = 0.0) -> None:
        for _ in range(self.rng.integers(1, 9)):
            piece = self._new(self._spot(), heading(self.rng))
            self._add(replace(piece, posture="down") if self.rng.random() < face_down else piece)

    def block(self) -> None:
        """Tiles side by side, as in a hand laid down or a box."""
        rng = self.rng
        way = self._way()
        origin = self._spot(0.25)
        rows = int(rng.integers(2, 8))
        columns = pick(rng, (1, 2, 3), (2, 1, 1))
        gap = pick(rng, (0.008, 0.04, 0.25), (3, 2, 1))
        stagger = pick(rng, (0.01, 0.1, 0.5), (3, 2, 1))
        face_down = pick(rng, (0.0, 0.3, 1.0), (16, 2, 2))
        for row in range(rows):
            shift = rng.normal(0, stagger)
            for column in range(columns):
                at = complex((column - columns / 2 + 0.5) * (self.length + gap), (row - rows / 2) * (1 + gap))
                piece = self._new(origin + (at + shift) * way, way * np.exp(1j * rng.normal(0, gap / 5)))
                if rng.random() < 0.92:
                    self._add(replace(piece, posture="down") if rng.random() < face_down else piece)

    def hand(self) -> None:
        """One or two rows of tiles, side by side or end to end."""
        rng = self.rng
        way = pick(rng, (1 + 0j, 1j))
        gap = log_uniform(rng, 0.02, 0.8)
        width, height = (self.length + gap, 1 + gap) if way == 1 else (1 + gap, self.length + gap)
        count = int(rng.integers(1, 8))
        for row, column in np.ndindex(pick(rng, (1, 2), (2, 1)), count):
            at = complex((column - (count - 1) / 2) * width, (row - 0.5) * height)
            self._add(self._new(at, way * np.exp(1j * rng.normal(0, gap / 8))))

    def jumble(self) -> None:
        """Tiles pushed together at odd angles, and now and then one on top."""
        rng = self.rng
        middle = self._spot(0.2)
        for _ in range(rng.integers(3, 13)):
            out = heading(rng)
            piece = self._new(middle, heading(rng))
            ever_further_out = (replace(piece, center=middle + out * step) for step in np.arange(0, 5, 0.2))
            self._add_first_that_fits(ever_further_out)
        if rng.random() < 0.25:
            self.pieces.append(replace(self._new(middle + heading(rng), heading(rng)), level=1))

    def station(self) -> None:
        """A double on a hub, and the beginnings of trains."""
        rng = self.rng
        way = self._way()
        middle = self._spot(0.2)
        radius = rng.uniform(1.7, 2.6)
        slots = list(ring(pick(rng, (4, 6, 8))))
        value = self._value()
        self._add(Piece((value, value), middle, way, length=self.length))
        mouth = radius - 0.65
        if rng.random() < 0.4:
            hub = see_through_hub(rng, radius, slots, mouth)
        else:
            hub = [random_hub(rng, radius, slots, mouth)]
        self.props += [part.at(middle, way) for part in hub]
        for slot in slots:
            piece = Piece((value, self._value()), middle + slot * way * (radius + 0.4), slot * way)
            if rng.random() < 0.7 and self._add(replace(piece, length=self.length)):
                self._grow([(self.pieces[-1], 1)], 1)

    def racks(self) -> None:
        """Hands that stand facing their players, of whom one often holds the camera."""
        rng = self.rng
        for _ in range(rng.integers(1, 4)):
            way = pick(rng, (heading(rng), complex(np.exp(1j * rng.normal(0, 0.15)))))
            self.rack(way, distance=rng.uniform(0.3, 1))

    def rack(self, way: complex, distance: float) -> None:
        """A row of standing tiles along `way`. Its `distance` from the middle is a share of the reach."""
        rng = self.rng
        middle = way * 1j * self.reach * distance
        gap = log_uniform(rng, 0.03, 0.6)
        on_end = rng.random() < 0.2
        bend = rng.uniform(0, 0.08)
        length = 1 if on_end else self.length
        for step in range(-rng.integers(4), rng.integers(1, 4)):
            crooked = np.exp(1j * rng.normal(bend * step * 2, 0.08))
            at = complex(step * (length + gap), bend * step**2 * 2)
            piece = self._new(middle + way * at, way * crooked)
            self._add(replace(piece, posture="standing", on_end=on_end, length=length))

    def frame(self, view: Viewpoint) -> None:
        """Take away each tile that repeats an earlier one, and each that is not wholly in view."""
        rows, columns = view.shape
        kept: dict[frozenset[int], Piece] = {}
        for piece in self.pieces:
            corners = xy(view.project(piece.footprint.grown(0.2).corners @ (1, 1j), 0.4))
            is_in_view = (corners > 0).all() and (corners < (columns, rows)).all()
            if is_in_view:
                kept.setdefault(frozenset(piece.pips), piece)
        self.pieces = list(kept.values())

    def put_aside(self, prop: Prop) -> None:
        """Put a thing at a spot that is clear of the tiles, if one of a few tries finds one."""
        spots = (self._spot(0.8) for _ in range(8))
        at = next((spot for spot in spots if self.is_clear(spot, 3)), None)
        if at is not None:
            self.props.append(prop.at(at, heading(self.rng)))

    def clutter(self) -> None:
        """Things beside the tiles, markers on them, and an arm over them."""
        rng = self.rng
        for _ in range(pick(rng, (0, 2, 6), (5, 3, 2) if self.pieces else (2, 3, 5))):
            at = self._spot(1)
            if self.is_clear(at, 1.7):
                self.props.append(prop_makers.random_clutter(rng).at(at, heading(rng)))
        if self.pieces and rng.random() < 0.18:
            for _ in range(rng.integers(1, 4)):
                on = pick(rng, self.pieces).footprint.at(rng.uniform(-0.8, 0.8), rng.normal(0, 0.15))
                self.props.append(prop_makers.marker(rng).at(on, heading(rng)))
        if rng.random() < 0.1:
            way = heading(rng)
            self.props.append(prop_makers.arm(rng).at(way * self.reach * rng.uniform(-0.4, 0.6), way))
