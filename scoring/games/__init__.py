"""The list of games."""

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
from scoring.games.cut_throat import CutThroat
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
    CutThroat,
    MexicanTrain,
    ChickenFoot,
    Tally,
)

GAMES: Mapping[str, type[Rules]] = MappingProxyType({rules.traits.id: rules for rules in _RULES})


def find_game(text: str, *, house_games: Iterable[type[Rules]] = ()) -> type[Rules]:
    """The rules with this id, whatever its letter case and however its hyphen is typed. Raises SetupError."""
    games = {**GAMES, **{rules.traits.id: rules for rules in house_games}}
    typed = text.strip().lower()
    rules = games.get(typed) or games.get("-".join(typed.translate(DASHES).replace("-", " ").split()))
    if rules is None:
        raise SetupError(Reason.UNKNOWN_GAME, choices=list(games), text=text)
    return rules
