"""The application: every route, behind the guard."""

import io
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from firmware.device.eye import Eye
from firmware.device.loop import Device
from firmware.device.requests import NoGameError
from firmware.device.simulated import Simulated
from firmware.store import Archive, StoreError
from firmware.web.commands import STALE, carry_out
from firmware.web.errands import Errands
from firmware.web.guard import Guard
from firmware.web.history import History
from firmware.web.live import Live
from firmware.web.lock import Lock
from firmware.web.offers import catalogue, places
from firmware.web.pictures import Pictures
from firmware.web.prompts import prompt_for
from firmware.web.replies import EXPECTED, Fields, explain, number_asked, translator
from hardware.gpio import Key
from scoring import find_player, parse_tile

STATIC = Path(__file__).with_name("static")

_BUTTONS: dict[str, Key | int] = {
    **{key.name.lower(): key for key in Key if key is not Key.SEAT},
    **{str(seat): seat for seat in range(1, 9)},
}


def application(device: Device, eye: Eye | None, live: Live, lock: Lock, bench: Simulated | None) -> ASGIApp:
    """`bench` makes the page the workbench too."""
    errands = Errands(device)
    routes: list[BaseRoute] = [
        Route("/", lambda _: FileResponse(STATIC / "index.html")),
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/api/live", live, methods=["GET"]),
        Route("/api/unlock", lock.unlock, methods=["POST"]),
        *_Table(device, errands, lock, bench, has_camera=eye is not None).routes(),
        *History(device, errands, lock).routes(),
        *Pictures(lambda: device.view, eye, lock, workbench=bench is not None).routes(),
    ]
    return Guard(Starlette(routes=routes, exception_handlers=dict.fromkeys(EXPECTED, explain)))


class _Table:
    """The routes of the game in play."""

    def __init__(
        self, device: Device, errands: Errands, lock: Lock, bench: Simulated | None, *, has_camera: bool
    ) -> None:
        self._device, self._errands, self._lock, self._bench = device, errands, lock, bench
        self._has_camera = has_camera

    def routes(self) -> list[Route]:
        return [
            Route("/api/game", self._game),
            Route("/oled.png", self._oled),
            Route("/api/setup", self._setup),
            Route("/api/places", self._places),
            Route("/api/command", self._command, methods=["POST"]),
            *([Route("/api/press", self._press, methods=["POST"])] if self._bench else []),
        ]

    async def _game(self, _: Request) -> Response:
        state = self._device.view.state
        if state is None:
            raise HTTPException(404, "there is no game yet")
        return Response(state, media_type="application/json")

    async def _oled(self, _: Request) -> Response:
        png = io.BytesIO()
        (self._bench.bus.picture() if self._bench else self._device.view.picture).save(png, "PNG")
        return Response(png.getvalue(), media_type="image/png")

    async def _setup(self, request: Request) -> Response:
        device, unlocked = self._device, self._lock.is_open(request)
        fitted = {
            "unlocked": unlocked,
            "workbench": self._bench is not None,
            "camera": self._has_camera,
            "printer": device.console.printer is not None,
            "names": await run_in_threadpool(self._names) if unlocked else [],
        }
        return JSONResponse(fitted | catalogue(translator(request)))

    def _names(self) -> list[str]:
        try:
            return Archive(self._device.keeper.store.folder).recent_names()
        except StoreError:  # They only save typing.
            return []

    async def _places(self, request: Request) -> Response:
        """Where a tile could go: now, in place of the move `at`, or `instead` of the one in question."""
        t, view, asked = translator(request), self._device.view, request.query_params
        if view.game is None:
            raise NoGameError
        game = view.game.copy(number_asked(request, "at"))
        if "instead" in asked:
            prompt = prompt_for(t, view)
            if prompt is None or prompt.fix is None:
                raise HTTPException(409, STALE)
            game = prompt.fix.before
        player = find_player(asked.get("player", ""), game.players)
        return JSONResponse(
            {"places": places(t, game, game.turn or player, parse_tile(asked.get("tile", "")))}
        )

    async def _command(self, request: Request) -> Response:
        self._lock.check(request)
        fields = await Fields.read(request)
        await self._errands.on_loop(lambda: carry_out(self._device, fields))
        return JSONResponse({"done": True})

    async def _press(self, request: Request) -> Response:
        assert self._bench is not None
        button = _BUTTONS.get((await Fields.read(request)).take("button", str))
        if button is None:
            raise HTTPException(400, f"expected one of {', '.join(_BUTTONS)} for button")
        await run_in_threadpool(self._bench.press, button)
        await self._errands.on_loop(lambda: None)  # Presses go first, so this one has been acted on.
        return JSONResponse({"done": True})
