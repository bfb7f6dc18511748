"""Before the first tile: the game, the players and their seats, and the options."""

from collections.abc import Callable
from functools import partial

from firmware.config.settings import Confirm
from firmware.panel.console import Console
from firmware.panel.spelling import names_menu
from firmware.panel.widgets import Item, Menu
from firmware.table import Begin
from firmware.table.setting_up import ENDLESS, draft, is_folded, with_option
from firmware.translations.wording import OPTIONS, choice_phrase
from scoring import GAMES, Game, Goal, Rules, Setting

# 31 and 121 are a cribbage board's, on which Fives and Threes is pegged.
_NUMBERS = (*range(16), *range(20, 101, 5), 31, 121, *range(125, 301, 25), 400, 500, 1000)


def games_menu(
    console: Console, title: str, choose: Callable[[type[Rules]], object], *, tables: bool = False
) -> Menu:
    """It opens on the saved `tables` if there are any, and else on the latest game."""
    prompt, games = console.host.prompt, list(GAMES.values())
    items = [Item(console.t(rules.traits.name), partial(choose, rules)) for rules in games]
    at = games.index(prompt.game.rules) if prompt and not (tables and console.host.tables) else 0
    return Menu(console, title, lambda: table_items(console) * tables + items, at)


def table_items(console: Console) -> list[Item]:
    return [Item(name, partial(console.send, table)) for name, table in console.host.tables.items()]


def new_game(console: Console) -> None:
    console.open(games_menu(console, console.t("Game"), partial(_SetUp.begin, console), tables=True))


class _SetUp:
    """The choices so far. They start from the last game's."""

    def __init__(self, console: Console, rules: type[Rules]) -> None:
        last = console.host.prompt.game if console.host.prompt else None
        self.console, self.rules, self.t = console, rules, console.t
        self.known = console.host.store.recent_names()
        self.players = list(last.seated if last else ())
        self.totals = last is not None and console.prompt.totals and last.rules is rules
        self.options = dict(last.chosen_options if last and last.rules is rules else {})
        self._resize(min(rules.traits.deal, key=lambda count: abs(count - (len(self.players) or 2))))

    @classmethod
    def begin(cls, console: Console, rules: type[Rules]) -> None:
        console.open(Menu(console, console.t("Seats, in turn"), cls(console, rules).seat_items))

    def seat_items(self) -> list[Item]:
        t, console = self.t, self.console
        items = [Item(t("Continue"), lambda: console.open(Menu(console, t("Options"), self._option_items)))]
        if len(self.rules.traits.deal) > 1:
            items.append(Item(t("Players"), value=str(len(self.players)), turn=self._turn_count))
        teams = self._game().teams
        for seat, name in enumerate(self.players):
            mates = [self.players.index(n) + 1 for team in teams if name in team for n in team if n != name]
            partner = t("with {seat}", seat=mates[0]) if mates else ""
            items.append(Item(f"{seat + 1}. {name}", partial(self._names, seat), partner))
        return items

    def _resize(self, count: int) -> None:
        del self.players[count:]
        while len(self.players) < count:
            numbers = [len(self.players) + 1, *range(1, count + 1)]
            names = (self.t("Seat {number}", number=number) for number in numbers)
            self.players.append(next(name for name in names if self._seat_of(name) is None))

    def _turn_count(self, step: int) -> None:
        counts = sorted(self.rules.traits.deal)
        self._resize(counts[(counts.index(len(self.players)) + step) % len(counts)])

    def _seat_of(self, name: str) -> int | None:
        return next(
            (at for at, other in enumerate(self.players) if other.casefold() == name.casefold()), None
        )

    def _names(self, seat: int) -> None:
        console, number = self.console, self.t("Seat {number}", number=seat + 1)
        depth = len(console.stack)

        def sit(name: str) -> None:
            if (other := self._seat_of(name)) is not None:
                self.players[other] = self.players[seat]
            self.players[seat] = name
            del console.stack[depth:]

        console.open(names_menu(console, number, [*self.players, *self.known, number], sit, seat))

    def _game(self) -> Game:
        return draft(self.rules, self.players, self.options)

    def _option_items(self) -> list[Item]:
        t, console, game = self.t, self.console, self._game()
        table, folded = Begin(game, self.totals), [s.option.key for s in game.settings if is_folded(game, s)]
        items = [Item(t("Start"), partial(console.send, table))]
        items += [self._item(each) for each in game.settings if each.option.key not in folded]
        if game.endless:
            items.insert(1, Item(t(ENDLESS)))

        def rest() -> list[Item]:
            return [self._item(each) for each in self._game().settings if each.option.key not in shown]

        shown = {each.option.key for each in game.settings} - {*folded}
        if folded:
            items.append(Item(t("More options…"), lambda: console.open(Menu(console, t("Options"), rest))))
        if game.goal is not Goal.NO_POINTS:
            way = t("totals only") if self.totals else t("every tile")
            items.append(Item(t("Keep"), value=way, turn=lambda _: setattr(self, "totals", not self.totals)))
        return [*items, confirm_item(console), Item(t("Save this table"), partial(self._save, table))]

    def _item(self, setting: Setting) -> Item:
        option, t = setting.option, self.t
        value = t(choice_phrase(option, setting.value))
        return Item(t(OPTIONS.get(option.key, option.about)), value=value, turn=partial(self._turn, setting))

    def _turn(self, setting: Setting, step: int) -> None:
        option, game = setting.option, self._game()
        values: list[int | str | None] = [*option.choices]
        if not values:
            usual = next(s.value for s in with_option(game, option.key, None).settings if s.option is option)
            numbers = {
                n for n in (*_NUMBERS, setting.value, usual) if isinstance(n, int) and n >= option.least
            }
            numbers = {n for n in numbers if setting.most is None or n <= setting.most}
            values = [*([None] if usual is None else []), *sorted(numbers)]
        value = values[(values.index(setting.value) + step) % len(values)]
        self.options = dict(with_option(game, option.key, value).chosen_options)

    def _save(self, table: Begin) -> None:
        console, t, depth = self.console, self.t, len(self.console.stack)

        def save(name: str) -> None:
            console.host.save_table(name, table)
            del console.stack[depth:]
            console.say(t("Saved: {name}", name=name))

        tables = console.host.tables
        names = (t("Our table"), *(f"{t('Table')} {number}" for number in range(2, len(tables) + 2)))
        free = next(name for name in names if name not in tables)
        console.open(names_menu(console, t("Save this table"), [free, *tables], save))


def confirm_item(console: Console) -> Item:
    host, t = console.host, console.t
    auto = host.confirm is Confirm.AUTO

    def turn(_: int) -> None:
        host.prefer("confirm", Confirm.BUTTON if auto else Confirm.AUTO)

    return Item(t("Confirm"), value=t("automatic") if auto else t("with A"), turn=turn)
