"""Aiming the camera from the page."""

from enum import StrEnum, auto

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware.camera.viewfinder import PREFERENCE, WHOLE, Viewfinder
from firmware.translations import Phrase, Translator
from firmware.translations.advice import ADVICE, ADVICE_HINTS, NO_CORNERS
from firmware.translations.wording import FAULTS, RefusedError
from firmware.web.dispatch import Dispatcher
from firmware.web.lock import Lock
from firmware.web.loop import Loop
from firmware.web.messages import Message, receive
from firmware.web.replies import record_reply, translator
from vision.reading.aiming import Advice, Aim, Area

LEASE_SECONDS = 5.0
"""How long each request keeps the camera from the game, so that a phone in a pocket gives it back."""
_NO_PICTURE = Phrase("No picture yet")

_USUAL_ASPECT = 16 / 9


class Step(StrEnum):
    OPEN = auto()
    LOOK = auto()
    LIMIT = auto()  # the play area to the tiles on the table
    WHOLE = auto()  # the whole view is the play area
    SAVE = auto()
    LEAVE = auto()


class Sighting(msgspec.Struct, frozen=True):
    """What the aiming dialog shows."""

    verdict: str
    hint: str
    seen: bool
    ready: bool
    places: tuple[tuple[float, float], ...]
    area: Area | None
    """None for the whole view."""
    aspect: float
    """The picture's width over its height."""
    private: bool


class StepAsked(Message):
    step: Step


class Aiming:
    """The route of the aiming dialog. It tells where tiles lie, and never their pips."""

    def __init__(self, loop: Loop, dispatcher: Dispatcher, lock: Lock) -> None:
        self._loop = loop
        self._dispatcher = dispatcher
        self._lock = lock
        self._area = WHOLE
        """The one that would be saved. For the loop's thread."""

    def routes(self) -> list[Route]:
        return [Route("/api/aim", self._aim, methods=["POST"])]

    async def _aim(self, request: Request) -> Response:
        self._lock.check(request)
        viewfinder = self._loop.viewfinder
        if viewfinder is None:
            raise HTTPException(404, "there is no camera")
        step = (await receive(request, StepAsked)).step
        t = translator(request)
        sighting = await self._dispatcher.on_loop(lambda: self._take(step, viewfinder, t))
        return record_reply(sighting)

    def _take(self, step: Step, viewfinder: Viewfinder, t: Translator) -> Sighting:
        """Carry out one step of aiming, hold or free the camera, and say what it sees."""
        view = self._loop.view
        broken = next((device for device in ("camera", "reader") if device in view.faults), None)
        seen = None if broken else viewfinder.seen
        aim = seen.aim if seen else None
        self._change(step, viewfinder, aim)
        is_last = step in (Step.SAVE, Step.LEAVE)
        self._loop.aim_for(0 if is_last else LEASE_SECONDS)

        if aim is not None:
            verdict = t(ADVICE[aim.advice])
            hint = t(ADVICE_HINTS[aim.advice])
        elif broken:
            verdict = t(FAULTS[broken])
            hint = view.faults[broken].detail
        else:
            verdict = t(_NO_PICTURE)
            hint = ""
        aspect = seen.framing.aspect if seen else None
        return Sighting(
            verdict=verdict,
            hint=hint,
            seen=aim is not None,
            ready=aim is not None and aim.advice is Advice.READY,
            places=tuple((float(x), float(y)) for x, y in aim.places) if aim else (),
            area=None if self._area == WHOLE else self._area,
            aspect=aspect or _USUAL_ASPECT,
            private=view.private,
        )

    def _change(self, step: Step, viewfinder: Viewfinder, aim: Aim | None) -> None:
        match step:
            case Step.OPEN:
                self._area = viewfinder.framing.area if viewfinder.framing else WHOLE
            case Step.WHOLE:
                self._area = WHOLE
            case Step.LIMIT:
                if aim is None or aim.around is None:
                    raise RefusedError(NO_CORNERS)
                self._area = aim.around
            case Step.SAVE:
                if aim is None:
                    raise RefusedError(_NO_PICTURE)
                framing = viewfinder.chosen(self._area)
                self._loop.host.prefer(PREFERENCE, framing.stored())
                viewfinder.framing = framing
