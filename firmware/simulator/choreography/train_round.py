"""A round of trains: the hub, the trains that leave it, and their markers."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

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


class _Marker(NamedTuple):
    """A marker on or beside a `tile`. Its `offset` and `way` are as if the tile lay along the real axis."""

    tile: Tile
    offset: complex
    way: complex


class TrainKit:
    """What comes in the box, and so stays the same from round to round."""

    def __init__(self, rng: Rng, players: Sequence[str], hub: str | None) -> None:
        if hub not in (*HUBS, None):
            raise ValueError(f"expected one of the hubs {', '.join(HUBS)}, not {hub}")
        self.hub = hub or pick(rng, HUBS)
        self.notches = pick(rng, (4, 6, 8))
        self.slack = rng.uniform(0, 0.35)  # how much wider the hub is than it must be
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
        self._markers: dict[str, _Marker] = {}  # by the train's owner

    def set_out(self) -> None:
        super().set_out()
        self.follow_tiles()

    def first_places(self) -> Mapping[Tile, Piece]:
        """Where the double lies and, if they begin in a ring, each train's first tile. Also makes the hub."""
        if not self.table:
            return {}
        kit = self._kit
        root = self.table[0].tile
        double = self.first_piece(root, complex(self.rng.normal(0, 1.5), self.rng.normal(0, 0.3)))
        starts = [laid for laid in self.table if laid.on == root]
        places = {root: double}
        if kit.hub == "none" and len(starts) <= 4:
            return places
        least_notches = max(kit.notches, len(starts))
        notches = next((count for count in _NOTCHES if count >= least_notches), max(_NOTCHES))
        mouth = _NOTCHES[notches] + kit.slack
        slots = [cmath.rect(1, math.tau * index / notches) for index in range(notches)]
        self.keep_off = (mouth + 0.7) / 0.9
        if kit.hub != "none":
            self._hub = kit.make_hub(self.keep_off, slots, mouth - 0.05)
        ways = [slot * double.way for slot in slots]
        for tile, _, player in starts:  # Each train takes the free notch that points most at its player.
            towards = self.seat(player).edge
            way = max(ways, key=lambda way: (way / towards).real)
            ways.remove(way)
            center = double.center + way * (mouth + double.length / 2)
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
            piece = self.pieces[tile]
            is_on_tile = abs(offset.imag) < 0.5
            marker = replace(self._kit.markers[owner], above=is_on_tile)
            on_table["marker", owner] = marker.at(piece.center + offset * piece.way, way * piece.way)

    def say(self, event: Event) -> None:
        super().say(event)
        if event.kind is Kind.PASS:
            self._mark_train(str(event.player), self.game.after(event))

    def _mark_train(self, owner: str, game: Game) -> None:
        """Put the marker on a train that the game has marked. One that is on already may be moved up."""
        end = self._train(game, owner)
        if end is None or not end.marker:
            return
        marker = self._markers.get(owner)
        is_behind = marker is not None and marker.tile != end.tile
        if marker is None or (is_behind and self.rng.random() < 0.5):
            self._put_marker(owner, end.tile)

    def lay(self, event: Event) -> None:
        """After a play on a marked train, its marker is moved up, taken off, or forgotten there."""
        marked = {end.owner for end in self.game.ends if end.marker}
        super().lay(event)
        latest = self.events[self.position]  # not `event`, if two were laid at once
        after = self.game.after(latest)
        for owner in list(self._markers):
            end = self._train(after, owner)
            if end is None or end.tile != latest.tile:
                continue
            if end.marker:
                self._mark_train(owner, after)
                continue
            is_forgotten = owner in marked and self.timeline.happens(Disturbance.MARKER_LEFT)
            if not is_forgotten:
                self._take_marker(owner)

    def _take_marker(self, owner: str) -> None:
        timeline = self.timeline
        with timeline.reaching((self.seat(owner), timeline.props["marker", owner].center)):
            del self._markers[owner]
            del timeline.props["marker", owner]
        timeline.rest(0.4)

    @staticmethod
    def _train(game: Game, owner: str | None) -> End | None:
        return next((end for end in game.ends if end.owner == owner), None)

    def _put_marker(self, owner: str, tile: Tile) -> None:
        """On the tile, or half the time beside it if there is room."""
        rng = self.rng
        piece = self.pieces[tile]
        offset = complex(pick(rng, (-0.5, 0, 0.5)), rng.uniform(-0.1, 0.1))
        beside = complex(rng.uniform(-0.3, 0.5), pick(rng, (-1.15, 1.15)))
        spot = replace(piece, center=piece.center + beside * piece.way, length=1.2)
        if rng.random() < 0.5 and not spot.collides(self.plan.places.values()):
            offset = beside
        with self.timeline.reaching((self.seat(owner), piece.center + offset * piece.way)):
            way = 1 if offset == beside else heading(rng)
            self._markers[owner] = _Marker(tile, offset, way)
            self.follow_tiles()
        self.timeline.rest(0.5 * self.timeline.pace)
