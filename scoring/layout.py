"""The tiles on the table and the ends that they leave open."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.tiles import Tile


class End(NamedTuple):
    """A place for one more tile. A double appears once for each side that is free."""

    tile: Tile
    value: int
    owner: str | None = None
    """Whose line or train this is; None where it is everyone's."""
    hub: bool = False
    """Whether this is the starting double of a train game, which stays open."""
    train: Tile | None = None
    """The first tile of this train."""
    marker: bool = False
    tip: bool = False
    """Whether this is a spinner's tip, which counts nothing until an arm starts from it."""


class Laid(NamedTuple):
    """A tile on the table, the tile that it lies against, and who laid it (None if it was set out)."""

    tile: Tile
    on: Tile | None
    player: str | None


class _Guess(NamedTuple):
    """A tile laid without `on`, the end that it is taken to cover, and those that it equally may."""

    position: int
    covers: End
    choices: tuple[End, ...]


class Layout(NamedTuple):
    laid: tuple[Laid, ...] = ()
    ends: tuple[End, ...] = ()
    guesses: tuple[_Guess, ...] = ()

    def begin(self, tile: Tile, player: str | None, ends: tuple[End, ...]) -> "Layout":
        """With a tile that touches no other."""
        return Layout((*self.laid, Laid(tile, None, player)), self.ends + ends, self.guesses)

    def attach(self, tile: Tile, player: str, places: tuple[End, ...], ends: tuple[End, ...]) -> "Layout":
        """With a tile on the first of `places`, which all give the same game, and its new ends."""
        place = places[0]
        guesses = self.guesses
        if len(places) > 1:
            guesses += (_Guess(len(self.laid), place, places),)
        if place.hub:  # It stays open.
            kept = self.ends + ends
        else:
            at = self.ends.index(place)
            kept = self.ends[:at] + ends + self.ends[at + 1 :]
        return Layout((*self.laid, Laid(tile, place.tile, player)), kept, guesses)

    def places(self) -> Iterator[End]:
        """Every end that an `on` may name: the open ones, and those covered only by a guess."""
        yield from dict.fromkeys(self.ends)
        for end in dict.fromkeys(guess.covers for guess in self.guesses):
            if end not in self.ends and self._move_off(end, set()):
                yield end

    def opened(self, end: End) -> "Layout":
        """With the guesses revised so that this one of `places()` is open."""
        return self if end in self.ends else self._move_off(end, set()) or self

    def _move_off(self, end: End, tried: set[End]) -> "Layout | None":
        """The layout with `end` open, as the guess that covers it moves to another choice; or None.

        A choice that is covered too is freed first, in the same way. `tried` keeps that from going round.
        """
        tried.add(end)
        for number, guess in enumerate(self.guesses):
            if guess.covers != end:
                continue
            for choice in guess.choices:
                if choice in tried:
                    continue
                freed = self if choice in self.ends else self._move_off(choice, tried)
                if freed:
                    laid = list(freed.laid)
                    laid[guess.position] = laid[guess.position]._replace(on=choice.tile)
                    ends = list(freed.ends)
                    ends[ends.index(choice)] = end
                    guesses = list(freed.guesses)
                    guesses[number] = guess._replace(covers=choice)
                    return Layout(tuple(laid), tuple(ends), tuple(guesses))
        return None
