"""What an unlocked page may ask for. Each runs on the loop's thread, through the panel's own actions."""

from collections.abc import Callable

from starlette.exceptions import HTTPException

from firmware.device import edits
from firmware.device.edits import CORRECTABLE
from firmware.device.loop import Device
from firmware.device.referee import announcements, call_kinds
from firmware.device.requests import NoGameError
from firmware.translations import Translator
from firmware.web.prompts import Prompt, moment, prompt_for
from firmware.web.replies import Fields
from scoring import Event, Game, Kind, find_player, parse_event

STALE = "the table has changed: look again"


def carry_out(device: Device, fields: Fields) -> None:
    name = fields.take("do", str)
    if name not in _COMMANDS:
        raise HTTPException(400, f"expected one of {', '.join(_COMMANDS)} for do")
    if name != "new" and device.keeper.match is None:
        raise NoGameError
    _COMMANDS[name](device, fields)


def _new(device: Device, fields: Fields) -> None:
    device.keeper.begin(Game(fields.take("game", str), fields.texts("players"), fields.texts("options")))


def _add(device: Device, fields: Fields) -> None:
    device.keeper.add(_event(device, fields))


def _answer(device: Device, fields: Fields) -> None:
    choices, choice = _prompt(device, fields).choices, fields.take("choice", int)
    if not 0 <= choice < len(choices):
        raise HTTPException(400, f"expected a choice from 0 to {len(choices) - 1}")
    choices[choice].take(device.console)


def _instead(device: Device, fields: Fields) -> None:
    fix = _prompt(device, fields).fix
    if fix is None:
        raise HTTPException(409, "no reading waits to be corrected")
    fix.take(device.console, _event(device, fields, like=fix.event))


def _next(device: Device, fields: Fields) -> None:
    _check_moment(device, fields)
    device.keeper.credit_next()


def _undo(device: Device, fields: Fields) -> None:
    _check_moment(device, fields)
    device.keeper.undo()
    device.console.referee.calls.clear()


def _correct(device: Device, fields: Fields) -> None:
    keeper, (at, old) = device.keeper, _logged(device, fields, CORRECTABLE)
    keeper.commit(edits.correct(keeper.now, at, _event(device, fields, like=old)))


def _give(device: Device, fields: Fields) -> None:
    keeper, (at, _) = device.keeper, _logged(device, fields, frozenset({Kind.PLAY}))
    keeper.commit(edits.give(keeper.now, at, _player(device, fields)))


def _said(device: Device, fields: Fields) -> None:
    keeper, (at, _) = device.keeper, _logged(device, fields, frozenset({Kind.PLAY}))
    call = _event(device, fields)
    if call.kind not in edits.CALLS:
        raise HTTPException(400, "expected a callout for line")
    keeper.commit(edits.add_call(keeper.now, at, call))


def _call(device: Device, fields: Fields) -> None:
    """A seat's callout, with the referee's grace. An announcement without its number holds claims back."""
    game, referee, player = device.keeper.game, device.console.referee, _player(device, fields)
    kind = next((kind for kind in call_kinds(game) or () if kind == fields.take("kind", str)), None)
    if kind is None or game.finished:
        raise HTTPException(409, "this game has no such callout now")
    number = fields.take("number", int) if kind is Kind.ANNOUNCE and "number" in fields else None
    if number is not None and number not in announcements(game):
        raise HTTPException(400, "expected a number that could score")
    begun = [c for c in referee.calls if (c.kind, c.player, c.number) == (Kind.ANNOUNCE, player, None)]
    if kind is Kind.ANNOUNCE and begun:
        begun[0].number = number
        return
    if (kind in edits.OWN_CALLS) != (player == referee.layer()):
        own = kind in edits.OWN_CALLS
        raise HTTPException(409, "somebody else laid the last tile" if own else "you laid the last tile")
    call = referee.call(kind, device.console.clock(), player)
    if call.number is None:
        call.number = number


def _withdraw(device: Device, fields: Fields) -> None:
    referee, player = device.console.referee, _player(device, fields)
    for call in [call for call in referee.calls if call.player == player]:
        referee.withdraw(call)


def _player(device: Device, fields: Fields) -> str:
    return find_player(fields.take("player", str), device.keeper.game.players)


def _event(device: Device, fields: Fields, like: Event | None = None) -> Event:
    event = parse_event(fields.take("line", str), device.keeper.game.players)
    if like is not None and event.kind is not like.kind:
        raise HTTPException(400, f"expected another {like.kind} for line")
    return event


def _check_moment(device: Device, fields: Fields) -> None:
    if fields.take("moment", str) != moment(device.view):
        raise HTTPException(409, STALE)


def _prompt(device: Device, fields: Fields) -> Prompt:
    _check_moment(device, fields)
    prompt = prompt_for(Translator("en"), device.view)
    if prompt is None:
        raise HTTPException(409, "nothing is being asked")
    return prompt


def _logged(device: Device, fields: Fields, kinds: frozenset[Kind]) -> tuple[int, Event]:
    """The event at `at`, if it still reads `was`. Later plays may have come since."""
    events, at = device.keeper.game.events, fields.take("at", int)
    if not 0 <= at < len(events) or str(events[at]) != fields.take("was", str):
        raise HTTPException(409, STALE)
    if events[at].kind not in kinds:
        raise HTTPException(400, f"expected the place of a {' or '.join(sorted(kinds))} for at")
    return at, events[at]


_COMMANDS: dict[str, Callable[[Device, Fields], None]] = {
    "new": _new,
    "add": _add,
    "answer": _answer,
    "instead": _instead,
    "next": _next,
    "undo": _undo,
    "correct": _correct,
    "give": _give,
    "said": _said,
    "call": _call,
    "withdraw": _withdraw,
}
