"""Lines of text as commands, `new GAME A, B` and the events of the record, and the reply to each."""

import re

from firmware.table import Add, Begin
from firmware.table.host import Host
from hardware.link import Line
from scoring import GAMES, ScoringError, parse_new_game

# No name or option holds a colon, so a line with one is an event, even of a player called New. The exception
# is a game followed by a list of players: there the colon is a fault in a name, and is reported as one.
_GAME_AND_PLAYERS = rf"(?:{'|'.join(GAMES)})\s+[^\s:].*,.*"
_NEW_GAME = re.compile(rf"\s*new(?:\s+(?P<setup>[^:]*|{_GAME_AND_PLAYERS}))?", re.IGNORECASE)
_COMMENT_AT_THE_END = re.compile(r"\s#.*")


def reply_to(line: Line, host: Host) -> str | None:
    """Carry out a line, and return `ok` or `error REASON`. A blank line or a comment gets no reply."""
    if line.error:
        return f"error {line.error}"
    before_any_comment, _, _ = line.text.partition("#")
    if not before_any_comment.strip():
        return None
    try:
        refusal = host.handle(_command(line.text)).refusal
    except ScoringError as error:
        refusal = error
    return "ok" if refusal is None else f"error {refusal}"


def _command(text: str) -> Begin | Add:
    """Raises ScoringError for a game that cannot be set up."""
    new_game = _NEW_GAME.fullmatch(_COMMENT_AT_THE_END.sub("", text))
    if new_game is None:
        return Add(text)
    return Begin(parse_new_game(new_game["setup"] or ""))
