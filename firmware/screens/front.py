"""Which screen the state of the table calls for."""

from firmware.screens.callouts import WhoCalled
from firmware.screens.console import Console, Screen
from firmware.screens.corrections import Held
from firmware.screens.counting import Counting
from firmware.screens.home import home_items
from firmware.screens.questions import Question
from firmware.screens.rounds import Hands, Totals, WhoOpens, Winner
from firmware.screens.turn import Turn
from firmware.screens.widgets import Menu
from scoring import Kind, Phase


def front_screen(console: Console) -> Screen:
    keeper = console.keeper
    if keeper.match is None:
        return Menu(console, "Dominoscope", lambda: home_items(console))
    game, proposal = keeper.game, keeper.proposal
    if keeper.now.held:
        return Held(console)
    if game.finished:
        return Winner(console)
    if call := console.referee.unclaimed:
        return WhoCalled(console, call)
    if keeper.needs_opener and proposal is not None:
        return WhoOpens(console)
    if proposal is not None:
        events = proposal.answer.events if proposal.answer else ()
        if any(event.kind is Kind.HAND for event in events):
            return Counting(console, proposal)
        plain = not proposal.ask and bool(events) and events[-1].kind in (Kind.PLAY, Kind.START)
        return Turn(console) if plain else Question(console, proposal)
    if game.phase is Phase.SHOWING:
        return Hands(console)
    if not game.table and game.turn is None and keeper.opener is None:
        settled = game.rounds and game.rounds[-1].ending
        if settled and console.totals_seen != keeper.revision:
            return Totals(console)
    if game.to_show:
        return Hands(console)
    return WhoOpens(console) if keeper.needs_opener else Turn(console)
