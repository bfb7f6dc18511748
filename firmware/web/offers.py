"""What the page may offer: the games and their options, the moves open now, and a tile's places."""

from firmware.device.hints import misfits
from firmware.device.referee import announcements, call_kinds
from firmware.screens.wording import KINDS, VALUES, costs_text, event_text, misfit_text
from firmware.translations import Translator
from firmware.web.lines import Json
from scoring import GAMES, Event, Game, IllegalEventError, Reason, Rules, Shape, Tile


def catalogue(t: Translator) -> Json:
    return {
        "games": [_game(t, rules) for rules in GAMES.values()],
        "kinds": {kind: t(phrase) for kind, phrase in KINDS.items()},
    }


def _game(t: Translator, rules: type[Rules]) -> Json:
    traits, seats = rules.traits, sorted(rules.traits.deal)
    teams = Game(rules, map(str, range(1, seats[0] + 1))).teams
    options = [
        {
            "key": option.key,
            "about": t(option.about),
            "default": option.default,
            "least": option.least,
            "players": option.players,
            "choices": [[value, t(VALUES.get(str(value), str(value)))] for value in option.choices],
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


def offers(t: Translator, game: Game) -> Json:
    removals = [
        {"line": str(event), "text": event_text(t, game, event)}
        for event in (game.legal_plays() if game.shape is Shape.ROW else ())
    ]
    return {
        "game": game.traits.id,
        "options": dict(game.chosen_options),
        "highest": game.options["set"],
        "star": game.shape is Shape.PILE,
        "doubleDue": game.double_due and str(game.double_due),
        "table": sorted(game.allowed()),
        "seats": [sorted(game.allowed(name)) for name in game.players],
        "calls": call_kinds(game),
        "sums": list(announcements(game)) if game.hides_sum else [],
        "removals": removals,
        "costs": costs_text(t, game),
    }


def places(t: Translator, game: Game, player: str, tile: Tile) -> list[Json]:
    """Each different way to lay a tile or, if it fits nowhere, to let it stand. Raises ScoringError."""
    plays = [Event.play(player, tile)]
    try:
        game.after(*plays)
    except IllegalEventError as error:
        if error.reason is Reason.AMBIGUOUS:
            choices = error.details["tiles"]
            assert isinstance(choices, list)
            plays = [Event.play(player, tile, on) for on in choices]
        elif error.reason is not Reason.NO_MATCH or not (plays := misfits(game, player, tile)):
            raise
    return [{"line": str(play), "text": _place(t, game, play), "fits": not play.anyway} for play in plays]


def _place(t: Translator, game: Game, play: Event) -> str:
    if play.anyway:
        return misfit_text(play, " | ")
    owner = next((end.owner for end in game.ends if end.tile == play.on and not end.hub), None)
    return f"{event_text(t, game, play)} ({owner})" if owner else event_text(t, game, play)
