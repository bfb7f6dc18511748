"""The search: a beam of the likeliest histories, each extended by the steps that could explain the next fact.

It knows no shape of table and no term of a cost: it is given one function that lists the steps for a fact,
and one that prices a step. A history may also take a later fact first, if the fact that is due allows it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from firmware.tracking.evidence.facts import Fact
from firmware.tracking.history import History, Price, Progress, Step, take_step
from firmware.tracking.thresholds import BEAM

_OUTCOMES_KEPT = 2  # different scores among histories in one position: the likeliest, and one to ask about


class _Candidate(NamedTuple):
    """A step that has been priced. Only those that may be kept are put to the rules, which takes longer."""

    step: Step
    price: Price
    progress: Progress

    @property
    def cost(self) -> float:
        return round(self.step.before.cost + self.price.cost, 6)


class Search:
    """The histories after each fact are remembered, so only what follows a change is searched again."""

    def __init__(
        self,
        start: History,
        steps_for: Callable[[History, Fact], Iterable[Step]],
        price_of: Callable[[Step], Price],
    ) -> None:
        self._steps_for = steps_for
        self._price_of = price_of
        self._facts: Sequence[Fact] = ()
        self._beams = [[start]]

    def explain(self, facts: Sequence[Fact]) -> list[list[History]]:
        """The leading histories after each fact, best first. Each beam has one that is loyal to the log."""
        unchanged = _shared_length(self._facts, facts)
        self._facts = facts
        del self._beams[unchanged + 1 :]
        for fact in facts[unchanged:]:
            beam = self._advance(self._beams[-1], is_closing=fact.is_closing)
            self._beams.append(sorted(beam, key=lambda history: history.rank_cost))
        return self._beams[1:]

    def _advance(self, beam: list[History], *, is_closing: bool) -> list[History]:
        """Explain one more fact. Histories that are part-way through it compete only with each other."""
        finished: list[_Candidate] = []
        while beam:
            candidates = [candidate for history in beam for candidate in self._candidates(history)]
            finished += [candidate for candidate in candidates if not candidate.step.goes_on]
            beam = _cheapest([candidate for candidate in candidates if candidate.step.goes_on])
        return _cheapest(finished) if is_closing else _most_promising(finished)

    def _candidates(self, history: History) -> Iterator[_Candidate]:
        """The steps for the fact that is due, and for any later one that may really have come before it."""
        at = history.progress.next_fact
        ahead = history.progress.ahead
        is_loyal = history.progress.is_loyal
        while self._facts[at].track in ahead:
            at += 1
        due = self._facts[at]
        for step in self._steps_for(history, due):
            keeps_the_log = not due.logged or step.events == due.logged
            progress = Progress(at if step.goes_on else at + 1, ahead, is_loyal and keeps_the_log)
            yield _Candidate(step, self._price_of(step), progress)
        for later in due.may_have_come_first:
            if later.track is None or later.track in ahead:
                continue
            progress = Progress(at, ahead | {later.track}, is_loyal and not due.logged)
            for step in self._steps_for(history, later):
                if step.events:
                    yield _Candidate(step, self._price_of(step), progress)


def _cheapest(candidates: list[_Candidate]) -> list[History]:
    """The cheapest histories, however alike or unlikely. After the last tile, each is an answer to offer."""
    kept: list[History] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        is_wanted = len(kept) < BEAM.closing_width or _is_the_first_loyal(candidate, kept)
        if is_wanted and (history := take_step(*candidate)):
            kept.append(history)
    return kept


def _most_promising(candidates: list[_Candidate]) -> list[History]:
    """The cheapest histories, less those that are in the same position as a cheaper one."""
    kept: list[History] = []
    outcomes_by_position = Counter[object]()
    taken: set[object] = set()
    for candidate in sorted(candidates, key=lambda candidate: candidate.cost):
        is_needed = _is_the_first_loyal(candidate, kept)
        if not (is_needed or _has_room(candidate, kept)):
            continue
        history = take_step(*candidate)
        if history is None:
            continue
        position = _position(history)
        is_new = (position, history.outcome) not in taken and outcomes_by_position[position] < _OUTCOMES_KEPT
        if is_needed or is_new:
            kept.append(history)
            taken.add((position, history.outcome))
            outcomes_by_position[position] += 1
    return kept


def _is_the_first_loyal(candidate: _Candidate, kept: list[History]) -> bool:
    """One history that agrees with the log is kept at any cost, since people may refuse every change."""
    return candidate.progress.is_loyal and not any(history.progress.is_loyal for history in kept)


def _has_room(candidate: _Candidate, kept: list[History]) -> bool:
    """Whether the beam can take one more history. `kept` are those that it has, cheapest first."""
    if kept and candidate.cost > kept[0].cost + BEAM.margin:
        return False
    width = BEAM.first_lap_width if kept and kept[0].seats.are_being_learned else BEAM.width
    if len(kept) < width:
        return True
    if len(kept) >= width + BEAM.extra_width:
        return False
    # Many readings of one set of tracks must not crowd out the only history of another set.
    laid = candidate.step.before.laid.union(track for _, track in candidate.step.ties)
    return all(history.laid != laid for history in kept)


def _position(history: History) -> object:
    """What chiefly bears on the steps to come: histories in one position go on at about the same cost.

    It leaves out the values that players lack, the phase, and which arms each player's clues are. Histories
    that differ only in those would fill the beam, so the cheapest stands for them all.
    """
    game = history.game
    players = game.turn, game.to_show, tuple(game.hand_sizes.values())
    seats = tuple(sorted((player, len(clues)) for player, clues in history.seats.clues.items()))
    return players, seats, game.ends, history.laid, history.progress.next_fact


def _shared_length(old: Sequence[Fact], new: Sequence[Fact]) -> int:
    """How many of the first facts are the same in both lists."""
    for at, (one, other) in enumerate(zip(old, new, strict=False)):
        if one is not other and one != other:
            return at
    return min(len(old), len(new))
