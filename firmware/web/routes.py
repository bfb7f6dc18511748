"""The routes."""

import io
from collections.abc import Callable
from html import escape

from PIL import Image
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from firmware.device.view import View

_FRESH = {"Cache-Control": "no-store"}
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="refresh" content="2"><title>Dominoscope</title>
<h1>Dominoscope</h1>
<img src="oled.png" alt="The panel" width="512" style="max-width:100%;image-rendering:pixelated">
<ul>{items}</ul></html>
"""


def application(view: Callable[[], View], picture: Callable[[], Image.Image]) -> Starlette:
    async def page(_: Request) -> Response:
        now = view()
        rows = [*(now.game.scores.items() if now.game else ()), *now.faults.items()]
        items = "".join(f"<li>{escape(f'{name}: {value}')}</li>" for name, value in rows)
        return HTMLResponse(_PAGE.format(items=items), headers=_FRESH)

    async def game(_: Request) -> Response:
        state = view().state
        if state is None:
            return JSONResponse({"error": "there is no game yet"}, 404, _FRESH)
        return Response(state, headers=_FRESH, media_type="application/json")

    async def oled(_: Request) -> Response:
        png = io.BytesIO()
        picture().save(png, "PNG")
        return Response(png.getvalue(), headers=_FRESH, media_type="image/png")

    return Starlette(routes=[Route("/", page), Route("/api/game", game), Route("/oled.png", oled)])
