"""A round on one row of tiles, which are dealt to its right, removed, and closed up."""

from dataclasses import replace

from firmware.simulator.choreography.layout_plan import moved
from firmware.simulator.choreography.round import Round
from firmware.simulator.choreography.showing import either_way
from firmware.simulator.disturbances import Disturbance
from scoring import Event, Kind, Tile
from vision.rendering.paint import pick


class RowRound(Round):
    def set_out(self) -> None:
        self.stock(len(self.tiles))
        longest = self._longest_row()
        self._step = min(self.rng.uniform(1.08, 1.35), 2 * self.seating.in_view.real / longest)
        if self._step < 1.05:
            raise ValueError("this row does not fit on the filmed table")
        self._start = complex(-(longest - 1) * self._step / 2, self.rng.uniform(-2, 4))
        self._row: list[Tile] = []

    def _longest_row(self) -> int:
        trial = self.game.copy()
        longest = 1
        for event in self.events:
            trial.apply(event)
            longest = max(longest, len(trial.table))
        return longest

    def lay(self, event: Event) -> None:
        if self._row and self.timeline.happens(Disturbance.NUDGE):
            tile = pick(self.rng, self._row)
            with self.timeline.reaching((self.seat(event.player), self.pieces[tile].center)):
                self.pieces[tile] = moved(self.pieces[tile], pick(self.rng, (-0.25j, 0.25j)))
            self.timeline.rest(0.6)
        if event.kind is Kind.DEAL:
            self._extend(event)
        else:
            self._remove(event)

    def _place(self, index: int) -> complex:
        return self._start + index * self._step

    def _extend(self, event: Event) -> None:
        """Deal tiles to the right of the row, one after another."""
        timeline = self.timeline
        seat = self.seat(event.player)
        timeline.approach((seat, self._place(len(self._row))))
        for tile in event.tiles:
            center = self._place(len(self._row))
            del self.pieces[self.boneyard.pop()]
            self.pieces[tile] = self.seating.piece(center, 1j, "up", either_way(self.rng, tile), 0.015)
            self._row.append(tile)
            timeline.hold((seat, center))
        self._slam()
        timeline.leave((seat, center))
        timeline.record(event)
        timeline.rest()

    def _remove(self, event: Event) -> None:
        """Take tiles out with both hands, and close the row up."""
        timeline = self.timeline
        seat = self.seat(event.player)
        first_gap = min(map(self._row.index, event.tiles))
        both_hands = [(seat, self.pieces[tile].center) for tile in (event.tiles[-1], event.tiles[0])]
        with timeline.reaching(*both_hands):
            for tile in event.tiles:
                self._row.remove(tile)
                del self.pieces[tile]
            self._slam()
        timeline.record(event)
        if first_gap < len(self._row):
            if self.rng.random() < 0.5:  # Otherwise the gaps close before anyone has had a good look.
                timeline.rest()
            with timeline.reaching((seat, self._place(len(self._row) - 1))):
                for index, tile in enumerate(self._row[first_gap:], first_gap):
                    center = self.seating.piece(self._place(index), 1j, untidy=0.015).center
                    self.pieces[tile] = replace(self.pieces[tile], center=center)
        timeline.rest()

    def _slam(self) -> None:
        if self._row and self.timeline.happens(Disturbance.SLAM):
            for tile in self._row:
                piece = self.pieces[tile]
                self.pieces[tile] = self.seating.piece(piece.center, 1j, "up", piece.pips)
            self.timeline.shake(0.2)
