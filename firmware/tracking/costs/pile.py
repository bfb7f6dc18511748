"""The terms for a pile. A tile that is stacked also pays those of `plays` and `passes`, as any play does."""

import math

from firmware.tracking.costs.terms import Terms
from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.places import arm_clue
from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History
from firmware.tracking.seats import are_apart
from firmware.tracking.steps import Lay, NotOnTop, OnTop, PileEnd, PileMisfit, PileStands, PileState
from firmware.tracking.thresholds import CHANCES, SECONDS, SHARES, WIDTHS
from scoring import Kind
from vision.reading.results import TileReading
from vision.watching import Track

terms = Terms()

_RULED_OUT = 20.0  # more than it costs to pass over the clearest tile
_LAPS_TO_EMPTY_THE_BONEYARD = 2
_STEEPNESS = 3  # of the fall in cost, as a reading gets less clear


# Whether a new tile lies on top


@terms.policy(NotOnTop, "a clear tile is not on top", weight=14.0)
def clearness(step: NotOnTop) -> float:
    """A glimpse of a buried tile reads poorly, so this falls off fast."""
    return step.fact.track.reading.confidence**_STEEPNESS


@terms.policy(OnTop, "lies off the pile", weight=6.0)
def widths_off_the_pile(step: OnTop) -> float:
    top = _top_of(step.before)
    return max(0.0, abs(step.fact.track.pose.center - top.pose.center) - WIDTHS.on_pile) if top else 0.0


@terms.policy(OnTop, "does not hide the tile beneath", weight=6.0)
def top_is_still_in_sight(step: OnTop) -> bool:
    return _top_of(step.before) in step.fact.in_sight


@terms.policy(OnTop, "reads as a tile that is buried", weight=2.0)
def reads_as_a_buried_tile(step: OnTop) -> bool:
    return _reads_as_buried(step.before, step.fact.track.reading)


@terms.policy(OnTop, "is the top tile, seen again", weight=_RULED_OUT)
def is_the_top_again(step: OnTop) -> bool:
    top = _top_of(step.before)
    track = step.fact.track
    return top is not None and _reads_as_top(step.before, track.reading) and track.pose.same_place(top.pose)


@terms.policy(OnTop, "has fallen off the pile", weight=_RULED_OUT)
def has_fallen_off(step: OnTop) -> bool:
    return _has_fallen(step.before, step.fact.track)


@terms.policy(OnTop, "came together with other tiles", weight=_RULED_OUT)
def came_with_others(step: OnTop) -> bool:
    """As lots do, and the tiles of a pile that falls."""
    laid_at = step.fact.track.clues.laid_at
    others = _other_legible_tiles(step)
    return any(abs(other.clues.laid_at - laid_at) < SECONDS.same_moment for other in others)


@terms.policy(OnTop, "may be a lot, and not a pile's first tile", weight=_RULED_OUT)
def may_be_a_lot(step: OnTop) -> bool:
    """It is unclear, lay there before the opener was named, or a later tile was laid elsewhere."""
    track = step.fact.track
    if step.before.game.table:
        return False
    later_tiles = [other for other in _other_legible_tiles(step) if other.clues.laid_at > track.clues.laid_at]
    was_passed_by = track in step.fact.in_sight and bool(later_tiles)
    is_unclear = track.reading.confidence < CHANCES.legible
    return is_unclear or step.fact.lay_before_opener_was_named or was_passed_by


@terms.policy(PileMisfit, "does not match the top", weight=8.0)
def is_a_misfit(_: PileMisfit) -> bool:
    return True


@terms.policy(PileMisfit, "no arm shows that the player on turn laid the misfit", weight=2.0)
def is_a_misfit_with_no_arm(step: PileMisfit) -> bool:
    """The camera misses a tile more often than people stack a wrong one."""
    return not step.fact.track.clues.arm


@terms.policy(PileMisfit, "doubtful reading of a misfit", weight=1.0)
def surprise_of_a_misfit(step: PileMisfit) -> float:
    return -math.log(step.fact.track.reading.confidence + CHANCES.faint)


# Turns that went by with no tile that was seen


@terms.fitted(Lay, "stuck", guess=1.5)
def players_stuck(step: Lay) -> int:
    return len(_who_missed_a_turn(step, Kind.STUCK))


@terms.fitted(Lay, "stuck, with so many tiles that fit not yet stacked", guess=0.35)
def tiles_that_would_have_fitted(step: Lay) -> int:
    """Whoever is stuck has drawn the boneyard empty, so each of those must be in another's hand."""
    if not players_stuck(step):
        return 0
    values = {end.value for end in step.before.game.ends}
    fitting = [tile for tile in step.before.not_yet_shown if not values.isdisjoint(tile)]
    return players_stuck(step) * len(fitting)


@terms.fitted(Lay, "stuck in the first laps", guess=3.0)
def is_stuck_early(step: Lay) -> bool:
    """It takes a while to draw the boneyard empty."""
    game = step.before.game
    return players_stuck(step) > 0 and len(game.table) < _LAPS_TO_EMPTY_THE_BONEYARD * len(game.seated)


@terms.policy(Lay, "a piece was laid unseen", weight=3.5)
def unseen_pieces(step: Lay) -> int:
    return len(_who_missed_a_turn(step, Kind.PLAY))


@terms.policy(Lay, "the first piece of the pile was laid unseen", weight=2.0)
def first_piece_is_unseen(step: Lay) -> bool:
    """Arms also come to that place to draw lots, or to clear away a fallen pile."""
    return bool(unseen_pieces(step)) and not step.before.game.table


@terms.policy(Lay, "their arm came to the pile", weight=-1.5)
def unseen_pieces_with_an_arm(step: Lay) -> int:
    return _came_to_the_pile(step, _who_missed_a_turn(step, Kind.PLAY))


@terms.fitted(Lay, "stuck, though their arm came to the pile", guess=2.0)
def stuck_players_with_an_arm(step: Lay) -> int:
    return _came_to_the_pile(step, _who_missed_a_turn(step, Kind.STUCK))


# Whether the pile still stands


@terms.policy(PileStands, "tiles of the pile lie beside it", weight=4.0)
def fallen_tiles(step: PileState) -> int:
    """One alone may be a stray that reads alike. The top tile counts twice, as it was just seen on top."""
    fallen = _fallen(step)
    return len(fallen) + len([track for track in fallen if _reads_as_top(step.before, track.reading)])


@terms.policy(PileStands, "a tile lies beside the pile, and the top has gone", weight=3.0)
def top_went_with_a_fallen_tile(step: PileStands) -> bool:
    top_has_gone = _top_of(step.before) is step.fact.top and not step.fact.top_is_in_sight
    return top_has_gone and bool(_fallen(step))


@terms.policy(PileStands, "the top has not been seen for a while", weight=7.0)
def top_is_missing(step: PileStands) -> bool:
    return step.fact.top_is_missing and _top_of(step.before) is step.fact.top


@terms.policy(PileStands, "the table is bare where the pile stood", weight=5.0)
def table_is_bare(step: PileStands) -> bool:
    return step.fact.table_is_bare and _top_of(step.before) is step.fact.top


@terms.policy(PileEnd, "the pile has ended", weight=6.0)
def has_ended(_: PileEnd) -> bool:
    return True


@terms.policy(PileEnd, "went out with tiles left to stack", weight=4.0)
def went_out_too_soon(step: PileEnd) -> bool:
    return step.ending.kind is Kind.DOMINO and step.before.game.hand_sizes[str(step.ending.player)] > 0


@terms.policy(PileEnd, "the last opponent is stuck", weight=2.0)
def is_stuck(step: PileEnd) -> bool:
    return step.ending.kind is Kind.STUCK


@terms.policy(PileEnd, "toppled, and no fallen tile is seen", weight=3.0)
def toppled_unseen(step: PileEnd) -> bool:
    return step.ending.kind is Kind.TOPPLE and not _fallen(step)


@terms.fitted(PileEnd, "seat of the toppling arm", guess=1.0)
def surprise_of_toppling_arm(step: PileEnd) -> float:
    if step.ending.kind is not Kind.TOPPLE:
        return 0.0
    arm = next(filter(None, map(arm_clue, _fallen(step))), ())
    return step.before.seats.cost(str(step.ending.player), arm)


def _top_of(history: History) -> KnownTrack | None:
    """The highest tile that has a track."""
    return next(reversed(list(history.tied.values())), None)


def _reads_as_top(history: History, reading: TileReading) -> bool:
    return chance_of(reading, history.game.table[-1].tile) > CHANCES.likely


def _reads_as_buried(history: History, reading: TileReading) -> bool:
    return any(chance_of(reading, laid.tile) > CHANCES.fallen for laid in history.game.table)


def _other_legible_tiles(step: OnTop) -> list[KnownTrack]:
    others = step.fact.in_sight - {step.fact.track, _top_of(step.before)}
    return [other for other in others if other.reading.confidence > CHANCES.legible]


def _who_missed_a_turn(step: Lay, by: Kind) -> list[str]:
    return [str(event.player) for event in step.missed_turns if event.kind is by]


def _came_to_the_pile(step: Lay, players: list[str]) -> int:
    """How many of these players may own an arm that came to the pile before this tile, and left none."""
    if not players:
        return 0
    clues = step.track.clues
    by_others = [visit for visit in clues.visits if are_apart(visit, clues.arm)]
    with_an_arm = [player for player in players if step.before.seats.fit_any(player, by_others)]
    return min(len(with_an_arm), len(by_others))


def _has_fallen(history: History, track: Track | KnownTrack) -> bool:
    """Whether it reads as one of the pile's own tiles, and lies near the pile but no longer in it."""
    top = _top_of(history)
    if top is None or not _reads_as_buried(history, track.reading):
        return False
    if _reads_as_top(history, track.reading):
        is_off_the_pile = track.pose.overlap(top.pose) < SHARES.slid
    else:
        is_off_the_pile = abs(track.pose.center - top.pose.center) > WIDTHS.on_pile
    return is_off_the_pile and distance(track.pose, top.pose) < WIDTHS.fall


def _fallen(step: PileState) -> list[Track]:
    stacked = {track.id for track in step.before.laid}
    return [track for track in step.fact.loose if track.id not in stacked and _has_fallen(step.before, track)]
