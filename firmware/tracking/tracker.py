"""The package's entry point. It follows a game from round to round, and keeps what people have answered.

The caller gives it each view with `see`, asks for `proposals`, and reports each answer with `answered`.
"""

from dataclasses import replace

from firmware.tracking.evidence.ledger import Ledger
from firmware.tracking.evidence.leftovers import Leftovers
from firmware.tracking.evidence.opening import NamedOpener
from firmware.tracking.evidence.restart import store_places
from firmware.tracking.memory import Memory, recalled_ledger, remembered
from firmware.tracking.proposals import Ask, Notice, Proposal
from firmware.tracking.round import RoundTracker
from firmware.tracking.thresholds import SECONDS
from firmware.tracking.verdict import Findings, Verdict
from scoring import Event, Game, Kind, Phase, Shape
from vision.watching import TableView, Watcher

_ENDINGS = (Kind.VOID, Kind.HAND, Kind.TOPPLE, Kind.DOMINO, Kind.BLOCKED)
_NOTHING_REMEMBERED = Memory()


def watcher_for(game: Game) -> Watcher:
    """The watcher whose views a tracker of this game takes. It may run on another thread."""
    return Watcher(
        int(game.options["set"]),
        is_a_pile=game.traits.tiles_repeat,
        markers=game.shape is Shape.TRAINS,
        is_a_row=game.shape is Shape.ROW,
    )


class Tracker:
    """Follows one game. `memory` is what `memory()` gave before a restart, or `seating()` in another game."""

    def __init__(self, memory: Memory = _NOTHING_REMEMBERED) -> None:
        self._round = RoundTracker(recalled_ledger(memory), memory.seats)
        self._leftovers = Leftovers()
        self._view = TableView()
        self._events: tuple[Event, ...] | None = None  # the log as it was last seen
        self._opener: NamedOpener | None = None
        self._findings = Findings([])
        self._reconsidered: set[str] = set()  # the keys of the proposals whose answers were undone
        self._table_was_swept = memory.table_was_swept
        # With no layout to go by, a restart may hide that the camera or the players have moved.
        self._round.collector.camera_may_have_moved = not (memory.seats_are_fresh or memory.plays)
        self._is_stale = True  # The findings must be made again.
        self._changed_at = 0.0  # when the view or the log last changed

    # What the camera sees, and what people say

    def see(self, view: TableView) -> None:
        """Take the watcher's latest view. Nothing is worked out until `proposals` is called."""
        last = self._view
        table_has_changed = view != replace(last, time=view.time)
        clock_was_restarted = view.time < last.time
        if table_has_changed or clock_was_restarted:
            self._changed_at = max(view.time, last.time)
        # Some findings depend on how long a tile has lain. `quiet` is the longest of those waits.
        if last.time - self._changed_at <= SECONDS.quiet:
            self._is_stale = True
        camera_was_moved = view.setup != last.setup and last.plane is not None
        if camera_was_moved:
            store_places(self._round.ledger.tied.values())
            if not self._round.ledger.tied:
                self._round.collector.camera_may_have_moved = True
        self._view = view

    def opens(self, player: str | None) -> None:
        """The answer to "Who opens?" for this round, or None while nobody has said."""
        if player == (self._opener.player if self._opener else None):
            return
        self._opener = NamedOpener(player, self._view.time) if player else None
        self._note_change()
        if player and self._events is not None:
            # Undoing a wrong opener also undid the tiles laid since, and those are welcome back.
            self._round.ledger.undone.clear()

    def shows(self, players: tuple[str, ...]) -> None:
        """Who has said, since the last tile, that they show a hand. Their groups come in this order."""
        if players != self._round.collector.named:
            self._round.collector.named = players
            self._note_change()

    def credits(self, player: str) -> None:
        """A person has said who laid the first of the proposed tiles."""
        first_play = next((verdict for verdict in self._findings.verdicts if verdict.is_a_play), None)
        if first_play:
            first_play.about[0].testimony.player = player
            self._note_change()

    def answered(self, proposal: Proposal, game: Game) -> Verdict:
        """The proposal was accepted, corrected or dismissed, which led to `game`. Returns its verdict."""
        has_changed = game.events != self._events
        verdicts = (
            verdict for verdict in self._findings.verdicts if _is_the_same(verdict.proposal, proposal)
        )
        verdict = next(verdicts, Verdict(proposal))
        self._round.take_answer(verdict, game, has_changed=has_changed)
        # An ignored misfit is still followed, since play may yet go on from it.
        is_ignored = not has_changed and proposal.ask not in (Ask.MISFIT, Ask.REPEATED)
        if is_ignored or game.shape in (Shape.PILE, Shape.HANDS):
            self._leftovers.dismiss(track for track in self._view.tracks if track.id in proposal.tracks)
        self._follow_log(game, by_person=False)
        return verdict

    def reconsider(self, proposal: Proposal) -> None:
        """Its answer was undone, so it is proposed again, though never as sure."""
        self._round.take_back_answer(proposal)
        self._reconsidered.add(proposal.key)
        self._leftovers.recall(proposal.tracks)
        self._note_change()

    # What comes of it

    def proposals(self, game: Game) -> list[Proposal]:
        """What the table shows beyond the log, in order. Each assumes the answers of those before it."""
        if game.events != self._events:
            self._follow_log(game, by_person=True)
        if self._is_stale:
            self._findings = Findings([]) if game.finished else self._find(game)
            self._is_stale = False
        return [verdict.proposal for verdict in self._findings.verdicts]

    def notices(self, game: Game) -> list[Notice]:
        """Warnings about the camera's view, which need no answer."""
        self.proposals(game)
        notices = []
        if self._round.an_end_is_near_the_edge:
            notices.append(Notice.NEAR_EDGE)
        if self._view.too_small:
            notices.append(Notice.TOO_SMALL)
        return notices

    def knows_seats(self, game: Game) -> bool:
        """Whether the arms can be left to tell who opens. If they leave a doubt, that is asked later."""
        seats = self._round.first_seats(game)
        most_have_played = len(seats.clues) > len(seats.players) / 2
        return not self._round.collector.camera_may_have_moved and (seats.are_known or most_have_played)

    @property
    def busy(self) -> bool:
        """Whether a tile is being laid or read."""
        return self._view.settling or self._findings.a_tile_is_held

    def memory(self) -> Memory:
        """What to store for a restart: where each tile lies, how it came there, and where people sit."""
        return remembered(
            self._round.ledger, self._round.first_seat_clues, table_was_swept=self._table_was_swept
        )

    def seating(self) -> Memory:
        """Only where the players sit, for their next game."""
        are_fresh = bool(self._round.ledger.tied) or not self._round.collector.camera_may_have_moved
        return Memory(seats=dict(self._round.seat_clues), seats_are_fresh=are_fresh)

    def _find(self, game: Game) -> Findings:
        self._leftovers.follow(self._view)
        findings = self._round.follow(game, self._view, self._leftovers.ids, self._opener)
        return findings._replace(verdicts=[self._unsure_if_undone(verdict) for verdict in findings.verdicts])

    def _unsure_if_undone(self, verdict: Verdict) -> Verdict:
        """The same verdict, but one that needs a press if a person has undone it before."""
        proposal = verdict.proposal
        if proposal.ask is None and self._round.ledger.has_undone(proposal.tiles, proposal.tracks):
            return verdict._replace(proposal=replace(proposal, ask=Ask.UNDONE))
        if proposal.key in self._reconsidered and not verdict.is_a_play:
            return verdict._replace(proposal=replace(proposal, confirm=True))
        return verdict

    def _note_change(self) -> None:
        self._is_stale = True
        self._changed_at = self._view.time

    # From round to round

    def _follow_log(self, game: Game, *, by_person: bool) -> None:
        """The log has changed: `by_person`, or else by the answer to a proposal."""
        before = self._events
        events = self._events = game.events
        self._note_change()
        if before is None:
            if _is_between_rounds(game) and not self._table_was_swept:
                self._leftovers.begin_on_a_used_table()
        elif self._has_round_ended(game, before, by_person=by_person):
            self._begin_next_round(game)
        elif game.table and not self._round.ledger.plays and len(events) < len(before):
            self._leftovers.reopen_round()  # The end of the round was undone.
        added = () if before is None else events[len(before) :]
        self._round.collector.follow_log(game, added, self._view.time, by_person=by_person)

    def _has_round_ended(self, game: Game, before: tuple[Event, ...], *, by_person: bool) -> bool:
        """Whether the change from `before` ended a round. To undo a round's first tile does not."""
        if not _is_between_rounds(game):
            return False
        if game.shape is Shape.HANDS:
            return len(game.events) > len(before)
        is_an_undo = by_person and len(game.events) < len(before)
        return bool(self._round.ledger.plays) and not is_an_undo

    def _begin_next_round(self, game: Game) -> None:
        last = self._round
        swept_at = last.collector.swept_at
        self._table_was_swept = swept_at is not None and game.shape is not Shape.HANDS
        self._leftovers.end_round(self._view, swept_at)
        self._reconsidered.clear()
        self._round = RoundTracker(Ledger(), last.seat_clues)
        self._round.ledger.passes_are_pressed = last.ledger.passes_are_pressed


def _is_the_same(found: Proposal, answered: Proposal) -> bool:
    """Whether they are one proposal. A redo answers it as it was before its undo made it need a press."""
    return replace(found, confirm=answered.confirm) == answered


def _is_between_rounds(game: Game) -> bool:
    """Whether the log's last event has ended a round."""
    events = game.events
    return bool(events) and events[-1].kind in _ENDINGS and not game.table and game.phase is not Phase.SHOWING
