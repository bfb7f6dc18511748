"""Keeps each tile of the log tied to a track, through undo, corrections, new rounds and restarts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from firmware.tracking.board import Place, chance_of
from scoring import STAR, Game, Kind, Phase, Shape, Tile
from vision.reading.pose import Pose
from vision.watching import TableView, Track, Visibility


class Ledger:
    def __init__(self, memory: Mapping[str, Any] | None = None) -> None:
        self.places: dict[Tile, Place] = {}
        self.offered: dict[Tile, Place] = {}  # where each tile of the latest proposals lies
        self.undone: dict[int, Tile] = {}  # by track, the plays that were taken out of the log
        self._undone_before = {Tile(*pips) for pips in (memory or {}).get("undone", ())}  # a restart
        self.table: list[Tile] = []
        for pips, numbers in (memory or {}).get("places", ()):
            pose = Pose(*(complex(*numbers[at : at + 2]) for at in (0, 2, 4)))
            self.places[Tile(*pips)] = Place(None, pose, (pips[0], pips[1]))
        self.table = list(self.places)

    def memory(self) -> dict[str, Any]:
        def numbers(pose: Pose) -> list[float]:
            return [
                round(part, 1) for z in (pose.center, pose.along, pose.across) for part in (z.real, z.imag)
            ]

        return {
            "places": [[list(place.pips), numbers(place.pose)] for place in self.places.values()],
            "undone": sorted(map(list, {*self.undone.values(), *self._undone_before})),
        }

    def was_undone(self, tracks: Iterable[int], tiles: Iterable[Tile]) -> bool:
        return not (self.undone.keys().isdisjoint(tracks) and self._undone_before.isdisjoint(tiles))

    def reset(self) -> None:
        self.places, self.offered, self.undone, self.table = {}, {}, {}, []
        self._undone_before.clear()

    def follow_log(self, game: Game, view: TableView) -> None:
        tiles = _round_tiles(game)
        tracks = {track.id: track for track in view.tracks}
        for position, tile in enumerate(self.table):
            if tile not in tiles and (place := self.places.pop(tile, None)) and place.track is not None:
                track = tracks.get(place.track)
                corrected = tiles[position] if position < len(tiles) else None
                if track and corrected and corrected not in (*self.table, *self.offered) and track.seen:
                    self.places[corrected] = Place.of(track, corrected)
                elif track and track.visibility is not Visibility.GONE:
                    self.undone[track.id] = tile
        grown = tiles != self.table
        for tile in tiles:
            if tile in self.offered and (tile not in self.places or (grown and game.traits.tiles_repeat)):
                self.places[tile] = self.offered[tile]
        self.table = tiles
        lying = {track.id for track in view.tracks if track.visibility is not Visibility.GONE}
        self.undone = {id_: tile for id_, tile in self.undone.items() if id_ in lying and tile not in tiles}
        self._undone_before -= set(tiles)

    def follow_view(self, game: Game, view: TableView, ignored: set[int]) -> None:
        """Move each place with its track, and find a track for a tile that has lost its own."""
        tracks = {track.id: track for track in view.tracks}
        taken = ignored | {place.track for place in self.places.values()}
        free = [track for track in view.tracks if track.seen and track.id not in taken]
        lying = {laid.tile for laid in game.table}
        for tile in self.table[-1:] if game.shape is Shape.PILE else self.table:
            place = self.places.get(tile)
            track = tracks.get(place.track) if place and place.track is not None else None
            if place and not (track and track.seen) and game.shape is Shape.ROW and tile not in lying:
                del self.places[tile]  # Removed from the row, so the next tile dealt there is not this one.
                place = track = None
            lost = track is None or not (track.seen or game.traits.tiles_repeat)
            lost |= bool(place and track and place.doubtful and chance_of(track, tile) < 0.5)
            if lost and tile != STAR and (found := _find(tile, place, free, game)):
                free.remove(found)
                self.places[tile] = Place.of(found, tile)
                self.undone.pop(found.id, None)
            elif place and track:
                self.places[tile] = replace(place, pose=track.pose)


def _round_tiles(game: Game) -> list[Tile]:
    """A row's removed tiles stay tied to their tracks, since they may lie face up beside it."""
    if game.shape is not Shape.ROW or game.phase is Phase.OPENING:
        return [laid.tile for laid in game.table]
    steps = game.steps
    deals = (step.event for step in steps if step.round == steps[-1].round and step.event.kind is Kind.DEAL)
    return [tile for deal in deals for tile in deal.tiles]


def _find(tile: Tile, place: Place | None, free: list[Track], game: Game) -> Track | None:
    """By its value or else, after a restart, by where it lay: it may have been corrected, or be hidden."""
    there = [track for track in free if place and place.pose.same_place(track.pose, 0.5)]
    for track in there if place and game.traits.tiles_repeat else free:
        if chance_of(track, tile) > 0.5:
            return track
    if place and place.track is None and there:
        return there[0]
    return next(
        (track for track in there if track.tile.confidence < 0.8 and chance_of(track, tile) > 0.005), None
    )
