"""Lines of text as commands, `new GAME A, B` and the events of the record, and the reply to each."""

import re

from firmware.table import Add, Begin
from firmware.table.host import Host
from hardware.link import Line
from scoring import GAMES, ScoringError, parse_new_game

# No name or option holds a colon, so a line with one is an event, even of a player called New. The exception
# is a game followed by a list of players: there the colon is a fault in a name, and is reported as one.
_SEATING = rf"(?:{'|'.join(GAMES)})\s+[^\s:].*,.*"
_NEW_GAME = re.compile(rf"\s*new(?:\s+([^:]*|{_SEATING}))?", re.IGNORECASE)


def reply_to(line: Line, host: Host) -> str | None:
    """None for a blank line or a comment."""
    if line.error:
        return f"error {line.error}"
    if not line.text.partition("#")[0].strip():
        return None
    new = _NEW_GAME.fullmatch(re.sub(r"\s#.*", "", line.text))
    try:
        refusal = host.handle(Begin(parse_new_game(new[1] or "")) if new else Add(line.text)).refusal
    except ScoringError as error:
        refusal = error
    return "ok" if refusal is None else f"error {refusal}"
