"""The score sheet on the printer's narrow paper."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from firmware.store import StoredGame
from firmware.table.ready_made import title
from firmware.translations import Phrase, Translator
from firmware.translations.wording import RefusedError, outcome_text
from hardware.printer import COLUMNS, Printer
from scoring import Side
from scoring.dates import date_text

MOST_ROUNDS = 100
"""Only the latest are listed, which spares the roll. The totals count them all."""

_LABEL = 6  # characters
_NARROWEST = 6  # characters in a side's column


class _Row(NamedTuple):
    label: str
    points: Mapping[str, int]
    """By player."""


def print_sheet(printer: Printer | None, t: Translator, game: StoredGame) -> None:
    """Raises RefusedError, and then nothing was printed."""
    if printer is not None and printer.busy:
        raise RefusedError(Phrase("Still printing"))
    if printer is None or not printer.print(list(_lines(t, game, printer.plain))):
        raise RefusedError(Phrase("No printer"))


def _lines(t: Translator, game: StoredGame, plain: Callable[[str], str]) -> Iterator[str]:
    yield from textwrap.wrap(plain(t(title(game.game, game.players, game.options))), COLUMNS)
    yield f"#{game.id}  {date_text(game.date)}"
    sides = game.result.sides()
    rounds = [_Row(str(number), points) for number, points in enumerate(game.result.rounds, 1)]
    rounds = rounds[-MOST_ROUNDS:]
    total = _Row(t("Total"), game.result.scores)
    longest_number = max(len(str(value)) for row in (*rounds, total) for value in row.points.values())
    column_width = max(_NARROWEST, longest_number + 1)
    sides_across = max(1, (COLUMNS - _LABEL) // column_width)
    for first in range(0, len(sides), sides_across):
        yield ""
        yield from _columns(sides[first : first + sides_across], rounds, total, plain)
    yield ""
    yield from textwrap.wrap(plain(outcome_text(t, game.summary())), COLUMNS)


def _columns(
    sides: Sequence[Side], rounds: Sequence[_Row], total: _Row, plain: Callable[[str], str]
) -> Iterator[str]:
    """The lines that give these sides' names, rounds and totals. `plain` spells a name for the printer."""
    width = (COLUMNS - _LABEL) // len(sides)

    def line(label: str, cells: Iterable[object]) -> str:
        return (label.ljust(_LABEL) + "".join(str(cell).rjust(width) for cell in cells)).rstrip()

    # A name too long for its column goes on over the next lines.
    names = [textwrap.wrap(plain(side.name), width - 1) for side in sides]
    for parts in zip_longest(*names, fillvalue=""):
        yield line("", parts)
    for rows in (rounds, [total]):
        if rows:
            yield "-" * COLUMNS
        for row in rows:
            yield line(row.label, (row.points[side.players[0]] for side in sides))
