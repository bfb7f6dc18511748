"""What players are told about the rules, found by asking the game."""

from dataclasses import replace
from itertools import product

from firmware.translations import Phrase
from firmware.translations.explaining import SCORES, cause_phrase
from scoring import Cause, End, Event, Game, IllegalEventError, Kind, Phase, Shape, Tile, Why, full_set


def usable_ends(game: Game) -> list[End]:
    """The ends less those that a closed train or a waiting double bars to the player on turn."""
    if game.shape not in (Shape.TREE, Shape.TRAINS):
        return list(game.ends)
    named = {play.on for play in game.legal_plays()}
    return [end for end in game.ends if end.tile in named] or list(game.ends)


def double_to_cover(game: Game) -> Tile | None:
    """The double that holds up play at every other end."""
    usable = set(usable_ends(game))
    if len(usable) != 1 or usable == set(game.ends):
        return None
    [end] = usable
    return end.tile if end.tile.is_double and not end.hub else None


def misfits(game: Game, player: str, tile: Tile) -> list[Event]:
    """Each way in which the table may let a tile stand that does not match, or that a rule bars."""
    found = []
    for (on, value), half in dict.fromkeys(product(((end.tile, end.value) for end in game.ends), tile)):
        play = Event.play(player, tile, on, anyway=(half, value))
        try:
            game.after(play)
        except IllegalEventError:
            continue
        found.append(play)
    return found


def is_barred(game: Game, play: Event) -> bool:
    """Whether one of `misfits` matches its end, and needs the table's leave only because of a rule."""
    assert play.anyway is not None
    half, value = play.anyway
    if half != value:
        return False
    try:
        game.after(replace(play, anyway=None))
    except IllegalEventError:
        return True
    return False


def special_costs(game: Game) -> dict[Tile, int]:
    """The tiles that count otherwise than their pips in a hand, which a typed total must allow for."""
    tiles = full_set(int(game.options["set"])) if Kind.HAND in game.traits.events else ()
    costs = {tile: game.hand_value(Event(Kind.HAND, game.players[0], (tile,))) for tile in tiles}
    return {tile: cost for tile, cost in costs.items() if cost != tile.pips}


def unwon_blocks(game: Game) -> dict[int, Cause]:
    """For each blocked round that went to nobody, by its number, the reason."""
    return {each.number: each.verdict for each in game.rounds if each.verdict and not each.verdict.player}


def ruling(game: Game) -> Phrase | None:
    """What a house rule made of the latest event, which the table may not have foreseen."""
    step = game.steps[-1]
    if any(award.score.why is Why.LOVE for award in step.awards):
        return SCORES[Why.LOVE]
    causes = [award.score.cause for award in step.awards]
    if step.event.kind is Kind.HAND:
        causes.append(unwon_blocks(game).get(step.round))
    return next(map(cause_phrase, filter(None, causes)), None)


def rounds_ended(game: Game) -> int:
    """How many rounds are over. One whose hands are still being shown is not."""
    rounds = game.rounds[:-1] if game.phase is Phase.SHOWING else game.rounds
    return sum(each.ending is not None for each in rounds)
