"""Stands in for the people in a film: it presses their cues, and takes each question's first answer.

It decides only when to press, and never corrects a reading, so the score is the table's own. People speak
faster than the camera reads, so the order of a cue and a reading is taken from the rules, then the clock.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from firmware.stand_in.cues import Cue, Shows
from firmware.table.commands import Choose, Command, Hold, Opens, Outcome
from firmware.table.corrections import CALLS, shared_length
from firmware.table.dialogue import YES, Pick, Review
from firmware.table.hints import rounds_ended
from firmware.table.prompts import Offer, Role, Topic
from firmware.table.table import Table
from firmware.tracking import Ask, Proposal
from scoring import Event, Game, Kind, Phase, ScoringError, Shape

STILL_SECONDS = 1.0
"""What a photo stands for."""

# In seconds
_READING_TIME = 1.3  # for which a cue waits for a tile that was laid before it
_PATIENCE = 4.0  # for which it waits to become legal, or for the tile that it announces
_ANSWERING_TIME = 2.0  # for which a question waits for the cue that answers it
_COUNTING_TIME = 30.0  # the same, for a question about how a round ended
_LOTS = 10.0  # before "opens", in which a lone tile is somebody drawing lots
_LOTS_IN_PHOTOS = 2.0

_FRAMES_TO_READ = 2.2  # A tile that is first seen so soon after a cue was laid before it.
_SIGHTINGS_KEPT = 8
_ENDINGS = (Kind.HAND, Kind.DOMINO, Kind.BLOCKED, Kind.VOID)
_SEEN_TOO = (Kind.PASS, Kind.STUCK, Kind.TOPPLE, Kind.DOMINO, Kind.BLOCKED)


class Asked(NamedTuple):
    frame: int
    reason: str


class _Due(NamedTuple):
    """A cue whose frame has come, at this time."""

    time: float
    cue: Cue


class _Sighting(NamedTuple):
    """An event that people may press, and that the camera found by itself at this time."""

    time: float
    event: Event


class StandIn:
    """`send` takes commands to `table`. `cues` are frame numbers and lines of an events file.

    Call `before` a frame is observed and, once it has been, `act` for as long as that does something.
    """

    def __init__(
        self, table: Table, send: Callable[[Command], Outcome], cues: Iterable[tuple[int, str]]
    ) -> None:
        self.questions: list[Asked] = []
        self._table = table
        self._send = send
        self._coming = deque(Cue.parse(frame, line, self._game) for frame, line in cues)
        self._due: deque[_Due] = deque()
        self._events = self._game.events  # the log as it was last seen
        self._sightings: deque[_Sighting] = deque(maxlen=_SIGHTINGS_KEPT)
        self._frame = 0
        self._time = 0.0
        self._seconds_a_frame = STILL_SECONDS
        self._is_still = False
        self._film_is_over = False
        self._round_opened = -1  # the round whose opener was cued
        self._has_its_tile: Cue | None = None  # It has waited for one tile, so it is not about a later one.

    @property
    def _game(self) -> Game:
        return self._table.prompt().game

    def before(self, frame: int, time: float, *, still: bool) -> None:
        """Take the cues that are due by this frame. Readings are held back while any waits."""
        if frame > self._frame:
            self._seconds_a_frame = (time - self._time) / (frame - self._frame)
        self._frame = frame
        self._time = time
        self._is_still = still
        while self._coming and self._coming[0].frame <= frame:
            self._due.append(_Due(time, self._coming.popleft()))
        self._name_opener()
        self._send(Hold(bool(self._due)))

    def end(self) -> None:
        """The film is over, so nothing more is worth waiting for."""
        self._due.extend(_Due(self._time, cue) for cue in self._coming)
        self._coming.clear()
        self._film_is_over = True

    def act(self) -> bool:
        """Make one press, if one is due. Returns whether it did."""
        self._note_sightings()
        if self._name_opener():
            return True
        reading = self._final_reading()
        if self._due and self._cue_comes_first(self._due[0], reading):
            self._press(self._due.popleft().cue)
            return True
        if reading is None or self._waits_for_cue(reading):
            return False
        self._has_its_tile = self._due[0].cue if self._due and reading.tracks else None
        return self._accept(reading)

    def _final_reading(self) -> Proposal | None:
        """What the camera shows next. One that may yet change counts only once its round is plainly over."""
        reading = self._table.prompt().reading
        next_round_is_named = bool(self._due) and self._due[0].cue.opener is not None
        if reading and reading.tentative and not (self._film_is_over or next_round_is_named):
            return None
        return reading

    # Who opens

    def _name_opener(self) -> bool:
        """The first player opens, unless somebody is about to be named. Returns whether it answered."""
        prompt = self._table.prompt()
        if prompt.question is None or prompt.question.topic is not Topic.OPENER:
            return False
        opener = prompt.game.seated[0]
        cue = self._first_cue_of_the_round()
        if cue and cue.opener:
            is_soon = self._seconds_until(cue) <= (_LOTS_IN_PHOTOS if self._is_still else _LOTS)
            # A pile shows no tile until its opener is named, so it cannot wait to see whether play begins.
            if prompt.reading is None and (is_soon or prompt.game.shape is not Shape.PILE):
                return False
            if is_soon:
                opener = cue.opener
        return self._send(Opens(opener)).refusal is None

    def _first_cue_of_the_round(self) -> Cue | None:
        """The next that is not about the end of the last round."""
        for cue in (*(due.cue for due in self._due), *self._coming):
            if cue.opener or (cue.event and cue.event.kind not in _ENDINGS):
                return cue
        return None

    def _opener_may_be_named_late(self) -> bool:
        """Whether the round has only just begun, and no cue has named its opener."""
        game = self._game
        is_young = len(game.table) < 2 * len(game.seated) + 2 and all(game.hand_sizes.values())
        return game.phase is Phase.PLAYING and is_young and self._round_opened != rounds_ended(game)

    # Which comes first, a cue or a reading

    def _cue_comes_first(self, due: _Due, reading: Proposal | None) -> bool:
        event = due.cue.event
        if isinstance(due.cue.command, Shows):
            an_earlier_tile_waits = reading is not None and reading.since <= due.time and not reading.confirm
            return not an_earlier_tile_waits
        if event is None:
            return self._opener_comes_first(due, reading)
        if self._sighting_of(event):
            return True
        if reading is None:
            return self._has_waited_for_tiles(due, event)
        return self._event_comes_first(due, event, reading)

    def _opener_comes_first(self, due: _Due, reading: Proposal | None) -> bool:
        """An opener waits for the last round to be settled, unless this one has just begun."""
        if self._game.phase is Phase.OPENING:
            return True
        is_out_of_patience = self._film_is_over or self._time - due.time > _PATIENCE
        return reading is None and (is_out_of_patience or self._opener_may_be_named_late())

    def _has_waited_for_tiles(self, due: _Due, event: Event) -> bool:
        """With no reading yet, whether a cue has waited long enough for a tile that may have come before."""
        waited = self._time - due.time
        if self._film_is_over:
            return True
        if not self._is_legal(event) or self._is_ahead_of_its_tile(event):
            return waited >= (STILL_SECONDS if self._is_still else _PATIENCE)
        return self._is_still or not self._table.busy or waited >= _READING_TIME

    def _event_comes_first(self, due: _Due, event: Event, reading: Proposal) -> bool:
        """Whether a cue's event is to be pressed before the reading that waits is accepted."""
        if not self._is_legal(event):
            return False
        tile_is_later_by = reading.since - due.time
        if self._is_ahead_of_its_tile(event) and self._scores_after(event, reading):
            return False
        if event.kind in CALLS:
            may_be_about_this_tile = not self._is_still and due.cue is not self._has_its_tile
            return tile_is_later_by > (_READING_TIME if may_be_about_this_tile else 0)
        answers_the_reading = reading.answer is not None and event in reading.answer.events
        if answers_the_reading or reading.ask is Ask.HANDS_MISSING:
            return True
        if self._is_legal(event, after=reading):
            return tile_is_later_by > (0 if self._is_still else _FRAMES_TO_READ * self._seconds_a_frame)
        is_about_a_tile_just_laid = bool(reading.tracks) and tile_is_later_by <= _READING_TIME
        return not (event.kind is Kind.DOMINO and is_about_a_tile_just_laid)

    def _is_ahead_of_its_tile(self, event: Event) -> bool:
        """Whether it is a sum that the player on turn announces, whose tile may lie there unread."""
        is_on_turn = event.player == self._game.turn
        laid_the_last_tile = event.player == self._game.last_player
        return event.kind is Kind.ANNOUNCE and is_on_turn and not laid_the_last_tile

    def _scores_after(self, call: Event, reading: Proposal) -> bool:
        """Whether a call would earn points once this reading has been accepted."""
        if reading.answer is None or not self._is_legal(call, after=reading):
            return False
        game = reading.answer.after(self._game)
        return game.after(call).scores != game.scores

    def _waits_for_cue(self, reading: Proposal) -> bool:
        """A question can wait for the line that is about to answer it."""
        if reading.ask is None or reading.answer is None or not self._coming:
            return False
        cue = self._coming[0]
        if cue.event is None:
            return False
        if reading.ask in (Ask.HANDS_MISSING, Ask.WHO_WENT_OUT) and cue.event.kind in _ENDINGS:
            return self._seconds_until(cue) < _COUNTING_TIME
        answers = [reading.answer, *(reading.choices if reading.ask is Ask.WHO_WENT_OUT else ())]
        kinds = {event.kind for answer in answers for event in answer.events}.intersection(_SEEN_TOO)
        return cue.event.kind in kinds and self._seconds_until(cue) < _ANSWERING_TIME and not self._is_still

    def _seconds_until(self, cue: Cue) -> float:
        return (cue.frame - self._frame) * self._seconds_a_frame

    def _is_legal(self, event: Event, after: Proposal | None = None) -> bool:
        """Whether the rules allow an event now, or once the reading `after` has been accepted."""
        prompt = self._table.prompt()
        passes_before_the_opener = prompt.game.turn is None and prompt.credited not in (None, event.player)
        if event.kind is Kind.PASS and passes_before_the_opener and after is None:
            return False  # The rules would take it for the round's first action.
        try:
            game = after.answer.after(self._game) if after and after.answer else self._game
            game.after(event)
        except ScoringError:
            return False
        return True

    def _note_sightings(self) -> None:
        """Nobody presses a pass or a round's end that the camera has just found by itself."""
        events = self._game.events
        new = events[shared_length(self._events, events) :]
        self._sightings.extend(_Sighting(self._time, event) for event in new if event.kind in _SEEN_TOO)
        self._events = events

    def _sighting_of(self, event: Event | None) -> _Sighting | None:
        recent = (sighting for sighting in self._sightings if self._time - sighting.time < _PATIENCE)
        return next((sighting for sighting in recent if sighting.event == event), None)

    # Pressing

    def _press(self, cue: Cue) -> None:
        if sighting := self._sighting_of(cue.event):
            self._sightings.remove(sighting)
        elif isinstance(cue.command, Shows):
            self._show(cue.command.player)
        elif isinstance(cue.command, Opens):
            is_wanted = self._game.phase is Phase.OPENING or self._opener_may_be_named_late()
            self._round_opened = rounds_ended(self._game)
            if is_wanted:
                self._enter(cue, cue.command)
        else:
            self._enter(cue, cue.command)

    def _enter(self, cue: Cue, command: Command) -> None:
        """A cue that the table refuses, or that would make later events illegal, is left out."""
        reason = str(self._send(command).refusal or "")
        prompt = self._table.prompt()
        if prompt.question and prompt.question.topic is Topic.HELD:
            reason = str(prompt.question.text)
            self._choose(prompt.offer(Role.UNDO))
        if reason:
            self.questions.append(Asked(self._frame, f"'{cue.text}' was left out: {reason}"))
        self._events = self._game.events

    def _show(self, player: str) -> None:
        """Press "Show a hand" and this name. Where either is not offered, they have no hand to be read."""
        offer = self._table.prompt().offer(Role.SHOW)
        if offer is None:
            return
        form = self._send(Choose(offer.key)).form
        for choice in form.choices if isinstance(form, Pick) else ():
            if str(choice.label) == player:
                self._send(Choose(offer.key, (choice.answer,)))

    def _accept(self, reading: Proposal) -> bool:
        """Take first answers until the reading is in the log or ignored. A count takes one for each hand."""
        if reading.ask is not None:
            self.questions.append(Asked(self._frame, reading.reason))
        if self._table.prompt().question is None:
            self._choose(self._table.prompt().offer(Role.COUNT))
        while question := self._table.prompt().question:
            outcome = self._choose(question.answers[0])
            if outcome.save or outcome.refusal:
                return outcome.refusal is None
        return False

    def _choose(self, offer: Offer | None) -> Outcome:
        """Press an offer. Each question that follows gets the answer that leaves the reading as it is."""
        answers: tuple[str, ...] = ()
        while form := (outcome := self._send(Choose(offer.key if offer else "", answers))).form:
            if isinstance(form, Review):  # It belongs to the question that has just been counted.
                answers += (form.answer,)
                continue
            self.questions.append(Asked(self._frame, str(form.title)))
            answers += (form.choices[-1].answer if isinstance(form, Pick) else YES,)
        return outcome
