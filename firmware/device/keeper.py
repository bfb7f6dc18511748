"""The scorekeeper: the game, what the camera proposes for it, and the actions that every input shares."""

import time
from collections.abc import Callable

from firmware.device.edits import Change, left_of, pass_to
from firmware.device.match import Match
from firmware.device.settings import Confirm, Settings
from firmware.device.sight import Sight
from firmware.store import Store, StoredGame
from firmware.store.records import import_game
from firmware.tracking import Answer, Proposal
from firmware.translations import LANGUAGES, Translator
from scoring import Event, Game, Kind, Phase


class Keeper:
    """For the loop's thread alone. An action that raises ScoringError or StoreError has changed nothing."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.revision = 0
        """Counts the changes stored since start-up."""
        self.opener: str | None = None
        """The answer to "Who opens?", until the round's first action names the opener for good."""
        self.match: Match | None = None
        self.on_action: Callable[[int, Game, Change, Proposal | None], object] | None = None
        """Told of each action but an undo, once stored: the game's id, the game before, and what was done."""
        self._preferences = store.preferences()
        self._latest: StoredGame | None = None
        self.sight = Sight()
        self._resume(damaged=0)

    def _resume(self, damaged: int) -> None:
        """Take up the latest stored game, unless more than `damaged` files have been set aside by then."""
        store, memory = self.store, None
        self._latest = store.latest()
        if self._latest is not None:
            memory = store.memory(self._latest.id)
            self.match = Match.resume(store, self._latest)
        if len(store.set_aside) > damaged:
            self._latest = self.match = None
        self.sight = Sight(memory, self.match.undone_tiles() if self.match else ())
        self.look_again()

    # What there is

    @property
    def now(self) -> Change:
        assert self.match is not None
        return self.match.now

    @property
    def game(self) -> Game:
        return self.now.game

    @property
    def result(self) -> dict[str, object] | None:
        """The latest game's summary."""
        if self.match is not None:
            return self.game.summary()
        return None if self._latest is None else dict(self._latest.result)

    @property
    def proposal(self) -> Proposal | None:
        """What the table shows next."""
        return next(iter(self.sight.waiting), None)

    @property
    def provisional(self) -> bool:
        """Whether a question waits, whose answer may change the score."""
        return self.match is not None and (bool(self.now.held) or any(p.ask for p in self.sight.waiting))

    @property
    def credited(self) -> str | None:
        """Who will be credited with the tile that waits, or else with the next."""
        answer = self.proposal.answer if self.proposal else None
        play = next((e for e in answer.events if e.kind is Kind.PLAY), None) if answer else None
        alone = self.game.players[0] if len(self.game.players) == 1 else None
        return play.player if play else self.game.turn or self.opener or alone

    @property
    def needs_opener(self) -> bool:
        """Whether a play could not be credited, as nobody has said who opens."""
        game = self.game
        unnamed = game.phase is Phase.OPENING and self.opener is None and len(game.players) > 1
        return unnamed and not game.to_show and Kind.START not in game.allowed()

    # Preferences

    @property
    def t(self) -> Translator:
        language = self._preferences.get("language")
        return Translator(language if language in LANGUAGES else self.settings.language)

    @property
    def confirm(self) -> Confirm:
        chosen = self._preferences.get("confirm")
        return next((mode for mode in Confirm if mode == chosen), self.settings.confirm)

    def preference(self, key: str) -> str | None:
        return self._preferences.get(key)

    def prefer(self, key: str, value: str) -> None:
        self.store.prefer(key, value)
        self._preferences[key] = value

    # Actions

    def begin(self, game: Game) -> None:
        self.match = Match.begin(self.store, self._free_id(), game, time.time())
        self.sight, self.opener = Sight(), None
        self.revision += 1

    def bring_in(self, game: Game) -> int:
        """Add a game to the history, and return its id."""
        number = self._free_id()
        import_game(self.store, number, game, time.time())
        return number

    def _free_id(self) -> int:
        """A store that has just replaced a damaged one counts from 1, and has yet to get the game in play."""
        latest = self.match.stored if self.match else self._latest
        return max(self.store.next_id(), latest.id + 1 if latest else 1)

    def delete(self, number: int) -> None:
        """Delete a stored game. If it is the latest, the one before takes its place, as at a restart."""
        latest = self.match.stored if self.match else self._latest
        self.store.delete(number)
        if latest is not None and latest.id == number:
            self._latest = self.match = self.opener = None
            self.sight = Sight()
            self.revision += 1
            self._resume(len(self.store.set_aside))

    def add(self, *events: Event | str) -> None:
        self.commit(Change(self.game.after(*events), self.now.held))

    def commit(self, change: Change, answering: Proposal | None = None, *, reverts: bool = False) -> None:
        assert self.match is not None
        before = self.game
        with self.sight.answering(answering, change.game):
            self.match.commit(change, self.sight.memory(), reverts=reverts)
        if self.on_action is not None and not reverts:
            self.on_action(self.match.stored.id, before, change, answering)
        if change.game.turn is not None:
            self.opener = None
        self.revision += 1
        self.look_again()

    def undo(self) -> None:
        """Revert the latest action."""
        assert self.match is not None
        self.commit(self.match.before_last_action(), reverts=True)

    def accept(self, proposal: Proposal, answer: Answer) -> None:
        self.commit(Change(answer.after(self.game)), proposal)

    def dismiss(self, proposal: Proposal) -> None:
        assert self.match is not None
        with self.sight.answering(proposal, self.game):
            self.match.save(self.sight.memory())
        if self.on_action is not None:
            self.on_action(self.match.stored.id, self.game, self.now, proposal)
        self.look_again()

    def opens(self, player: str) -> None:
        self.opener = player
        self.sight.opens(player)
        self.look_again()

    def credit_next(self) -> None:
        """Move the credit on by one seat."""
        game, player = self.game, self.credited
        following = left_of(game, player) if player else game.players[0]
        if game.turn is None:
            self.opens(following)
        elif following == game.turn:
            self.add(Event(Kind.PASS, game.turn))
        else:
            self.commit(Change(pass_to(game, following), self.now.held))

    def look_again(self) -> None:
        """Bring the proposals up to date. While events are held, their tiles are not proposed as well."""
        playing = self.match is not None and not self.now.held and not self.game.finished
        self.sight.update(self.game if playing else None)

    def save_again(self) -> None:
        """After a damaged store was replaced, write the game in play to the new one."""
        if self.match is not None:
            self.match.save(self.sight.memory())
