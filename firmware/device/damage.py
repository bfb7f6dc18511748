"""What people are told when the store has been rebuilt."""

from itertools import groupby

from firmware.store.recovery import Recovery
from firmware.translations import Phrase, joined


def damage_report(recovery: Recovery, saved_again: int | None = None) -> Phrase:
    """`saved_again` is the game in play, which the table still held whole."""
    lost, cut = (_ranges([n for n in games if n != saved_again]) for games in (recovery.lost, recovery.cut))
    last, file = recovery.unknown_after, recovery.kept_as
    losses = [
        Phrase("Games lost: {games}.", games=lost) if lost else None,
        Phrase("Moves are missing from: {games}.", games=cut) if cut else None,
        Phrase("Any game after #{game} is lost.", game=last) if last else None,
        Phrase("No earlier game could be read.") if last == 0 else None,
        Phrase("Preferences and saved tables are lost.") if recovery.preferences_lost else None,
    ]
    return joined(
        Phrase("The saved games were damaged, and have been rebuilt."),
        *(losses if any(losses) else [Phrase("Nothing was lost.")]),
        file and Phrase("The old file is kept as {file}", file=file),
    )


def _ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"#{run[0]}" if len(run) == 1 else f"#{run[0]}-{run[-1]}" for run in runs)
