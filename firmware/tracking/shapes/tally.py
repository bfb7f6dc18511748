"""The steps of a tally, in which no play is followed and each face-up group is somebody's hand."""

from collections.abc import Iterator
from dataclasses import replace

from firmware.tracking.evidence.facts import GroupShown, NoHandInSight
from firmware.tracking.evidence.log import round_start, tiles_not_yet_shown
from firmware.tracking.evidence.readings import guess_tiles
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.steps import EmptyHands, MoreHandsToCome, NoChange, RestOfHand, TallyHand
from scoring import Event, Kind, Tile


def hands(history: History, fact: GroupShown) -> Iterator[Step]:
    """The group as the hand of each player who has yet to show. One that is in the log keeps its tiles."""
    game = history.game
    guesses = guess_tiles(fact.tiles, tiles_not_yet_shown(game))
    if fact.logged:
        tiles = fact.logged[0].tiles
        ties = tuple(zip(tiles, fact.known, strict=True)) if len(tiles) == len(fact.known) else ()
    else:
        known = {track.id: track for track in fact.known}
        ties = tuple((guess.tile, known[number]) for number, guess in guesses.items())
        tiles = tuple(tile for tile, _ in ties)
    if not tiles:
        yield NoChange(before=history, fact=fact)
        return
    phase = RoundPhase.HANDS if len(game.to_show) > 1 else RoundPhase.SWEEP
    for player in game.to_show:
        hand = Event(Kind.HAND, player, tiles)
        yield TallyHand(before=history, fact=fact, events=(hand,), ties=ties, guesses=guesses, phase=phase)
    if fact.adjoins:
        yield from _rest_of_a_hand(history, fact, ties)


def _rest_of_a_hand(
    history: History, fact: GroupShown, ties: tuple[tuple[Tile, KnownTrack], ...]
) -> Iterator[Step]:
    """The group's tiles added to the hand that it lies against."""
    of_the_round = history.game.events[round_start(history.game) :]
    for at, hand in enumerate(of_the_round):
        if fact.adjoins in hand.tiles:
            whole_hand = replace(hand, tiles=(*hand.tiles, *(tile for tile, _ in ties)))
            events = (whole_hand, *of_the_round[at + 1 :])
            yield RestOfHand(before=history, fact=fact, events=events, undo=len(events), ties=ties)


def ends(history: History, fact: NoHandInSight) -> Iterator[Step]:
    """More hands will be shown, or whoever has shown none has none."""
    yield MoreHandsToCome(before=history, fact=fact)
    events = tuple(Event(Kind.HAND, player, number=0) for player in history.game.to_show)
    yield EmptyHands(before=history, fact=fact, events=events, phase=RoundPhase.SWEEP)
