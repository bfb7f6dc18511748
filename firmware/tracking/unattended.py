"""Follows a game with nobody at the buttons: every proposal's likeliest answer is taken."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from firmware.tracking.proposals import Ask, Notice, Proposal
from firmware.tracking.told import Told
from firmware.tracking.tracker import Tracker, watcher_for
from hardware.camera import Frame
from scoring import Event, Game, Kind, Phase, ScoringError, Tile

_STILL_STEP = 1.0  # seconds that a photo stands for
_READING_TIME = 1.3  # how long something told waits for a tile that was laid before it
_PATIENCE = 4.0  # how long it waits to become legal
_LOTS = 10.0  # how long before "opens" a lone tile is somebody drawing lots
_MOST_STEPS = 500
_CALLS = (Kind.ANNOUNCE, Kind.CLAIM, Kind.WARN, Kind.CATCH)
_ENDINGS = (Kind.HAND, Kind.DOMINO, Kind.BLOCKED, Kind.VOID)
_SEEN_TOO = (Kind.PASS, Kind.TOPPLE, Kind.DOMINO, Kind.BLOCKED)


@dataclass(frozen=True)
class Play:
    player: str
    tile: Tile
    frame: int


@dataclass(frozen=True)
class Question:
    frame: int
    reason: str


class Unattended:
    """`told` holds what no camera sees, as frame numbers and lines of an events file."""

    def __init__(self, game: Game, told: Iterable[tuple[int, str]] = ()) -> None:
        self.game = game.copy()
        self.questions: list[Question] = []
        self.warnings: list[Question] = []
        self._notices: list[Notice] = []
        self._watcher, self._tracker = watcher_for(game), Tracker()
        self._coming = deque(Told.parse(frame, line, game) for frame, line in told)
        self._due: deque[tuple[float, Told]] = deque()
        self._accepted_at = [0] * len(game.events)  # the frame of each event that stands
        self._inferred: deque[tuple[float, Event]] = deque(maxlen=8)
        self._frame, self._time, self._step, self._still = 0, 0.0, _STILL_STEP, False
        self._opened = -1  # the round whose opener was told

    @property
    def plays(self) -> list[Play]:
        accepted = zip(self.game.events, self._accepted_at, strict=True)
        return [
            Play(str(event.player), event.tile, frame) for event, frame in accepted if event.kind is Kind.PLAY
        ]

    def see(self, frame: Frame) -> None:
        """Raises PictureError."""
        time = frame.index * _STILL_STEP if frame.time is None else frame.time
        self._tracker.see(self._watcher.look(frame.data, time, still=frame.still))
        if frame.index > self._frame:
            self._step = (time - self._time) / (frame.index - self._frame)
        self._frame, self._time, self._still = frame.index, time, frame.still
        while self._coming and self._coming[0].frame <= frame.index:
            self._due.append((time, self._coming.popleft()))
        self._settle(last=False)
        notices = self._tracker.notices(self.game)
        self.warnings += [Question(frame.index, each.value) for each in notices if each not in self._notices]
        self._notices = notices

    def finish(self) -> None:
        """The film is over, so nothing more is worth waiting for."""
        self._due.extend((self._time, told) for told in self._coming)
        self._coming.clear()
        self._settle(last=True)
        if self.game.phase is Phase.SHOWING:
            missing = ", ".join(self.game.to_show)
            self.questions.append(Question(self._frame, f"the film ends with no hand from {missing}"))

    def _settle(self, *, last: bool) -> None:
        for _ in range(_MOST_STEPS):
            proposals = self._tracker.proposals(self.game)
            if self._name_opener():
                proposals = self._tracker.proposals(self.game)
            over = last or (bool(self._due) and self._due[0][1].opens is not None)
            proposal = next((p for p in proposals[:1] if over or not p.tentative), None)
            if self._due and self._told_comes_first(proposal, last=last):
                self._take_told()
            elif proposal and not self._waits_for_told(proposal):
                self._accept(proposal)
            else:
                return

    def _round(self) -> int:
        return sum(each.ending is not None for each in self.game.rounds)

    def _name_opener(self) -> bool:
        """The first player opens, unless somebody is about to be named."""
        if self.game.phase is not Phase.OPENING or self._opened == self._round():
            return False
        upcoming = [told for _, told in self._due] + list(islice(self._coming, 1))
        lots = _LOTS / 5 if self._still else _LOTS
        soon = (told.opens for told in upcoming if (told.frame - self._frame) * self._step <= lots)
        named = next(filter(None, soon), None)
        self._tracker.expect_opener(named or self.game.players[0], after_lots=named is not None)
        return True

    def _is_legal(self, *events: Event, after: Proposal | None = None) -> bool:
        try:
            (after.answer.after(self.game) if after and after.answer else self.game).after(*events)
        except ScoringError:
            return False
        return True

    def _told_comes_first(self, proposal: Proposal | None, *, last: bool) -> bool:
        """People speak faster than the camera reads, so the order is taken from the rules, then the clock."""
        when, told = self._due[0]
        event, waited = told.event, self._time - when
        if told.opens:  # It waits for the last round to be settled, unless this one has just begun.
            ready = self._is_late_opener() or last or waited > _PATIENCE
            return self.game.phase is Phase.OPENING or (ready and not proposal)
        if event is None:
            return not (told.shows and proposal and proposal.since <= when and not proposal.confirm)
        if self._was_inferred(event):
            return True
        legal = self._is_legal(event)
        if proposal is None:
            calm = self._still or not self._tracker.busy or waited >= _READING_TIME
            return last or (calm if legal else waited >= (0 if self._still else _PATIENCE) + self._still)
        if event.kind in _CALLS or not legal:
            return legal and proposal.since > when + (0 if self._still else _READING_TIME)
        if proposal.ask is Ask.HANDS_MISSING or (proposal.answer and event in proposal.answer.events):
            return True
        if not self._is_legal(event, after=proposal):
            return (
                event.kind is not Kind.DOMINO or proposal.since > when + _READING_TIME or not proposal.tracks
            )
        return proposal.since > when + (0 if self._still else 2.2 * self._step)

    def _waits_for_told(self, proposal: Proposal) -> bool:
        """A question can wait for the line that is about to answer it."""
        if proposal.ask is None or proposal.answer is None or not self._coming:
            return False
        told = self._coming[0]
        kind, wait = told.event and told.event.kind, (told.frame - self._frame) * self._step
        if proposal.ask in (Ask.HANDS_MISSING, Ask.WHO_WENT_OUT):
            return kind in _ENDINGS and wait < 3 * _LOTS
        kinds = {event.kind for event in proposal.answer.events} & set(_SEEN_TOO)
        return kind in kinds and wait < _PATIENCE / 2 and not self._still

    def _is_late_opener(self) -> bool:
        game = self.game
        young = len(game.table) < 2 * len(game.players) + 2 and all(game.hand_sizes.values())
        return game.phase is Phase.PLAYING and self._opened != self._round() and young

    def _credit_from(self, opener: str) -> None:
        """Move every play of the round round the table, so that the first is the opener's."""
        game, seats = self.game, self.game.players
        start = next(at for at, step in enumerate(game.steps) if step.round == game.steps[-1].round)
        first = next((str(event.player) for event in game.events[start:] if event.player), opener)
        shift = seats.index(opener) - seats.index(first)
        events = [
            replace(event, player=seats[(seats.index(str(event.player)) + shift) % len(seats)])
            if event.kind is Kind.PLAY
            else event
            for event in game.events[start:]
        ]
        try:
            self.game = game.copy(start).after(*events)
        except ScoringError as error:
            self.questions.append(Question(self._frame, f"'{opener}: opens' was left out: {error}"))

    def _was_inferred(self, event: Event) -> bool:
        return any(seen == event and self._time - when < _PATIENCE for when, seen in self._inferred)

    def _take_told(self) -> None:
        _, told = self._due.popleft()
        if told.opens:
            if self._is_late_opener():
                self._credit_from(told.opens)
            self._opened = self._round()
            self._tracker.opens(told.opens)
        elif told.shows:
            self._tracker.shows(told.shows)
        elif told.event and self._was_inferred(told.event):
            self._inferred.remove(next(entry for entry in self._inferred if entry[1] == told.event))
        elif told.event:
            try:
                self._become(self.game.after(told.event))
            except ScoringError as error:
                self.questions.append(Question(self._frame, f"'{told.text}' was left out: {error}"))

    def _accept(self, proposal: Proposal) -> None:
        if proposal.ask is not None:
            self.questions.append(Question(self._frame, proposal.reason))
        if proposal.answer is not None:
            self._become(proposal.answer.after(self.game))
            self._inferred.extend((self._time, e) for e in proposal.answer.events if e.kind in _SEEN_TOO)
        self._tracker.answered(proposal, self.game)

    def _become(self, game: Game) -> None:
        pairs = zip(self.game.events, game.events, strict=False)
        same = next((index for index, (old, new) in enumerate(pairs) if old != new), None)
        kept = self._accepted_at[: len(game.events) if same is None else same]
        self._accepted_at = kept + [self._frame] * (len(game.events) - len(kept))
        self.game = game
