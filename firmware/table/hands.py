"""The dialogues in which a hand is entered, and checked against what the set has left."""

from dataclasses import replace
from typing import NamedTuple

from firmware.table.dialogue import Counting, Dialogue, NumberForm, tiles_in, whole_number
from firmware.table.hints import special_costs
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, refusal_phrase
from scoring import Event, Game, IllegalEventError, Kind, Phase, Shape, Tile, full_set

_DOUBLE_BLANK = Tile(0, 0)
_ONE_BLANK = Tile(1, 0)


class _Doubt(NamedTuple):
    """Why a hand cannot be."""

    text: Phrase
    place: int | None = None
    """The place in the hand of the tile at fault, if one is."""


def counting(game: Game, label: Phrase) -> Counting:
    """How a photo's tiles are counted."""
    return Counting(label, int(game.options["set"]), tuple(special_costs(game).items()))


def costs_note(game: Game) -> Phrase | None:
    """What a typed total must allow for."""
    costs = special_costs(game)
    blank_half = costs.get(_ONE_BLANK, _ONE_BLANK.pips) - _ONE_BLANK.pips
    notes = []
    if blank_half:
        notes.append(Phrase("A blank counts {points}", points=blank_half))
    if costs.get(_DOUBLE_BLANK, 0) != 2 * blank_half:
        points = costs.get(_DOUBLE_BLANK, 0)
        notes.append(Phrase("{tile} counts {points}", tile=_DOUBLE_BLANK, points=points))
    return joined(*notes, between=", ") if notes else None


def ask_for_hand(ask: Dialogue, game: Game, player: str, title: Phrase, total: int | None = None) -> Event:
    photo = counting(game, Phrase("Count from a photo"))
    answer = ask.text(NumberForm(title, KINDS[Kind.HAND], total, note=costs_note(game), counting=photo))
    if tiles := tiles_in(answer):
        return checked_hand(ask, game, Event(Kind.HAND, player, tiles))
    return checked_hand(ask, game, Event(Kind.HAND, player, number=whole_number(answer)))


def with_other_tile(ask: Dialogue, game: Game, event: Event, place: int) -> Event:
    tiles = list(event.tiles)
    tiles[place] = ask.tile(Phrase("Fix {old}", old=tiles[place]), game)
    return replace(event, tiles=tuple(tiles))


def checked_hand(ask: Dialogue, game: Game, hand: Event) -> Event:
    """A hand that cannot be is asked about, and stands as its total if the table insists."""
    doubt = _impossible_tile(game, hand) or _too_many_pips(game, hand)
    if doubt is None:
        return hand
    total = game.hand_value(hand)
    anyway = Phrase("Count {total} anyway", total=total)
    if doubt.place is None:
        ask.check(anyway, doubt.text)
    elif ask.among(doubt.text, [(Phrase("Correct it"), True), (anyway, False)], brief=False):
        return checked_hand(ask, game, with_other_tile(ask, game, hand, doubt.place))
    return Event(Kind.HAND, hand.player, number=total)


def _impossible_tile(game: Game, hand: Event) -> _Doubt | None:
    """The first that is on the table, in another hand, or not in the set."""
    for place, tile in enumerate(hand.tiles):
        try:
            game.after(replace(hand, tiles=hand.tiles[: place + 1]))
        except IllegalEventError as error:
            if "tile" not in error.details:
                raise
            return _Doubt(refusal_phrase(error) or joined(tile), place)
    return None


def _too_many_pips(game: Game, hand: Event) -> _Doubt | None:
    laid = set() if game.shape is Shape.PILE else {each.tile for each in game.table}
    not_laid = tuple(tile for tile in full_set(int(game.options["set"])) if tile not in laid)
    pips_not_laid = game.hand_value(Event(Kind.HAND, hand.player, not_laid)) if not_laid else 0
    pips_shown = sum(game.rounds[-1].hands.values()) if game.phase is Phase.SHOWING else 0
    most = max(pips_not_laid - pips_shown, 0)
    if game.hand_value(hand) <= most:
        return None
    return _Doubt(Phrase("Only {most} pips are left in the set", most=most))
