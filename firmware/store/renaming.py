"""A player under another name in every stored game, which merges them with whoever has that name."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from firmware.store.games import Store
from firmware.store.rows import WholeGame
from firmware.store.saved_tables import reseated
from scoring import ScoringError, check_name, parse_event
from scoring.names import name_key


class BothPlayedError(Exception):
    def __init__(self, game: int) -> None:
        super().__init__(f"they both played in game {game}, so they are not one person")
        self.game = game


def rename(store: Store, old: str, new: str) -> int:
    """Returns the number of games changed. Raises SetupError, BothPlayedError or StoreError."""
    new, key = check_name(new), name_key(old)
    games = [store.whole(game) for game in store.every_game() if key in map(name_key, game.result["scores"])]
    if games:
        changed = [renamed(each, {old: new}) for each in reversed(games)]
        store.put(changed, reseated(store.preferences(), old, new))
    return len(games)


def names_in(whole: WholeGame) -> list[str]:
    """In the order in which they sat down. Somebody whose joining was undone is in the actions alone."""
    lines = (line for each in whole.actions for line in each.events + each.held)
    names = (*whole.game.players, *(line.partition(":")[0] for line in lines if ":" in line))
    return list({name_key(name): name for name in names}.values())


def renamed(whole: WholeGame, names: Mapping[str, str]) -> WholeGame:
    """`names` go from the old to the new. Raises BothPlayedError."""
    game, actions, memory = whole
    everyone, new = names_in(whole), {name_key(old): name for old, name in names.items()}
    if len({name_key(new.get(name_key(name), name)) for name in everyone}) < len(everyone):
        raise BothPlayedError(game.id)

    def swap(value: Any) -> Any:
        if isinstance(value, dict):
            return {swap(name): swap(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(swap, value))
        return new.get(name_key(value), value) if isinstance(value, str) else value

    def line(text: str) -> str:
        try:
            event = parse_event(text, everyone)
        except ScoringError:  # The rules have changed since, so it stays as it is.
            return text
        return str(
            replace(event, player=swap(event.player), other=swap(event.other), points=swap(event.points))
        )

    actions = [a._replace(events=(*map(line, a.events),), held=(*map(line, a.held),)) for a in actions]
    # Somebody may be called like a game, a field, a call or a number.
    result = {field: value if field == "game" else swap(value) for field, value in game.result.items()}
    if isinstance(memory, dict):
        kept = {
            "openers": {number: swap(name) for number, name in memory.get("openers", {}).items()},
            "calls": [[kind, *swap(fields)] for kind, *fields in memory.get("calls", ())],
        }
        memory = {field: kept.get(field, swap(value)) for field, value in memory.items()}
    return WholeGame(replace(game, players=swap(game.players), result=result), actions, memory)
