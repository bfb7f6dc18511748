"""A round in which hands lie face down in rows, and each tile is turned up to see whether it fits."""

from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import replace

from firmware.simulator.choreography.layout_plan import moved
from firmware.simulator.choreography.layout_round import LayoutRound
from firmware.simulator.choreography.showing import either_way
from scoring import Event, Kind, Shape, Tile
from vision.rendering.placing import Piece

_STEP = 1.1  # from one tile of a row to the next
_ROW_END = 9.5  # A row creeps to the right as tiles go to its back, and is pulled in at this point.


class FaceDownRound(LayoutRound):
    """Each of `held` is a row, front first. `_next_place` is how far to the right its back is."""

    chooses_tiles = False

    def set_out(self) -> None:
        size = self.game.traits.deal[len(self.game.players)]
        self._next_place = dict.fromkeys(self.game.players, _row_start(size + 3))
        for player in self.game.players:
            for slot in range(size):
                self._append(player, (self.seat(player), slot), None)
        spare = len(self.tiles) - size * len(self.game.players)
        starts = [event for event in self.events if event.kind is Kind.START]
        self.stock(spare - len(starts))
        self._faces = self._work_out_faces()
        self.make_plan()

    def _work_out_faces(self) -> dict[Hashable, Tile]:
        """Rows are tried in order, so the plays and the hands shown say which tile each one is."""
        rows = {player: deque(held) for player, held in self.held.items()}
        faces: dict[Hashable, Tile] = {}
        for event in self.events:
            if row := rows.get(str(event.player)):
                if event.kind is Kind.PLAY:
                    faces[row.popleft()] = event.tile
                elif event.kind is Kind.PASS:
                    row.rotate(-1)
                elif event.kind is Kind.HAND:
                    faces.update(zip(row, event.tiles, strict=False))
        return faces

    def first_places(self) -> Mapping[Tile, Piece]:
        if self.game.shape is not Shape.OWN_LINES:
            return super().first_places()
        places = {}
        for tile, on, player in self.table:
            if on is None:
                seat = self.seat(player)
                extra_depth = 2 if seat.out.real else 0  # There is more room at the table's ends.
                center = seat.at(self.rng.normal(0, 1), self.rng.uniform(8, 9) + extra_depth)
                piece = self.first_piece(tile, center)
                places[tile] = replace(piece, way=piece.way * seat.out * 1j)
        return places

    def draws_lots(self) -> bool:
        return False

    def give_up(self, play: Event) -> None:
        if row := self.held.get(str(play.player)):
            del self.pieces[row.pop(0)]

    def say(self, event: Event) -> None:
        if event.kind is Kind.PASS and self.held.get(str(event.player)):
            self._pass(event)
        else:
            super().say(event)

    def _pass(self, event: Event) -> None:
        """The front tile is turned up, and goes to the back of its row. A double stays face up there."""
        timeline = self.timeline
        player = str(event.player)
        seat = self.seat(player)
        row = self.held[player]
        key = row[0]
        piece = self.pieces[key]
        tile = self._faces.get(key)
        if any(play.tile == tile for play in self.game.legal_plays(player)):
            tile = None  # Given events may pass on a tile that fits, which nobody would turn up.
        pips = either_way(self.rng, tile) if tile else None
        if pips and piece.posture == "down":
            with timeline.reaching((seat, piece.center)):
                self.pieces[key] = moved(replace(piece, pips=pips, posture="up"), seat.out * 0.35j)
            timeline.rest()
        timeline.approach((seat, piece.center))
        timeline.tell(event.kind, str(event))
        del self.pieces[row.pop(0)]
        if self._next_place[player] > _ROW_END:
            self._pull_in(player)
        self._append(player, key, pips if tile and tile.is_double else None)
        touch = (seat, self.pieces[key].center)
        timeline.hold(touch)
        timeline.leave(touch)
        timeline.rest(0.2 * timeline.pace)

    def _append(self, player: str, key: Hashable, pips: tuple[int, int] | None) -> None:
        """Put a tile at the back of a row, face up if its `pips` are given."""
        seat = self.seat(player)
        right = self._next_place[player]
        self.pieces[key] = self.seating.in_row(seat, right, "up" if pips else "down", pips or (0, 0))
        self.held[player].append(key)
        self._next_place[player] += _STEP

    def _pull_in(self, player: str) -> None:
        """Slide a row that has crept to the right back to the middle before its player."""
        row = self.held[player]
        front = self._next_place[player] - len(row) * _STEP
        distance = front - _row_start(len(row) + 4)
        for key in row:
            self.pieces[key] = moved(self.pieces[key], self.seat(player).out * 1j * distance)
        self._next_place[player] -= distance


def _row_start(places: int) -> float:
    """Where a row of so many places begins, if it is to be in the middle before its player."""
    return -min(_ROW_END, places * _STEP / 2)
