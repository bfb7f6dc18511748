"""A round on a pile of tiles, with a token for the star, and the pile's fall."""

import cmath
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from firmware.simulator.choreography.layout_plan import moved
from firmware.simulator.choreography.round import Round
from firmware.simulator.choreography.showing import either_way
from firmware.simulator.disturbances import Disturbance
from scoring import STAR, Event, Kind, Tile
from vision.rendering import paint
from vision.rendering.paint import heading, pick
from vision.rendering.placing import Piece
from vision.rendering.props import Prop

_STARS = 2  # pieces of the set, besides its tiles
_HIGHEST_FALLEN = 2  # the level up to which fallen tiles lie on each other


class PileRound(Round):
    def set_out(self) -> None:
        super().set_out()
        self.stock(len(self.boneyard) + _STARS)
        self._pile: list[Hashable] = []
        self._center = complex(*self.rng.normal(0, 1.5, 2))
        self._way = heading(self.rng)

    def lay(self, event: Event) -> None:
        timeline = self.timeline
        rng = self.rng
        center = self._center + complex(*rng.normal(0, 0.15, 2))
        self.give_up(event)
        with timeline.reaching((self.seat(event.player), center)):
            if self._pile and timeline.happens(Disturbance.SLAM):
                self._jolt()
            timeline.props.clear()  # A tile hides the token under it.
            if event.tile == STAR:
                timeline.props[STAR] = self._star().at(center, heading(rng))
            else:
                self._put_on_top(event.tile, center)
        timeline.record(event)
        if event.tile == STAR:
            timeline.tell("star", str(Event.play(str(event.player), STAR)))
        timeline.rest()

    def _jolt(self) -> None:
        for key in self._pile:
            self.pieces[key] = moved(self.pieces[key], heading(self.rng) * 0.04, self.rng.normal(0, 0.02))
        self.timeline.shake(0.2)

    def _put_on_top(self, tile: Tile, center: complex) -> None:
        """Stack a tile, turned so that it lies across the one under it."""
        rng = self.rng
        level = len(self._pile)
        self._way *= cmath.rect(1, pick(rng, (-1, 1)) * rng.uniform(0.4, 1.6))
        piece = self.seating.piece(center, self._way, "up", either_way(rng, tile))
        self.pieces["pile", level] = replace(piece, level=level)
        self._pile.append(("pile", level))

    def _star(self) -> Prop:
        rays = paint.ring(10) * np.tile([0.45, 0.19], 5)
        shapes = ((paint.CIRCLE * 0.5, paint.hsv(0.62, 0.8, 0.5)), (rays, paint.hsv(0.14, 0.85, 1)))
        height = max(0, len(self._pile) - 1) * self.seating.thickness + 0.05
        return Prop(shapes, height, solid=0, above=True)

    def say(self, event: Event) -> None:
        timeline = self.timeline
        player = str(event.player)
        if event.kind is Kind.TOPPLE:
            with timeline.reaching((self.seat(player), self._center)):
                self._collapse()
            timeline.rest(1.4)
        super().say(event)
        if event.kind in (Kind.TOPPLE, Kind.STUCK):
            self._put_out(player, with_pile=event.kind is Kind.TOPPLE)

    def _put_out(self, player: str, *, with_pile: bool) -> None:
        """A player's tiles go back to the boneyard, and so does a pile that they have toppled."""
        seat = self.seat(player)
        point = self._center if with_pile else seat.at(0, 3)
        with self.timeline.reaching((seat, point)):
            returned = self.put_away(player)
            while with_pile and self._pile:
                del self.pieces[self._pile.pop()]
                returned += 1
            self.stock(len(self.boneyard) + returned)
        self.timeline.rest()

    def _collapse(self) -> None:
        """The pile falls one way, and its higher tiles fall further."""
        rng = self.rng
        fall = heading(rng)
        self.timeline.props.clear()
        fallen: list[Piece] = []
        for height, key in enumerate(self._pile):
            center = self._center + fall * (1.5 + height * 0.2) + complex(*rng.normal(0, 1.2, 2))
            piece = replace(self.pieces[key], center=center, way=heading(rng))
            if rng.random() < 1 / 3:
                piece = replace(piece, posture="down")
            levels_on_others = [other.level + 1 for other in fallen if piece.collides([other])]
            fallen.append(replace(piece, level=min(_HIGHEST_FALLEN, max(levels_on_others, default=0))))
            self.pieces[key] = fallen[-1]
