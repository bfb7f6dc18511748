"""The table: it takes commands, does whatever has fallen due, and gives prompts."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from firmware.config.settings import Confirm
from firmware.store.memory import SavedCall, SavedCount, TableMemory
from firmware.table import amendments, corrections, evening, moves, naming, questions, undoing
from firmware.table.calls import settle_a_call
from firmware.table.commands import (
    Add,
    Begin,
    CameraLost,
    Choose,
    Command,
    Hold,
    Observe,
    Opens,
    Outcome,
    Saved,
    Tick,
)
from firmware.table.corrections import plays
from firmware.table.dialogue import ChangedError, Dialogue, UnansweredError
from firmware.table.journal import Journal
from firmware.table.offering import Deed, Offering
from firmware.table.prompts import Calling, Offer, Prompt, Question, Remark, Role, Topic
from firmware.table.readings import Readings, is_sure
from firmware.table.series import Series
from firmware.table.state import Call, State
from firmware.tracking import Answer
from firmware.translations import Phrase, joined
from firmware.translations.wording import RefusedError
from scoring import Game, Kind, ScoringError

WINNER_SECONDS = 2.0
"""How long the winner is on show before another game is offered, so that no press runs on into it."""
RETRY_SECONDS = 5.0
"""How long nothing happens by itself after a change could not be stored."""
SITTING_SECONDS = 1800.0
"""How long after a game's last action its players are taken to be still in their seats."""


class _Offered(NamedTuple):
    """A prompt, what each of its offers does, and all that they were made from."""

    basis: object
    prompt: Prompt
    deeds: dict[str, Deed]


class _Unjournalled(NamedTuple):
    """What is saved although no action holds it."""

    calls: tuple[SavedCall, ...]
    totals: bool
    hands: SavedCount | None

    @classmethod
    def of(cls, state: State) -> "_Unjournalled":
        calls = tuple(
            SavedCall(call.kind, call.play, call.at, call.player, call.number) for call in state.calls
        )
        return cls(calls, state.totals, state.readings.hands(state.game))


class _Checkpoint(NamedTuple):
    """The table as it was before its latest save."""

    state: State
    saved: Saved
    unjournalled: _Unjournalled


class Table:
    """One game, from `game` as it was set up and then whatever was `saved`. Raises ScoringError.

    `number` tells its offers from another game's. `follows` says that there is an earlier game, and
    `displaces` is the game to go back to. Times are in seconds, on any clock that never goes back.
    """

    def __init__(
        self,
        game: Game,
        now: float = 0,
        *,
        saved: Saved | None = None,
        number: int = 0,
        follows: bool = False,
        displaces: int | None = None,
        series: Series | None = None,
        confirm: Confirm = Confirm.BUTTON,
        grace_seconds: float = 3.0,
    ) -> None:
        self.confirm = confirm
        self.displaces = displaces
        self._number = number
        self._follows = follows
        self._series = series or Series()
        self._grace_seconds = grace_seconds
        self._saved = saved or Saved()
        self._state = _resumed(game, self._saved, now)
        self._copy = copy(self._state)
        self._unjournalled = _Unjournalled.of(self._state)
        self._checkpoint = _Checkpoint(self._copy, self._saved, self._unjournalled)
        self._tiles_must_wait = False
        self._acted_at: float | None = None
        self._retry_at = now
        self._rematch_at = now
        self._last_offered: _Offered | None = None

    @property
    def saved(self) -> Saved:
        return self._saved

    @property
    def busy(self) -> bool:
        """Whether a tile is being laid or read."""
        return self._state.readings.busy

    @property
    def failure(self) -> Exception | None:
        """Why the camera's tiles cannot be followed, while they cannot."""
        return self._state.readings.failure

    def handle(self, command: Command, now: float) -> Outcome:
        state = self._state
        state.now = now
        state.misreadings = ()
        state.verdicts = ()
        state.said = ()
        before = self._snapshot()
        try:
            outcome = self._carry_out(command) or Outcome()
        except UnansweredError as error:
            return Outcome(form=error.form)
        except (RefusedError, ScoringError) as error:
            return Outcome(refusal=error)

        if outcome.begins:
            outcome = replace(outcome, begins=self._in_the_same_seats(outcome.begins))
        if state.written is not None:
            state.undos = ()
        self._settle()
        if state.said:
            number = state.remark.number + 1 if state.remark else 1
            state.remark = Remark(number, joined(*state.said, between=" · "))
        if state.game.finished and not before.game.finished:
            self._rematch_at = now + WINNER_SECONDS
        if not self._must_save(command, before):
            return outcome
        self._acted_at = now
        saved = self._save(before)
        return replace(outcome, save=saved, misreadings=state.misreadings, verdicts=state.verdicts)

    def _must_save(self, command: Command, before: State) -> bool:
        state = self._state
        if state.journal is not before.journal:
            return True
        # The camera's count is stored of the table's own accord, so it too waits after a failure.
        must_wait = state.now < self._retry_at and isinstance(command, Observe | Tick)
        return not must_wait and _Unjournalled.of(state) != self._unjournalled

    def _save(self, before: State) -> Saved:
        state = self._state
        self._checkpoint = _Checkpoint(before, self._saved, self._unjournalled)
        self._unjournalled = _Unjournalled.of(state)
        memory = TableMemory(
            tracker=state.readings.tracker.memory().as_json(),
            ignored=state.readings.still_ignored(),
            openers=dict(state.journal.openers),
            calls=self._unjournalled.calls,
            totals=self._unjournalled.totals,
            hands=self._unjournalled.hands,
        )
        self._saved = Saved(state.journal.actions, memory)
        return self._saved

    def revert(self) -> None:
        """Go back to before the last command that gave something to save."""
        before, self._saved, self._unjournalled = self._checkpoint
        now = self._state.now
        hands = before.readings.hands(before.game) or self._unjournalled.hands
        memory = structs.replace(self._saved.memory, hands=hands)
        readings = Readings(memory, before.game, before.readings.view)
        self._state = replace(before, readings=readings, now=now, answered={})
        self._state.look()
        self._copy = copy(self._state)
        self._last_offered = None
        self._retry_at = now + RETRY_SECONDS

    def prompt(self) -> Prompt:
        """The same object for as long as nothing in it changes."""
        return self._offered().prompt

    def _in_the_same_seats(self, begin: Begin) -> Begin:
        """Add where everybody sits, if the same players go straight on to another game."""
        state = self._state
        have_just_played = self._acted_at is not None and state.now - self._acted_at < SITTING_SECONDS
        seating = state.readings.tracker.seating()
        same_players_go_on = have_just_played and begin.game.seated == state.game.seated
        if same_players_go_on and seating.seats:
            return replace(begin, seating=seating)
        return begin

    def _snapshot(self) -> State:
        """The state as it is now. Most ticks and frames change nothing, and so need no new copy."""
        if self._copy != self._state:
            self._copy = copy(self._state)
        return self._copy

    def _carry_out(self, command: Command) -> Outcome | None:
        state = self._state
        match command:
            case Choose(key, answers):
                if (deed := self._offered().deeds.get(key)) is None:
                    raise ChangedError
                return deed(Dialogue(answers))
            case Add(event):
                state.add(event)
            case Opens(player):
                _name_opener(state, player)
            case Begin():
                return Outcome(begins=command)
            case Observe(view):
                state.readings.see(view)
                state.look()
                state.readings.busy = state.readings.tracker.busy
            case CameraLost():
                state.readings.busy = False
            case Hold(held):
                self._tiles_must_wait = held
        return None

    def _settle(self) -> None:
        """Count the calls and confirm the tiles that are due, and close the open action.

        Whatever a person's action sets off is part of it. Anything else is an action of its own.
        """
        state = self._state
        by_person = state.written is not None
        while self._do_next_thing_due():
            if not by_person:
                state.write()
        state.write()

    def _do_next_thing_due(self) -> bool:
        """Returns whether there was one."""
        if self._state.now < self._retry_at:
            return False
        return settle_a_call(self._state, self._grace_seconds) or self._confirm()

    def _confirm(self) -> bool:
        """Accept the reading that waits, if nobody needs to. Returns whether it did."""
        state = self._state
        reading = state.reading
        if reading is None or reading.answer is None:
            return False
        needs_a_person = not is_sure(reading) or state.needs_opener
        if needs_a_person or not self._confirms_itself(reading.answer):
            return False
        state.accept(reading, reading.answer)
        return True

    def _confirms_itself(self, answer: Answer) -> bool:
        state = self._state
        if state.calls:  # A call vouches for its own tile, and later ones wait for it.
            return len(plays(state.game.events)) < min(call.play for call in state.calls)
        hands_are_being_checked = state.count is not None
        if self._tiles_must_wait or hands_are_being_checked:
            return False
        next_tile_is_down = any(later.tiles and not later.tentative for later in state.found.waiting[1:])
        is_a_removal = any(event.kind is Kind.REMOVE for event in answer.events)
        return self.confirm is Confirm.AUTO or next_tile_is_down or is_a_removal

    def _offered(self) -> _Offered:
        state = self._state
        rematch_is_due = state.game.finished and state.now >= self._rematch_at
        basis = self._snapshot(), rematch_is_due, self.displaces
        if self._last_offered is None or self._last_offered.basis != basis:
            offering = Offering(self._number, state)
            prompt = self._make_prompt(offering, rematch_is_due=rematch_is_due)
            self._last_offered = _Offered(basis, prompt, offering.deeds)
        return self._last_offered

    def _make_prompt(self, offering: Offering, *, rematch_is_due: bool) -> Prompt:
        state = self._state
        question, beside = questions.question(offering)
        offers = [*(beside or amendments.fix_latest(offering)), *self._standing_offers(offering, question)]
        if rematch_is_due:
            offers.append(moves.rematch(offering, self._series))
        tiles_are_in_doubt = any(proposal.ask or state.needs_opener for proposal in state.found.waiting)
        return Prompt(
            number=self._number,
            game=state.game,
            credited=state.credited,
            provisional=bool(state.log.held) or tiles_are_in_doubt,
            question=question,
            offers=tuple(offers),
            fixes=amendments.fixes(offering),
            reading=state.reading or state.found.guess,
            calls=tuple(Calling(call.kind, call.player) for call in state.calls),
            notices=state.found.notices,
            remark=state.remark,
            totals=state.by_totals,
            series=self._series,
        )

    def _standing_offers(self, offering: Offering, question: Question | None) -> list[Offer]:
        """All that may be done besides answering."""
        state = self._state
        offers = []
        tiles_are_being_laid = not (state.game.finished or state.log.held or state.by_totals)
        if tiles_are_being_laid:
            offers += moves.moves(offering)
            if question is not None and question.topic is Topic.COUNT:  # It has its own use for that key.
                offers = [each for each in offers if each.role is not Role.NEXT]
            offers += moves.callouts(offering, question)
        offers += undoing.undo_and_redo(offering, follows=self._follows)
        offers += amendments.last_words(offering)
        offers.append(naming.change_a_name(offering))
        if not state.log.held:
            offers += evening.changes(offering)
        if (displaced := self.displaces) is not None:
            label = Phrase("Back to game {number}", number=displaced)
            offers.append(offering.make(Role.RETURN, label, lambda _: Outcome(resumes=displaced)))
        return offers


def _resumed(game: Game, saved: Saved, now: float) -> State:
    memory = saved.memory
    journal = Journal.read(saved.actions, memory.openers)
    log = journal.whole._replace(keep=len(game.events)).applied(game)
    state = State(log, journal, Readings(memory, log.game), now, journal.whole.opener, totals=memory.totals)
    state.calls = tuple(
        Call(call.kind, call.play, call.at, call.player, call.number, now) for call in memory.calls
    )
    state.recall_steps()
    state.look()
    return state


def _name_opener(state: State, player: str) -> None:
    """Once the round has begun, its first tile is given to `player`, and the others follow."""
    tiles_laid = sum(laid.player is not None for laid in state.game.table)
    every_play = plays(state.game.events)
    if tiles_laid and every_play:
        first = every_play[-tiles_laid]
        state.change(corrections.give(state.log, first, player).log, opener=player)
    else:
        state.name_opener(player)
