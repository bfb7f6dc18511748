"""The game record: a header, then one event a line."""

import datetime
import re
from collections.abc import Iterable

from scoring.dates import date_text, parse_date
from scoring.decoding import record_lines
from scoring.errors import NotationError, Reason, RecordError, ScoringError, SetupError
from scoring.game import Game
from scoring.games import find_game
from scoring.names import name_key, tidy
from scoring.notation import clean_line, is_joining
from scoring.rules import Rules
from scoring.setup import check_option, check_players, check_seats, split_option

_HEADER_LINE = re.compile(r"(game|players|option|date|teams)(?: ?: ?| |$)(.*)", re.IGNORECASE | re.ASCII)
_FORMS = {"game": "game ID", "players": "players A, B"}


def read_record(record: bytes | str, *, house_games: Iterable[type[Rules]] = ()) -> Game:
    """Replay a record. Whatever is wrong with it, the error is a RecordError."""
    header = _Header(tuple(house_games))
    game = None
    last = 1
    for number, line in enumerate(record_lines(record), 1):
        try:
            text = clean_line(line)
            if not text:
                continue
            last = number
            entry = header.entry(text, game)
            if entry is None:
                game = game or header.game()
                game.apply(text)
            elif game:
                raise NotationError(Reason.HEADER_LATE, word=entry[0])
            else:
                header.add(number, entry[0], _with_hash(entry, line))
        except RecordError:
            raise
        except ScoringError as error:
            raise _at(number, error) from error
    try:
        return game or header.game()
    except RecordError:
        raise
    except ScoringError as error:
        raise _at(last, error) from error


def write_record(game: Game) -> str:
    """The clean record of the events that stand."""
    header = [f"game {game.traits.id}", f"players {', '.join(game.players)}"]
    if game.team_names:
        header.append(f"teams {', '.join(game.team_names)}".rstrip())
    if game.date is not None:
        header.append(f"date {date_text(game.date)}")
    options = [f"option {key}={value}" for key, value in game.chosen_options.items()]
    return "\n".join([*header, *options, "", *map(str, game.events)]).rstrip("\n") + "\n"


def parse_new_game(text: str) -> Game:
    """The game that "GAME A, B; KEY=VALUE ..." sets up. Raises SetupError."""
    seating, _, settings = tidy(text).partition(";")
    game, _, players = seating.partition(" ")
    options = re.sub(" ?= ?", "=", settings).replace(";", " ").replace(",", " ").split()
    return Game(game, players, options)


def _at(line: int, error: ScoringError) -> RecordError:
    return RecordError(error.reason, line, **error.details)


def _with_hash(entry: tuple[str, str], line: str) -> str:
    """A header line's value, with any # that stands inside a name, so that the name is refused, not cut."""
    word, value = entry
    before, mark, after = line.partition("#")
    is_inside_a_name = word in ("players", "teams") and mark and not before[-1].isspace()
    return value + mark + after if is_inside_a_name else value


class _Header:
    """The header's lines, which may come in any order. Each is checked as soon as the game is known."""

    def __init__(self, house_games: tuple[type[Rules], ...]) -> None:
        self.house_games = house_games
        self.rules: type[Rules] | None = None
        self.players: tuple[str, ...] = ()
        self.options: dict[str, int | str] = {}
        self.option_lines: dict[str, int] = {}
        self.date: datetime.date | None = None
        self.team_names = ""
        self.teams_line = 0
        self.words: set[str] = set()
        self.waiting: list[tuple[int, str, str]] = []

    def entry(self, text: str, game: Game | None) -> tuple[str, str] | None:
        """The word and the value of a header line; None for an event, even of a player called Game."""
        match = _HEADER_LINE.fullmatch(text)
        if not match or is_joining(text):
            return None
        names = game.everyone if game else self.players
        if ":" in text and name_key(text.partition(":")[0]) in map(name_key, names):
            return None
        return match[1].lower(), match[2]

    def add(self, line: int, word: str, value: str) -> None:
        if word in self.words and word != "option":
            raise NotationError(Reason.HEADER_TWICE, word=word)
        self.words.add(word)
        if word == "game":
            self.rules = find_game(value, house_games=self.house_games)
        elif word == "date":
            self.date = parse_date(value)
        elif word == "teams":
            self.team_names = value
            self.teams_line = line
        else:
            self.waiting.append((line, word, value))
        if self.rules:
            for entry in self.waiting:
                self._check(self.rules, *entry)
            self.waiting.clear()

    def _check(self, rules: type[Rules], line: int, word: str, value: str) -> None:
        try:
            if word == "players":
                self.players = check_players(rules.traits, value)
            else:
                key, setting = check_option(rules.traits, *split_option(value))
                self.options[key] = setting
                self.option_lines[key] = line
            if self.players:
                check_seats(rules.traits, len(self.players), self.options)
        except ScoringError as error:
            raise _at(line, error) from error

    def game(self) -> Game:
        if self.rules is None or not self.players:
            raise NotationError(Reason.HEADER_MISSING, form=_FORMS["players" if self.rules else "game"])
        try:
            return Game(self.rules, self.players, self.options, date=self.date, team_names=self.team_names)
        except SetupError as error:
            # Options clash, or the teams' names do not fit, which only the whole header shows.
            key = error.details.get("key")
            raise _at(self.teams_line if key is None else self.option_lines[str(key)], error) from error
