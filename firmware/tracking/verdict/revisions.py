"""The verdict when another history has overtaken the log's.

A misread, an overlooked tile, a takeback, a false start, a silent pass and a wrong opener all come here.
The change is asked about if it takes a tile away, puts a player out, or has no arm to show for it.
"""

from collections.abc import Mapping, Sequence

from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History, Step
from firmware.tracking.proposals import Answer, Ask, Proposal
from firmware.tracking.steps import Lay, NeverLaid, Stray, TallyHand
from firmware.tracking.thresholds import CHANCES
from firmware.tracking.verdict.forks import about_missed_turns
from firmware.tracking.verdict.leading import Leading
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Event, Game, Kind, Tile


def revision(game: Game, leading: Leading) -> Verdict | None:
    """The change that makes the log what the best history takes it to be, or None if it is that already."""
    history = leading.best.as_far_as_the_log
    if history.progress.is_loyal or history.game.events == game.events:
        return None
    steps = [each.step for each in history.path]
    key = f"revise {Answer.between(game, history.game)}"
    logged = {laid.tile for laid in game.table}
    lost = tuple(sorted(logged - {laid.tile for laid in history.game.table}))
    dropped = [step.fact.track for step in steps if isinstance(step, Stray) and step.fact.logged]
    added = {
        step.play.tile: step.track for step in steps if isinstance(step, Lay) and step.play.tile not in logged
    }

    def verdict(ask: Ask | None, tiles: Sequence[Tile], about: Sequence[KnownTrack]) -> Verdict:
        on_the_table = tuple(track.id for track in about if track.id and not track.clues.is_gone)
        proposal = Proposal(key, None, ask, tuple(tiles), lasting=True, tracks=on_the_table)
        return with_answers(game, proposal, [history], about)

    if any(isinstance(step, NeverLaid) for step in steps):
        return verdict(Ask.WRONG_OPENER, lost, [])
    if dropped:
        return verdict(_about_dropped_tiles(dropped, tiles_in_the_log=len(logged)), lost, dropped)
    if added:
        tracks = list(added.values())
        ask = _about_misread_tiles(added) if lost else _about_overlooked_tiles(tracks, leading)
        return verdict(ask, list(added), tracks)
    return _other_players(game, key, history, leading.loyal.as_far_as_the_log)


def _about_dropped_tiles(dropped: Sequence[KnownTrack], tiles_in_the_log: int) -> Ask | None:
    """What to ask before these tracks are taken out of the log."""
    if not any(track.clues.is_gone for track in dropped):
        return Ask.FALSE_START
    # One that was only held out, or was a lot, goes unremarked.
    were_played = (
        track.is_surely_laid and (tiles_in_the_log > 1 or track.testimony.is_certain) for track in dropped
    )
    return Ask.TAKEN_BACK if any(were_played) else None


def _about_misread_tiles(tracks: Mapping[Tile, KnownTrack]) -> Ask | None:
    """No question is needed if each track now reads as its new tile, and nobody had accepted the old one."""
    for tile, track in tracks.items():
        if track.testimony.reading_was_accepted or chance_of(track.reading, tile) < CHANCES.plausible:
            return Ask.MISREAD
    return None


def _about_overlooked_tiles(tracks: Sequence[KnownTrack], leading: Leading) -> Ask | None:
    """A clear tile that was only read late needs no question, if the arms leave no doubt about its turn."""
    are_clear = all(
        track.reading.confidence > CHANCES.clear and not track.clues.is_unseen for track in tracks
    )
    is_contested = any(fork.matters for fork in leading.forks_from(leading.best))
    arms_tell = bool(leading.best.seats.clues) and not is_contested
    return None if are_clear and arms_tell else Ask.OVERLOOKED


def _other_players(game: Game, key: str, history: History, as_logged: History) -> Verdict:
    """The same tiles are down, but not all by the players or in the order that the log has."""
    changed = [each.step for each in history.path if each.step.fact.logged not in ((), each.step.events)]
    for step in changed:
        if isinstance(step, TallyHand):
            question = Proposal(key, None, Ask.WHOSE_HAND, step.events[0].tiles, lasting=True)
            return with_answers(game, question, [history], step.fact.known)
        if isinstance(step, Lay) and (weighty := _newly_stuck_or_unseen(game, step)):
            ask, player = about_missed_turns(weighty)
            question = Proposal(key, None, ask, step.play.tiles, player=player, passed=True)
            return with_answers(game, question, [history, as_logged], [step.track])
    change = Proposal(key, None, None if history.seats.clues else Ask.HAND_SIZES, lasting=True)
    return with_answers(game, change, [history], _given_to_others(changed)[:1])


def _newly_stuck_or_unseen(game: Game, step: Lay) -> list[Event]:
    """At a pile, the stuck players and unseen pieces that the step assumes and the log lacks."""
    return [event for event in step.missed_turns if event.kind is not Kind.PASS and event not in game.events]


def _given_to_others(steps: Sequence[Step]) -> list[KnownTrack]:
    lays = (step for step in steps if isinstance(step, Lay))
    return [step.track for step in lays if step.play.player != step.fact.logged[-1].player]
