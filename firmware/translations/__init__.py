"""The panel's languages. The English phrase is the key; LANGUAGE.toml beside this file gives the others."""

import tomllib
from functools import cache
from importlib.resources import files

from scoring import ScoringError, Text

LANGUAGES = {"en": "English", "fr": "Français"}


_LONGEST_QUOTE = 80


@cache
def catalogue(language: str, suffix: str = "") -> dict[str, str]:
    if language == "en":
        return {}
    return tomllib.loads((files(__name__) / f"{language}{suffix}.toml").read_text(encoding="utf-8"))


class Translator:
    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = catalogue(language)

    def __call__(self, phrase: str | Text, /, **values: object) -> str:
        if isinstance(phrase, Text):
            return str(getattr(phrase, self.language))
        return self._phrases.get(phrase, phrase).format_map(values)

    def reason(self, error: ScoringError) -> str:
        """In full, from LANGUAGE-reasons.toml, or else in the rules' own English."""
        phrase = catalogue(self.language, "-reasons").get(error.reason.name)
        if phrase is None:
            return str(error)
        return phrase.format_map({key: _quoted(value) for key, value in error.details.items()})


def _quoted(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)[:_LONGEST_QUOTE]
