"""The steps for a tile of a line, a tree, trains or several lines: who laid it, as what, and where."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from firmware.tracking.evidence.facts import Appeared
from firmware.tracking.evidence.readings import chance_of, likeliest_tile, tile_chances
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History, Step
from firmware.tracking.shapes.turns import Turn, turns_for_a_track
from firmware.tracking.steps import Lay, Placing, Stray
from firmware.tracking.thresholds import CHANCES, WIDTHS
from scoring import End, Event, Game, Kind, Shape, Tile
from vision.reading.layout import TOUCHING


class NearEnd(NamedTuple):
    """An open end that a track lies near."""

    end: End
    half: int  # of the track, 0 or 1, that would lie against it
    gap: float  # from that half, in tile widths


def steps(history: History, fact: Appeared) -> Iterator[Step]:
    """The track is a stray, or else a play: one step for each player and each placing."""
    track = fact.track
    is_vouched_for = bool(fact.logged) and track.testimony.is_certain
    if track.clues.is_gone or not is_vouched_for:
        yield Stray(before=history, fact=fact)
    placings = [] if is_vouched_for else list(_placings(history, fact))
    if fact.logged:
        placings += _placing_in_the_log(fact, placings)
    if not placings:
        return
    game = history.game
    if not game.table and Kind.START in game.allowed():
        for placing in placings:
            yield _lay(history, fact, placing, (Event(Kind.START, tiles=(placing.tile,)),))
        return
    for turn in turns_for_a_track(history, track.testimony.player, fact.logged):
        for placing in placings:
            step = play_step(history, fact, placing, turn)
            if step.events == fact.logged or not _begins_a_needless_line(game, step.play):
                yield step


def play_step(history: History, fact: Appeared, placing: Placing, turn: Turn) -> Lay:
    """The step in which this turn's player lays the track so."""
    play = Event.play(turn.player, placing.tile, placing.on, anyway=placing.anyway)
    return _lay(history, fact, placing, (*turn.missed, play))


def near_ends(history: History, track: KnownTrack) -> list[NearEnd]:
    """Each open end that either half of a track lies near, the nearest first."""
    found = []
    for end in dict.fromkeys(history.game.ends):
        neighbour = history.track_of(end.tile)
        if neighbour is None or neighbour not in track.contacts:
            continue
        contact = track.contacts[neighbour]
        gaps = contact.gaps_from_hub if end.hub else contact.gaps
        open_halves = neighbour.halves_showing(end.value, end.tile)
        for half in (0, 1):
            gap = min(gaps[open_half, half] for open_half in open_halves)
            if gap <= WIDTHS.apart:
                found.append(NearEnd(end, half, gap))
    return sorted(found, key=lambda near: near.gap)


def gap_to_layout(history: History, track: KnownTrack) -> float:
    """From a track to the nearest other tile that this history has laid."""
    gaps = (contact.least for other, contact in track.contacts.items() if other in history.laid)
    return min(gaps, default=math.inf)


def mismatch(track: KnownTrack, near: NearEnd) -> Placing:
    """A track as it reads, let stand against an end that it does not match."""
    touching_values = track.reading.pips[near.half], near.end.value
    return Placing(likeliest_tile(track.reading), near.end.tile, chance=1.0, anyway=touching_values)


def _lay(history: History, fact: Appeared, placing: Placing, events: tuple[Event, ...]) -> Lay:
    return Lay(before=history, fact=fact, placing=placing, events=events, ties=((placing.tile, fact.track),))


def _begins_a_needless_line(game: Game, play: Event) -> bool:
    """Whether a player would begin a line though they have an open end to play on."""
    begins_a_line = play.on is None and bool(game.table)
    return begins_a_line and any(end.owner in (None, play.player) for end in game.ends)


def _placing_in_the_log(fact: Appeared, others: list[Placing]) -> list[Placing]:
    """What the log takes the track for, unless that is among the others."""
    play = fact.logged[-1]
    if any((other.tile, other.on, other.anyway) == (play.tile, play.on, play.anyway) for other in others):
        return []
    if fact.track.testimony.is_certain:
        return [Placing(play.tile, play.on, chance=1.0, anyway=play.anyway)]
    chance = chance_of(fact.track.reading, play.tile) + CHANCES.faint
    return [Placing(play.tile, play.on, chance, play.anyway, is_only_in_the_log=True)]


def _placings(history: History, fact: Appeared) -> Iterator[Placing]:
    """Each tile that the track may be, with the end that it would lie against."""
    game = history.game
    track = fact.track
    nearest = gap_to_layout(history, track)
    lies_apart = nearest > TOUCHING
    may_begin_own_line = game.shape is Shape.OWN_LINES and lies_apart and not fact.is_in_a_hand
    if not game.table or may_begin_own_line:
        yield from _as_a_first_tile(track)
    if fact.is_in_a_hand and lies_apart:
        return
    ends = near_ends(history, track)
    if not ends:
        return
    nearest = min(nearest, ends[0].gap)
    matches = {placing: near for near in ends for placing in _against(history, track, near, nearest)}
    yield from matches
    if matches:
        as_read = max(matches, key=lambda placing: placing.chance)
        yield from _misreadings(fact, as_read, inner_value=matches[as_read].end.value)
    elif not track.clues.is_unseen:
        yield mismatch(track, ends[0])


def _misreadings(fact: Appeared, as_read: Placing, inner_value: int) -> Iterator[Placing]:
    """The track at the same end but with another outer value, where something speaks against its reading.

    The rules alone never overrule a clear reading. But no tile exists twice, and a blank is also what glare,
    a tile's side or the table looks like.
    """
    suspicion = fact.suspicion
    outer_value = as_read.tile.other_half(inner_value)
    if suspicion is None or not (suspicion.has_a_twin or outer_value == 0):
        return
    values = set(suspicion.odd_values)
    if suspicion.twin_is_borne_out and not values:  # No tile tells its value, but it must make way.
        values = set(range(fact.track.reading.chances.shape[1]))
    for value in sorted(values - {outer_value}):
        yield as_read._replace(tile=Tile(inner_value, value), chance=1 / len(values), is_misread=True)


def _as_a_first_tile(track: KnownTrack) -> Iterator[Placing]:
    if track.clues.is_cut or track.reading.presence <= CHANCES.likely:
        return
    for tile, chance in tile_chances(track.reading).items():
        if chance > CHANCES.plausible:
            yield Placing(tile, None, chance)


def _against(history: History, track: KnownTrack, near: NearEnd, nearest: float) -> Iterator[Placing]:
    """Each tile that the track may be, if its one half matches this end."""
    further = near.gap - nearest
    if further > WIDTHS.further:
        return
    chances = track.reading.chances.tolist()
    # A half under a finger has an even chance of every value, which must not count against it.
    least_chance = CHANCES.plausible
    for is_hidden in track.reading.hidden:
        if is_hidden:
            least_chance /= len(chances[0])
    chance_of_a_match = chances[near.half][near.end.value]
    for outer_value, outer_chance in enumerate(chances[1 - near.half]):
        chance = chance_of_a_match * outer_chance
        if chance > least_chance:
            yield Placing(
                tile=Tile(near.end.value, outer_value),
                on=near.end.tile,
                chance=chance,
                gap=near.gap,
                further=further,
                is_held_off=_has_a_tile_between(history, track, near),
            )


def _has_a_tile_between(history: History, track: KnownTrack, near: NearEnd) -> bool:
    neighbour = history.track_of(near.end.tile)
    if neighbour is None or near.gap <= WIDTHS.between:
        return False
    return any(
        max(contact.least, neighbour.contacts[other].least) < WIDTHS.between
        for other, contact in track.contacts.items()
        if other in neighbour.contacts and not other.clues.is_unseen
    )
