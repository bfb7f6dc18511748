"""Follows one round: its evidence is put to the search, and the leading histories to the verdict."""

from collections.abc import Mapping

from firmware.tracking.answers import note_answer, outcome_chosen, withdraw_answer
from firmware.tracking.costs import price_of
from firmware.tracking.evidence.collector import Collector, Evidence
from firmware.tracking.evidence.ledger import Ledger
from firmware.tracking.evidence.log import round_start
from firmware.tracking.evidence.opening import NamedOpener
from firmware.tracking.evidence.restart import forget_stored_clues, turn_since_restart, turn_stored_clues
from firmware.tracking.history import History
from firmware.tracking.proposals import Proposal
from firmware.tracking.search import Search
from firmware.tracking.seats import SeatClue, Seats, turned
from firmware.tracking.shapes import steps_for
from firmware.tracking.thresholds import SEATING
from firmware.tracking.verdict import Findings, Leading, Verdict, judge
from scoring import Game, Phase, Shape
from vision.watching import TableView


class RoundTracker:
    """Lasts for one round. `seat_clues` are what earlier rounds have shown of each player's seat."""

    def __init__(self, ledger: Ledger, seat_clues: Mapping[str, tuple[SeatClue, ...]]) -> None:
        self.ledger = ledger
        self.collector = Collector(ledger)
        self.first_seat_clues = seat_clues
        """What was known of the seats when the round began."""
        self.seat_clues = seat_clues
        """The same, with what this round has shown."""
        self.answered: set[str] = set()
        """The keys of the proposals that have been dealt with."""
        self.an_end_is_near_the_edge = False
        self._first_seats = Seats()
        self._search: Search | None = None
        self._search_basis: object = None  # all that the search's first history was made from
        self._leading = Leading((), ())

    def first_seats(self, game: Game) -> Seats:
        """The seats of those who play now, as they were known when the round began."""
        if self._first_seats.players != game.seated:
            clues = {name: own for name, own in self.first_seat_clues.items() if name in game.seated}
            self._first_seats = Seats(game.seated, clues)
        return self._first_seats

    def follow(self, game: Game, view: TableView, ignored: set[int], opener: NamedOpener | None) -> Findings:
        """What there is to propose now. `ignored` are the ids of tracks that are no part of this round."""
        snapshot = self.collector.follow_view(game, view, ignored)
        self._turn_seats_with_the_camera(game)
        evidence = self.collector.evidence(snapshot, opener, self.answered)
        leading = self._explain(game, evidence, opener)
        self.seat_clues = leading.loyal.seats.clues
        self.an_end_is_near_the_edge = game.phase is Phase.PLAYING and snapshot.has_an_end_near_the_edge()
        return judge(leading, evidence, snapshot, self.answered)

    def take_answer(self, verdict: Verdict, game: Game, *, has_changed: bool) -> None:
        """Learn from the answer to a verdict, which led to `game`. `has_changed` is about its log."""
        is_proposed_again_if_lost = has_changed and verdict.proposal.lasting
        if not is_proposed_again_if_lost:
            self.answered.add(verdict.proposal.key)
        if chosen := outcome_chosen(verdict, game):
            self.seat_clues = chosen.seats.clues
        note_answer(self.ledger, verdict, game, has_changed=has_changed)
        self.collector.forget(verdict.proposal.tracks)

    def take_back_answer(self, proposal: Proposal) -> None:
        """Undo `take_answer`, so that the proposal can be made again."""
        self.answered.discard(proposal.key)
        withdraw_answer(self.ledger, proposal)

    def _turn_seats_with_the_camera(self, game: Game) -> None:
        """After a restart, turn all that is known of the seats by as much as the layout seems turned."""
        tied = self.ledger.tied
        in_sight = [tied[play] for play in self.ledger.plays_in_sight(game) if play in tied]
        degrees = turn_since_restart(in_sight)
        if degrees is None:
            return
        # A pile's top alone shows that the camera has moved, but not surely by how much: it may be a double.
        seats_are_lost = game.shape is Shape.PILE and abs(degrees) > SEATING.next_seat
        if seats_are_lost:
            forget_stored_clues(tied.values())
            self.first_seat_clues = {}
        else:
            turn_stored_clues(tied.values(), degrees)
            self.first_seat_clues = {
                player: tuple(turned(clue, degrees) for clue in clues)
                for player, clues in self.first_seat_clues.items()
            }
        self._first_seats = Seats()
        self._search = None

    def _explain(self, game: Game, evidence: Evidence, opener: NamedOpener | None) -> Leading:
        beams = self._search_of(game, opener).explain([*evidence.of_play, *evidence.of_ending])
        of_play = beams[len(evidence.of_play) - 1]
        if self._leading.of_play is not of_play or self._leading.at_end is not beams[-1]:
            self._leading = Leading(of_play, at_end=beams[-1])
        return self._leading

    def _search_of(self, game: Game, opener: NamedOpener | None) -> Search:
        """The round's search. It starts afresh only if the opener, or the log before this round, changes."""
        events = game.events
        start = round_start(game)
        opener_in_the_log = events[start].player if start < len(events) else None
        basis = game.options, events[:start], opener and opener.player, opener_in_the_log
        if self._search is None or basis != self._search_basis:
            before = game.copy(start)
            seats = self.first_seats(before)
            if opener:
                openers = [opener.player]
            else:
                openers = [opener_in_the_log or before.suggested_opener or before.seated[0]]
                openers += before.seated if seats.clues else ()  # Then the arms can say otherwise.
            self._search = Search(History(before, seats, tuple(dict.fromkeys(openers))), steps_for, price_of)
            self._search_basis = basis
        return self._search
