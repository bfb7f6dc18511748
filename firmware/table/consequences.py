"""What else a correction changes, which is shown before it is taken."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from firmware.table.corrections import CALLS, Correction, Log, none, one, shared_length
from firmware.table.dialogue import Dialogue, Review, ScoreChange
from firmware.table.state import State
from firmware.tracking import Proposal
from firmware.translations import Phrase
from firmware.translations.wording import named_event, winning_sides
from scoring import Event, Game, Goal, Kind, Score, Why


class SideEffects(NamedTuple):
    """What happens to the events that were not themselves corrected."""

    added: list[Event]
    removed: list[Event]
    kept: list[tuple[int, int]]
    """The place of each other event in the old log, and in the new. Those before any change are left out."""


def take(state: State, ask: Dialogue, correction: Correction) -> None:
    """Make a correction: at once if nothing else changes, and otherwise once somebody has seen what does."""
    old = state.log
    new = correction.log
    if new.events == old.events and new.held == old.held:
        return
    _show_what_follows(ask, old, correction)
    state.change(new)


def take_from_camera(state: State, ask: Dialogue, reading: Proposal, new: Log) -> None:
    """Answer a question about what the camera saw.

    If the answer rewrites the log, its first change is taken as meant, and any other is shown for review.
    """
    old = state.log
    were = [(event.player, gist(event)) for event in old.events]
    are = [(event.player, gist(event)) for event in new.events]
    only_adds = are[: len(were)] == were
    if not only_adds:
        pairs = enumerate(zip(were, are, strict=False))
        first_change = next((at for at, (was, now) in pairs if was != now), len(are))
        goes = _if_absent(first_change, old.events, new.events)
        comes = _if_absent(first_change, new.events, old.events)
        _show_what_follows(ask, old, Correction(new, goes, comes))
    state.change(new, reading)


def _if_absent(at: int, events: Sequence[Event], others: Sequence[Event]) -> range:
    """The range of the one place `at` if `others` lacks that event from there on, and else an empty range."""
    is_absent = at < len(events) and gist(events[at]) not in map(gist, others[at:])
    return one(at) if is_absent else none(at)


def _show_what_follows(ask: Dialogue, old: Log, correction: Correction) -> None:
    """Have a correction reviewed if it does more than was asked for."""
    before = old.game
    after = correction.log.game
    notes = _notes(old, correction)
    ends_otherwise = (before.finished, before.winners) != (after.finished, after.winners)
    does_more = bool(notes) or ends_otherwise or _changes_other_points(old, correction)
    if does_more:
        ask.review(review(Phrase("Go ahead?"), before, after, notes))


def review(title: Phrase, old: Game, new: Game, notes: Iterable[Phrase] = ()) -> Review:
    """Every side's score as it is and as it would be, and who would have won."""
    scores = []
    if new.goal is not Goal.NO_POINTS:
        for side in dict.fromkeys([*new.sides, *old.sides]):
            before = old.scores.get(side.players[0], 0)
            after = new.scores.get(side.players[0], 0)
            scores.append(ScoreChange(side.name, before, after))
    return Review(title, _outcome(old, new), tuple(scores), tuple(notes))


def _outcome(old: Game, new: Game) -> Phrase | None:
    if not new.finished:
        return Phrase("The game goes on.") if old.finished else None
    if not new.winners:
        return Phrase("Nobody wins.")
    return Phrase("Won by {names}", names=winning_sides(new.sides, new.winners))


def _changes_other_points(old: Log, correction: Correction) -> bool:
    """Whether the scores change otherwise than by what the corrected events are worth themselves."""
    before = old.game.scores
    after = correction.log.game.scores
    was_worth = _own_points(old.game, correction.old)
    is_worth = _own_points(correction.log.game, correction.new)
    changes = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
    expected = {name: is_worth[name] - was_worth[name] for name in changes}
    return any(changes.values()) and changes != expected


def _own_points(game: Game, places: range) -> Counter[str]:
    """What these events give each player, less what a house rule makes of them."""
    sides = {name: side.players for side in game.sides for name in side.players}
    points: Counter[str] = Counter()
    for step in game.steps[places.start : places.stop]:
        if step.event.kind is not Kind.HAND:
            given = [(player, score.points) for player, score in step.awards if not _is_house_rule(score)]
        elif game.traits.goal is Goal.LOWEST:  # It is its owner's score, though the last hand pays for all.
            given = [(str(step.event.player), game.hand_value(step.event))]
        else:
            given = []
        for player, number in given:
            points.update(dict.fromkeys(sides[player], number))
    return points


def _is_house_rule(score: Score) -> bool:
    return score.cause is not None or score.why is Why.LOVE


def _notes(old: Log, correction: Correction) -> list[Phrase]:
    """A line for each thing that a correction changes besides what was meant."""
    new = correction.log
    effects = _side_effects(old, correction)
    notes = [Phrase("Added: {event}", event=named_event(new.game, event)) for event in effects.added]
    notes += [Phrase("Removed: {event}", event=named_event(old.game, event)) for event in effects.removed]
    old_events = old.events
    new_events = new.events
    old_steps = old.game.steps
    new_steps = new.game.steps
    moved = [was for was, now in effects.kept if old_events[was].player != new_events[now].player]
    if moved:
        notes.append(Phrase("Other moves that change player: {count}", count=len(moved)))
    for was, now in effects.kept:
        stands = was < len(old_steps) and now < len(new_steps)
        has_lost_its_points = stands and old_steps[was].awards and not new_steps[now].awards
        if has_lost_its_points and old_events[was].kind in CALLS:
            notes.append(Phrase("No points now: {event}", event=named_event(old.game, old_events[was])))
    if len(new.held) > len(old.held):
        notes.append(Phrase("Later moves to be checked: {count}", count=len(new.held)))
    elif rounds := _later_rounds_changed(old, correction):
        notes.append(Phrase("Later rounds whose points change: {count}", count=rounds))
    return notes


def _later_rounds_changed(old: Log, correction: Correction) -> int:
    """A prize, a carried point or six-love can move between rounds, and leave the totals as they were."""
    rounds_so_far = len(old.game.copy(correction.old.stop).rounds)
    later = zip(old.game.rounds[rounds_so_far:], correction.log.game.rounds[rounds_so_far:], strict=False)
    return sum(was.points != now.points for was, now in later)


def _side_effects(old: Log, correction: Correction) -> SideEffects:
    """Match the events before the corrected ones, and then those after them."""
    old_events = old.events
    new_events = correction.log.events
    old_meant = correction.old
    new_meant = correction.new
    shared = shared_length(old_events[: old_meant.start], new_events[: new_meant.start])
    places_before = range(shared, old_meant.start), range(shared, new_meant.start)
    places_after = range(old_meant.stop, len(old_events)), range(new_meant.stop, len(new_events))

    effects = SideEffects(added=[], removed=[], kept=[])
    for old_places, new_places in (places_before, places_after):
        pairs = _matched([old_events[at] for at in old_places], [new_events[at] for at in new_places])
        kept = {old_places[first]: new_places[second] for first, second in pairs}
        found = set(kept.values())
        effects.kept.extend(kept.items())
        effects.removed.extend(old_events[at] for at in old_places if at not in kept)
        effects.added.extend(new_events[at] for at in new_places if at not in found)
    return effects


def _matched(old: Sequence[Event], new: Sequence[Event]) -> list[tuple[int, int]]:
    """The places of the events that are in both, whoever is credited with them."""
    old_gists = [gist(event) for event in old]
    new_gists = [gist(event) for event in new]
    if old_gists == new_gists:
        return [(at, at) for at in range(len(old))]
    blocks = SequenceMatcher(None, old_gists, new_gists, autojunk=False).get_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def gist(event: Event) -> tuple[object, ...]:
    """An event less its player, and less what a correction may write out: a place, or a starting score."""
    number = None if event.kind is Kind.JOINS else event.number
    return event.kind, event.tiles, number, event.points
