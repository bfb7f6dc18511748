"""The games, their options and the saved tables, for the form of a new game."""

from collections.abc import Mapping

from firmware.table import Begin
from firmware.table.setting_up import ENDLESS, draft, is_folded, with_option
from firmware.translations import Translator
from firmware.translations.wording import choice_phrase
from firmware.web.lines import Json
from firmware.web.replies import Fields
from scoring import GAMES, Game, Goal, find_game


def catalogue(t: Translator) -> list[Json]:
    return [
        {"id": traits.id, "name": t(traits.name), "brief": t(traits.brief), "seats": sorted(traits.deal)}
        for traits in (rules.traits for rules in GAMES.values())
    ]


def saved_tables(t: Translator, tables: Mapping[str, Begin]) -> list[Json]:
    """Each `start` is the command that begins it."""
    return [
        {
            "name": name,
            "title": t(each.game.traits.name),
            "start": _start(each.game) | {"totals": each.totals},
        }
        for name, each in tables.items()
    ]


def _start(game: Game) -> Json:
    chosen = [f"{key}={value}" for key, value in game.chosen_options.items()]
    return {"game": game.traits.id, "players": game.players, "options": chosen}


def options(t: Translator, fields: Fields) -> Json:
    """The set-up so far, after any `change`, which is a KEY=VALUE. Raises HTTPException or ScoringError."""
    chosen = dict(text.partition("=")[::2] for text in fields.texts("options"))
    game = draft(find_game(fields.take("game", str)), fields.texts("players"), chosen)
    if "change" in fields:
        key, _, value = fields.take("change", str).partition("=")
        game = with_option(game, key, value or None)
    settings = [
        {
            "key": each.option.key,
            "about": t(each.option.about),
            "value": each.value,
            "min": each.option.least,
            "max": each.most,
            "choices": [(value, t(choice_phrase(each.option, value))) for value in each.option.choices],
            "styled": each.styled,
            "folded": is_folded(game, each),
        }
        for each in game.settings
    ]
    return _start(game) | {
        "settings": settings,
        "teams": [team for team in game.teams if len(team) > 1],
        "scored": game.goal is not Goal.NO_POINTS,
        "warning": t(ENDLESS) if game.endless else None,
    }
