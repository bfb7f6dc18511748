"""What the page may offer: the games and their options, the moves open now, and a tile's places."""

from firmware.device.referee import announcements, call_kinds
from firmware.screens.wording import KINDS, VALUES, event_text
from firmware.translations import Translator
from firmware.web.lines import Json
from scoring import GAMES, Event, Game, IllegalEventError, Reason, Shape, Tile, Traits


def catalogue(t: Translator) -> Json:
    return {
        "games": [_game(t, rules.traits) for rules in GAMES.values()],
        "kinds": {kind: t(phrase) for kind, phrase in KINDS.items()},
    }


def _game(t: Translator, traits: Traits) -> Json:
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
    name, brief = t(traits.name), t(traits.brief)
    return {"id": traits.id, "name": name, "brief": brief, "seats": sorted(traits.deal), "options": options}


def offers(t: Translator, game: Game) -> Json:
    removals = [
        {"line": str(event), "text": event_text(t, event)}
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
        elif error.reason is not Reason.NO_MATCH or not (plays := _misfits(game, player, tile)):
            raise
    return [{"line": str(play), "text": _place(t, game, play), "fits": not play.anyway} for play in plays]


def _misfits(game: Game, player: str, tile: Tile) -> list[Event]:
    found = []
    for on, value in dict.fromkeys((end.tile, end.value) for end in game.ends):
        for half in dict.fromkeys(tile):
            play = Event.play(player, tile, on, anyway=(half, value))
            try:
                game.after(play)
            except IllegalEventError:
                continue
            found.append(play)
    return found


def _place(t: Translator, game: Game, play: Event) -> str:
    if play.anyway and play.on:
        half, value = play.anyway
        return f"{play.on.other_half(value)}-{value} | {half}-{play.tile.other_half(half)}"
    owner = next((end.owner for end in game.ends if end.tile == play.on and not end.hub), None)
    return f"{event_text(t, play)} ({owner})" if owner else event_text(t, play)
