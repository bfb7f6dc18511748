"""The choices made before the first tile: players and options, checked against a game's traits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from scoring.errors import Reason, SetupError
from scoring.names import check_names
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
        if value != option.default and option.players not in (None, count):
            raise SetupError(
                Reason.OPTION_PLAYERS, key=key, value=value, expected=option.players, count=count
            )


Options = Mapping[str, int | str] | Iterable[str]


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...]
    chosen: Mapping[str, int | str]
    """The options that were asked for, which a record repeats."""
    options: Mapping[str, int | str]
    """The options in force. A `target` or `rounds` that does not apply is left out."""

    @classmethod
    def check(cls, traits: Traits, players: str | Iterable[str], options: Options) -> "Setup":
        names = check_players(traits, players)
        pairs = options.items() if isinstance(options, Mapping) else map(split_option, options)
        chosen = dict(check_option(traits, key, value) for key, value in pairs)
        check_seats(traits, len(names), chosen)
        defaults = {key: o.default for key, o in traits.options.items() if o.default is not None}
        if traits.round_per_double:
            defaults["rounds"] = int(chosen.get("set", traits.highest)) + 1
        elif traits.goal is Goal.LOWEST and "target" in chosen:
            defaults.pop("rounds", None)  # The default of one round would leave the target no part to play.
        return cls(names, MappingProxyType(chosen), MappingProxyType(defaults | chosen))

    def number(self, key: str) -> int | None:
        value = self.options.get(key)
        return value if isinstance(value, int) else None
