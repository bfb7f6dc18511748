"""A round of trains: the hub, the trains that leave it, and their markers."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from firmware.simulator.choreography.layout_round import LayoutRound
from firmware.simulator.choreography.timeline import Timeline
from firmware.simulator.disturbances import Disturbance
from scoring import End, Event, Game, Kind, Tile
from vision.rendering import props
from vision.rendering.hubs import Material, random_hub
from vision.rendering.paint import Rng, heading, pick
from vision.rendering.placing import Piece
from vision.rendering.props import Prop

HUBS = ("plastic", "wood", "card", "none")

_NOTCHES = {4: 1.15, 6: 1.4, 8: 1.65, 12: 2.3}  # how far from the middle so many trains can begin


class TrainKit:
    """What comes in the box, and so stays the same from round to round."""

    def __init__(self, rng: Rng, players: Sequence[str], hub: str | None) -> None:
        if hub not in (*HUBS, None):
            raise ValueError(f"expected one of the hubs {', '.join(HUBS)}, not {hub}")
        self.hub = hub or pick(rng, HUBS)
        self.notches, self.slack = pick(rng, (4, 6, 8)), rng.uniform(0, 0.35)
        self.markers = {player: props.marker(rng) for player in players}
        self._seed = int(rng.integers(1 << 31))

    def make_hub(self, radius: float, slots: list[complex], mouth: float) -> Prop:
        material = next(each for each in get_args(Material) if each == self.hub)
        return random_hub(np.random.default_rng(self._seed), radius, slots, mouth, material)


class TrainRound(LayoutRound):
    def __init__(self, timeline: Timeline, game: Game, events: Sequence[Event], kit: TrainKit) -> None:
        super().__init__(timeline, game, events)
        self._kit = kit
        self._hub: Prop | None = None
        self._markers: dict[str, tuple[Tile, complex, complex]] = {}  # its tile, and its place on that tile

    def set_out(self) -> None:
        super().set_out()
        self.follow_tiles()

    def first_places(self) -> Mapping[Tile, Piece]:
        if not self.table:
            return {}
        kit, root = self._kit, self.table[0].tile
        double = self.first_piece(root, complex(self.rng.normal(0, 1.5), self.rng.normal(0, 0.3)))
        starts = [laid for laid in self.table if laid.on == root]
        places = {root: double}
        if kit.hub == "none" and len(starts) <= 4:
            return places
        notches = next((n for n in _NOTCHES if n >= max(kit.notches, len(starts))), max(_NOTCHES))
        inner = _NOTCHES[notches] + kit.slack
        slots = [cmath.rect(1, math.tau * index / notches) for index in range(notches)]
        self.keep_off = (inner + 0.7) / 0.9
        if kit.hub != "none":
            self._hub = kit.make_hub(self.keep_off, slots, inner - 0.05)
        ways = [slot * double.way for slot in slots]
        for tile, _, player in starts:
            towards = self.seat(player).edge
            way = max(ways, key=lambda way: (way / towards).real)
            ways.remove(way)
            center = double.center + way * (inner + double.length / 2)
            places[tile] = self.seating.piece(center, way, "up", self.joints[tile].pips)
        return places

    def follow_tiles(self) -> None:
        on_table = self.timeline.props
        if self._hub:
            double = self.plan.places[self.table[0].tile]
            placed = on_table.get("hub")
            if placed is None or (placed.center, placed.way) != (double.center, double.way):
                on_table["hub"] = self._hub.at(double.center, double.way)
        for owner, (tile, offset, way) in self._markers.items():
            piece, marker = self.pieces[tile], self._kit.markers[owner]
            marker = replace(marker, above=abs(offset.imag) < 0.5)
            on_table["marker", owner] = marker.at(piece.center + offset * piece.way, way * piece.way)

    def say(self, event: Event) -> None:
        super().say(event)
        end = self._train(self.game.after(event), event.player) if event.kind is Kind.PASS else None
        marker = self._markers.get(str(event.player))
        if end and end.marker and (marker is None or (marker[0] != end.tile and self.rng.random() < 0.5)):
            self._put_marker(str(event.player), end.tile)

    def lay(self, event: Event) -> None:
        marked = {end.owner for end in self.game.ends if end.marker}
        super().lay(event)
        after = self.game.after(self.events[self.position])
        for owner, (tile, _, _) in list(self._markers.items()):
            end = self._train(after, owner)
            if end is None or end.tile == tile or end.tile != self.events[self.position].tile:
                continue
            if end.marker:
                if self.rng.random() < 0.5:
                    self._put_marker(owner, end.tile)
            elif owner not in marked or not self.timeline.happens(Disturbance.MARKER_LEFT):
                with self.timeline.reaching((self.seat(owner), self.timeline.props["marker", owner].center)):
                    del self._markers[owner], self.timeline.props["marker", owner]
                self.timeline.rest(0.4)

    @staticmethod
    def _train(game: Game, owner: str | None) -> End | None:
        return next((end for end in game.ends if end.owner == owner), None)

    def _put_marker(self, owner: str, tile: Tile) -> None:
        piece, rng = self.pieces[tile], self.rng
        offset = complex(pick(rng, (-0.5, 0, 0.5)), rng.uniform(-0.1, 0.1))
        beside = complex(rng.uniform(-0.3, 0.5), pick(rng, (-1.15, 1.15)))
        spot = replace(piece, center=piece.center + beside * piece.way, length=1.2)
        if rng.random() < 0.5 and not spot.collides(self.plan.places.values()):
            offset = beside
        with self.timeline.reaching((self.seat(owner), piece.center + offset * piece.way)):
            self._markers[owner] = (tile, offset, 1 if offset == beside else heading(rng))
            self.follow_tiles()
        self.timeline.rest(0.5 * self.timeline.pace)
