"""The panel's languages. The English phrase is the key; LANGUAGE.toml beside this file gives the others."""

import tomllib
from functools import cache
from importlib.resources import files

from scoring import Text

LANGUAGES = {"en": "English", "fr": "Français"}


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    return tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))


class Translator:
    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = catalogue(language)

    def __call__(self, phrase: str | Text, /, **values: object) -> str:
        if isinstance(phrase, Text):
            return str(getattr(phrase, self.language))
        return self._phrases.get(phrase, phrase).format_map(values)
