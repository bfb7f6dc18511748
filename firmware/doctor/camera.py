"""The check of the camera, through the driver that the device uses."""

from contextlib import closing
from pathlib import Path

from firmware.config.settings import Settings
from firmware.doctor.findings import Bench, Finding, State
from hardware.camera import (
    PHONE,
    Camera,
    Frame,
    KnownCertificates,
    PiCamera,
    StreamCamera,
    Webcam,
    camera_for,
)
from hardware.camera.rpicam import SENSOR_TIMED_OUT, START_SECONDS
from vision.reading.pictures import PictureError, decode_picture

_STEP_SECONDS = 0.005
_RIBBON_FRAMES = 15  # A poor ribbon can pass the first few.
_RESEAT = "Power off and reseat both ends of the ribbon, contacts against contacts, in the camera socket."


def check_camera(bench: Bench, settings: Settings, data: Path) -> Finding:
    if settings.camera is None:
        return Finding("camera", State.SKIPPED, "none is set")
    if settings.camera == PHONE:
        return Finding("camera", State.SKIPPED, "a phone's browser sends only while the device runs")
    certificates = KnownCertificates(data, read_only=True)
    camera = camera_for(settings.camera, settings.pi_camera(), certificates=certificates, clock=bench.clock)
    with closing(camera):
        frame = _watch(bench, camera)
        is_a_webcam_instead = isinstance(camera, PiCamera) and camera.substitute is not None
    if frame is None or camera.fault:
        detail = camera.fault.detail if camera.fault else "it sends no frames"
        return Finding("camera", State.FAULT, detail, _fix(camera, detail))
    try:
        pixels = decode_picture(frame.data).pixels if isinstance(frame.data, bytes) else frame.data
    except PictureError as error:
        return Finding("camera", State.FAULT, f"a frame cannot be read: {error}", _fix(camera, ""))
    detail = f"frames of {pixels.shape[1]}x{pixels.shape[0]}"
    if isinstance(camera, PiCamera) and camera.timed_out:
        return Finding("camera", State.WARNING, f"{detail}, but {SENSOR_TIMED_OUT}", _fix(camera, ""))
    return Finding("camera", State.OK, f"{detail}, from a webcam" if is_a_webcam_instead else detail)


def _watch(bench: Bench, camera: Camera) -> Frame | None:
    """The last of a few frames."""
    wanted = _RIBBON_FRAMES if isinstance(camera, PiCamera) else 1
    frame = None
    deadline = bench.clock() + START_SECONDS + 1
    while True:
        camera.poll()
        frame = camera.take() or frame
        has_enough = frame is not None and frame.index + 1 >= wanted
        must_give_up = camera.fault is not None or bench.clock() >= deadline
        if has_enough or must_give_up:
            return frame
        bench.sleep(_STEP_SECONDS)


def _fix(camera: Camera, detail: str) -> str:
    if isinstance(camera, StreamCamera):
        return (
            "Start the app's server, keep the phone awake and on this network, "
            "and compare `source` under [camera] with the address and login that the app shows."
        )
    if isinstance(camera, Webcam) or detail.startswith("webcam"):
        return "Plug the webcam in, and stop any program that uses it. `ls /dev/v4l/by-id` must list it."
    if not isinstance(camera, PiCamera):
        return "Check `source` under [camera]."
    if camera.timed_out:
        return f"{_RESEAT} If it goes on, use a shorter ribbon, with the Pi on the arm, or a USB webcam."
    if "cannot run" in detail:
        return "Run `sudo apt install rpicam-apps-lite`."
    if "acquire" in detail:
        return "Stop the other program that uses the camera."
    return (
        f"{_RESEAT} A Pi 5 needs a 22-pin camera cable. `rpicam-hello --list-cameras` must name the camera."
    )
