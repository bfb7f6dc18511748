"""Two teams of two, in which partners face each other."""

from collections.abc import Mapping, Sequence


def facing(players: Sequence[str], player: str) -> tuple[str, ...]:
    return tuple(players[players.index(player) % 2 :: 2])


def lighter_team(players: Sequence[str], pips: Mapping[str, int]) -> str | None:
    """The first player of the team that holds fewer pips, if one does."""
    first, second = (sum(pips[name] for name in facing(players, player)) for player in players[:2])
    return None if first == second else players[first > second]
