"""Tallies that are set up already, for two teams and a column of totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from firmware.table.commands import Begin
from firmware.translations import Phrase, Translator, joined
from scoring import GAMES, Game

SIDES = (Phrase("Us"), Phrase("Them"))

_TALLY = "tally"


@dataclass(frozen=True)
class ReadyMade:
    """Each team is one player of a tally, so a record of it needs no word of its own."""

    name: Phrase
    about: Phrase
    options: Mapping[str, int | str]
    """The options that tell it from any other tally."""
    targets: tuple[int, ...] = ()
    """The usual ones, the commonest first, unless the options fix it."""

    def fits(self, game: str, players: Sequence[str], options: Mapping[str, int | str]) -> bool:
        has_its_options = all(options.get(key) == value for key, value in self.options.items())
        return game == _TALLY and len(players) == len(SIDES) and has_its_options

    def first_time(self, t: Translator) -> Begin:
        target = {"target": self.targets[0]} if self.targets else {}
        game = Game(_TALLY, [t(side) for side in SIDES], {**self.options, **target})
        return Begin(game, totals=True)


SCOREPAD = ReadyMade(
    Phrase("Scorepad"), Phrase("Two teams and a target"), {"wins": "high"}, targets=(100, 150, 200, 250, 500)
)
TEXAS_42 = ReadyMade(joined("Texas 42"), Phrase("Marks, to 7"), {"wins": "high", "set": 6, "target": 7})
READY_MADES = (SCOREPAD, TEXAS_42)


def ready_made_of(game: str, players: Sequence[str], options: Mapping[str, int | str]) -> ReadyMade | None:
    """The most particular that fits."""
    return next((each for each in (TEXAS_42, SCOREPAD) if each.fits(game, players, options)), None)


def ready_made_name(game: str, players: Sequence[str], options: Mapping[str, int | str]) -> str:
    """In English. It is empty for any other game."""
    ready_made = ready_made_of(game, players, options)
    return "" if ready_made is None else str(ready_made.name)


def counts_marks(game: Game) -> bool:
    return ready_made_of(game.traits.id, game.players, game.chosen_options) is TEXAS_42


def title(game: str, players: Sequence[str], options: Mapping[str, int | str]) -> Phrase:
    """What a game is called. A stored game's rules may be gone."""
    if ready_made := ready_made_of(game, players, options):
        return ready_made.name
    return joined(GAMES[game].traits.name if game in GAMES else game)
