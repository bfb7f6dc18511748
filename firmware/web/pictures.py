"""The routes of pictures: the camera's view, and a photo to read."""

import base64
import threading
from collections.abc import Callable
from functools import cache

import cv2
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware.camera.worker import FrameWorker
from firmware.translations import Translator
from firmware.web.dispatch import Limiter
from firmware.web.lock import Lock
from firmware.web.loop import View
from firmware.web.messages import Message
from firmware.web.replies import LARGEST_UPLOAD, number_asked, read_body, record_reply, translator
from scoring import Tile
from vision.reading.annotate import annotate
from vision.reading.pictures import decode_picture
from vision.reading.pose import Array
from vision.reading.reader import Reader
from vision.reading.results import Doubt, Reading, TileReading
from vision.watching import TableView

SETS = (6, 9, 12, 15)

_LONGEST_SIDE = 1280


class PhotoDoubt(Message):
    words: str
    tiles: list[int]
    """Those that raised it, by their places in the photo's `tiles`."""


class PhotoRead(Message):
    tiles: list[Tile]
    total: int
    doubts: list[PhotoDoubt]
    picture: str
    """The photo with what was read drawn on it, as a data URL."""


class Pictures:
    """On the `workbench` there is no hand to hide, so the camera is shown at any time, with what was read."""

    def __init__(
        self, view: Callable[[], View], worker: FrameWorker | None, lock: Lock, *, workbench: bool
    ) -> None:
        self._view = view
        self._worker = worker
        self._lock = lock
        self._workbench = workbench
        self._photos = Limiter(1, "another photo is being read")
        self._reader = cache(Reader)
        self._encoding = threading.Lock()
        self._encoded: tuple[object, bytes] | None = None

    def routes(self) -> list[Route]:
        return [Route("/camera.jpg", self._camera), Route("/api/photo", self._photo, methods=["POST"])]

    def _camera(self, request: Request) -> Response:
        self._lock.check(request)
        if self._worker is None:
            raise HTTPException(404, "there is no camera")
        latest = self._worker.latest  # Taken first, so that it is no later than the view that allows it.
        if self._view().private and not self._workbench:
            raise HTTPException(409, "the camera is shown only between games")
        if latest is None:
            return Response(status_code=204)
        shot, table = latest
        with self._encoding:  # However many pages look, a frame is encoded once.
            if self._encoded is None or self._encoded[0] is not latest:
                pixels = _with_tracks(shot.pixels(), table) if self._workbench and table else shot.pixels()
                self._encoded = latest, _jpeg(pixels)
            return Response(self._encoded[1], media_type="image/jpeg")

    async def _photo(self, request: Request) -> Response:
        self._lock.check(request)
        highest = number_asked(request, "set") if "set" in request.query_params else SETS[0]
        if highest not in SETS:
            raise HTTPException(400, "expected 6, 9, 12 or 15 for set")
        with self._photos.entered():
            data = await read_body(request, LARGEST_UPLOAD)
            return record_reply(await run_in_threadpool(self._read, data, highest, translator(request)))

    def _read(self, data: bytes, highest: int, t: Translator) -> PhotoRead:
        pixels = decode_picture(data).pixels
        reading = self._reader(highest).read(pixels)
        drawing = base64.b64encode(_jpeg(annotate(pixels, reading, None))).decode()
        tiles = sorted(reading.tiles, key=lambda tile: Tile(*tile.pips), reverse=True)
        return PhotoRead(
            tiles=[Tile(*tile.pips) for tile in tiles],
            total=reading.total,
            doubts=[_described(doubt, reading, tiles, t) for doubt in sorted(reading.doubts)],
            picture=f"data:image/jpeg;base64,{drawing}",
        )


def _with_tracks(pixels: Array, table: TableView) -> Array:
    seen = [track for track in table.tracks if track.seen]
    whole = tuple(table.in_picture(track) for track in seen if not track.cut)
    cut = tuple(table.in_picture(track) for track in seen if track.cut)
    return annotate(pixels, Reading(whole, cut=cut), None)


def _jpeg(pixels: Array) -> bytes:
    scale = _LONGEST_SIDE / max(pixels.shape)
    if scale < 1:
        height, width = pixels.shape[:2]
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _described(doubt: Doubt, reading: Reading, tiles: list[TileReading], t: Translator) -> PhotoDoubt:
    """The page names the counted `tiles` itself, as a person may correct them. A cut tile is named here."""
    words = t(str(doubt))
    raised_by = [place for place, tile in enumerate(tiles) if doubt in reading.doubts_about(tile)]
    if not raised_by:
        words = reading.naming_tiles(doubt, words)
    return PhotoDoubt(words, raised_by)
