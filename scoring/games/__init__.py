"""The list of games, and what holds for all of them."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from scoring.errors import Reason, SetupError
from scoring.games.all_fives import AllFives
from scoring.games.all_threes import AllThrees
from scoring.games.bergen import Bergen
from scoring.games.blind import Blind
from scoring.games.block import Block
from scoring.games.chicken_foot import ChickenFoot
from scoring.games.classic import Classic
from scoring.games.draw import Draw
from scoring.games.fives_and_threes import FivesAndThrees
from scoring.games.mexican_train import MexicanTrain
from scoring.games.muggins import Muggins
from scoring.games.partners import Partners
from scoring.games.pilomino import Pilomino
from scoring.games.quick_train import QuickTrain
from scoring.games.solitaire import Solitaire
from scoring.games.squeeze import Squeeze
from scoring.games.tally import Tally
from scoring.names import DASHES
from scoring.rules import Rules

_RULES: tuple[type[Rules], ...] = (
    Classic,
    Solitaire,
    Squeeze,
    Block,
    Draw,
    Bergen,
    AllThrees,
    QuickTrain,
    Muggins,
    Blind,
    Pilomino,
    AllFives,
    FivesAndThrees,
    Partners,
    MexicanTrain,
    ChickenFoot,
    Tally,
)

GAMES: Mapping[str, type[Rules]] = MappingProxyType({rules.traits.id: rules for rules in _RULES})

COMMON_RULES = (
    "The first player to act opens the round, and the turn then goes round in seat order. Where any tile "
    "may open, draw one each: the highest begins.",
    "You must play when you can. Laying a tile or passing ends your turn; drawing does not.",
    "Say domino, or knock twice, as you lay your last tile. A round in which nobody can play is blocked. "
    "In a game with points, everyone with tiles left then shows them.",
    "A race to a target stops as soon as someone gets there, even in mid-round. With the option rounds it "
    "also stops after that many, and the best score wins.",
    "Where the lowest total wins, one round is played unless the option rounds says more. With the option "
    "target, play goes on to the end of the round in which a total gets there.",
)

COMMON_RULINGS = (
    "If you cannot play and nothing is left to draw, pass.",
    "If a double must open and nobody has one, shuffle and deal again.",
    "A line has two ends only: a double lies across it and starts no branch.",
    "Equal lowest totals share the win, unless one of them belongs to the player who went out in the last "
    "round, who then wins alone. Equal highest scores always share it.",
)


def find_game(text: str, house_games: Iterable[type[Rules]] = ()) -> type[Rules]:
    """The rules with this id, whatever its letter case and however its hyphen is typed. Raises SetupError."""
    games = {**GAMES, **{rules.traits.id: rules for rules in house_games}}
    typed = text.strip().lower()
    rules = games.get(typed) or games.get("-".join(typed.translate(DASHES).replace("-", " ").split()))
    if rules is None:
        raise SetupError(Reason.UNKNOWN_GAME, choices=list(games), text=text)
    return rules
