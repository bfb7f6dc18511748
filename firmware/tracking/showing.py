"""Where no play is followed: each face-up group is the hand of the next player to show."""

from collections.abc import Collection, Sequence

from firmware.tracking.board import Board, chance_of, tile_of
from firmware.tracking.hands import SURE_TILE, Group, arrival, gather, likeliest_tiles, shown_tiles
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Game, Kind
from vision.layout import open_ends
from vision.watching import Sight

_LAYOUT = 4  # so many tiles that match end to end are the game itself, not a hand
_SAME_MOMENT = 0.05


class Showing:
    """Groups are remembered, since people take a hand away without waiting for it to be counted."""

    def __init__(self) -> None:
        self.taken_away_at: float | None = None
        self._taken_away: list[Group] = []
        self._lying: list[Group] = []

    def follow(self, board: Board) -> None:
        now = {track.id: track for track in board.view.tracks if track.sight is not Sight.GONE}
        covered = []
        for group in self._lying:
            staying = [now[t.id] for t in group if t.id in now and now[t.id].since == t.since]
            if 2 * len(staying) >= len(group):
                covered += [] if all(track.seen for track in staying) else [group]
            elif not any(track.cut for track in group):  # One at the edge was only slid into view.
                self._taken_away.append(group)
                self.taken_away_at = board.view.time
        del self._taken_away[len(board.game.to_show) :]
        held = {track.id for group in (*self._taken_away, *covered) for track in group}
        free = [track for track in board.loose() if track.id not in held]
        counted = shown_tiles(board.game) if free else set()
        free = [track for track in free if all(chance_of(track, tile) < 0.9 for tile in counted)]
        self._lying = covered + [group for group in gather(free, len(free)) if not _is_layout(group)]

    def forget(self, ids: Collection[int]) -> None:
        for groups in (self._taken_away, self._lying):
            groups[:] = [group for group in groups if not any(track.id in ids for track in group)]

    def next_hand(self, game: Game, named: Sequence[str]) -> Proposal | None:
        """It may still grow, until it is taken away or another is laid down. `named` is who showed."""
        groups = sorted(self._taken_away + self._lying, key=lambda g: (arrival(g), min(t.id for t in g)))
        if not groups:
            return None
        group, *later = groups
        named = [name for name in named if name in game.to_show]
        values = likeliest_tiles(game, group)
        if not values:
            return None
        tiles = tuple(tile for tile, _ in values.values())
        first, *others = (
            Answer((Event(Kind.HAND, name, tiles),)) for name in dict.fromkeys([*named, *game.to_show])
        )
        ask = None
        if any(track.cut for track in group):
            ask = Ask.HAND_CUT
        elif len(values) < len(group) or any(chance < SURE_TILE for _, chance in values.values()):
            ask = Ask.UNCLEAR
        elif others and later and arrival(later[0]) - arrival(group) < _SAME_MOMENT:
            ask = Ask.WHOSE_HAND
        ids = tuple(sorted(track.id for track in group))
        return Proposal(
            f"hand {ids} {arrival(group)}",
            first,
            ask,
            tuple(map(tile_of, group)),
            tuple(others),
            confirm=True,
            tentative=not later and not self._taken_away,
            tracks=ids,
            since=arrival(group),
        )


def _is_layout(group: Group) -> bool:
    return len(group) >= _LAYOUT and open_ends([track.tile for track in group]) is not None
