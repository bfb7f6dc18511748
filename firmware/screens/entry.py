"""Events entered on the buttons: tiles, their places, deals and hands."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from firmware.device.hints import misfits
from firmware.screens.console import Console
from firmware.screens.widgets import Item, Menu, Number, Pad
from firmware.screens.wording import KINDS, costs_text, misfit_text, tiles_text
from scoring import STAR, End, Event, Game, IllegalEventError, Kind, Reason, Shape, Tile

Done = Callable[[Event], object]


def ask_tile(console: Console, game: Game, done: Callable[[Tile], object], title: str = "") -> None:
    """One push a half. The second stays on the first's sheet, so a double-six tile takes three at most."""
    values = range(int(game.options["set"]) + 1)

    def second(one: int) -> None:
        items = [Item(str(value), partial(done, Tile(one, value))) for value in values]
        console.open(Pad(console, f"{title} {one}-?".strip(), items, sheet=first.sheet))

    star = [Item("*", partial(done, STAR))] if game.shape is Shape.PILE else []
    first = Pad(console, f"{title} ?-?".strip(), [*(Item(str(v), partial(second, v)) for v in values), *star])
    console.open(first)


def ask_play(console: Console, game: Game, player: str, done: Done, old: Event | None = None) -> None:
    """A play in `game`. A new tile for `old` stays where that one lay, if it fits there."""
    ask_tile(
        console, game, lambda tile: place_tile(console, game, player, tile, done, old), console.t("Tile")
    )


def place_tile(
    console: Console, game: Game, player: str, tile: Tile, done: Done, old: Event | None = None
) -> None:
    plays = [play for play in game.legal_plays(player) if play.tile == tile]
    if old is not None and old.tile != tile:
        plays = [play for play in plays if play.on == old.on] or plays
    places = _distinct(game, tile, plays)
    if len(places) > 1:
        items = [Item(_end_text(end), partial(done, Event.play(player, tile, end.tile))) for end in places]
        console.open(Pad(console, console.t("{tile} on…", tile=tile), items))
    elif len(plays) == 1:
        done(plays[0])
    else:
        try:
            game.after(Event.play(player, tile))
        except IllegalEventError as error:
            if error.reason is Reason.AMBIGUOUS:
                return _name_place(console, player, tile, error, done)
            if error.reason is not Reason.NO_MATCH:
                raise
            return ask_anyway(console, game, player, tile, done)
        done(Event.play(player, tile))
    return None


def _name_place(console: Console, player: str, tile: Tile, error: IllegalEventError, done: Done) -> None:
    """Among ends that an earlier play without `on` may or may not have covered."""
    choices = error.details["tiles"]
    assert isinstance(choices, list)
    items = [Item(str(on), partial(done, Event.play(player, tile, on))) for on in choices]
    console.open(Pad(console, console.t("{tile} on…", tile=tile), items))


def _distinct(game: Game, tile: Tile, plays: Sequence[Event]) -> list[End]:
    """One end for each different game that the tile could give."""
    named = {play.on for play in plays}
    ends = (
        end for end in game.ends if end.tile in named and end.value in tile and game.shape is not Shape.PILE
    )
    doubles = game.traits.doubles_score
    return list({(e.value, e.owner, e.hub, doubles and e.tile.is_double): e for e in ends}.values())


def _end_text(end: End) -> str:
    return f"{end.tile} {end.owner or ''}".strip()


def ask_anyway(console: Console, game: Game, player: str, tile: Tile, done: Done) -> None:
    """The table lets a mismatch stand: which half lies against which end?"""
    items = [Item(misfit_text(play, "|"), partial(done, play)) for play in misfits(game, player, tile)]
    if not items:
        raise IllegalEventError(Reason.NO_MATCH, tile=tile, choices=[end.value for end in game.ends])
    console.open(Pad(console, console.t("Misfit. Let it stand?"), items))


def ask_deal(console: Console, game: Game, player: str, done: Done, tiles: tuple[Tile, ...] = ()) -> None:
    def add(tile: Tile) -> None:
        deal = Event(Kind.DEAL, player, (*tiles, tile))
        if tile in tiles or any(tile in event.tiles for event in _round_deals(game)):
            raise IllegalEventError(Reason.TILE_TWICE, tile=tile)
        try:
            game.after(deal)
        except IllegalEventError as error:
            if error.reason is not Reason.DEAL_SIZE:
                raise
            del console.stack[-1]  # So that B goes back by a whole tile.
            ask_deal(console, game, player, done, deal.tiles)
        else:
            done(deal)

    ask_tile(console, game, add, console.t("Tile {number}:", number=len(tiles) + 1))


def _round_deals(game: Game) -> list[Event]:
    events = game.events
    voided = max((at for at, event in enumerate(events) if event.kind is Kind.VOID), default=0)
    return [event for event in events[voided:] if event.kind is Kind.DEAL]


def ask_removal(console: Console, game: Game, player: str, done: Done) -> None:
    items = [Item(tiles_text(event.tiles), partial(done, event)) for event in game.legal_plays(player)]
    if not items:
        raise IllegalEventError(Reason.NOT_REMOVABLE)
    console.open(Menu(console, console.t(KINDS[Kind.REMOVE]), items))


def ask_hand(console: Console, player: str, done: Done, total: int = 0) -> None:
    def give(pips: int) -> None:
        done(Event(Kind.HAND, player, number=pips))

    note = costs_text(console.t, console.keeper.game)
    console.open(Number(console, player, console.t(KINDS[Kind.HAND]), give, total, note=note))


def ask_move(console: Console, game: Game, player: str, done: Done) -> None:
    """Whatever the game expects next from this player."""
    kinds = game.allowed(player) | game.allowed()
    if game.double_due:
        done(Event(Kind.START, tiles=(game.double_due,)))
    elif Kind.START in kinds:
        ask_tile(
            console, game, lambda tile: done(Event(Kind.START, tiles=(tile,))), console.t(KINDS[Kind.START])
        )
    elif Kind.HAND in kinds:
        ask_hand(console, player, done)
    elif Kind.REMOVE in kinds:
        ask_removal(console, game, player, done)
    elif Kind.DEAL in kinds:
        ask_deal(console, game, player, done)
    else:
        ask_play(console, game, player, done)


def ask_instead(console: Console, game: Game, old: Event, done: Done) -> None:
    """What `old`, one of CORRECTABLE that came after `game`, should have been."""
    player = str(old.player)
    if old.kind is Kind.PLAY:
        ask_play(console, game, game.turn or player, done, old)
    elif old.kind is Kind.HAND:
        ask_hand(console, player, done, game.hand_value(old))
    elif old.kind is Kind.REMOVE:
        ask_removal(console, game, player, done)
    elif old.kind is Kind.START:
        ask_tile(console, game, lambda tile: done(replace(old, tiles=(tile,))), console.t(KINDS[Kind.START]))
    else:

        def swap(at: int, tile: Tile) -> None:
            done(replace(old, tiles=(*old.tiles[:at], tile, *old.tiles[at + 1 :])))

        items = [
            Item(str(tile), partial(ask_tile, console, game, partial(swap, at), console.t("Tile")))
            for at, tile in enumerate(old.tiles)
        ]
        console.open(Pad(console, console.t("Which tile?"), items))


def ask_player(console: Console, title: str, players: Sequence[str], done: Callable[[str], object]) -> None:
    if len(players) == 1:
        done(players[0])
    else:
        console.open(Pad(console, title, [Item(name, partial(done, name)) for name in players]))
