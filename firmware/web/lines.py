"""The layout as lines of tiles, each turned to touch the one before. The page bends them to fit."""

from typing import Any

from scoring import STAR, Game, Kind, Shape

Json = dict[str, Any]


def lines_of(game: Game) -> list[Json]:
    """A line has `tiles`, and may have `on` (the tile that it leaves), `owner`, `marker` or `loose`."""
    if game.shape not in (Shape.ROW, Shape.PILE):
        return _Layout(game).lines()
    tiles = [
        {"pips": None if laid.tile == STAR else list(laid.tile), "open": [False, False], "latest": False}
        for laid in game.table
    ]
    return [{"tiles": tiles, "loose": True}] if tiles else []


class _Layout:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._table = game.table
        self._ends = game.ends
        self._following: list[list[int]] = [[] for _ in self._table]
        self._touching: dict[int, tuple[int, int]] = {}
        """For each tile laid on another: its half that touches, and the other's."""
        anyway = {event.tile: event.anyway for event in game.events if event.kind is Kind.PLAY}
        places = {laid.tile: at for at, laid in enumerate(self._table)}
        for at, (tile, on, _) in enumerate(self._table):
            if on is not None:
                self._following[places[on]].append(at)
                shared = tile.high if tile.high in on else tile.low
                self._touching[at] = anyway.get(tile) or (shared, shared)
        self._branches: list[int] = []

    def lines(self) -> list[Json]:
        found = [self._trunk(at) for at, laid in enumerate(self._table) if laid.on is None]
        for first in self._branches:  # It grows as branches fork.
            tile, on, _ = self._table[first]
            train = next((end for end in self._ends if end.train == tile), None)
            whose = {"owner": train.owner, "marker": train.marker} if train else {"on": str(on)}
            found.append({"tiles": self._arm(first), **whose})
        return found

    def _trunk(self, root: int) -> Json:
        """A tile that touches no earlier one, with an arm on each side unless trains leave it."""
        tile, following = self._table[root].tile, self._following[root]
        arms = [] if self._game.shape is Shape.TRAINS else following[:2]
        self._branches += following[len(arms) :]
        outward = self._touching[arms[0]][1] if arms else tile.low
        right, left = ([*map(self._arm, arms), [], []])[:2]
        left = [each | {"pips": each["pips"][::-1], "open": each["open"][::-1]} for each in reversed(left)]
        middle = self._tile(root, tile.other_half(outward), covered=(bool(left), bool(right)))
        owner = self._table[root].player if self._game.shape is Shape.OWN_LINES else None
        return {"tiles": [*left, middle, *right], "owner": owner}

    def _arm(self, at: int) -> list[Json]:
        tiles = []
        while True:
            following = self._following[at]
            tiles.append(self._tile(at, self._touching[at][0], covered=(True, bool(following))))
            if not following:
                return tiles
            at = following[0]
            self._branches += following[1:]

    def _tile(self, at: int, first: int, covered: tuple[bool, bool]) -> Json:
        tile = self._table[at].tile
        pips = [first, tile.other_half(first)]
        values = {end.value for end in self._ends if end.tile == tile}
        free = [value in values and (tile.is_double or not covered[half]) for half, value in enumerate(pips)]
        return {"pips": pips, "open": free, "latest": at == len(self._table) - 1}
