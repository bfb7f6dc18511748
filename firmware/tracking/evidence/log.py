"""The part of the log that belongs to the round under way."""

from itertools import takewhile

from scoring import Event, Game, Kind, Laid, Phase, Shape, Tile, full_set

LAYING = (Kind.PLAY, Kind.START)
"""The events that put one tile on the table."""
MISSED_TURNS = (Kind.PASS, Kind.STUCK)
"""The events by which a turn goes by with no tile."""


def round_start(game: Game) -> int:
    """The place in the log from which the search goes over the round again.

    That is its first tile, or its first hand in a tally. A row's deals and removals are taken as they stand.
    """
    if game.shape is Shape.HANDS:
        places = _places_of_hands(game)
    elif game.shape is not Shape.ROW and game.table:
        places = [at for at, event in enumerate(game.events) if event.kind in LAYING][-len(game.table) :]
    else:
        places = []
    return places[0] if places else len(game.events)


def tiles_of_round(game: Game) -> list[Laid]:
    """The tiles that have been face up in this round. A row's removed ones may still lie beside it."""
    if game.shape is Shape.ROW:
        places = places_of_deals(game)
    elif game.shape is Shape.HANDS:
        places = _places_of_hands(game)
    else:
        return list(game.table)
    events = game.events
    return [Laid(tile, None, events[at].player) for at in places for tile in events[at].tiles]


def places_of_deals(game: Game) -> list[int]:
    """Where this round's deals to a row stand in the log."""
    places = []
    for at, event in enumerate(game.events):
        if event.kind is Kind.DEAL:
            places.append(at)
        elif event.kind is Kind.VOID:
            places = []
    return places


def hands_in(game: Game) -> list[Event]:
    """The hands of this round that the log already holds."""
    events = game.events
    return [events[at] for at in _places_of_hands(game)]


def tiles_not_yet_shown(game: Game) -> frozenset[Tile]:
    """The tiles of the set that have been neither on the table nor in a shown hand in this round."""
    seen = {laid.tile for laid in tiles_of_round(game)}
    seen.update(tile for hand in hands_in(game) for tile in hand.tiles)
    return frozenset(full_set(int(game.options["set"]))) - seen


def passed_since_playing(game: Game, player: str) -> bool:
    """Whether a player has passed since the last tile was laid."""
    since_the_last_play = takewhile(lambda event: event.kind is not Kind.PLAY, reversed(game.events))
    return Event(Kind.PASS, player) in since_the_last_play


def _places_of_hands(game: Game) -> list[int]:
    count = len(game.rounds[-1].hands) if game.phase is Phase.SHOWING else 0
    if not count:
        return []
    return [at for at, event in enumerate(game.events) if event.kind is Kind.HAND][-count:]
