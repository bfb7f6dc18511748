from collections.abc import Iterator
from itertools import combinations, takewhile

from scoring.errors import IllegalEventError, Reason
from scoring.events import Event, Kind
from scoring.layout import Laid
from scoring.options import Option
from scoring.rules import Rules
from scoring.tiles import Tile, full_set
from scoring.traits import Drawing, Goal, Shape, Traits
from scoring.translations import Text

_DEAL = 7
_REACH = 3  # Two tiles between a pair.
_THREE = Option.among(
    "three",
    Text("Where three or more matching tiles may lie"),
    {"adjacent": Text("Side by side"), "anywhere": Text("Anywhere")},
)


def _two_or_more(tiles: tuple[Tile, ...], value: int, anywhere: bool) -> Iterator[tuple[Tile, ...]]:
    """Each group of two or more tiles that hold a value: from `anywhere`, or side by side from the first."""
    if anywhere:
        alike = [tile for tile in tiles if value in tile]
        for size in range(2, len(alike) + 1):
            yield from combinations(alike, size)
    else:
        run = tuple(takewhile(lambda tile: value in tile, tiles))
        for size in range(2, len(run) + 1):
            yield run[:size]


class Squeeze(Rules):
    traits = Traits(
        id="squeeze",
        name=Text("Squeeze"),
        brief=Text("Take matching tiles out of a row and close it up. Remove them all to win."),
        rules=(
            "Deal seven tiles in a row.",
            "Remove two tiles with a value in common and no more than two tiles between them, or three or "
            "more with one value common to all. Then close the gaps.",
            "Only when nothing can be removed, deal seven more at the right-hand end.",
            "The game is over when the whole set is dealt and nothing can be removed. An empty row wins.",
        ),
        rulings=(
            "Three or more tiles removed together must lie side by side, unless three=anywhere.",
            "With a double-nine set the last deal is the six tiles that remain.",
        ),
        deal={1: 0},
        shape=Shape.ROW,
        goal=Goal.NO_POINTS,
        drawing=Drawing.NEVER,
        own_events=frozenset({Kind.DEAL, Kind.REMOVE}),
        own_options=(_THREE,),
    )

    row: tuple[Tile, ...] = ()

    def table(self) -> tuple[Laid, ...]:
        return tuple(Laid(tile, None, self.players[0]) for tile in self.row)

    def legal_plays(self, player: str) -> Iterator[Event]:
        return (Event(Kind.REMOVE, player, tiles) for tiles in self._removals())

    def _removals(self) -> Iterator[tuple[Tile, ...]]:
        anywhere = self.options["three"] == "anywhere"
        for at, first in enumerate(self.row):
            later = self.row[at + 1 :]
            yield from ((first, second) for second in later[:_REACH] if set(first) & set(second))
            for value in sorted(set(first)):
                yield from ((first, *rest) for rest in _two_or_more(later, value, anywhere))

    def check(self, kind: Kind, player: str | None) -> None:
        super().check(kind, player)
        if kind is Kind.DEAL and (tiles := next(self._removals(), None)):
            second = tiles[1] if len(tiles) == 2 else " ".join(map(str, tiles[1:]))
            raise IllegalEventError(Reason.REMOVAL_DUE, first=tiles[0], second=second)

    def offers(self, kind: Kind, player: str | None) -> bool:
        return any(self._removals()) if kind is Kind.REMOVE else super().offers(kind, player)

    def _undealt(self) -> int:
        return len(full_set(self.highest)) - len(self.seen)

    def on_deal(self, player: str, event: Event) -> None:
        expected = min(_DEAL, self._undealt())
        if len(event.tiles) != expected:
            raise IllegalEventError(Reason.DEAL_SIZE, expected=expected, count=len(event.tiles))
        self.reveal(event.tiles)
        self._set_row(self.row + event.tiles)

    def on_remove(self, player: str, event: Event) -> None:
        left = list(self.row)
        for tile in event.tiles:
            if tile not in left:
                raise IllegalEventError(Reason.NOT_IN_ROW, tile=tile)
            left.remove(tile)
        if set(event.tiles) not in map(set, self._removals()):
            raise IllegalEventError(Reason.NOT_REMOVABLE)
        self._set_row(tuple(left))

    def _set_row(self, row: tuple[Tile, ...]) -> None:
        self.row = row
        if not self._undealt() and not any(self._removals()):
            self.finish(() if row else self.players)
