"""The terms for turns that went by with no tile, and that nobody pressed. The next play pays for them."""

import math
from functools import lru_cache

from firmware.tracking.costs.terms import Terms
from firmware.tracking.evidence.facts import TriedInVain
from firmware.tracking.history import History
from firmware.tracking.seats import are_apart
from firmware.tracking.steps import Lay, MarkerOutOfTurn, NoPass, ShownPass
from scoring import Drawing, Kind

terms = Terms()

_LEAST_CHANCE_OF_A_PASS = 0.01  # People overlook a tile that fits, and a clear arm must be able to show it.
_MOST_CHANCE_OF_A_PASS = 0.8  # The sizes of the hands are only estimates.


@terms.fitted(Lay, "passed", guess=0.6)
def passes(step: Lay) -> int:
    return len(_passers(step))


@terms.fitted(Lay, "passed, though a tile probably fitted", guess=1.0)
def surprise_of_passes(step: Lay) -> float:
    if not step.before.wanted_values:
        return 0.0
    return -sum(math.log(_chance_of_a_pass(step.before, player)) for player in _passers(step))


@terms.fitted(Lay, "passed, where the ends tell less", guess=0.6)
def passes_at_many_ends(step: Lay) -> int:
    """Passes on a tree or trains, or in a game where a player draws only once."""
    return 0 if step.before.wanted_values else len(_passers(step))


@terms.fitted(Lay, "passed, though many tiles were legal", guess=0.5)
def surprise_of_passes_at_many_ends(step: Lay) -> float:
    if step.before.wanted_values:
        return 0.0
    return -sum(math.log(_chance_of_no_legal_tile(step.before, player)) for player in _passers(step))


@terms.fitted(Lay, "knocked or drew before passing", guess=-0.7)
def passers_who_reached(step: Lay) -> int:
    """How many of those who passed had an arm come to the table and leave no tile."""
    if not step.missed_turns:
        return 0
    clues = step.track.clues
    by_others = [visit for visit in clues.visits if are_apart(visit, clues.arm)]
    passers = [player for player in _passers(step) if step.before.seats.fit_any(player, by_others)]
    return min(len(passers), len(by_others))


@terms.fitted(Lay, "the opener passed, with no knock or draw", guess=2.5)
def opener_passed_without_an_arm(step: Lay) -> bool:
    """Every play would be another player's, and no arm could tell. Only a knock or a draw suggests it."""
    return step.before.game.turn is None and bool(_passers(step)) and not passers_who_reached(step)


@terms.fitted(Lay, "missed a turn, and the next tile has no arm", guess=1.0)
def missed_turn_before_armless_tile(step: Lay) -> bool:
    return bool(step.missed_turns) and not step.track.clues.arm


@terms.policy(Lay, "missed a turn where no arm is seen", weight=2.0)
def missed_turn_with_no_arms_at_all(step: Lay) -> bool:
    """In photos no pass shows. This makes one too dear to ask about, so the order of play decides."""
    arms_are_seen = bool(step.track.clues.arm or step.before.seats.clues)
    return bool(step.missed_turns) and not arms_are_seen


@terms.policy(Lay, "a play in the log changes hands unseen", weight=2.0)
def logged_play_changes_player(step: Lay) -> bool:
    """With no arm to go by, passes before a new tile are preferred to any before an accepted one."""
    return missed_turn_with_no_arms_at_all(step) and step.fact.logged not in ((), step.events)


@terms.policy(Lay, "forgot to press a pass", weight=6.0)
def missed_turn_was_not_pressed(step: Lay) -> bool:
    """At a table that presses its passes, one arm is not enough to show one."""
    return bool(step.missed_turns) and step.track.clues.passes_were_pressed


# Passes that a marker or a tried tile showed


@terms.fitted(ShownPass, "passed before the pass that was shown", guess=1.6)
def earlier_passes(step: ShownPass) -> int:
    return len(step.events) - 1


@terms.fitted(ShownPass, "seat of the trying arm", guess=1.0)
def surprise_of_trying_arm(step: ShownPass) -> float:
    if not isinstance(step.fact, TriedInVain):
        return 0.0
    return step.before.seats.cost(str(step.events[-1].player), step.fact.tried.clues.arm)


@terms.fitted(MarkerOutOfTurn, "marker out of turn", guess=1.6)
def passes_before_the_marker(step: MarkerOutOfTurn) -> int:
    return len(step.passes) - 1


@terms.policy(NoPass, "looked like a pass and was none", weight=6.0)
def sign_meant_nothing(_: NoPass) -> bool:
    return True


def _passers(step: Lay) -> list[str]:
    return [str(event.player) for event in step.missed_turns if event.kind is Kind.PASS]


@lru_cache(64)
def _chance_of_a_pass(history: History, player: str) -> float:
    """The chance that every tile which fits is in other hands, or out of the player's reach."""
    game = history.game
    not_yet_shown = history.not_yet_shown
    open_to_them = {value for value in history.wanted_values if (player, value) not in history.lacks}
    fitting = [tile for tile in not_yet_shown if not open_to_them.isdisjoint(tile)]
    within_reach = max(1, game.hand_sizes[player])
    if game.traits.drawing is Drawing.UNTIL_ABLE:
        draws_are_over = bool(history.lacks)  # since somebody has passed
        in_other_hands = sum(game.hand_sizes.values()) - within_reach + 1
        with_draws = (
            len(not_yet_shown) // len(game.seated) if draws_are_over else len(not_yet_shown) - in_other_hands
        )
        within_reach = max(within_reach, with_draws)
    return _chance_of_none(len(fitting), within_reach, len(not_yet_shown))


@lru_cache(64)
def _chance_of_no_legal_tile(history: History, player: str) -> float:
    """The tiles that are legal for the player on turn stand for those of any player."""
    within_reach = history.game.hand_sizes[player] + 1
    return _chance_of_none(_legal_tiles(history), within_reach, len(history.not_yet_shown))


@lru_cache(64)
def _legal_tiles(history: History) -> int:
    game = history.game
    return len({play.tile for play in game.legal_plays(game.turn or history.openers[0])})


def _chance_of_none(fitting: int, within_reach: int, not_yet_shown: int) -> float:
    """The chance that none of the `fitting` tiles is among those that a player holds or draws."""
    chance_of_elsewhere = max(0.0, 1 - within_reach / (not_yet_shown + 1))
    chance = chance_of_elsewhere**fitting
    return min(max(chance, _LEAST_CHANCE_OF_A_PASS), _MOST_CHANCE_OF_A_PASS)
