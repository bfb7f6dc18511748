"""What comes between the camera and the watcher: aiming, the play area and the exposure."""

from dataclasses import replace
from functools import cached_property

from firmware.camera.exposure import Exposure
from firmware.camera.shot import Shot
from firmware.camera.viewfinder import WHOLE, Aimed, Framing, Viewfinder
from hardware.camera import Frame
from vision.reading.aiming import check_aim
from vision.reading.encoding import VALUES
from vision.reading.pyramid import Pyramid
from vision.reading.reader import Reader
from vision.watching import TableView
from vision.watching.frames import open_frame

LARGEST_SET = VALUES - 1  # Aiming comes before any game is chosen.


class PlayArea:
    """For the worker's thread. `exposure` is None for a camera that cannot be locked."""

    def __init__(self, viewfinder: Viewfinder, exposure: Exposure | None) -> None:
        self._viewfinder = viewfinder
        self._exposure = exposure
        self._table = TableView()

    @cached_property
    def _reader(self) -> Reader:
        return Reader(LARGEST_SET)

    def cropped(self, frame: Frame, *, playing: bool) -> tuple[Shot, Pyramid] | None:
        """The frame's play area and its picture, or None while aiming. Raises PictureError."""
        viewfinder = self._viewfinder
        exposure = self._exposure
        now = frame.time or 0.0
        picture = open_frame(frame.data)
        if viewfinder.aiming:
            self._table = TableView()
            self._check_aim(picture, now)
            return None
        viewfinder.seen = None
        framing = viewfinder.framing
        if framing is None:
            if exposure is not None:
                exposure.release()
            return Shot(frame), picture
        area = framing.area_in(picture.shape)
        picture = area.crop(picture)
        if exposure is not None:
            exposure.follow(picture, now, framing, self._table if playing else TableView())
        return Shot(frame, area), picture

    def saw(self, table: TableView) -> None:
        """What was read in the play area."""
        self._table = table

    def _check_aim(self, picture: Pyramid, now: float) -> None:
        # Asked first: a camera that is restarting would have settled by the end of a slow reading.
        metering = self._exposure.camera.metering if self._exposure else None
        pixels = picture.level(0)
        reading = self._reader.read(pixels)
        aim = check_aim(pixels, reading, starved=metering is not None and metering.starved)
        found = self._exposure.aim(pixels, reading, metering, now) if self._exposure else Framing(WHOLE)
        rows, columns = picture.shape
        self._viewfinder.seen = Aimed(aim, replace(found, aspect=round(columns / rows, 3)))
