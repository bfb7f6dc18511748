"""Gathers the facts of one round, for whatever shape of table it has."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from firmware.tracking.evidence.facts import Fact, HandsShown, PassShown, RoundBegan
from firmware.tracking.evidence.gaps import Gaps
from firmware.tracking.evidence.ledger import Ledger
from firmware.tracking.evidence.log import LAYING
from firmware.tracking.evidence.markers import Markers
from firmware.tracking.evidence.opening import NamedOpener, first_tiles
from firmware.tracking.evidence.pile import Pile
from firmware.tracking.evidence.plays import facts_of_layout, logged_facts
from firmware.tracking.evidence.row import Row
from firmware.tracking.evidence.shown import ShownTiles
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.sweep import Sweep
from firmware.tracking.evidence.takebacks import mark_tiles_taken_back
from firmware.tracking.evidence.tally import Tally
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.evidence.tries import Tries
from firmware.tracking.thresholds import SECONDS
from scoring import Event, Game, Kind, Phase, Shape
from vision.watching import TableView


class Evidence(NamedTuple):
    """The facts of a round, in order."""

    of_play: Sequence[Fact]
    of_ending: Sequence[Fact] = ()
    """Those that follow, and may show that the round is over."""
    somebody_shows: bool = False
    """Whether a player has said that they show a hand, so that new tiles are no plays."""


class Collector:
    """Lasts for one round. For each view, call `follow_view` and give its snapshot to `evidence`."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.named: tuple[str, ...] = ()
        """Who has said, since the last play, that they show a hand."""
        self.camera_may_have_moved = False
        """Whether it may have been moved between two rounds, when no layout could show by how much."""
        self._tally = Tally()
        self._pile = Pile()
        self._row = Row()
        self._gaps = Gaps()
        self._sweep = Sweep()
        self._shown = ShownTiles()
        self._markers = Markers()
        self._tries = Tries()
        self._last_play_at = 0.0
        self._last_told_at = 0.0  # when a person last pressed a pass
        self._layout_facts: list[Fact] = []
        self._layout_basis: object = None  # all that those were made from

    @property
    def swept_at(self) -> float | None:
        """When the round's tiles began to be cleared away, or None. No shown hand is later than this."""
        if self._sweep.began_at is None:
            return self._tally.taken_away_at
        return max(self._sweep.began_at, self._shown.latest_at + SECONDS.same_moment)

    def follow_log(self, game: Game, added: Sequence[Event], time: float, *, by_person: bool) -> None:
        """Take a change to the log. `added` are its new events, and `time` is now."""
        self.ledger.follow_log(game)
        kinds = [event.kind for event in added]
        if Kind.PASS in kinds and by_person:
            self.ledger.passes_are_pressed = True
            self._last_told_at = time
        elif Kind.PASS in kinds[:-1] and kinds[-1] is not Kind.PASS:  # It was inferred from a play.
            self.ledger.passes_are_pressed = False
        if game.table and any(kind in LAYING for kind in kinds):
            track = self.ledger.tied.get(list(self.ledger.plays)[-1])
            self._last_play_at = track.clues.came_at if track else time

    def forget(self, ids: Collection[int]) -> None:
        """These tracks have been dealt with, though they may have left the view since they were seen."""
        self._tally.forget(ids)
        self._pile.forget(ids)

    def follow_view(self, game: Game, view: TableView, ignored: set[int]) -> Snapshot:
        """Bring the ledger up to date. `ignored` are the ids of tracks that are no part of this round."""
        self.ledger.follow_view(game, view, ignored, self._last_play_at)
        return Snapshot(game, view, dict(self.ledger.tied), self.ledger.known, frozenset(ignored))

    def evidence(self, snapshot: Snapshot, opener: NamedOpener | None, answered: Collection[str]) -> Evidence:
        """The facts as they now stand. `answered` are the keys of proposals that have been dealt with."""
        match snapshot.game.shape:
            case Shape.ROW:
                return Evidence([self._began(), *self._row.facts(snapshot)])
            case Shape.PILE:
                return self._of_pile(snapshot, opener)
            case Shape.HANDS:
                return self._of_tally(snapshot)
            case _:
                return self._of_layout(snapshot, opener, answered)

    def _began(self, *, tiles_may_be_lots: bool = False) -> RoundBegan:
        return RoundBegan(
            tiles_may_be_lots=tiles_may_be_lots, camera_may_have_moved=self.camera_may_have_moved
        )

    def _of_pile(self, snapshot: Snapshot, opener: NamedOpener | None) -> Evidence:
        self._pile.follow(snapshot, self._last_play_at)
        plays = [*logged_facts(snapshot), *self._pile.arrivals(snapshot, opener)]
        return Evidence([self._began(), *plays], [self._pile.as_it_lies(snapshot)])

    def _of_tally(self, snapshot: Snapshot) -> Evidence:
        self._tally.follow(snapshot, self.named)
        pause = self._tally.pause(snapshot)
        return Evidence([self._began(), *self._tally.hands(snapshot)], [pause] if pause else [])

    def _of_layout(
        self, snapshot: Snapshot, opener: NamedOpener | None, answered: Collection[str]
    ) -> Evidence:
        game = snapshot.game
        hands = self._follow_hands(snapshot)
        play_goes_on = game.phase is not Phase.SHOWING and self._sweep.began_at is None
        mark_tiles_taken_back(snapshot, play_is_over=bool(hands or self.named) or not play_goes_on)
        for track in snapshot.loose:
            snapshot.known[track.id].clues.lies_across_a_play = snapshot.lies_across_a_play(track)
        loose = [snapshot.known[track.id] for track in snapshot.loose] if play_goes_on else []
        plays = self._plays(snapshot, loose, answered)
        if not game.table:
            return Evidence(
                [self._began(tiles_may_be_lots=True), *plays, first_tiles(snapshot, loose, opener)]
            )
        layout = self._sweep.fact(snapshot)
        return Evidence([self._began(), *plays], [hands, layout] if hands else [layout], bool(self.named))

    def _follow_hands(self, snapshot: Snapshot) -> HandsShown | None:
        """Follow the sweep and the tiles beside the layout. Returns those tiles' fact, if there are any."""
        last_play_at = self._last_play_at
        has_hands = bool(self._shown.since(last_play_at))
        is_counting = self._shown.are_being_counted(snapshot, last_play_at)
        self._sweep.follow(snapshot, has_hands=has_hands, is_counting=is_counting)
        hands_are_due = snapshot.game.phase is Phase.SHOWING or bool(self.named)
        self._shown.follow(snapshot, self._sweep, last_play_at, hands_are_due=hands_are_due)
        tiles = self._shown.hands(snapshot, last_play_at)
        if not tiles or not snapshot.game.table:
            return None
        is_cleared = self._sweep.has_cleared(snapshot)
        return HandsShown(
            tiles=tiles,
            named=tuple(dict.fromkeys(self.named)),
            is_cleared=is_cleared,
            play_is_over=hands_are_due or is_cleared,
            unread=self._shown.unread,
            is_quiet=all(snapshot.seconds_since(track.since) >= SECONDS.quiet for track in tiles),
        )

    def _passes_shown(self, snapshot: Snapshot, answered: Collection[str]) -> list[PassShown]:
        """The signs of a pass that the log does not account for yet."""
        is_blind = snapshot.game.traits.shape is Shape.OWN_LINES
        passes = self._tries.follow(snapshot, answered) if is_blind else self._markers.follow(snapshot)
        since = max(self._last_play_at, self._last_told_at)
        return [shown for shown in passes if shown.time >= since and shown.key not in answered]

    def _plays(self, snapshot: Snapshot, loose: list[KnownTrack], answered: Collection[str]) -> list[Fact]:
        """The facts of the round's play. They are made again only when something has changed."""
        passes = self._passes_shown(snapshot, answered)
        opener_stands = self.ledger.opener_stands
        denied = frozenset(self.ledger.denied_gaps)
        versions = [(track, track.version, track.is_settled) for track in (*loose, *snapshot.tied.values())]
        basis = snapshot.game.events, versions, passes, opener_stands, denied, frozenset(answered)
        if basis != self._layout_basis:
            self._layout_basis = basis
            has_own_lines = snapshot.game.shape is Shape.OWN_LINES  # Those lie apart, and no gap joins them.
            deduced = [] if has_own_lines else self._gaps.follow(list(snapshot.tied.values()), loose, denied)
            tracks = [*loose, *deduced]
            self._layout_facts = facts_of_layout(snapshot, tracks, passes, opener_stands=opener_stands)
        self._gaps.settle()
        return self._layout_facts
