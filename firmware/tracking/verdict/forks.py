"""Where two histories part, and so which question would tell them apart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.history import History
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import Lay
from firmware.tracking.thresholds import BEAM, CHANCES
from scoring import STAR, Event, Kind, Shape

ABOUT_A_MISSED_TURN = (Ask.PASSES, Ask.STUCK, Ask.UNSEEN_PIECE)
ABOUT_THE_PLAYER = (Ask.WHO_LAID, *ABOUT_A_MISSED_TURN)


class Fork(NamedTuple):
    """The first play in which a rival history differs from the best."""

    rival: History
    at: int  # the number of that step, in both histories
    ours: Lay  # the best history's step
    theirs: Lay  # the rival's
    ask: Ask
    matters: bool  # The rival is likely enough, and changes enough, to ask about.

    @property
    def can_wait(self) -> bool:
        """Whether later plays will mostly settle it: a missed turn by their arms, a value by matching it."""
        if self.ask in ABOUT_A_MISSED_TURN:
            return True
        is_nearly_sure = chance_of(self.ours.track.reading, self.ours.play.tile) >= CHANCES.clear
        # With no count, the round would end with no last chance to ask.
        game = self.ours.before.game
        ends_with_a_count = game.counts_hands and game.shape is not Shape.PILE
        return self.ask is Ask.UNCLEAR and is_nearly_sure and ends_with_a_count

    def as_question(self, proposal: Proposal) -> Proposal:
        """The proposal with this fork's question and, for a missed turn, whose it is."""
        if self.ask not in ABOUT_A_MISSED_TURN:
            return replace(proposal, ask=self.ask, player=None)
        fewer, more = sorted((self.ours, self.theirs), key=lambda step: len(step.missed_turns))
        first_in_doubt = more.missed_turns[len(fewer.missed_turns)]
        return replace(proposal, ask=self.ask, player=first_in_doubt.player, passed=more is self.ours)


def forks_from(best: History, ranking: Sequence[History]) -> list[Fork]:
    """One for each other history that first differs in a play, likeliest first."""
    forks = (_fork(best, rival) for rival in ranking if rival is not best)
    return [fork for fork in forks if fork]


def one_for_each_other_player(asked: Fork, forks: Sequence[Fork]) -> list[Fork]:
    """The answers to "Who laid it?": for each other player, the likeliest history that says they did."""
    by_player = {asked.theirs.play.player: asked}
    for fork in forks:
        is_another_player = fork.theirs.play.player != asked.ours.play.player
        if fork.at == asked.at and fork.ask in ABOUT_THE_PLAYER and is_another_player:
            by_player.setdefault(fork.theirs.play.player, fork)
    return list(by_player.values())[: BEAM.choices]


def players_named(forks: Sequence[Fork]) -> tuple[str, ...]:
    """Who laid the tile by the best history, and then by each of these."""
    return tuple(str(step.play.player) for step in (forks[0].ours, *(fork.theirs for fork in forks)))


def two_laps_have_passed(history: History, at: int) -> bool:
    """Whether so many tiles have followed the step with this number that their arms would have settled it."""
    later_plays = [each for each in history.path[at + 1 :] if isinstance(each.step, Lay)]
    return len(later_plays) >= BEAM.patience * len(history.game.seated)


def about_missed_turns(missed: Sequence[Event]) -> tuple[Ask, str | None]:
    """The question for the weightiest of these events, and the player whom it is about."""
    for kind, ask in ((Kind.STUCK, Ask.STUCK), (Kind.PLAY, Ask.UNSEEN_PIECE)):
        for event in missed:
            if event.kind is kind:
                return ask, event.player
    return Ask.PASSES, missed[0].player


def _fork(best: History, rival: History) -> Fork | None:
    """None if the two never part, or part over something other than how a tile was played."""
    for at, (own, other) in enumerate(zip(best.path, rival.path, strict=False)):
        ours = own.step
        theirs = other.step
        if own is other or (ours.events == theirs.events and ours.fact.track is theirs.fact.track):
            continue
        if ours.fact.track is None and theirs.fact.track is None:
            continue  # They name different players for a pass, and the next tile will show it.
        if not (isinstance(ours, Lay) and isinstance(theirs, Lay)):
            return None
        ask = _question(best, ours, rival, theirs)
        return Fork(
            rival,
            at,
            ours,
            theirs,
            ask,
            matters=rival.is_rival_of(best) and _is_at_stake(ask, at, best, rival),
        )
    return None


def _question(best: History, ours: Lay, rival: History, theirs: Lay) -> Ask:
    """The question that tells two plays apart."""
    if ours.track is not theirs.track:
        return Ask.ORDER
    if ours.play.tile != theirs.play.tile:
        return Ask.UNCLEAR
    follows_an_unseen_piece = STAR in (ours.play.on, theirs.play.on)
    if ours.play.on != theirs.play.on and not follows_an_unseen_piece:
        return Ask.WHICH_END
    arm = ours.track.clues.arm
    is_worth_comparing = bool(arm) and rival.is_rival_of(best)  # Working out a history's seats takes long.
    seats_are_in_doubt = is_worth_comparing and best.seats.owner(arm) != rival.seats.owner(arm)
    if seats_are_in_doubt or len(ours.missed_turns) == len(theirs.missed_turns):
        return Ask.WHO_LAID
    ask, _ = about_missed_turns(max(ours.missed_turns, theirs.missed_turns, key=len))
    return ask


def _is_at_stake(ask: Ask, at: int, best: History, rival: History) -> bool:
    """Whether the score hangs on it, or something that nothing later would put right."""
    if rival.outcome != best.outcome:
        return True
    if ask is Ask.WHO_LAID:  # A doubt about names that outlasts two laps will reach the score.
        return two_laps_have_passed(best, at) and _seats_differ(best, rival)
    if ask is Ask.UNCLEAR:
        round_is_over = not best.game.table
        return round_is_over or best.game.shape is Shape.PILE
    return ask is Ask.WHICH_END and _open_ends(rival) != _open_ends(best)


def _seats_differ(best: History, rival: History) -> bool:
    """Whether the two take any player's latest arm for different people's."""
    latest_arms = (clues[-1] for clues in best.seats.clues.values())
    return any(best.seats.owner(arm) != rival.seats.owner(arm) for arm in latest_arms)


def _open_ends(history: History) -> list[tuple[int, str, bool]]:
    """All that the rules care about in a history's open ends, for comparing."""
    doubles_score = history.game.traits.doubles_score
    ends = history.game.ends
    return sorted((end.value, end.owner or "", doubles_score and end.tile.is_double) for end in ends)
