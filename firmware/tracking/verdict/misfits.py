"""Questions about tiles that seem to be in play, though the best history takes them for strays."""

from collections.abc import Collection, Iterator

from firmware.tracking.evidence.facts import Appeared
from firmware.tracking.evidence.readings import chance_of, likeliest_tile
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History, take_step
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.shapes import layout
from firmware.tracking.shapes.turns import Turn
from firmware.tracking.steps import Placing, Stray
from firmware.tracking.thresholds import CHANCES, WIDTHS
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Game
from vision.reading.layout import TOUCHING, links


def misfits(best: History, hands: Collection[int | None]) -> Iterator[Verdict]:
    """One for each stray that was laid against the layout. `hands` are the ids of tiles being shown."""
    game = best.game
    strays = _strays(best)
    for fact in strays:
        track = fact.track
        if track.id not in hands and _was_laid_as_a_play(best, track, [stray.track for stray in strays]):
            placings = [layout.mismatch(track, near) for near in layout.near_ends(best, track)]
            yield _misfit(best, fact, _what_is_amiss(game, track), placings)


def play_that_nothing_opens(best: History) -> Iterator[Verdict]:
    """Tiles lie end to end, so play has plainly begun, but the rules let none of them open the round."""
    if best.tied:
        return
    clear = [fact.track for fact in _strays(best) if fact.track.reading.confidence > CHANCES.clear]
    for track in clear:
        touching = [other for other in clear if other in track.contacts and _touch(track, other)]
        if (
            touching
            and not track.lies_beside_another()
            and links([each.reading for each in (track, *touching)])
        ):
            tile = likeliest_tile(track.reading)
            yield Verdict(Proposal(f"misfit {tile}", None, Ask.MISFIT, (tile,), since=track.clues.laid_at))
            return


def _strays(best: History) -> list[Appeared]:
    """The new tiles that a history takes for no play."""
    steps = (history.step for history in best.path)
    strays = (step.fact for step in steps if isinstance(step, Stray))
    return [fact for fact in strays if not (fact.logged or fact.track.clues.is_unseen)]


def _touch(track: KnownTrack, other: KnownTrack) -> bool:
    return track.contacts[other].least <= TOUCHING


def _was_laid_as_a_play(best: History, track: KnownTrack, strays: Collection[KnownTrack]) -> bool:
    """Whether a stray has been let go against the layout, or alone near an open end."""
    is_a_tile = track.reading.presence >= CHANCES.probably_a_tile and not track.clues.lies_across_a_play
    if not (is_a_tile and track.is_surely_laid) or track.clues.is_cut:
        return False
    lies_alone = not any(other in strays and _touch(track, other) for other in track.contacts)
    is_near_an_end = lies_alone and bool(layout.near_ends(best, track))
    return layout.gap_to_layout(best, track) <= (WIDTHS.apart if is_near_an_end else WIDTHS.snug)


def _what_is_amiss(game: Game, track: KnownTrack) -> Ask:
    if any(chance_of(track.reading, laid.tile) > CHANCES.likely for laid in game.table):
        return Ask.REPEATED
    return Ask.UNCLEAR if track.reading.confidence < CHANCES.likely else Ask.MISFIT


def _misfit(best: History, fact: Appeared, ask: Ask, placings: list[Placing]) -> Verdict:
    """On a layout, a misfit may stand at the first of these places that the rules allow."""
    on_turn = Turn((), best.game.turn or best.game.seated[0])
    outcomes = (take_step(layout.play_step(best, fact, placing, on_turn)) for placing in placings)
    return misfit_question(best, fact.track, ask, next(filter(None, outcomes), None))


def misfit_question(ignoring: History, track: KnownTrack, ask: Ask, standing: History | None) -> Verdict:
    """Its first answer is to ignore the tile, and its other to let it stand, if it may."""
    tiles = (likeliest_tile(track.reading),)
    proposal = Proposal(
        f"misfit {track.number}", None, ask, tiles, tracks=(track.number,), since=track.clues.laid_at
    )
    outcomes = [ignoring, standing] if standing else [ignoring]
    return with_answers(ignoring.game, proposal, outcomes, [track])
