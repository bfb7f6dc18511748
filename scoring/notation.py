"""One event line, in every form in which people type it."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from scoring.errors import NotationError, Reason
from scoring.events import MOST_DIGITS, NAMELESS, Event, Kind, malformed
from scoring.names import DASHES, check_name, loose_key, name_key, tidy
from scoring.tiles import STAR, Tile

LONGEST_LINE = 2000

_KINDS = {kind.value: kind for kind in Kind}
_PAIR = r"[0-9]+ ?[-|/:] ?[0-9]+"
_TILE = rf"(?:\[ ?{_PAIR} ?\]|{_PAIR}(?![0-9])|star)"
_ONE_TILE = re.compile(_TILE)
_TILES = re.compile(rf"(?:{_TILE}[ ,;]*)+")
_PLAY = re.compile(rf"(?P<tile>{_TILE})(?: ?on ?(?P<on>{_TILE})(?P<anyway> ?anyway)?)?")
_NUMBER = re.compile(r"([-+]?) ?([0-9]+)")
_DIGITS = re.compile(r"[0-9]+")
_JOINS = re.compile(r"joins(?: ?([^\w ]? ?\d+))?(?: after (.+))?", re.IGNORECASE)
_VERB = re.compile(r"([A-Za-z]*) ?(.*)")

# A long record then holds each tile once. Refused values raise, so they are not kept.
_tile = cache(Tile)


def clean_line(line: str) -> str:
    """The line without its comment and stray spaces. Raises NotationError when it is too long."""
    text = tidy(line.partition("#")[0])
    if len(text) > LONGEST_LINE:
        raise NotationError(Reason.LINE_LENGTH, limit=LONGEST_LINE)
    return text


def find_player(name: str, players: Sequence[str]) -> str:
    """The spelling in `players` of a typed name. Raises NotationError."""
    if name in players:
        return name
    for key_of in (name_key, loose_key):
        key = key_of(name[:LONGEST_LINE])
        found = [player for player in players if key_of(player) == key]
        if len(found) == 1:
            return found[0]
    raise NotationError(Reason.UNKNOWN_PLAYER, choices=list(players), text=name)


def find_newcomer(name: str, players: Sequence[str]) -> str:
    """The name under which somebody joins: their old one, if they have played. Raises SetupError."""
    try:
        return find_player(name, players)
    except NotationError:
        return check_name(name)


def is_joining(text: str) -> bool:
    """Whether a clean line is a `joins`, the one event whose name may be new."""
    return bool(_JOINS.fullmatch(text.partition(":")[2].lstrip()))


def parse_tile(text: str) -> Tile:
    """A tile typed as 6-3, 6|3, 6/3, 6:3 or [6|3], or the star. Raises NotationError."""
    plain = _plain(clean_line(text))
    if not _ONE_TILE.fullmatch(plain):
        raise NotationError(Reason.TILE, text=text)
    return _tile(*_halves(plain))


def parse_event(line: str, players: Sequence[str]) -> Event:
    """The event of one line, with names spelt as in `players`. Raises NotationError.

    A newcomer's name that cannot be used raises SetupError.
    """
    text = clean_line(line)
    name, colon, action = text.partition(":")
    has_name = colon and not _is_start(text)
    action = action.lstrip() if has_name else text
    verb, rest = _split_verb(action)
    kind = _KINDS.get(verb)
    find = find_newcomer if kind is Kind.JOINS else find_player
    player = find(name.rstrip(), players) if has_name else None
    if kind is None:
        named = ", ".join(kind for kind in Kind if kind not in NAMELESS)
        raise NotationError(Reason.UNKNOWN_EVENT, named=named, nameless=sorted(NAMELESS), text=text)
    if kind is Kind.CATCH and rest:
        return Event(kind, player, other=find_player(rest, players))
    if kind is Kind.JOINS:
        event = _joins(player, action, players)
    elif kind is Kind.RESULT:
        event = _result(player, rest, players)
    else:
        event = _with_arguments(kind, player, _plain(rest))
    if event is None:
        raise malformed(kind, text)
    return event


def _is_start(text: str) -> bool:
    """Whether the colon is that of a tile, as in `start 6:3`."""
    return text[:5].lower() == "start" and bool(_ONE_TILE.fullmatch(_plain(text[5:].lstrip())))


def _split_verb(text: str) -> tuple[str, str]:
    match = _VERB.fullmatch(text)
    return (match[1].lower(), match[2]) if match else ("", text)


def _plain(text: str) -> str:
    return (text if text.isascii() else unicodedata.normalize("NFKC", text).translate(DASHES)).lower()


def _with_arguments(kind: Kind, player: str | None, text: str) -> Event | None:
    if not text:
        return Event(kind, player)
    if kind is Kind.PLAY and (play := _PLAY.fullmatch(text)):
        return _play(player, play)
    if kind is Kind.ADJUST and text.endswith("anyway"):
        number = _number(text.removesuffix("anyway").rstrip())
        return None if number is None else Event(kind, player, number=number, overrules=True)
    if (number := _number(text)) is not None:
        return Event(kind, player, number=number)
    if _TILES.fullmatch(text):
        return Event(kind, player, tuple(_tile(*_halves(tile)) for tile in _ONE_TILE.findall(text)))
    return None


def _play(player: str | None, typed: re.Match[str]) -> Event:
    """In a play that is let stand, the halves that touch are those typed on either side of "on"."""
    first, second = _halves(typed["tile"])
    if not typed["on"]:
        return Event(Kind.PLAY, player, (_tile(first, second),))
    on_first, on_second = _halves(typed["on"])
    anyway = (first, on_second) if typed["anyway"] else None
    return Event(Kind.PLAY, player, (_tile(first, second),), _tile(on_first, on_second), anyway=anyway)


def _joins(player: str | None, action: str, players: Sequence[str]) -> Event | None:
    match = _JOINS.fullmatch(action)
    if match is None:
        return None
    typed_score, typed_neighbour = match.groups()
    score = _number(_plain(typed_score).strip()) if typed_score else None
    if typed_score and score is None:
        return None
    neighbour = find_player(typed_neighbour, players) if typed_neighbour else None
    return Event(Kind.JOINS, player, number=score, other=neighbour)


def _result(player: str | None, text: str, players: Sequence[str]) -> Event | None:
    points = []
    for entry in filter(None, map(str.strip, text.split(","))):
        name, _, figure = entry.rpartition(" ")
        number = _number(_plain(figure))
        if not name or number is None:
            return None
        points.append((find_player(name, players), number))
    return Event(Kind.RESULT, player, points=tuple(points))


def _number(text: str) -> int | None:
    number = _NUMBER.fullmatch(text)
    if number and len(number[2]) > MOST_DIGITS:
        raise NotationError(Reason.NUMBER, digits=MOST_DIGITS, text=text)
    return int(number[1] + number[2]) if number else None


def _halves(text: str) -> tuple[int, int]:
    """The values of a typed tile, in the order typed."""
    if text == "star":
        return STAR
    first, second = _DIGITS.findall(text)
    return int(first), int(second)
