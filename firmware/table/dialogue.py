"""The forms that an offer leads to.

A dialogue is plain code that asks for what it needs. It is run again from its start with each new answer,
so the table keeps nothing for a person who is half-way through, and any number of them can be.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2s
from typing import NamedTuple, TypeVar

from firmware.translations import Phrase, joined
from firmware.translations.wording import RefusedError
from scoring import Game, Shape, Tile, parse_tile

T = TypeVar("T")

LARGEST_NUMBER = 9999
YES = "yes"


class Choice(NamedTuple):
    answer: str
    label: Phrase
    note: Phrase | None = None


@dataclass(frozen=True)
class Pick:
    """Answered by the `answer` of one choice. `brief` ones are a word or two each."""

    title: Phrase
    choices: tuple[Choice, ...]
    brief: bool = True


@dataclass(frozen=True)
class Check:
    """Answered by YES."""

    title: Phrase
    text: Phrase


class ScoreChange(NamedTuple):
    side: str
    before: int
    after: int


@dataclass(frozen=True)
class Review:
    """What a step would do to the game, shown before it is taken. Answered by `answer`."""

    title: Phrase
    outcome: Phrase | None
    """Who would have won, or that the game would go on."""
    scores: tuple[ScoreChange, ...]
    notes: tuple[Phrase, ...]

    @property
    def answer(self) -> str:
        """A digest of all that is shown, so that nobody agrees to figures that they have not seen."""
        return blake2s(ascii(self).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class TileForm:
    """Answered by a tile as the record writes it."""

    title: Phrase
    highest: int
    star: bool


class Counting(NamedTuple):
    """How the tiles in a photo add up to a number that is asked for."""

    label: Phrase
    highest: int
    costs: tuple[tuple[Tile, int], ...]
    """The tiles that count otherwise than their pips."""


@dataclass(frozen=True)
class NumberForm:
    """Answered by a whole number, from `least` to LARGEST_NUMBER.

    With `counting`, it may be answered by tiles instead, with spaces between them.
    """

    title: Phrase
    label: Phrase
    value: int | None = None
    """The one that is suggested."""
    least: int = 0
    note: Phrase | None = None
    counting: Counting | None = None


@dataclass(frozen=True)
class PointsForm:
    """Answered by a number for each side, with spaces between them."""

    title: Phrase
    sides: tuple[tuple[str, int], ...]
    counting: Counting | None = None


@dataclass(frozen=True)
class NameForm:
    """Answered by any name. `names` are likely ones, and `value` is the one that is being mended."""

    title: Phrase
    names: tuple[str, ...] = ()
    value: str = ""


Form = Pick | Check | Review | TileForm | NumberForm | PointsForm | NameForm


class UnansweredError(Exception):
    def __init__(self, form: Form) -> None:
        self.form = form


class ChangedError(RefusedError):
    """What the person saw is no longer so."""

    def __init__(self) -> None:
        super().__init__(Phrase("The table has changed"))


class Dialogue:
    """Each method returns the next answer, or raises UnansweredError with the form that asks for it."""

    def __init__(self, answers: Iterable[str]) -> None:
        self._answers = iter(answers)

    def text(self, form: Form) -> str:
        if (answer := next(self._answers, None)) is None:
            raise UnansweredError(form)
        return answer

    def pick(self, title: Phrase, choices: Sequence[tuple[Choice, T]], *, brief: bool = True) -> T:
        answer = self.text(Pick(title, tuple(choice for choice, _ in choices), brief))
        for choice, value in choices:
            if choice.answer == answer:
                return value
        raise ChangedError

    def among(self, title: Phrase, choices: Iterable[tuple[Phrase, T]], *, brief: bool = True) -> T:
        """As `pick`, with each label as its answer. A lone choice is taken without asking."""
        named = [(Choice(str(label), label), value) for label, value in choices]
        return named[0][1] if len(named) == 1 else self.pick(title, named, brief=brief)

    def player(self, title: Phrase, players: Iterable[str]) -> str:
        return self.among(title, ((joined(name), name) for name in players))

    def check(self, title: Phrase, text: Phrase) -> None:
        if self.text(Check(title, text)) != YES:
            raise ChangedError

    def review(self, form: Review) -> None:
        if self.text(form) != form.answer:
            raise ChangedError

    def tile(self, title: Phrase, game: Game) -> Tile:
        form = TileForm(title, highest=int(game.options["set"]), star=game.shape is Shape.PILE)
        return parse_tile(self.text(form))

    def number(self, form: NumberForm) -> int:
        return whole_number(self.text(form), form.least)

    def points(self, form: PointsForm) -> list[int]:
        numbers = self.text(form).split()
        if len(numbers) != len(form.sides):
            raise ChangedError
        return [*map(whole_number, numbers)]


def tiles_in(answer: str) -> tuple[Tile, ...]:
    """The tiles with which a number was answered, if it was. Raises NotationError."""
    is_a_number = "-" not in answer.removeprefix("-")
    return () if is_a_number else tuple(map(parse_tile, answer.split()))


def whole_number(text: str, least: int = 0) -> int:
    is_a_number = re.fullmatch(r"[-+]?[0-9]{1,9}", text)
    if not is_a_number or not least <= int(text) <= LARGEST_NUMBER:
        raise RefusedError(Phrase("Give a number from {least} to {most}", least=least, most=LARGEST_NUMBER))
    return int(text)
