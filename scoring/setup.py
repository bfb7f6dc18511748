"""The choices made before the first tile: players and options, checked against a game's traits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from scoring.errors import Reason, SetupError
from scoring.names import check_names
from scoring.options import Option, Setting
from scoring.tiles import full_set
from scoring.traits import Goal, Traits


def check_players(traits: Traits, players: str | Iterable[str]) -> tuple[str, ...]:
    """The names in seat order, from a list or from one text with commas."""
    names = check_names(players.split(",") if isinstance(players, str) else players)
    if len(names) not in traits.deal:
        raise SetupError(Reason.PLAYER_COUNT, game=traits.id, expected=traits.seats, count=len(names))
    return names


def split_option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SetupError(Reason.OPTION_FORM, text=text)
    return key, value


def check_option(traits: Traits, key: str, value: int | str) -> tuple[str, int | str]:
    option = traits.options.get(key.strip().lower())
    if option is None:
        raise SetupError(
            Reason.UNKNOWN_OPTION, game=traits.id, choices=list(traits.options), text=key.strip()
        )
    return option.key, option.check(value)


def check_seats(traits: Traits, count: int, chosen: Mapping[str, int | str]) -> None:
    """Refuse an option that is for another number of players."""
    for key, value in chosen.items():
        option = traits.options[key]
        if value != option.default and not option.suits(count):
            expected = option.players or list(option.seats)
            raise SetupError(Reason.OPTION_PLAYERS, key=key, value=value, expected=expected, count=count)


Options = Mapping[str, int | str] | Iterable[str]


@dataclass(frozen=True)
class Setup:
    traits: Traits
    players: tuple[str, ...]
    chosen: Mapping[str, int | str]
    """The options that were asked for, which a record repeats."""
    options: Mapping[str, int | str]
    """The options in force. One that has no value, or that follows from the seats or the set, is left out."""

    @classmethod
    def check(cls, traits: Traits, players: str | Iterable[str], options: Options) -> "Setup":
        names = check_players(traits, players)
        pairs = options.items() if isinstance(options, Mapping) else map(split_option, options)
        chosen = dict(check_option(traits, key, value) for key, value in pairs)
        check_seats(traits, len(names), chosen)
        defaults = {key: each.default for key, each in traits.options.items() if each.default is not None}
        asked = cls(traits, names, MappingProxyType(chosen), defaults | chosen)
        styled = replace(asked, options={**defaults, **asked._style(), **chosen})
        in_force = {key: styled._reconciled(traits.options[key]) for key in styled.options}
        if traits.round_per_double:
            in_force.setdefault("rounds", styled.first_double + 1)
        setup = replace(asked, options=MappingProxyType(in_force))
        return setup.with_target(int(chosen["target"])) if isinstance(chosen.get("target"), int) else setup

    def with_target(self, target: int) -> "Setup":
        options = {**self.options, "target": target}
        is_one_round_by_default = self.traits.goal is Goal.LOWEST and not self.traits.round_per_double
        if is_one_round_by_default and "rounds" not in self.chosen:
            options.pop("rounds", None)  # The default of one round would leave the target no part to play.
        return replace(self, options=MappingProxyType(options))

    def _style(self) -> Mapping[str, int | str]:
        return self.traits.styles.get(str(self.options.get("style")), {})

    def _reconciled(self, option: Option) -> int | str:
        """An option's value, made to agree with the others.

        Where it clashes with them, a style's value is changed and a chosen one raises SetupError.
        """
        key = option.key
        value = self.options[option.key]
        most = self._most(option.key, len(self.players))
        if most is not None and int(value) > most:
            if key in self.chosen:
                raise SetupError(Reason.OPTION_RANGE, key=key, value=value, least=option.least, most=most)
            return most
        if not option.needs or option.default is None:
            return value
        if value != option.default and not self._has_sense(option):
            if key in self.chosen:
                other, choices = option.needs
                found = self.options.get(other)
                raise SetupError(
                    Reason.OPTION_NEEDS, key=key, value=value, other=other, choices=list(choices), found=found
                )
            return option.default
        return value

    def _has_sense(self, option: Option) -> bool:
        return option.needs is None or self.options.get(option.needs[0]) in option.needs[1]

    def _most(self, key: str, seats: int) -> int | None:
        if key == "deal":
            return self._share(seats)
        return int(self.options["set"]) if key == "first_double" else None

    def _share(self, seats: int) -> int:
        """The most tiles that each player can be dealt."""
        tiles = len(full_set(int(self.options["set"])))
        if self.traits.round_per_double:
            tiles -= 1  # The round's double is set out.
        return tiles // seats

    def deal(self, seats: int) -> int:
        """The tiles in each hand. A set too small for the deal is shared out equally."""
        return min(self.number("deal") or self.traits.deal[seats], self._share(seats))

    @property
    def first_double(self) -> int:
        return int(self.options.get("first_double", self.options["set"]))

    def number(self, key: str) -> int | None:
        value = self.options.get(key)
        return value if isinstance(value, int) else None

    def settings(self, seats: int) -> tuple[Setting, ...]:
        """The options that can be changed at this table, the game's own first."""
        values = {"first_double": self.first_double, **self.options, "deal": self.deal(seats) or None}
        options = dict.fromkeys([*self.traits.own_options, *self.traits.options.values()])
        return tuple(
            Setting(
                option=option,
                value=values.get(option.key),
                chosen=option.key in self.chosen,
                styled=option.key in self._style(),
                most=self._most(option.key, seats),
            )
            for option in options
            if option.suits(seats) and self._has_sense(option)
        )
