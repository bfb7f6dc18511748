"""Which screen the table's prompt calls for."""

from collections.abc import Callable

from firmware.panel.console import Console, Screen
from firmware.panel.home import Home
from firmware.panel.questions import Asking, Counting, Held, Picking
from firmware.panel.rounds import Hands, Results, Totals, Winner
from firmware.panel.turn import Turn
from firmware.table import Prompt, Question, Topic
from scoring import Phase

_LAYOUTS: dict[Topic, Callable[[Console, Question], Screen]] = {
    Topic.OPENER: Picking,
    Topic.SUM: Picking,
    Topic.CALLER: Picking,
    Topic.HELD: Held,
    Topic.COUNT: Counting,
}


def front_screen(console: Console) -> Screen:
    """The screen that shows while no menu is open."""
    prompt = console.host.prompt
    if prompt is None:
        return Home(console)
    game = prompt.game
    question = prompt.question
    if prompt.totals and not (question or game.finished):
        return Results(console)
    if _round_has_just_ended(prompt) and console.totals_seen is not game:
        return Totals(console)
    if question is not None and question.topic is not Topic.TILE:
        return _LAYOUTS.get(question.topic, Asking)(console, question)
    if game.finished:
        return Winner(console)
    if game.to_show:
        return Hands(console)
    return Turn(console)


def _round_has_just_ended(prompt: Prompt) -> bool:
    """The last round has been scored, and there is no sign yet of the next."""
    game = prompt.game
    last_round_has_ended = bool(game.rounds) and game.rounds[-1].ending is not None
    if game.phase is not Phase.OPENING or not last_round_has_ended:
        return False
    has_first_tile = game.table or prompt.reading or prompt.provisional
    return not has_first_tile and prompt.credited is None
