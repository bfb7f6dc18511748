"""Disturbances of a layout: tiles that move, and tiles that should not be there."""

import cmath
from collections.abc import Callable, Mapping
from dataclasses import replace

from firmware.simulator.choreography.layout_plan import LayoutPlan, moved
from firmware.simulator.choreography.round import Round
from firmware.simulator.choreography.seating import APART, Seat, within
from firmware.simulator.choreography.showing import either_way
from firmware.simulator.disturbances import Disturbance
from scoring import Event, Tile
from vision.rendering.paint import heading, pick
from vision.rendering.placing import Piece

_TRIES = 25
_SLIDE_STEPS = 2
_STRAY = "stray"


class LayoutMishaps:
    """Each one is skipped where the table has no room for it. `follow` is called whenever tiles move."""

    def __init__(self, round_: Round, plan: LayoutPlan, follow: Callable[[], None]) -> None:
        self._round = round_
        self._plan = plan
        self._follow = follow
        self._timeline = round_.timeline
        self._rng = round_.rng
        self._pieces = round_.pieces
        self._seating = round_.seating

    def before(self, play: Event, *, wrong_tiles: bool) -> None:
        """The player may first move the layout. If `wrong_tiles`, they may also try or drop another tile."""
        if not self._laid():
            return
        luck = self._timeline.luck
        seat = self._round.seat(play.player)
        movements = {
            Disturbance.NUDGE: self._nudged,
            Disturbance.SLIDE: self._slid,
            Disturbance.SLIDE_OUT: self._slid_out,
            Disturbance.SLIDE_ARM: self._swung,
        }
        for disturbance, new_places in movements.items():
            if luck.wants(disturbance):
                self._try_to_move(seat, disturbance, new_places)
        if not wrong_tiles:
            return
        for disturbance in (Disturbance.TAKEBACK, Disturbance.MISFIT):
            if luck.wants(disturbance):
                self._try_tile(play, seat, disturbance)
        if _STRAY not in self._pieces and luck.wants(Disturbance.STRAY):
            self._drop_stray(seat)

    def slam(self) -> None:
        """Perhaps jolt every tile. Each jolt starts from the planned place, so that jolts do not add up."""
        if self._timeline.happens(Disturbance.SLAM):
            for tile in self._laid():
                x, y, turn = self._rng.normal(0, 0.04, 3).clip(-0.08, 0.08)
                self._pieces[tile] = moved(self._plan.places[tile], complex(x, y), turn * 0.6)
            self._follow()
            self._timeline.shake(0.2)

    def _laid(self) -> list[Tile]:
        return [tile for tile in self._plan.joints if tile in self._pieces]

    def _coming(self) -> list[Tile]:
        return [tile for tile in self._plan.places if tile not in self._pieces]

    # Tiles that move. `_nudged`, `_slid`, `_slid_out` and `_swung` each give new places for them, or none.

    def _try_to_move(
        self, seat: Seat, disturbance: Disturbance, new_places: Callable[[], dict[Tile, Piece]]
    ) -> None:
        """Each call of `new_places` is one random try, which gives nothing if there is no room for it."""
        for _ in range(_TRIES):
            if places := new_places():
                self._timeline.note(disturbance)
                self._move(seat, places)
                return

    def _move(self, seat: Seat, places: Mapping[Tile, Piece]) -> None:
        timeline = self._timeline
        starts = {tile: self._pieces[tile] for tile in places if tile in self._pieces}
        held = pick(self._rng, list(starts))
        timeline.approach((seat, starts[held].center))
        self._plan.places.update(places)
        for step in range(1, _SLIDE_STEPS + 1):
            share = step / _SLIDE_STEPS
            for tile, start in starts.items():
                end = places[tile]
                turn = cmath.phase(end.way / start.way) * share
                self._pieces[tile] = moved(start, (end.center - start.center) * share, turn)
            self._follow()
            timeline.hold((seat, self._pieces[held].center))
        timeline.leave((seat, self._pieces[held].center))
        timeline.rest(1)

    def _nudged(self) -> dict[Tile, Piece]:
        places = self._plan.places
        tile = pick(self._rng, self._laid())
        shift = heading(self._rng) * self._rng.uniform(0.1, 0.25)
        piece = moved(places[tile], shift, self._rng.normal(0, 0.05))
        others = [place for other, place in places.items() if other != tile]
        return {} if piece.collides(others) else {tile: piece}

    def _slid(self) -> dict[Tile, Piece]:
        shift = heading(self._rng) * self._rng.uniform(1, 5)
        turn = self._rng.normal(0, 0.04)
        places = {tile: moved(piece, shift, turn, 0) for tile, piece in self._plan.places.items()}
        inside = all(within(piece, self._seating.in_view) for piece in places.values())
        return places if inside and self._is_clear(places) else {}

    def _slid_out(self) -> dict[Tile, Piece]:
        """The layout, slid partly out of the picture. The tiles to come and their neighbours stay in it."""
        plan = self._plan
        seating = self._seating
        side = pick(self._rng, (-1, 1))
        furthest = max(plan.places[tile].center.real * side for tile in self._laid())
        reach = seating.corner.real - furthest + self._rng.uniform(0.5, 3)
        shift = complex(reach * side, self._rng.normal(0, 1))
        places = {tile: moved(piece, shift) for tile, piece in plan.places.items()}
        coming = self._coming()
        needed = coming + [parent for tile in coming if (parent := plan.joints[tile].parent)]
        inside = all(within(places[tile], seating.in_view) for tile in needed)
        return places if inside and self._is_clear(places) else {}

    def _swung(self) -> dict[Tile, Piece]:
        """A tile is laid another way against the same neighbour, and all that hang from it go along."""
        plan = self._plan
        tile = pick(self._rng, self._laid())
        arm = plan.arm(tile)
        laid_of_arm = [other for other in arm if other in self._pieces]
        is_lesser_part = 2 <= len(laid_of_arm) <= len(self._laid()) / 2
        if plan.joints[tile].parent is None or not is_lesser_part:
            return {}
        old = plan.places[tile]
        for new in plan.spots(tile):
            shift = new.center - old.center
            turn = cmath.phase(new.way / old.way)
            if abs(turn) <= 0.5:
                continue
            places = {other: moved(plan.places[other], shift, turn, old.center) for other in arm}
            has_room = all(plan.has_room(other, places[other], arm) for other in arm)
            if has_room and self._is_clear(places):
                return places
        return {}

    def _is_clear(self, places: Mapping[Tile, Piece]) -> bool:
        """Whether the places are apart from all that is not of the layout."""
        others = [piece for key, piece in self._pieces.items() if key not in self._plan.joints]
        others += self._seating.zones()
        return not any(piece.collides(others, APART) for piece in places.values())

    # Tiles that should not be there

    def _try_tile(self, play: Event, seat: Seat, disturbance: Disturbance) -> None:
        """Lay another tile where the true one will go, and remove it."""
        plan = self._plan
        timeline = self._timeline
        choices = self._other_tiles(play.tile, fitting=disturbance is Disturbance.TAKEBACK)
        if plan.joints[play.tile].parent is None or not choices:
            return
        pips = pick(self._rng, choices)
        piece = plan.places[play.tile]
        if play.tile.is_double:  # Its place may lie crosswise.
            coming = self._coming()
            spots = [spot for spot in plan.spots(play.tile, pips) if plan.has_room(play.tile, spot, coming)]
            if not spots:
                return
            piece = spots[0]
        timeline.note(disturbance)
        with timeline.reaching((seat, piece.center)):
            self._pieces["tried"] = replace(piece, pips=pips)
        timeline.rest(1.6)
        with timeline.reaching((seat, piece.center)):
            del self._pieces["tried"]
        timeline.rest(1.2)

    def _other_tiles(self, true_tile: Tile, *, fitting: bool) -> list[tuple[int, int]]:
        """The values of the free tiles that fit in the true one's place, or else that fit nowhere."""
        taken = {true_tile, *self._laid()}
        if stray := self._pieces.get(_STRAY):
            taken.add(Tile(*stray.pips))
        free = [tile for tile in self._round.tiles if tile not in taken]
        if fitting:
            value = self._plan.joints[true_tile].pips[0]
            return [(value, tile.other_half(value)) for tile in free if value in tile]
        open_values = {end.value for end in self._round.game.ends}
        return [either_way(self._rng, tile) for tile in free if open_values.isdisjoint(tile)]

    def _drop_stray(self, seat: Seat) -> None:
        seating = self._seating
        rng = self._rng
        used = {tile for event in self._round.events for tile in event.tiles}
        spare = [tile for tile in self._round.tiles if tile not in used]
        if not spare or not self._round.boneyard:
            return
        others = [*self._pieces.values(), *self._plan.places.values(), *seating.zones()]
        for _ in range(_TRIES):
            x = rng.uniform(-1, 1) * seating.corner.real
            y = rng.uniform(-1, 1) * seating.corner.imag
            center = complex(x, y)
            piece = seating.piece(center, heading(rng), "up", either_way(rng, pick(rng, spare)))
            if within(piece, seating.in_view) and not piece.collides(others, APART + 0.6):
                self._timeline.note(Disturbance.STRAY)
                with self._timeline.reaching((seat, center)):
                    self._pieces[_STRAY] = piece
                self._timeline.rest()
                return
