"""What the camera shows beyond the log, and what of that must outlast a restart."""

from typing import NamedTuple

from firmware.store.memory import SavedCount, TableMemory
from firmware.tracking import Answer, Ask, Memory, Notice, Proposal, Tracker, Verdict
from scoring import Game, Kind, Phase, Tile, parse_event
from vision.watching import TableView, Visibility


class Found(NamedTuple):
    """All that the camera adds to a prompt."""

    waiting: tuple[Proposal, ...] = ()
    """In the order in which they were laid."""
    guess: Proposal | None = None
    """A doubtful guess that play has stopped, which must not take over from a round still going on."""
    notices: tuple[Notice, ...] = ()
    seats_known: bool = False
    """Whether the arms will tell who opens."""
    has_camera: bool = False


class Readings:
    """The tracker, and what people have answered to its proposals. It resumes from `memory`."""

    def __init__(self, memory: TableMemory, game: Game, view: TableView | None = None) -> None:
        remembered = Memory.from_json(memory.tracker)
        self.tracker = Tracker(remembered)
        self.found = Found()
        self.failure: Exception | None = None
        self.busy = view is not None and view.settling
        """Whether a tile is being laid or read."""
        self.heeded: str | None = None
        """The key of a guess that somebody has asked to see."""
        self.view: TableView | None = None
        self._has_camera = bool(remembered.plays)
        self._count = memory.hands
        self._counted_after = game.events  # the log that the count follows
        self._count_is_recalled = True  # It is from before a restart, and has not been answered.
        self._ignored: list[Proposal] = []  # since the table was last empty
        self._ignored_before = set(memory.ignored)  # their gists, from before a restart
        if view is not None:
            self.see(view)

    @property
    def players(self) -> list[str]:
        """Who laid each tile that waits."""
        answers = (proposal.answer for proposal in self.found.waiting if proposal.answer)
        return [str(event.player) for answer in answers for event in answer.events if event.kind is Kind.PLAY]

    def see(self, view: TableView) -> None:
        self.view = view
        self._has_camera = True
        self.tracker.see(view)

    def answered(self, proposal: Proposal, game: Game, *, changed: bool) -> Verdict:
        """`game` is what came of it, and `changed` says whether its log is another than before."""
        self._count_is_recalled = False
        if changed:
            self._ignored_before.clear()
            if not game.table:
                self._ignored.clear()
        else:
            self._ignored.append(proposal)
            self._ignored_before.discard(_gist(proposal))
        return self.tracker.answered(proposal, game)

    def reconsider(self, proposal: Proposal) -> None:
        self._ignored = [each for each in self._ignored if each != proposal]
        self.tracker.reconsider(proposal)

    def still_ignored(self) -> tuple[str, ...]:
        """The gists of the proposals that were ignored, and whose tiles are still on the table."""
        tracks = self.view.tracks if self.view else ()
        on_the_table = {track.id for track in tracks if track.visibility is not Visibility.GONE}
        gists = {_gist(each) for each in self._ignored if on_the_table.issuperset(each.tracks)}
        return tuple(sorted(gists | self._ignored_before))

    def hands(self, game: Game) -> SavedCount | None:
        """The camera's count of the hands, unless the log has changed since it was made."""
        return self._count if self._counted_after == game.events else None

    def look(self, game: Game, opener: str | None, showing: tuple[str, ...], *, paused: bool) -> Found:
        """Ask the tracker what the table shows beyond this log. While `paused`, nothing is proposed."""
        self.tracker.opens(opener)
        self.tracker.shows(showing)
        proposals: list[Proposal] = []
        notices: list[Notice] = []
        try:
            if self.view is not None and not paused:
                proposals = self._proposals(game)
                notices = self.tracker.notices(game)
                self.failure = None
            if not paused:
                proposals = self._with_the_count(proposals, game)
        except Exception as error:  # noqa: BLE001 - The buttons go on, where a restart would meet the same table.
            self.failure = error
            self._count_is_recalled = False
        guesses = [each for each in proposals if _is_guess(each) and each.key != self.heeded]
        self.found = Found(
            waiting=tuple(each for each in proposals if each not in guesses),
            guess=next(iter(guesses), None),
            notices=tuple(notices),
            seats_known=game.phase is Phase.OPENING and self.tracker.knows_seats(game),
            has_camera=self._has_camera,
        )
        return self.found

    def _proposals(self, game: Game) -> list[Proposal]:
        """The tracker's, less those that were ignored before a restart."""
        proposals = self.tracker.proposals(game)
        for proposal in proposals:
            if self._ignored_before and _gist(proposal) in self._ignored_before:
                self.answered(proposal, game, changed=False)
                return self._proposals(game)
        return proposals

    def _with_the_count(self, proposals: list[Proposal], game: Game) -> list[Proposal]:
        """Keep a count of the hands that heads the proposals, so that it can be stored.

        With none, a count from before a restart takes the place of all the proposals, until it is answered.
        """
        kept = self.hands(game)
        if proposals and _is_worth_storing(proposals[0]):
            is_new = kept is None or proposals[0] not in self.found.waiting
            if is_new:
                self._count = _as_saved(proposals[0])
                self._counted_after = game.events
                self._count_is_recalled = False
        elif kept and self._count_is_recalled:
            return [_as_proposal(kept, game)]
        elif kept:
            self._count = None
        return proposals


def is_count(proposal: Proposal) -> bool:
    return proposal.answer is not None and any(event.kind is Kind.HAND for event in proposal.answer.events)


def is_sure(proposal: Proposal) -> bool:
    """Whether it may be accepted with nobody looking."""
    needs_a_person = proposal.ask is not None or proposal.confirm
    return proposal.answer is not None and not needs_a_person and not proposal.tentative


def _as_saved(count: Proposal) -> SavedCount:
    answers = [answer for answer in (count.answer, *count.choices) if answer]
    return SavedCount(
        answers=tuple((answer.undo, *map(str, answer.events)) for answer in answers),
        sure=is_sure(count),
        ask=count.ask.name if count.ask else None,
        tiles=tuple((tile.high, tile.low) for tile in count.tiles),
    )


def _as_proposal(count: SavedCount, game: Game) -> Proposal:
    answers = []
    for undo, *lines in count.answers:
        events = tuple(parse_event(str(line), game.everyone) for line in lines)
        answers.append(Answer(events, int(undo)))
    likeliest, *others = answers
    ask = Ask[count.ask] if count.ask else None
    tiles = tuple(Tile(*pips) for pips in count.tiles)
    return Proposal("recalled hands", likeliest, ask, tiles, tuple(others), confirm=not count.sure)


def _gist(proposal: Proposal) -> str:
    """What it is about, without the numbers of its tracks, which a restart changes."""
    return " ".join(map(str, sorted(proposal.tiles))) if proposal.tracks else proposal.key


def _is_worth_storing(proposal: Proposal) -> bool:
    is_half_seen = proposal.tentative and proposal.ask is not None
    return is_count(proposal) and not is_half_seen


def _is_guess(proposal: Proposal) -> bool:
    """Whether it is only a doubtful guess that the round is over."""
    is_in_doubt = proposal.tentative and proposal.ask is not None
    if proposal.answer is None or not is_in_doubt:
        return False
    kinds = {event.kind for event in proposal.answer.events}
    return Kind.BLOCKED in kinds or (Kind.DOMINO in kinds and proposal.ask is Ask.UNCLEAR)
