"""The games and their options, for the form of a new game."""

from firmware.translations import Phrase, Translator
from firmware.translations.wording import VALUES
from firmware.web.lines import Json
from scoring import GAMES, Game, Rules
from scoring.options import Option


def catalogue(t: Translator) -> list[Json]:
    return [_game(t, rules) for rules in GAMES.values()]


def _in_words(option: Option) -> list[Phrase | str]:
    return [VALUES.get(str(value), str(value)) for value in option.choices]


def _game(t: Translator, rules: type[Rules]) -> Json:
    traits, seats = rules.traits, sorted(rules.traits.deal)
    teams = Game(rules, map(str, range(1, seats[0] + 1))).teams
    options = [
        {
            "key": option.key,
            "about": t(option.about),
            "default": option.default,
            "least": option.least,
            "seats": [*filter(option.suits, seats)],
            "choices": [*zip(option.choices, map(t, option.labels or _in_words(option)), strict=True)],
        }
        for option in traits.options.values()
    ]
    return {
        "id": traits.id,
        "name": t(traits.name),
        "brief": t(traits.brief),
        "seats": seats,
        "teams": [team for team in teams if len(team) > 1],
        "options": options,
    }
