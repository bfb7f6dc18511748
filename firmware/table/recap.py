"""Looking back: how the last round ended, and the best play of a game."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from firmware.table.race import side_of
from firmware.translations import Phrase, joined
from firmware.translations.explaining import cause_phrase, score_phrase
from firmware.translations.wording import KINDS, tiles_text
from scoring import Award, Game, Goal, Kind, Phase, Round, Shape, Side, Step, Tile, Why, full_set

_SETTLING = frozenset({Kind.HAND, Kind.RESULT, Kind.DOMINO, Kind.BLOCKED, Kind.TOPPLE})
_SCORING_A_TILE = frozenset({Kind.PLAY, Kind.ANNOUNCE})
_DEALT_FROM_ONE_SET = frozenset({Shape.LINE, Shape.TREE, Shape.TRAINS, Shape.OWN_LINES})


class Recap(NamedTuple):
    """A round that is over."""

    title: Phrase
    ending: Phrase | None
    awards: tuple[Award, ...]
    """What was paid at its end."""
    notes: tuple[Phrase, ...]
    laid_out: Game
    """The game at the last moment when the round's tiles were on the table."""
    unseen: tuple[Tile, ...]
    """The tiles that were neither laid nor shown."""


class Highlight(NamedTuple):
    title: Phrase
    text: Phrase


def recap(game: Game) -> Recap | None:
    """Of the latest round, from its end until the next begins. None at any other time."""
    if not game.rounds:
        return None
    last = game.rounds[-1]
    is_between_rounds = game.phase is Phase.OPENING and last.ending is not None
    if not (is_between_rounds or game.finished):
        return None

    steps = [step for step in game.steps if step.round == last.number]
    awards = tuple(award for step in steps if step.event.kind in _SETTLING for award in step.awards)
    laid_out = _last_laid_out(game, len(steps))
    notes = [note for note in (_why_nobody_won(last), _passes(steps)) if note]
    return Recap(
        title=_title(game, last, awards),
        ending=_ending(last),
        awards=awards,
        notes=tuple(notes),
        laid_out=laid_out,
        unseen=_unseen(laid_out, steps),
    )


def _last_laid_out(game: Game, events_in_round: int) -> Game:
    end = len(game.events)
    for length in range(end, end - events_in_round, -1):
        then = game.copy(length)
        if then.table:
            return then
    return game


def _title(game: Game, last: Round, awards: Sequence[Award]) -> Phrase:
    if winner := _winner(game, last, awards):
        return Phrase("Round {number} goes to {name}", number=last.number, name=winner.name)
    return Phrase("Round {number}", number=last.number)


def _winner(game: Game, last: Round, awards: Sequence[Award]) -> Side | None:
    """Whoever went out, or else the one side that the round's end left best off."""
    if last.went_out is not None:
        return side_of(game, last.went_out)
    if not awards:
        return None
    gains = dict.fromkeys((side_of(game, player) for player in last.seated), 0)
    for player, score in awards:
        if score.why is not Why.LOVE:
            gains[side_of(game, player)] += score.points
    best = min(gains.values()) if game.goal is Goal.LOWEST else max(gains.values())
    best_off = [side for side, gain in gains.items() if gain == best]
    has_rivals = len(gains) > 1
    return best_off[0] if has_rivals and len(best_off) == 1 else None


def _ending(last: Round) -> Phrase | None:
    if last.went_out is not None:
        return Phrase("{name} went out", name=last.went_out)
    if last.ending is Kind.BLOCKED or last.ending is Kind.VOID:
        return KINDS[last.ending]
    return None


def _why_nobody_won(last: Round) -> Phrase | None:
    if last.verdict is None or last.verdict.player is not None:
        return None
    return cause_phrase(last.verdict)


def _passes(steps: Sequence[Step]) -> Phrase | None:
    counts = Counter(step.event.player for step in steps if step.event.kind is Kind.PASS)
    if not counts:
        return None
    each_player = [joined(player, count) for player, count in counts.most_common()]
    return Phrase("Passes: {counts}", counts=joined(*each_player, between=", "))


def _unseen(laid_out: Game, steps: Sequence[Step]) -> tuple[Tile, ...]:
    if laid_out.shape not in _DEALT_FROM_ONE_SET or not laid_out.table:
        return ()
    seen = {tile for step in steps for tile in step.event.tiles}
    whole_set = full_set(int(laid_out.options["set"]))
    return tuple(sorted((tile for tile in whole_set if tile not in seen), reverse=True))


def best_play(game: Game) -> Highlight | None:
    """The tile that scored most or, in a game whose tiles score nothing, the best round."""
    if game.goal is Goal.NO_POINTS:
        return None
    best_tile = _best_tile(game) if game.goal is Goal.HIGHEST else None
    return best_tile or _best_round(game)


def _best_tile(game: Game) -> Highlight | None:
    best = None
    most = 0
    tile = ""
    for step in game.steps:
        if step.event.kind is Kind.PLAY:
            tile = tiles_text(step.event.tiles)
        awards = step.awards if step.event.kind in _SCORING_A_TILE else ()
        for player, score in awards:
            if score.points > most:
                most = score.points
                words = Phrase("{name} +{points} with {tile}", name=player, points=most, tile=tile)
                best = Highlight(Phrase("Best play"), joined(words, score_phrase(score), between=" · "))
    return best


def _best_round(game: Game) -> Highlight | None:
    """The one in which a side gained most on the others."""
    best = None
    widest = 0
    for number, gains in _gains_by_round(game).items():
        for side, gain in gains.items():
            if game.goal is Goal.HIGHEST:
                margin = gain
                words = Phrase("{name} +{points} in round {number}")
            else:
                margin = min((other for rival, other in gains.items() if rival != side), default=gain) - gain
                words = Phrase("{name} in round {number}, by {points}")
            if margin > widest:
                widest = margin
                best = Highlight(
                    Phrase("Best round"), words.filled(name=side.name, points=margin, number=number)
                )
    return best


def _gains_by_round(game: Game) -> dict[int, dict[Side, int]]:
    """What each side that played a round won in it. Adjustments and starting scores are not won."""
    sides = {player: side for side in game.sides for player in side.players}
    gains = {each.number: {sides[player]: 0 for player in each.seated} for each in game.rounds}
    for step in game.steps:
        for player, score in step.awards:
            if score.why not in (Why.ADJUSTED, Why.JOINED, Why.LOVE):
                gains[step.round][sides[player]] += score.points
    return gains
