"""Reconciles the table with the log, from scratch at every change of either."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from firmware.tracking import hands, openings, pile, plays, row
from firmware.tracking.board import Board, Place
from firmware.tracking.ledger import Ledger
from firmware.tracking.leftovers import Leftovers
from firmware.tracking.misread import misread
from firmware.tracking.openings import Opener
from firmware.tracking.overlooked import overlooked
from firmware.tracking.passes import TurnedUp, marker_key, marker_passes
from firmware.tracking.proposals import Ask, Notice, Proposal
from firmware.tracking.showing import Showing
from firmware.tracking.sweep import Sweep
from firmware.tracking.takebacks import takeback
from scoring import Event, Game, Kind, Phase, Shape, Tile
from vision.reading.pose import Pose
from vision.watching import TableView, Watcher

_MOST_PROPOSALS = 120
_LAYING = (Kind.PLAY, Kind.START, Kind.DEAL)

Step = tuple[Proposal, Board]


def watcher_for(game: Game) -> Watcher:
    """The watcher whose views a tracker of this game takes. It may run on another thread."""
    highest, repeats = int(game.options["set"]), game.traits.tiles_repeat
    return Watcher(highest, repeats=repeats, markers=game.shape is Shape.TRAINS, row=game.shape is Shape.ROW)


class Tracker:
    """Follows one game. `memory` is what `memory()` gave before a restart."""

    def __init__(self, memory: Mapping[str, Any] | None = None) -> None:
        self._ledger = Ledger(memory)
        self._view = TableView()
        self._sweep = Sweep()
        self._showing = Showing()
        self._events: tuple[Event, ...] | None = None
        self._opener: Opener | None = None
        self._named: list[str] = []
        self._answered: dict[str, None] = {}
        self._reconsidered: set[str] = set()
        self._leftovers = Leftovers()
        self._last_play = 0.0
        self._top: Pose | None = None
        self._turned_up = TurnedUp()

    def see(self, view: TableView) -> None:
        self._view = view

    def opens(self, name: str | None) -> None:
        """The answer to "Who opens?" for this round, or None while lots may still be drawn."""
        if name is None:
            self._opener = None
        elif self._opener is None or self._opener.name != name:
            self._opener = Opener(name, self._view.time)
            self._ledger.undone.clear()  # They left the log with the last answer, and come back with this.

    def shows(self, name: str) -> None:
        """Whose the next face-up group is."""
        self._named.append(name)

    @property
    def busy(self) -> bool:
        """Whether a tile is being laid or read."""
        return self._view.settling

    def memory(self) -> dict[str, Any]:
        """Where each tile lies, as JSON data."""
        return self._ledger.memory()

    def answered(self, proposal: Proposal, game: Game) -> None:
        """The proposal was accepted, corrected or dismissed, and `game` is the result."""
        ledger, changed = self._ledger, game.events != self._events
        if not (changed and proposal.lasting):
            self._answered[proposal.key] = None
        while len(self._answered) > 4 * _MOST_PROPOSALS:
            del self._answered[next(iter(self._answered))]
        tracks = [track for track in self._view.tracks if track.id in proposal.tracks]
        laid = [each.tile for each in game.table if each.tile not in ledger.table or game.traits.tiles_repeat]
        if changed and laid and len(tracks) == 1:
            offer = ledger.offered.get(laid[-1])
            if offer is None or offer.track != tracks[0].id:  # corrected to another tile
                ledger.offered[laid[-1]] = Place.of(tracks[0], laid[-1])
        if changed:
            for track in proposal.tracks:
                ledger.undone.pop(track, None)
        self._showing.forget(proposal.tracks)
        # A misfit stays in view, since play may yet go on from it.
        if game.shape in (Shape.PILE, Shape.HANDS) or not (changed or proposal.ask is Ask.MISFIT):
            self._leftovers.dismiss(tracks)
        self._follow(game)

    def reconsider(self, proposal: Proposal) -> None:
        """Its answer was undone, so it is proposed again, though never as sure."""
        self._answered.pop(proposal.key, None)
        self._reconsidered.add(proposal.key)
        self._leftovers.recall(proposal.tracks)

    def proposals(self, game: Game) -> list[Proposal]:
        """What the table shows beyond the log, in order. Each assumes the answers of those before it."""
        board = self._follow(game)
        proposals: list[Proposal] = []
        offered: dict[Tile, Place] = {}
        for proposal, after in self._steps(board):
            offered |= {
                tile: place for tile, place in after.places.items() if board.places.get(tile) is not place
            }
            if proposal.ask is None and self._ledger.was_undone(proposal.tracks, proposal.tiles):
                proposal = replace(proposal, ask=Ask.UNDONE)
            elif proposal.key in self._reconsidered and not proposal.lasting:
                proposal = replace(proposal, confirm=True)
            proposals.append(proposal)
        self._ledger.offered = offered
        return proposals

    def notices(self, game: Game) -> list[Notice]:
        raised = {
            Notice.NEAR_EDGE: self._follow(game).near_edge() and game.phase is Phase.PLAYING,
            Notice.TOO_SMALL: self._view.too_small,
        }
        return [notice for notice, holds in raised.items() if holds]

    # Keeping up with the log and the view

    def _follow(self, game: Game) -> Board:
        view = self._view
        if game.events != self._events:
            self._follow_log(game)
        self._leftovers.follow(view)
        ignored = self._leftovers.ids
        self._ledger.follow_view(game, view, ignored)
        if (
            game.shape is Shape.PILE
            and game.table
            and (place := self._ledger.places.get(game.table[-1].tile))
        ):
            self._top = place.pose
        board = Board(game, view, dict(self._ledger.places), frozenset(ignored))
        if game.shape is Shape.HANDS:
            self._showing.follow(board)
        elif game.shape not in (Shape.PILE, Shape.ROW):
            self._sweep.follow(
                board, self._last_play, hands_due=game.phase is Phase.SHOWING or bool(self._named)
            )
        return board

    def _follow_log(self, game: Game) -> None:
        first, before = self._events is None, self._events or ()
        self._events = game.events
        ended = (Kind.VOID, Kind.HAND, Kind.TOPPLE, Kind.DOMINO, Kind.BLOCKED)
        between = not game.table and bool(game.events) and game.events[-1].kind in ended
        between = between and game.phase is not Phase.SHOWING
        counted = game.shape is Shape.HANDS and len(game.events) > len(before)
        if between and (first or counted or (self._ledger.table and len(game.events) >= len(before))):
            self._new_round(first=first)
        elif game.table and not self._ledger.table and len(game.events) < len(before):
            self._leftovers.reopen_round()  # The end of the round was undone.
        laid = sum(event.kind in _LAYING for event in game.events) > sum(e.kind in _LAYING for e in before)
        self._ledger.follow_log(game, self._view)
        if laid and game.table:
            place = self._ledger.places.get(game.table[-1].tile)
            since = [track.since for track in self._view.tracks if place and track.id == place.track]
            self._last_play = max(self._last_play, *since) if since else self._view.time
            self._named = []

    def _new_round(self, *, first: bool) -> None:
        swept = self._showing.taken_away_at or self._sweep.broken_since
        self._leftovers.end_round(self._view, swept, first=first)
        self._showing = Showing()
        self._ledger.reset()
        self._reconsidered.clear()
        self._sweep, self._named, self._top, self._turned_up = Sweep(), [], None, TurnedUp()

    # Explaining the difference

    def _steps(self, board: Board) -> Iterator[Step]:
        keys: set[str] = set()
        first = True
        while len(keys) < _MOST_PROPOSALS:
            step = next((s for s in self._explanations(board, first=first) if s[0].key not in keys), None)
            if step is None:
                return
            proposal, after = step
            keys.add(proposal.key)
            if proposal.key not in self._answered:
                yield step
            elif proposal.answer:
                continue
            board = after
            if proposal.answer:
                first = False
                if not board.game.table and proposal.answer.events and board.game.shape is not Shape.ROW:
                    return  # The next round needs a cleared table.

    def _explanations(self, board: Board, *, first: bool) -> Iterator[Step]:
        game = board.game
        if game.finished:
            return
        opener = self._opener.name if self._opener else None
        if game.shape is Shape.ROW:
            yield from filter(None, [row.next_in_row(board)])
        elif game.shape is Shape.HANDS:
            if (hand := self._showing.next_hand(game, self._named)) and hand.answer:
                yield hand, board.after(hand.answer.after(game), {}, hand.tracks)
        elif game.shape is Shape.PILE:
            top = board.places.get(game.table[-1].tile) if game.table else None
            if game.turn or self._opener:
                yield from filter(
                    None, [pile.next_on_pile(board, top.pose if top else self._top, self._opener)]
                )
        elif not game.table:
            yield from filter(None, [openings.open_round(board, self._opener)])
        elif self._sweep.broken_since is not None:
            if self._sweep.cleared(board):
                yield self._round_end(board, over=True) or self._cleared(board)
            elif ending := self._round_end(board, over=False):
                yield ending
        else:
            ending = self._round_end(board, over=False)
            if game.phase is not Phase.SHOWING:
                yield from self._in_play(
                    board, None if game.turn else opener or game.seated[0], ending is not None, first
                )
            if ending:
                yield ending
            elif game.phase is Phase.PLAYING and (proposal := hands.blocked(game)):
                yield proposal, board

    def _in_play(self, board: Board, opener: str | None, hands_shown: bool, first: bool) -> Iterator[Step]:
        game = board.game
        if step := takeback(board):
            yield step
        if game.shape is Shape.TRAINS and first:
            for marker, proposal in marker_passes(board):
                if proposal is None or marker.time < self._last_play:
                    self._answered[marker_key(marker)] = None
                else:
                    yield proposal, board.after(proposal.answer.after(game) if proposal.answer else game, {})
        if game.traits.shape is Shape.OWN_LINES and first:
            yield from self._turned_up.passes(board, game.turn or opener, hands_due=bool(self._named))
        if first and (step := misread(board) or overlooked(board)):
            yield step
        if step := plays.next_play(board, opener):
            yield step
        if first and (step := openings.false_start(board)):
            yield step
        if game.shape is Shape.OWN_LINES:
            earlier = self._turned_up.in_earlier_turns(game)
            if not self._named and (step := openings.begin_own_line(board, earlier, opener)):
                yield step
        if not hands_shown and not self._named and (step := plays.misfit(board)):
            yield step

    def _round_end(self, board: Board, *, over: bool) -> Step | None:
        taken = {place.track for place in board.places.values()}
        shown = [track for track in self._sweep.shown(board, self._last_play) if track.id not in taken]
        proposal = hands.count_hands(board.game, shown, self._named, over=over)
        if proposal is None or proposal.answer is None:
            return None
        return proposal, board.after(proposal.answer.after(board.game), {}, proposal.tracks)

    def _cleared(self, board: Board) -> Step:
        proposal = hands.cleared(board.game, self._sweep.broken_since or 0)
        assert proposal.answer is not None
        return proposal, board.after(proposal.answer.after(board.game), {})
