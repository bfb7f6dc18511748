"""Before the first tile: the game, the players and their seats, and the options."""

from collections.abc import Callable
from functools import partial

from firmware.config.settings import Confirm
from firmware.panel.console import Console, Screen
from firmware.panel.pages import Page, TextPage
from firmware.panel.widgets import Item, Menu
from firmware.table import Begin
from firmware.translations.wording import OPTIONS, VALUES
from hardware.gpio import Key
from scoring import GAMES, Game, Option, Rules, check_name

# 31 and 121 are a cribbage board's, on which Fives and Threes is pegged.
_NUMBERS = (*range(16), *range(20, 101, 5), 31, 121, *range(125, 301, 25), 400, 500, 1000)
_LETTERS = " abcdefghijklmnopqrstuvwxyzàâçéèêëîïôùûü-'0123456789"
_LONGEST_TYPED = 13


def games_menu(console: Console, title: str, choose: Callable[[type[Rules]], object]) -> None:
    """It opens on the latest game."""
    prompt, games = console.host.prompt, list(GAMES.values())
    items = [Item(console.t(rules.traits.name), partial(choose, rules)) for rules in games]
    console.open(Menu(console, title, items, games.index(prompt.game.rules) if prompt else 0))


def new_game(console: Console) -> None:
    games_menu(console, console.t("Game"), partial(_SetUp.begin, console))


class _SetUp:
    """The choices so far. They start from the last game's."""

    def __init__(self, console: Console, rules: type[Rules]) -> None:
        last = console.host.prompt.game if console.host.prompt else None
        self.console, self.rules, self.t = console, rules, console.t
        self.known = console.host.store.recent_names()
        self.players = list(last.players if last else ())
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

        names = dict.fromkeys([*self.players, *self.known, number])
        items = [Item(name, partial(sit, name)) for name in names]
        typed = Item(self.t("New name…"), lambda: console.open(_Typing(console, number, sit)))
        console.open(Menu(console, number, [typed, *items], seat + 1))

    def _game(self) -> Game:
        offered = [option.key for option in self._offered()]
        return Game(self.rules, self.players, {k: v for k, v in self.options.items() if k in offered})

    def _offered(self) -> list[Option]:
        traits = self.rules.traits
        options = dict.fromkeys([*traits.own_options, *traits.options.values()])
        return [option for option in options if option.key in OPTIONS and option.suits(len(self.players))]

    def _option_items(self) -> list[Item]:
        t = self.t
        in_force = self._game().options
        items = [Item(t("Start"), lambda: self.console.send(Begin(self._game())))]
        for option in self._offered():
            value = str(in_force.get(option.key, "-"))
            label = t(OPTIONS.get(option.key, option.key))
            items.append(
                Item(label, value=t(VALUES.get(value, value)), turn=partial(self._turn_option, option))
            )
        return [*items, confirm_item(self.console)]

    def _turn_option(self, option: Option, step: int) -> None:
        chosen = self.options.pop(option.key, None)
        usual = self._game().options.get(option.key)  # It may follow from another, as rounds do from the set.
        now = usual if chosen is None else chosen
        values: list[int | str | None] = [*option.choices]
        if not values:
            numbers = {n for n in (*_NUMBERS, now, usual) if isinstance(n, int) and n >= option.least}
            values = [*([None] if usual is None else []), *sorted(numbers)]
        value = values[(values.index(now) + step) % len(values)]
        if value is not None and value != usual:
            self.options[option.key] = value


def confirm_item(console: Console) -> Item:
    host, t = console.host, console.t
    auto = host.confirm is Confirm.AUTO

    def turn(_: int) -> None:
        host.prefer("confirm", Confirm.BUTTON if auto else Confirm.AUTO)

    return Item(t("Confirm"), value=t("automatic") if auto else t("with A"), turn=turn)


class _Typing(Screen):
    def __init__(self, console: Console, title: str, done: Callable[[str], object]) -> None:
        super().__init__(console)
        self._title, self._done = title, done
        self._letters = [1]

    def _name(self) -> str:
        return "".join(_LETTERS[letter] for letter in self._letters).title()

    def page(self) -> Page:
        t, name = self.t, self._name()
        return TextPage(
            title=self._title,
            big=name + "_",
            arrows=(("↑↓", t("Letter")), ("→", t("Add")), ("←", t("Cut"))),
            keys=(("A", t("OK")), ("B", t("Back"))),
        )

    def press(self, key: Key) -> None:
        letters = self._letters
        if key is Key.B:
            self.console.back()
        elif key in (Key.A, Key.CENTRE):
            self._done(check_name(self._name()))
        elif key in (Key.UP, Key.DOWN):
            letters[-1] = (letters[-1] + (1 if key is Key.DOWN else -1)) % len(_LETTERS)
        elif key is Key.RIGHT and len(letters) < _LONGEST_TYPED:
            letters.append(1)
        elif key is Key.LEFT and len(letters) > 1:
            letters.pop()

    def steps(self, key: Key) -> bool:
        return key in (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT)
