"""A Raspberry Pi camera, read from rpicam-vid through a pipe. OpenCV gets no frames from these."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hardware.camera.live import Camera, frame_period
from hardware.camera.metering import Metering, MeteringLog
from hardware.camera.mjpeg import JpegSplitter
from hardware.camera.sensor import Sensor, picture_size
from hardware.driver import Clock, OnStatus
from hardware.errors import DeviceError, FaultKind, describe
from hardware.system.ports import never_block

START_SECONDS = 10.0
STALL_SECONDS = 3.0
SENSOR_TIMED_OUT = "the sensor timed out, so check the ribbon"
_SENSOR_TIMEOUT = re.compile(b"has timed out|Device timeout")  # libcamera's words, and rpicam-vid's
_LOG_BYTES = 2000
_READS_PER_POLL = 64  # So that a flood cannot keep the thread from noticing a stall or a close.


@dataclass(frozen=True)
class PiCameraSettings:
    """Whatever is None is left automatic."""

    size: tuple[int, int] = (2304, 1296)
    fps: float = 5.0
    quality: int = 90
    lens_position: float | None = None
    """In 1/metres: about 1.2 at 85 cm."""
    shutter_us: int | None = None
    gain: float | None = None
    colour_gains: tuple[float, float] | None = None
    """Red and blue."""
    mains_hz: int | None = None
    """50 or 60, against flickering lamps."""
    ev: float | None = None
    """Stops by which automatic exposure is brightened."""
    focus_window: tuple[float, float, float, float] | None = None
    """Where autofocus looks: left, top, right and bottom, in shares of the picture."""

    def __post_init__(self) -> None:
        frame_period(self.fps)  # It refuses a rate that cannot be.

    def arguments(self, sensor: Sensor | None = None) -> list[str]:
        """For rpicam-vid. With a `sensor`, the picture has its whole field, and about `size`'s pixels."""
        mode = self.size if sensor is None else sensor.mode_for(self.size)
        width, height = picture_size(mode, self.size)
        options = {
            "--timeout": 0,
            "--codec": "mjpeg",
            "--quality": self.quality,
            "--mode": f"{mode[0]}:{mode[1]}",
            "--width": width,
            "--height": height,
            "--framerate": self.fps,
            "--lens-position": self.lens_position,
            "--shutter": self.shutter_us,
            "--gain": self.gain,
            "--awbgains": ",".join(map(str, self.colour_gains)) if self.colour_gains else None,
            "--flicker-period": f"{round(500_000 / self.mains_hz)}us" if self.mains_hz else None,
            "--ev": self.ev or None,
            "--autofocus-window": self._autofocus_window(),
            "--output": "-",
        }
        words = ["--nopreview", "--flush"]
        for flag, value in options.items():
            if value is not None:
                words += [flag, str(value)]
        return words

    def _autofocus_window(self) -> str | None:
        if self.focus_window is None:
            return None
        left, top, right, bottom = self.focus_window
        return f"{left:.3f},{top:.3f},{right - left:.3f},{bottom - top:.3f}"


class _NoCamera(DeviceError):
    """There is none at all, as opposed to one that is busy or faulty."""


class PiCamera(Camera):
    """Delivers JPEG bytes. The program is killed and started again whenever its frames stop.

    While the Pi has no camera of its own, the frames are those of the camera that `otherwise` gives, if any.
    """

    def __init__(
        self,
        settings: PiCameraSettings | None = None,
        *,
        program: str = "rpicam-vid",
        otherwise: Callable[[], Camera | None] = lambda: None,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self._wanted = settings or PiCameraSettings()
        self._running = self._wanted
        self._program = program
        self._otherwise = otherwise
        self._sensor: Sensor | None = None
        self.substitute: Camera | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._pipes: list[int] = []
        self._splitter = JpegSplitter()
        self._log = b""
        self._metadata: int | None = None
        self._metering = MeteringLog()
        self._deadline = 0.0
        self._has_worked = False
        self.timed_out = False
        """Whether the sensor has timed out since the program began. It may have recovered."""

    @property
    def settings(self) -> PiCameraSettings:
        return self._wanted

    @property
    def metering(self) -> Metering | None:
        """The focus and exposure in use, once they have settled under the latest settings."""
        return self._metering.settled if self._wanted == self._running else None

    def configure(self, settings: PiCameraSettings) -> None:
        """Use other settings, as when focus and exposure are locked. Frames pause while it restarts."""
        self._wanted = settings
        self._nudge()

    def _connect(self) -> None:
        self._sensor = self._sensor or Sensor.fitted(self._program)
        self._start_program()

    def _start_program(self) -> None:
        self._running = self._wanted
        self.timed_out = False
        self._metadata, writing_end = os.pipe()
        metadata = ["--metadata", f"/dev/fd/{writing_end}", "--metadata-format", "txt"]
        try:
            never_block(self._metadata)
            self._process = subprocess.Popen(
                [self._program, *self._running.arguments(self._sensor), *metadata],
                pass_fds=(writing_end,),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise _NoCamera(FaultKind.MISSING, f"cannot run {self._program}: {describe(error)}") from error
        finally:
            os.close(writing_end)
        self._pipes = [pipe.fileno() for pipe in (self._process.stdout, self._process.stderr) if pipe]
        for pipe in self._pipes:
            never_block(pipe)
        self._pipes.append(self._metadata)
        self._splitter = JpegSplitter()
        self._log = b""
        self._has_worked = False
        self._deadline = self._clock() + START_SECONDS

    def _fail(self, error: DeviceError) -> None:
        substitute = self._otherwise() if isinstance(error, _NoCamera) else None
        if substitute is None:
            super()._fail(error)
            return
        self._disconnect()
        self.substitute = substitute
        self._connected = True

    def _work(self) -> None:
        if self.substitute is None:
            self._follow_program()
            return
        self.substitute.poll()
        if fault := self.substitute.fault:
            raise DeviceError(fault.kind, fault.detail)
        if frame := self.substitute.take():
            self._deliver(frame.data)

    def _follow_program(self) -> None:
        if self._wanted != self._running:
            self._disconnect()
            self._start_program()
        assert self._process is not None
        assert self._process.stdout is not None
        assert self._process.stderr is not None
        assert self._metadata is not None
        status = self._process.poll()  # Asked first, so that its last words are in the pipe when we read.
        video = self._drain(self._process.stdout.fileno())  # Before the log, which then covers its frames.
        log = self._log + self._drain(self._process.stderr.fileno())
        self._log = log[-_LOG_BYTES:]
        if _SENSOR_TIMEOUT.search(log):
            self.timed_out = True
        self._metering.feed(self._drain(self._metadata))
        for jpeg in self._splitter.feed(video):
            self._has_worked = True
            self._deadline = self._clock() + max(STALL_SECONDS, 3 / self._running.fps)
            self._deliver(jpeg)
        if status is not None:
            kind = FaultKind.FAILED if self._has_worked else FaultKind.MISSING
            error = _NoCamera if b"no cameras available" in self._log else DeviceError
            raise error(kind, f"{self._program} ended with status {status}{self._complaint()}")
        if self._clock() >= self._deadline:
            raise DeviceError(FaultKind.STALLED, f"{self._program} sends no frames{self._complaint()}")

    def _drain(self, pipe: int) -> bytes:
        chunks: list[bytes] = []
        with suppress(BlockingIOError):
            while pipe in self._pipes and len(chunks) < _READS_PER_POLL:
                chunks.append(os.read(pipe, 1 << 16))
                if not chunks[-1]:
                    self._pipes.remove(pipe)  # An ended pipe is always readable, and would spin the thread.
        return b"".join(chunks)

    def _complaint(self) -> str:
        """What to add to a fault: the program's last error, or else its last line."""
        if self.timed_out:
            return f": {SENSOR_TIMED_OUT}"
        lines = [line.strip() for line in self._log.decode(errors="replace").splitlines() if line.strip()]
        if not lines:
            return ""
        errors = [line for line in lines if "error" in line.lower()]
        last = (errors or lines)[-1]
        return f": {last[:200]}"

    def _pause(self) -> float:
        return super()._pause() if self.substitute is None else 0.0  # Its `poll` does the waiting.

    def _descriptors(self) -> tuple[Sequence[int], Sequence[int]]:
        return self._pipes, ()

    def _disconnect(self) -> None:
        if self.substitute is not None:
            self.substitute.close()
            self.substitute = None
        if self._metadata is not None:
            os.close(self._metadata)
            self._metadata = None
        self._metering = MeteringLog()
        self._pipes = []
        process = self._process
        self._process = None
        if process is None:
            return
        process.kill()  # It traps SIGPIPE and retries a dead sensor for ever, so nothing gentler is sure.
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=2)
        for pipe in (process.stdout, process.stderr):
            if pipe is not None:
                pipe.close()
