"""Where a tile may be laid, and what laying it does to the table."""

from collections.abc import Iterable, Iterator

from scoring.errors import AmbiguousPlayError, IllegalEventError, Reason
from scoring.events import Event
from scoring.layout import End, Laid
from scoring.state import State
from scoring.tiles import STAR, Tile, full_set
from scoring.traits import Shape


class Laying(State):
    """A line or a tree. Games with trains or several lines override `may_use` and `new_ends`."""

    to_cover: Tile | None = None
    """A double that holds up all other play."""

    def table(self) -> tuple[Laid, ...]:
        return self.layout.laid

    def ends(self) -> tuple[End, ...]:
        return self.layout.ends

    def may_use(self, player: str, end: End) -> bool:
        return True

    def refuse_barred(self, player: str, event: Event) -> None:
        """For a play with no place, raise the rule that stands in its way, if the game has one."""

    def first_ends(self, player: str | None, tile: Tile) -> tuple[End, ...]:
        """The ends of a tile that touches no other."""
        ends = (End(tile, tile.high), End(tile, tile.low))
        return ends * 2 if tile.is_double and self.traits.shape is Shape.TREE else ends

    def new_ends(self, player: str, tile: Tile, value: int, place: End) -> tuple[End, ...]:
        """The ends of a tile laid on `place` with `value` outwards."""
        sides = 3 if tile.is_double and self.traits.shape is Shape.TREE else 1
        return (End(tile, value, place.owner),) * sides

    def begins_line(self, player: str) -> bool:
        """Whether this player's next tile touches no other."""
        return not self.layout.laid

    def can_be_covered(self, double: Tile) -> bool:
        """Whether some tile that matches it has yet to be seen."""
        return any(Tile(double.high, value) not in self.seen for value in range(self.highest + 1))

    def legal_plays(self, player: str) -> Iterator[Event]:
        unseen = [tile for tile in full_set(self.highest) if tile not in self.seen]
        if self.begins_line(player):
            any_tile = not self.traits.opens_with_double
            yield from (Event.play(player, tile) for tile in unseen if any_tile or tile.is_double)
        else:
            for end in self._places(player):
                yield from (Event.play(player, tile, end.tile) for tile in unseen if end.value in tile)

    def reveal(self, tiles: Iterable[Tile]) -> None:
        """Note tiles that are now face up, each of which must be in the set and new to the round."""
        for tile in tiles:
            if tile == STAR or tile.high > self.highest:
                raise IllegalEventError(Reason.NOT_IN_SET, tile=tile, highest=self.highest)
            if tile in self.seen:
                raise IllegalEventError(Reason.TILE_TWICE, tile=tile)
            if not self.traits.tiles_repeat:
                self.seen = self.seen | {tile}

    def begin_line(self, player: str | None, tile: Tile) -> None:
        if self.traits.opens_with_double and not tile.is_double:
            raise IllegalEventError(Reason.DOUBLE_EXPECTED, tile=tile)
        self.layout = self.layout.begin(tile, player, self.first_ends(player, tile))

    def lay(self, player: str, event: Event) -> None:
        tile = event.tile
        excused = self._excused_place(event)
        is_laid_elsewhere = event.on not in (None, self.to_cover) and excused is None
        if self.to_cover and is_laid_elsewhere:
            raise IllegalEventError(Reason.COVER_EXPECTED, double=self.to_cover)
        self.reveal(event.tiles)
        if self.begins_line(player):
            if event.on:
                raise IllegalEventError(Reason.FIRST_TILE, tile=tile)
            self.begin_line(player, tile)
            return
        places = (excused,) if excused else self._choose_places(player, event)
        place = places[0]
        inwards = place.value
        if event.anyway:
            inwards, _ = event.anyway
        outwards = tile.other_half(inwards)
        ends = self.new_ends(player, tile, outwards, place)
        self.layout = self.layout.opened(place).attach(tile, player, places, ends)

    def _excused_place(self, event: Event) -> End | None:
        """For a tile that matches its end and is let stand although a rule bars it, that end."""
        if event.anyway is None:
            return None
        half, against = event.anyway
        named = (end for end in self.layout.places() if end.tile == event.on and not end.hub)
        return next((end for end in named if end.value == half == against), None)

    def _places(self, player: str) -> list[End]:
        if self.to_cover:
            return [end for end in self.layout.places() if end.tile == self.to_cover]
        return [end for end in self.layout.places() if self.may_use(player, end)]

    def _choose_places(self, player: str, event: Event) -> tuple[End, ...]:
        """The end that a play covers or, when it names none, all those that give the same game."""
        tile = event.tile
        on = event.on
        usable = self._places(player)
        named = [end for end in usable if on is None or end.tile == on]
        fitting = tuple(end for end in named if end.value in tile)
        fits_nowhere = on is None and not fitting
        if not named or fits_nowhere:
            self.refuse_barred(player, event)
        if not named:
            raise IllegalEventError(Reason.NOT_AN_END, on=on, choices=_tiles_of(usable))
        if event.anyway:
            _, against = event.anyway
            return (next((end for end in named if end.value == against), named[0]),)
        if not fitting:
            raise IllegalEventError(Reason.NO_MATCH, tile=tile, choices=sorted({end.value for end in named}))
        if not all(self._give_the_same_game(fitting[0], end) for end in fitting[1:]):
            tiles = _tiles_of(fitting)
            raise AmbiguousPlayError(
                Reason.AMBIGUOUS, tile=tile, tiles=tiles, choices=[f"on {t}" for t in tiles]
            )
        return fitting

    def _give_the_same_game(self, one: End, other: End) -> bool:
        """Whether it makes no difference which of these two ends a tile covers."""
        if self.traits.doubles_score and one.tile.is_double != other.tile.is_double:
            return False
        return (one.value, one.owner, one.hub) == (other.value, other.owner, other.hub)


def _tiles_of(ends: Iterable[End]) -> list[Tile]:
    return list(dict.fromkeys(end.tile for end in ends))
