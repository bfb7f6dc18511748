"""Notes a verdict's answer in the ledger: which tracks became plays, and what a person said of them."""

from msgspec import structs

from firmware.tracking.evidence.ledger import Ledger, plays_of_round
from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.evidence.tracks import Testimony
from firmware.tracking.history import History
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import Lay
from firmware.tracking.verdict import Verdict
from firmware.tracking.verdict.forks import ABOUT_THE_PLAYER
from scoring import Game, Shape

# The questions whose answer says who laid a tile, or whose a hand is
_NAME_A_PLAYER = (*ABOUT_THE_PLAYER, Ask.ORDER, Ask.HAND_SIZES, Ask.WHOSE_HAND)


def outcome_chosen(verdict: Verdict, game: Game) -> History | None:
    """The history that the log now is, or None if a person gave an answer of their own."""
    events = game.events
    return next((outcome for outcome in verdict.outcomes if outcome.game.events == events), None)


def note_answer(ledger: Ledger, verdict: Verdict, game: Game, *, has_changed: bool) -> None:
    """`game` is what came of the verdict, and `has_changed` says whether its log is another than before."""
    chosen = outcome_chosen(verdict, game)
    if has_changed:
        _tie_new_plays(ledger, verdict, chosen, game)
        ledger.forget_undone(verdict.proposal.tracks)
    else:
        _note_that_the_log_stands(ledger, verdict)
    is_overruled = chosen not in verdict.outcomes[:1]
    if verdict.proposal.ask is None and not is_overruled:
        return
    for play, laid in plays_of_round(game).items():
        track = ledger.tied.get(play)
        if track and track in verdict.about:
            _note_testimony(track.testimony, verdict.proposal.ask, is_overruled=is_overruled)
            # To ignore a sure change to the log is to say that its plays are credited rightly.
            insists_on_the_log = verdict.proposal.ask is None and not has_changed
            if verdict.proposal.ask in _NAME_A_PLAYER or insists_on_the_log or game.shape is Shape.HANDS:
                track.testimony.player = laid.player


def withdraw_answer(ledger: Ledger, proposal: Proposal) -> None:
    """Undo `note_answer` for an answer that left the log as it was. Any other is undone by the log itself."""
    for track, testimony in ledger.testimony_before.pop(proposal.key, {}).items():
        track.testimony = testimony
    if proposal.ask is Ask.WRONG_OPENER:
        ledger.opener_stands = False
    elif proposal.ask is Ask.OVERLOOKED:
        ledger.denied_gaps -= set(proposal.tiles)


def _note_that_the_log_stands(ledger: Ledger, verdict: Verdict) -> None:
    """Note what a person has refused, and keep what `withdraw_answer` needs."""
    proposal = verdict.proposal
    testimonies = {track: structs.replace(track.testimony) for track in verdict.about}
    ledger.testimony_before[proposal.key] = testimonies
    if proposal.ask is Ask.WRONG_OPENER:
        ledger.opener_stands = True
    elif proposal.ask is Ask.OVERLOOKED:
        gaps = (track for track in verdict.about if track.clues.is_unseen)
        ledger.denied_gaps |= {likeliest_tile(gap.reading) for gap in gaps}


def _tie_new_plays(ledger: Ledger, verdict: Verdict, chosen: History | None, game: Game) -> None:
    """Tie each play that the answer has added to its track."""
    plays = plays_of_round(game)
    if not plays:
        return
    if chosen:
        ledger.adopt(plays, chosen.tied)
        for step in (history.step for history in chosen.path):
            if isinstance(step, Lay):
                step.track.testimony.untold_passes = len(step.missed_turns)
    elif verdict.about and len(plays) > len(ledger.plays) and game.shape is not Shape.HANDS:
        ledger.tied[list(plays)[-1]] = verdict.about[0]  # The person has said what the new tile really is.


def _note_testimony(testimony: Testimony, ask: Ask | None, *, is_overruled: bool) -> None:
    """`is_overruled` says that the person did not take the likeliest answer."""
    has_corrected_the_tile = is_overruled and ask not in ABOUT_THE_PLAYER
    if has_corrected_the_tile or ask is Ask.LET_STAND:
        testimony.is_certain = True
    if ask is Ask.UNCLEAR:
        testimony.reading_was_accepted = True
    if ask is Ask.TAKEN_BACK:
        testimony.stays_though_gone = True
