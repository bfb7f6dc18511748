"""What happens without a press: readings that confirm themselves, and callouts that wait their turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import gcd

from firmware.device.edits import OWN_CALLS, add_call, place_for_call, plays
from firmware.device.keeper import Keeper
from firmware.device.settings import Confirm
from firmware.tracking import Proposal
from scoring import End, Event, Game, Kind, Score, Shape, full_set

READING_SECONDS = 8.0
"""How long a call waits for a tile that is being read, before it goes to the one before."""
ANSWER_SECONDS = 20.0
"""How long a call may hold the table up while it waits for its number or its seat."""


@dataclass(eq=False)
class Call:
    kind: Kind
    play: int
    """How many plays the game has with the tile that this is about."""
    pressed: float
    player: str | None = None
    number: int | None = None
    due: float | None = None
    """When a challenge's grace ends."""
    callers: tuple[str, ...] = ()
    """Set when the panel must ask which of these called."""


def call_kinds(game: Game) -> tuple[Kind, Kind] | None:
    """What the player who laid a tile may call, and what the others may."""
    if game.double_due:
        return None
    if game.hides_sum:
        return Kind.ANNOUNCE, Kind.CLAIM
    return (Kind.WARN, Kind.CATCH) if Kind.WARN in game.traits.events else None


def announcements(game: Game) -> range:
    """Every sum that could score with this set, whatever is on the table."""
    highest = int(game.options["set"])
    step = _step(game.rules.score_ends)
    return range(step, (8 if game.shape is Shape.TREE else 4) * highest + 1, step)


@cache
def _step(score_ends: Callable[[Sequence[End]], Score | None]) -> int:
    pairs = combinations((End(tile, tile.high) for tile in full_set()), 2)
    return gcd(*(score.points for ends in pairs if (score := score_ends(ends)))) or 1


def is_sure(proposal: Proposal) -> bool:
    """Whether it may be accepted with nobody looking. A hand never is: its owner checks the total."""
    if proposal.answer is None or proposal.ask or proposal.confirm or proposal.tentative:
        return False
    return all(event.kind is not Kind.HAND for event in proposal.answer.events)


class Referee:
    def __init__(self, keeper: Keeper, say: Callable[[str], None]) -> None:
        self.calls: list[Call] = []
        self._keeper = keeper
        self._say = say

    @property
    def unclaimed(self) -> Call | None:
        """The challenge whose seat must be asked for."""
        return next((call for call in self.calls if call.callers and call.player is None), None)

    def layer(self) -> str | None:
        """Who laid the tile that a call made now is about."""
        keeper, waiting = self._keeper, self._keeper.sight.waiting_players
        if not keeper.sight.busy:
            return waiting[-1] if waiting else keeper.game.last_player
        game = keeper.game
        for proposal in keeper.sight.waiting:
            game = proposal.answer.after(game) if proposal.answer else game
        return game.turn or keeper.credited

    def call(self, kind: Kind, now: float, player: str | None = None) -> Call:
        """Note a callout. An announcement waits for its `number`. The first hand down counts."""
        play = self._plays_seen() + self._keeper.sight.busy
        for call in self.calls:
            if (call.kind, call.play) == (kind, play):
                return call
        self.calls.append(Call(kind, play, now, player))
        return self.calls[-1]

    def withdraw(self, call: Call) -> None:
        if call in self.calls:
            self.calls.remove(call)

    def settle(self, now: float, *, paused: bool) -> None:
        """Do all that is due. `paused` keeps new tiles waiting, while a person is changing the log."""
        while self._keeper.match is not None:
            if not (self._settle_call(now) or self._confirm(paused)):
                return

    def _plays_seen(self) -> int:
        return len(plays(self._keeper.game.events)) + len(self._keeper.sight.waiting_players)

    def _confirm(self, paused: bool) -> bool:
        keeper, proposal = self._keeper, self._keeper.proposal
        if proposal is None or proposal.answer is None or not is_sure(proposal) or keeper.needs_opener:
            return False
        if self.calls:  # A call vouches for its own tile, and later ones wait for it.
            due = len(plays(keeper.game.events)) < min(call.play for call in self.calls)
        else:
            overtaken = any(later.tiles and not later.tentative for later in keeper.sight.waiting[1:])
            removal = any(event.kind is Kind.REMOVE for event in proposal.answer.events)
            due = not paused and (keeper.confirm is Confirm.AUTO or overtaken or removal)
        if due:
            keeper.accept(proposal, proposal.answer)
        return due

    def _settle_call(self, now: float) -> bool:
        keeper = self._keeper
        for call in sorted(self.calls, key=lambda call: call.kind not in OWN_CALLS):
            if not keeper.sight.busy or now >= call.pressed + READING_SECONDS:
                call.play = min(call.play, self._plays_seen())
            logged = plays(keeper.game.events)
            unanswered = call.number is None if call.kind is Kind.ANNOUNCE else call is self.unclaimed
            if call.play == 0 or (unanswered and now >= (call.due or call.pressed) + ANSWER_SECONDS):
                self.calls.remove(call)
                return True
            if call.play <= len(logged) and not unanswered and self._make(call, logged[call.play - 1], now):
                return True
        return False

    def _make(self, call: Call, play: int, now: float) -> bool:
        keeper, t = self._keeper, self._keeper.t
        events = keeper.game.events
        layer = str(events[play].player)
        own = call.kind in OWN_CALLS
        if not own:
            call.due = call.due or now + keeper.settings.grace_seconds
            if now < call.due or any(c.kind in OWN_CALLS and c.play <= call.play for c in self.calls):
                return False
        then = keeper.game.copy(place_for_call(events, play, call.kind))
        names = [layer] if own else [name for name in then.players if name != layer]
        callers = [n for n in names if call.kind in then.allowed(n) and (own or call.player in (None, n))]
        if len(callers) > 1:
            call.callers, call.due = tuple(callers), now
            return False
        self.calls.remove(call)
        # There is one try at announcing: only "Said in time" may add another.
        again = own and any(
            e.kind is call.kind for e in events[play : place_for_call(events, play, Kind.CLAIM)]
        )
        if again or not callers:
            self._say(t("Too late"))
            return True
        other = layer if call.kind is Kind.CATCH else None
        event = Event(call.kind, callers[0], number=call.number, other=other)
        keeper.commit(add_call(keeper.now, play, event))
        self._say(self._outcome(then, event))
        return True

    def _outcome(self, then: Game, event: Event) -> str:
        t, after = self._keeper.t, then.copy()
        awards = after.apply(event)
        if event.kind is Kind.WARN:
            return t("Last tile: {name}", name=event.player)
        if event.kind is Kind.CATCH:
            drawn = after.hand_sizes != then.hand_sizes
            return t("Draw a tile, {name}", name=event.other) if drawn else t("Nobody draws")
        return f"{awards[0].score.points:+} {event.player}" if awards else t("No points")
