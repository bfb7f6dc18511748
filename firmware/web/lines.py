"""The layout as lines of tiles, each turned to touch the one before. The page bends them to fit."""

from typing import NamedTuple

from firmware.web.messages import Message
from scoring import STAR, Game, Kind, Shape


class DrawnTile(Message):
    pips: tuple[int, int] | None
    """In the order of the line. None is the star."""
    open: tuple[bool, bool] = (False, False)
    latest: bool = False

    def turned(self) -> "DrawnTile":
        assert self.pips is not None
        return DrawnTile(pips=self.pips[::-1], open=self.open[::-1], latest=self.latest)


class Line(Message, kw_only=True):
    tiles: list[DrawnTile]
    on: str | None = None
    """The tile that a branch leaves."""
    train: bool = False
    owner: str | None = None
    marker: bool = False
    loose: bool = False
    """Whether its tiles lie in a row or a pile, and so need not match."""


class _Contact(NamedTuple):
    """The values that touch where a tile lies on another."""

    own: int
    other: int


def lines_of(game: Game) -> list[Line]:
    if game.shape not in (Shape.ROW, Shape.PILE):
        return _Layout(game).lines()
    tiles = [DrawnTile(pips=None if tile == STAR else (tile.high, tile.low)) for tile, _, _ in game.table]
    return [Line(tiles=tiles, loose=True)] if tiles else []


class _Layout:
    """Cuts a line, a tree or trains into lines. Tiles are known by their place in `game.table`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._table = game.table
        self._ends = game.ends
        self._laid_on: list[list[int]] = [[] for _ in self._table]
        self._contacts: dict[int, _Contact] = {}
        self._branches: list[int] = []
        """The first tile of each line that leaves another."""

        let_stand = {event.tile: event.anyway for event in game.events if event.kind is Kind.PLAY}
        places = {laid.tile: at for at, laid in enumerate(self._table)}
        for at, (tile, on, _) in enumerate(self._table):
            if on is not None:
                self._laid_on[places[on]].append(at)
                shared = tile.high if tile.high in on else tile.low
                own, other = let_stand.get(tile) or (shared, shared)
                self._contacts[at] = _Contact(own, other)

    def lines(self) -> list[Line]:
        lines = [self._trunk(at) for at, laid in enumerate(self._table) if laid.on is None]
        while self._branches:  # Following one may find more.
            lines.append(self._branch(self._branches.pop(0)))
        started = {line.owner for line in lines}
        for player in self._game.seated:
            if player in self._game.markers and player not in started:
                lines.append(Line(tiles=[], train=True, owner=player, marker=True))
        return lines

    def _trunk(self, root: int) -> Line:
        """A tile that touches no earlier one, with an arm on each side unless trains leave it."""
        tile, _, player = self._table[root]
        neighbours = self._laid_on[root]
        arms = [] if self._game.shape is Shape.TRAINS else neighbours[:2]
        self._branches += neighbours[len(arms) :]
        right = self._arm(arms[0]) if arms else []
        left = self._arm(arms[1]) if len(arms) > 1 else []
        right_half = self._contacts[arms[0]].other if arms else tile.low
        middle = self._tile(root, tile.other_half(right_half), covered=(bool(left), bool(right)))
        tiles = [*(each.turned() for each in reversed(left)), middle, *right]
        return Line(tiles=tiles, owner=player if self._game.shape is Shape.OWN_LINES else None)

    def _branch(self, first: int) -> Line:
        tile, on, _ = self._table[first]
        end_of_train = next((end for end in self._ends if end.train == tile), None)
        if end_of_train is None:
            return Line(tiles=self._arm(first), on=str(on))
        return Line(tiles=self._arm(first), train=True, owner=end_of_train.owner, marker=end_of_train.marker)

    def _arm(self, at: int) -> list[DrawnTile]:
        """From this tile outwards. Where it forks, it follows the tile that was laid first."""
        tiles = []
        while True:
            neighbours = self._laid_on[at]
            tiles.append(self._tile(at, self._contacts[at].own, covered=(True, bool(neighbours))))
            if not neighbours:
                return tiles
            at, *others = neighbours
            self._branches += others

    def _tile(self, at: int, first_half: int, covered: tuple[bool, bool]) -> DrawnTile:
        tile = self._table[at].tile
        pips = first_half, tile.other_half(first_half)
        open_values = {end.value for end in self._ends if end.tile == tile}

        def is_open(half: int) -> bool:
            return pips[half] in open_values and (tile.is_double or not covered[half])

        return DrawnTile(pips=pips, open=(is_open(0), is_open(1)), latest=at == len(self._table) - 1)
