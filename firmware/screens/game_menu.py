"""The menu behind the joystick's centre: all that the game allows now, then corrections, then the rest."""

from functools import partial

from firmware.screens.console import Console
from firmware.screens.corrections import ask_undo, earlier_hands, round_plays
from firmware.screens.entry import ask_move, ask_player
from firmware.screens.home import home_items
from firmware.screens.pages import Page
from firmware.screens.widgets import Check, Item, Menu, Number, Sheets, table_pages
from firmware.screens.wording import KINDS, side_rows
from scoring import Event, Goal, Kind

_PLAIN = (Kind.DOMINO, Kind.DRAW, Kind.PASS, Kind.STUCK, Kind.TOPPLE, Kind.WARN)


def open_menu(console: Console) -> None:
    items = [*_table_items(console), *_correction_items(console), *home_items(console)]
    console.open(Menu(console, console.t("Menu"), items))


def show_scores(console: Console) -> None:
    def pages() -> list[Page]:
        game, t = console.keeper.game, console.t
        found = table_pages(t("Scores"), side_rows(game, game.scores))
        for each in reversed(game.rounds):
            found += table_pages(t("Round {number}", number=each.number), side_rows(game, each.points))
        return found

    console.open(Sheets(console, pages))


def _table_items(console: Console) -> list[Item]:
    keeper, t = console.keeper, console.t
    game, proposal = keeper.game, keeper.proposal
    allowed = {name: game.allowed(name) for name in game.players}
    items = []
    if proposal is not None:

        def ignore() -> None:
            keeper.dismiss(proposal)
            console.close_all()

        items.append(Item(t("Ignore the reading"), ignore))
    for kind in _PLAIN:
        players = [name for name in game.players if kind in allowed[name]]
        if keeper.credited in players and kind in (Kind.DRAW, Kind.PASS):
            players = [str(keeper.credited)]
        if players:
            choose = partial(ask_player, console, t(KINDS[kind]), players, partial(_add, console, kind))
            items.append(Item(t(KINDS[kind]), choose, players[0][:9] if len(players) == 1 else ""))
    if any(Kind.CATCH in kinds for kinds in allowed.values()):
        items.append(Item(t(KINDS[Kind.CATCH]), partial(_catch, console)))
    if Kind.BLOCKED in game.allowed():
        items.append(Item(t(KINDS[Kind.BLOCKED]), partial(keeper.add, Event(Kind.BLOCKED))))
    if proposal is not None and (player := game.turn or next(iter(game.to_show), keeper.opener)):
        items.append(Item(t("Enter by hand"), partial(ask_move, console, game, player, keeper.add)))
    return items


def _add(console: Console, kind: Kind, player: str) -> None:
    console.keeper.add(Event(kind, player))


def _catch(console: Console) -> None:
    players, t = console.keeper.game.players, console.t

    def caught(other: str) -> None:
        def by(player: str) -> None:
            console.keeper.add(Event(Kind.CATCH, player, other=other))

        ask_player(console, t("Who called?"), [name for name in players if name != other], by)

    ask_player(console, t("Who is caught?"), players, caught)


def _correction_items(console: Console) -> list[Item]:
    keeper, t = console.keeper, console.t
    game = keeper.game
    kinds = {event.kind for event in game.events}
    items = []
    if keeper.match is not None and keeper.match.can_undo:
        items.append(Item(t(KINDS[Kind.UNDO]), partial(ask_undo, console)))
    if kinds & {Kind.PLAY, Kind.DEAL, Kind.START}:
        items.append(Item(t("Correct a play"), partial(round_plays, console)))
    if Kind.HAND in kinds:
        items.append(Item(t("Correct a hand"), partial(earlier_hands, console)))
    if Kind.ADJUST in game.allowed(game.players[0]):
        items.append(
            Item(
                t("Adjust a score"),
                partial(ask_player, console, t("Whose score?"), game.players, partial(_adjust, console)),
            )
        )
    if Kind.VOID in game.allowed():
        text = t("Points already scored stay. Nothing is added for the hands.")
        check = Check(console, t("Void the round?"), text, partial(keeper.add, Event(Kind.VOID)))
        items.append(Item(t(KINDS[Kind.VOID]), partial(console.open, check)))
    if game.traits.goal is not Goal.NO_POINTS:
        items.append(Item(t("Scores"), partial(show_scores, console)))
    return items


def _adjust(console: Console, player: str) -> None:
    def add(points: int) -> None:
        console.keeper.add(Event(Kind.ADJUST, player, number=points))

    console.open(Number(console, player, console.t(KINDS[Kind.ADJUST]), add, signed=True))
