"""What no camera sees, as lines of `FRAME EVENT`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from scoring import Event, Game, ScoringError, find_player, parse_event

_LINE = re.compile(r"\s*(\d{1,12})(?:\s*[:,;]\s*|\s+)(\S.*)")
_CUE = re.compile(r"(.+?)\s*:\s*(opens|shows)\s*", re.IGNORECASE)


class ToldError(ValueError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


@dataclass(frozen=True)
class Told:
    """An event, or one of the two cues that never enter the record: `opens` and `shows`."""

    frame: int
    text: str
    event: Event | None = None
    opens: str | None = None
    shows: str | None = None

    @classmethod
    def parse(cls, frame: int, text: str, game: Game) -> "Told":
        """Raises ScoringError."""
        if cue := _CUE.fullmatch(text):
            name = find_player(cue[1], game.players)
            return cls(frame, text, opens=name) if cue[2].lower() == "opens" else cls(frame, text, shows=name)
        return cls(frame, text, parse_event(text, game.players))


def read_told(lines: Iterable[str], game: Game) -> list[tuple[int, str]]:
    """Check the lines of an events file, and put them in the order of their frames. Raises ToldError."""
    told = []
    for number, line in enumerate(lines, 1):
        if text := line.partition("#")[0].strip():
            if not (parts := _LINE.fullmatch(text)):
                raise ToldError(number, "expected a frame number and an event, such as '120 Anne: pass'")
            try:
                Told.parse(0, parts[2], game)
            except ScoringError as error:
                raise ToldError(number, str(error)) from None
            told.append((int(parts[1]), parts[2]))
    return sorted(told, key=lambda entry: entry[0])
