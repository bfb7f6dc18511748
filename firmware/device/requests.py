"""Lines of text as requests: `new GAME A, B` and the events of the record."""

import re

from firmware.device.keeper import Keeper
from firmware.store import StoreError
from scoring import GAMES, ScoringError, parse_new_game

# No name or option holds a colon, so a line with one is an event, even of a player called New. The exception
# is a game followed by a list of players: there the colon is a fault in a name, and is reported as one.
_SEATING = rf"(?:{'|'.join(GAMES)})\s+[^\s:].*,.*"
_NEW_GAME = re.compile(rf"\s*new(?:\s+([^:]*|{_SEATING}))?", re.IGNORECASE)


class NoGameError(Exception):
    def __str__(self) -> str:
        return "expected 'new GAME A, B' first, as there is no game"


REFUSALS = (ScoringError, StoreError, NoGameError)


def is_blank(line: str) -> bool:
    return not line.partition("#")[0].strip()


def carry_out(keeper: Keeper, line: str) -> None:
    """Raises one of REFUSALS."""
    if new := _NEW_GAME.fullmatch(re.sub(r"\s#.*", "", line)):
        keeper.begin(parse_new_game(new[1] or ""))
    elif keeper.match is None:
        raise NoGameError
    else:
        keeper.add(line)
