"""Questions about plays that are in the log already."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firmware.tracking.history import History
from firmware.tracking.proposals import Answer, Ask, Proposal
from firmware.tracking.verdict.forks import (
    Fork,
    one_for_each_other_player,
    players_named,
    two_laps_have_passed,
)
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Game


def doubts(game: Game, best: History, forks: Sequence[Fork], *, is_last_chance: bool) -> Iterator[Verdict]:
    """A question for each fork within the log that matters, if it is time to ask. No answer adds a tile."""
    steps_in_the_log = len(best.as_far_as_the_log.path)
    for fork in forks:
        if not fork.matters or fork.at >= steps_in_the_log:
            continue
        if not _is_time_to_ask(fork, best, is_last_chance=is_last_chance or best.game.finished):
            continue
        key = f"doubt {sorted([str(fork.ours.play), str(fork.theirs.play)])}"
        question = fork.as_question(Proposal(key, Answer(), tiles=fork.ours.play.tiles))
        others = [fork]
        if fork.ask is Ask.WHO_LAID:
            others = one_for_each_other_player(fork, forks)
            question = replace(question, names=players_named(others))
        outcomes = [history.as_far_as_the_log for history in (best, *(other.rival for other in others))]
        yield with_answers(game, question, outcomes, [fork.ours.track])


def _is_time_to_ask(fork: Fork, best: History, *, is_last_chance: bool) -> bool:
    """A doubt about the seats is asked at once, as it spreads. One that can wait does so for two laps."""
    if fork.ask is Ask.UNCLEAR and fork.ours.track.testimony.reading_was_accepted:
        return False
    if fork.can_wait:
        return is_last_chance or two_laps_have_passed(best, fork.at)
    return fork.ask in (Ask.WHO_LAID, Ask.UNCLEAR)
