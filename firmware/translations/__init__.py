"""The device's languages. The English phrase is the key to each gettext catalogue beside this file."""

from dataclasses import dataclass
from functools import cache

from babel import Locale
from babel.messages.pofile import read_po

from firmware import CATALOGUES
from scoring import ScoringError, Text

LANGUAGES = {code: str(Locale.parse(code).display_name).capitalize() for code in ("en", *CATALOGUES)}
PAGE = "page"
"""The context of the page's own phrases, which have more room than the panel's."""

_LONGEST_QUOTE = 80


@cache
def catalogue(language: str, context: str | None = None) -> dict[str, str]:
    """Each translated phrase of this gettext context, by its English. Empty for English itself."""
    if language not in CATALOGUES:
        return {}
    with CATALOGUES[language].open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and m.context == context}


@dataclass(frozen=True, init=False)
class Phrase:
    """Words in no language yet: the English, and what fills its blanks, which may be phrases too."""

    text: str
    values: tuple[tuple[str, object], ...]

    def __init__(self, text: str, /, **values: object) -> None:
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "values", tuple(values.items()))

    def filled(self, **values: object) -> "Phrase":
        return Phrase(self.text, **values)

    def __str__(self) -> str:
        return self.text.format_map({k: v.en if isinstance(v, Text) else v for k, v in self.values})


def joined(*parts: object, between: str = " ") -> Phrase:
    """Phrases, names and numbers in a row. A name is never taken for a phrase."""
    values = {f"p{at}": part for at, part in enumerate(parts) if part not in (None, "")}
    return Phrase(between.join(f"{{{blank}}}" for blank in values), **values)


class Translator:
    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = catalogue(language)

    def __call__(self, phrase: str | Phrase | Text, /, **values: object) -> str:
        if isinstance(phrase, Text):
            return phrase.in_language(self.language)
        if isinstance(phrase, Phrase):
            values = {k: self(v) if isinstance(v, Phrase | Text) else v for k, v in phrase.values} | values
            phrase = phrase.text
        return self._phrases.get(phrase, phrase).format_map(values)

    def reason(self, error: ScoringError) -> str:
        """In full, where the panel has room only for a phrase."""
        phrase = self._phrases.get(error.reason.value)
        if phrase is None:
            return str(error)
        return phrase.format_map({key: _quoted(value) for key, value in error.details.items()})


def _quoted(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)[:_LONGEST_QUOTE]
