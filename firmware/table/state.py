"""All that the table remembers, and the few ways in which it changes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from firmware.table.commands import Misreading
from firmware.table.corrections import CALLS, Log, left_of, pass_to, plays, shared_length
from firmware.table.hints import rounds_ended
from firmware.table.journal import Journal
from firmware.table.prompts import Remark
from firmware.table.readings import Found, Readings
from firmware.tracking import Answer, Proposal, Verdict
from firmware.translations import Phrase, joined
from firmware.translations.wording import kind_phrase, named_event
from scoring import Event, Game, Kind, Phase, Tile


class Call(NamedTuple):
    """A callout that has been pressed, and has not counted yet."""

    kind: Kind
    play: int
    """Which of the game's plays it is about, counting from 1."""
    at: int
    """How long the log was at the press. Nothing that came later makes it late."""
    player: str | None = None
    number: int | None = None
    since: float = 0
    """When it was pressed or, for a challenge, when its present wait began."""
    in_grace: bool = False
    callers: tuple[str, ...] = ()
    """Set when it must be asked which of these called."""


class Count(NamedTuple):
    """The hands that the camera has read, while their owners check them one by one."""

    owners: tuple[Answer, ...]
    """The ways to share the groups among the players. The first is on show."""
    checked: Mapping[int, Event]
    """By their place in that answer."""


class Unlogged(NamedTuple):
    """What an action may change without touching the log."""

    calls: tuple[Call, ...]
    hands: Count | None
    totals: bool
    showing: tuple[str, ...]


class Step(NamedTuple):
    """An action that the journal does not hold, as something to undo or redo."""

    state: Unlogged
    """Where undoing or redoing it leads."""
    what: Phrase


class Answered(NamedTuple):
    """What an action settled with the camera, which its undo opens again."""

    readings: tuple[Proposal, ...] = ()
    hands: Count | None = None
    """The count that was under way before it."""


@dataclass
class State:
    """Every field but `readings` is replaced and never changed, so a shallow copy is a way back.

    Equal states have the same prompt.
    """

    log: Log
    journal: Journal
    readings: Readings = field(compare=False)
    now: float = field(compare=False)
    opener: str | None = None
    found: Found = Found()  # noqa: RUF009
    totals: bool = False
    calls: tuple[Call, ...] = ()
    count: Count | None = None
    showing: tuple[str, ...] = ()
    """Who has said, since the last tile, that they show a hand. They are in the order of their presses."""
    undos: tuple[Step, ...] = ()
    """Those since the journal's last action."""
    redos: tuple[Step, ...] = ()
    answered: Mapping[int, Answered] = field(default_factory=dict)
    """What each action settled with the camera, by the number of actions that stand before it."""
    said: tuple[Phrase, ...] = field(default=(), compare=False)
    """The verdicts of the command in hand."""
    remark: Remark | None = None
    misreadings: tuple[Misreading, ...] = field(default=(), compare=False)
    verdicts: tuple[Verdict, ...] = field(default=(), compare=False)
    """The camera's verdicts that the command in hand has answered."""
    written: Log | None = None
    """While an action is open, the log as the journal has it."""

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def unlogged(self) -> Unlogged:
        return Unlogged(self.calls, self.count, self.totals, self.showing)

    @property
    def by_totals(self) -> bool:
        """Whether the next round is given by its result. One that the serial link has begun is played out."""
        return self.totals and (self.game.finished or Kind.RESULT in self.game.allowed_changes())

    @property
    def reading(self) -> Proposal | None:
        return next(iter(self.found.waiting), None)

    @property
    def credited(self) -> str | None:
        """Who gets the tile that waits, or else the next one."""
        game = self.game
        answer = self.reading.answer if self.reading else None
        for event in answer.events if answer else ():
            if event.kind is Kind.PLAY:
                return event.player
        if game.turn is not None:
            return game.turn
        if game.phase is not Phase.OPENING:
            return None
        if self.opener is not None:
            return self.opener
        if len(game.seated) == 1 or self.found.seats_known:
            return game.suggested_opener or game.seated[0]
        return None

    @property
    def needs_opener(self) -> bool:
        """Whether a play could not be credited, as nobody has said who opens and the arms cannot."""
        game = self.game
        awaits_the_first_tile = game.phase is Phase.OPENING and not game.to_show
        if self.by_totals or not awaits_the_first_tile:
            return False
        is_known = self.opener is not None or len(game.seated) == 1 or self.found.seats_known
        return not is_known and Kind.START not in game.allowed()

    def say(self, text: Phrase) -> None:
        self.said += (text,)

    def look(self) -> None:
        """Bring the readings up to date. While events are held, their tiles are not proposed as well."""
        game = self.game
        paused = bool(self.log.held) or game.finished or self.by_totals
        self.found = self.readings.look(game, self.opener, self.showing, paused=paused)
        if self.count is None:
            return
        count_has_lapsed = self.reading is None or self.reading.answer not in self.count.owners
        if count_has_lapsed:
            self.count = None
            self.undos = ()
            self.redos = ()

    # An action is every change up to the next `write`, and one undo reverts it.

    def change(self, log: Log, answering: Proposal | None = None, opener: str | None = None) -> None:
        """Take `log` for the game's. `answering` is the camera's reading that this settles, if any."""
        self._note_misreading(log, answering)
        depth = len(self.journal.undos)
        action_is_open = self.written is not None
        answered = self.answered[depth] if action_is_open else Answered(hands=self.count)
        if answering is not None:
            self._tell_what_goes(log)
            answered = answered._replace(readings=(*answered.readings, answering))
            changed = log.game.events != self.game.events
            self.verdicts += (self.readings.answered(answering, log.game, changed=changed),)
        self.answered = {**self.answered, depth: answered}
        opener_stays = rounds_ended(log.game) == rounds_ended(self.game) and self.opener in log.game.seated
        if opener is None and opener_stays:
            opener = self.opener
        self._become(log, opener)

    def add(self, event: Event | str) -> None:
        self.change(Log(self.game.after(event), self.log.held))

    def accept(self, proposal: Proposal, answer: Answer) -> None:
        self.change(Log(answer.after(self.game)), proposal)

    def name_opener(self, player: str) -> None:
        self.change(self.log, opener=player)

    def name_next_hand(self, player: str) -> None:
        """Any count that is under way starts again, since the name may change whose the hands are."""
        after = self.unlogged._replace(hands=None, showing=(*self.showing, player))
        self.step(_showing_words(player), after)

    def credit_next(self) -> None:
        """Move the turn on by one seat: with a pass or, before the first tile, by naming another opener."""
        game = self.game
        player = self.credited
        following = left_of(game, player) if player else game.seated[0]
        plays_alone = following == game.turn == player
        if plays_alone:
            game = game.after(Event(Kind.PASS, following))
        log = Log(pass_to(game, following), self.log.held)
        self.readings.tracker.credits(following)  # Only now that the rules can no longer refuse.
        self.change(log, opener=None if game.turn else following)

    def write(self, *, reverts: bool = False) -> None:
        """Close the open action, if there is one, and put it in the journal."""
        if self.written is not None:
            self.journal = self.journal.after(self.written, self.log, self.opener, reverts=reverts)
            self.written = None

    def step(self, what: Phrase, after: Unlogged) -> None:
        """Make a change that is not in the log, as one step that can be undone."""
        self.undos += (Step(self.unlogged, what),)
        self.redos = ()
        self._restore(after)

    def recall_steps(self) -> None:
        """The next things to undo: a name whose hand is not in, and calls since the log's last event."""
        self.undos = ()
        if self.showing and self.showing[-1] in self.game.to_show:
            before = self.unlogged._replace(showing=self.showing[:-1])
            self.undos += (Step(before, _showing_words(self.showing[-1])),)
        for place, call in enumerate(self.calls):
            if call.at == len(self.game.events):
                before = self.unlogged._replace(calls=self.calls[:place])
                self.undos += (Step(before, call_words(self.game, call)),)

    def undo(self) -> None:
        if self.undos:
            self.redos += (self._go_to(self.undos[-1]),)
            self.undos = self.undos[:-1]
            return
        answered = self.answered.get(len(self.journal.undos) - 1, Answered())
        for proposal in answered.readings:
            self.readings.reconsider(proposal)
        self.count = answered.hands
        way_back = self.journal.undos[-1]
        self._become(way_back.applied(self.game), way_back.opener)
        self.write(reverts=True)
        self.recall_steps()

    def redo(self) -> None:
        if self.redos:
            self.undos += (self._go_to(self.redos[-1]),)
            self.redos = self.redos[:-1]
            return
        self.undos = ()
        again = self.journal.redos[-1]
        log = again.applied(self.game)
        for proposal in self.answered.get(len(self.journal.undos), Answered()).readings:
            self.readings.answered(proposal, log.game, changed=log.game.events != self.game.events)
        self._become(log, again.opener)
        self.write()

    def _go_to(self, step: Step) -> Step:
        """Undo or redo a step, and return the one that leads back. Any calls start their wait afresh."""
        way_back = Step(self.unlogged, step.what)
        calls = tuple(call._replace(since=self.now) for call in step.state.calls)
        self._restore(step.state._replace(calls=calls))
        return way_back

    def _restore(self, unlogged: Unlogged) -> None:
        bears_on_readings = self._bears_on_readings(unlogged)
        self.calls, self.count, self.totals, self.showing = unlogged
        if bears_on_readings:
            self.look()

    def _bears_on_readings(self, unlogged: Unlogged) -> bool:
        """Whether the camera's tiles would mean something else in that state than in this."""
        return unlogged.totals != self.totals or unlogged.showing != self.showing

    def _become(self, log: Log, opener: str | None) -> None:
        self.written = self.written or self.log
        self._keep_calls(log)
        if any(self._bears_on_readings(step.state) for step in self.undos):
            self.undos = ()  # The camera has moved the game on since, and relied on that step.
        play_goes_on = len(plays(log.game.events)) > len(plays(self.game.events))
        if play_goes_on or rounds_ended(log.game) != rounds_ended(self.game):
            self.showing = ()
        self.log = log
        self.opener = opener
        self.redos = ()
        self.look()

    def _keep_calls(self, log: Log) -> None:
        """Fit the calls that wait to a new log. One whose tile is gone is dropped, and people are told."""
        length = len(log.game.events)
        tile_has_gone = len(plays(log.game.events)) < len(plays(self.game.events))
        kept = []
        for call in self.calls:
            if call.at > length and tile_has_gone:
                self.say(Phrase("Removed: {event}", event=call_words(self.game, call)))
            else:
                kept.append(call._replace(at=min(call.at, length)))
        self.calls = tuple(kept)

    def _tell_what_goes(self, log: Log) -> None:
        """Announce each call or adjustment that `log` loses, as the camera's question named only tiles."""
        keep = shared_length(self.game.events, log.events)
        staying = Counter((event.kind, event.number) for event in log.events[keep:])
        for event in self.game.events[keep:]:
            staying[event.kind, event.number] -= 1
            if event.kind in CALLS | {Kind.ADJUST} and staying[event.kind, event.number] < 0:
                self.say(Phrase("Removed: {event}", event=named_event(self.game, event)))

    def _note_misreading(self, log: Log, answering: Proposal | None) -> None:
        """Note any tiles that were read or logged, and that `log` no longer has."""
        keep = shared_length(self.game.events, log.game.events)
        added = log.game.events[keep:]
        if answering is None:
            is_only_taken_back = not added
            read = _tiles(() if is_only_taken_back else self.game.events[keep:])
        elif answering.answer:
            read = _tiles(answering.answer.events)
        else:
            read = frozenset(answering.tiles)
        if wrong := read - _tiles((*added, *log.held)):
            self.misreadings += (Misreading(wrong, keep + 1, added),)


def call_words(game: Game, call: Call) -> Phrase:
    return joined(call.player, kind_phrase(game, call.kind))


def _showing_words(player: str) -> Phrase:
    return joined(player, Phrase("Show a hand"))


def _tiles(events: Iterable[Event]) -> frozenset[Tile]:
    return frozenset(tile for event in events for tile in event.tiles)
