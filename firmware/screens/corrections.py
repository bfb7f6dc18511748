"""Putting the log right: undo, a misread tile, the wrong player, a late call, an earlier hand."""

from functools import partial

from firmware.device import edits
from firmware.device.edits import CORRECTABLE, Change
from firmware.device.match import shared_length
from firmware.device.referee import announcements, call_kinds
from firmware.screens.console import Console
from firmware.screens.entry import ask_anyway, ask_instead, ask_player
from firmware.screens.widgets import Check, Item, Menu, Pad
from firmware.screens.wording import KINDS, event_text
from scoring import Event, Kind

_SHOWN = 4


def ask_undo(console: Console) -> None:
    keeper, t = console.keeper, console.t
    assert keeper.match is not None
    old, new = keeper.match.before_last_action().game.events, keeper.game.events
    shared = shared_length(old, new)
    lines = [f"{(e.player or '')[:8]} {event_text(t, keeper.game, e)}".strip() for e in new[shared:]]
    lines = [t("The last correction")] if old[shared:] or not lines else lines[-_SHOWN:]

    def undo() -> None:
        keeper.undo()
        console.referee.calls.clear()

    console.open(Check(console, t("Undo?"), "\n".join(lines), undo))


def latest_reading(console: Console) -> int | None:
    events = console.keeper.game.events
    return next((at for at in reversed(range(len(events))) if events[at].kind in CORRECTABLE), None)


def correct(console: Console, at: int) -> None:
    keeper = console.keeper

    def done(event: Event) -> None:
        keeper.commit(edits.correct(keeper.now, at, event))

    ask_instead(console, keeper.game.copy(at), keeper.game.events[at], done)


def round_plays(console: Console) -> None:
    """The latest round's tiles, newest first."""
    game = console.keeper.game
    steps = game.steps
    items = [
        Item(
            str(step.event.player or ""),
            partial(_play_menu, console, at),
            event_text(console.t, game, step.event),
        )
        for at, step in enumerate(steps)
        if step.round == steps[-1].round and step.event.kind in CORRECTABLE - {Kind.HAND}
    ]
    if items:
        console.open(Menu(console, console.t("Plays"), items[::-1]))


def _play_menu(console: Console, at: int) -> None:
    keeper, t = console.keeper, console.t
    game, event = keeper.game, keeper.game.events[at]
    others = [name for name in game.players if name != event.player]

    def give(player: str) -> None:
        keeper.commit(edits.give(keeper.now, at, player))

    items = [Item(t("Correct it"), partial(correct, console, at))]
    if event.kind is Kind.PLAY and others:
        items.append(
            Item(t("Another player's"), partial(ask_player, console, t("Who laid it?"), others, give))
        )
    if event.kind is Kind.PLAY and call_kinds(game):
        items.append(Item(t("Said in time"), partial(_late_call, console, at)))
    console.open(Menu(console, event_text(t, game, event), items))


def _late_call(console: Console, at: int) -> None:
    keeper, t = console.keeper, console.t
    game, layer = keeper.game, keeper.game.events[at].player
    kinds = call_kinds(game)
    assert kinds is not None
    own, challenge = kinds

    def add(call: Event) -> None:
        keeper.commit(edits.add_call(keeper.now, at, call))

    def by(player: str) -> None:
        add(Event(challenge, player, other=layer if challenge is Kind.CATCH else None))

    def own_call() -> None:
        if own is Kind.WARN:
            add(Event(own, layer))
        else:
            sums = [Item(str(n), partial(add, Event(own, layer, number=n))) for n in announcements(game)]
            console.open(Pad(console, t(KINDS[own]), sums))

    others = [name for name in game.players if name != layer]
    ask_caller = partial(ask_player, console, t("Who called?"), others, by)
    console.open(
        Pad(
            console, t("Said in time"), [Item(t(KINDS[own]), own_call), Item(t(KINDS[challenge]), ask_caller)]
        )
    )


def earlier_hands(console: Console) -> None:
    game = console.keeper.game
    items = [
        Item(
            f"{step.round}. {step.event.player}",
            partial(correct, console, at),
            str(game.hand_value(step.event)),
        )
        for at, step in enumerate(game.steps)
        if step.event.kind is Kind.HAND
    ]
    if items:
        console.open(Menu(console, console.t("Hands"), items[::-1]))


class Held(Menu):
    """Asks about the first event that a correction has made illegal."""

    def __init__(self, console: Console) -> None:
        keeper, t = console.keeper, console.t
        game, (event, *rest) = keeper.now
        self.question = event

        def instead(new: Event) -> None:
            keeper.commit(edits.substitute(game, event, new, rest))

        items = [Item(t("Undo the change"), partial(ask_undo, console))]
        if not edits.follow_turns(game, [event]).held:
            items.append(Item(t("Keep it"), lambda: keeper.commit(edits.follow_turns(game, keeper.now.held))))
        if event.kind in CORRECTABLE and not game.finished:
            items.append(Item(t("Correct it"), partial(ask_instead, console, game, event, instead)))
        if event.kind is Kind.PLAY and game.turn is not None:
            items.append(
                Item(t("Let it stand"), partial(ask_anyway, console, game, game.turn, event.tile, instead))
            )
        items.append(Item(t("Drop it"), lambda: keeper.commit(edits.follow_turns(game, rest))))
        if rest:
            items.append(
                Item(t("Drop all {count}", count=1 + len(rest)), lambda: keeper.commit(Change(game)))
            )
        super().__init__(console, t("Illegal: {event}", event=event_text(t, game, event)), items, cursor=1)
