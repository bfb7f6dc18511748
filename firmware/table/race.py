"""How each side stands: who leads, and what each still needs."""

from typing import NamedTuple

from scoring import Game, Goal, Side


class Position(NamedTuple):
    side: Side
    score: int
    leads: bool
    """Whether it is alone in front or, once the game is over, has won."""
    needs: int | None
    """The points between it and a target that wins."""
    has_left: bool


def positions(game: Game) -> list[Position]:
    """In the order of `game.sides`."""
    scores = game.scores
    in_front = game.winners if game.finished else _leaders(game)
    found = []
    for side in game.sides:
        player = side.players[0]
        has_left = player not in game.seated
        needs = None if has_left else _needs(game, scores[player])
        found.append(Position(side, scores[player], player in in_front, needs, has_left))
    return found


def _leaders(game: Game) -> tuple[str, ...]:
    """The players of the one side with the best score. Nobody leads a tie, or a game for one."""
    if game.goal is Goal.NO_POINTS or len(game.teams) < 2:
        return ()
    scores = {team: game.scores[team[0]] for team in game.teams}
    best = min(scores.values()) if game.goal is Goal.LOWEST else max(scores.values())
    with_best = [team for team, score in scores.items() if score == best]
    return with_best[0] if len(with_best) == 1 else ()


def _needs(game: Game, score: int) -> int | None:
    target = game.options.get("target")
    is_racing_upwards = game.goal is Goal.HIGHEST and not game.finished
    if target is None or not is_racing_upwards:
        return None
    return int(target) - score


def side_of(game: Game, player: str) -> Side:
    return next(side for side in game.sides if player in side.players)
