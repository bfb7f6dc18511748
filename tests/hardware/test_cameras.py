import os
import threading
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.camera import Metering, PiCamera, PiCameraSettings, PlaybackCamera, Webcam, camera_for
from hardware.camera.metering import STEADY_FRAMES, MeteringLog
from hardware.camera.mjpeg import JpegSplitter
from hardware.camera.rpicam import STALL_SECONDS, START_SECONDS
from hardware.driver import RETRY_SECONDS
from hardware.errors import FaultKind


def jpeg(seed):
    return cv2.imencode(".jpg", np.random.default_rng(seed).integers(0, 255, (24, 32, 3), np.uint8))[
        1
    ].tobytes()


def kinds(statuses):
    return [status.fault and status.fault.kind for status in statuses]


@given(st.integers(1, 3000))
def test_a_stream_splits_the_same_however_it_arrives(size):
    thumbnail = jpeg(9)
    nested = b"\xff\xd8\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + jpeg(1)[2:]
    flawed = jpeg(5).replace(b"\xff\xdb", b"\xff\xff\xff\xdb").replace(b"\xff\xc0", b"stray\xff\xc0", 1)
    stream = b"junk\xff\xd8oops" + jpeg(0) + nested + flawed + jpeg(2)[:-100] + jpeg(3) + jpeg(4)[:-1]
    splitter = JpegSplitter()
    frames = [frame for at in range(0, len(stream), size) for frame in splitter.feed(stream[at : at + size])]
    assert frames == [jpeg(0), nested, flawed, jpeg(3)]


def test_an_endless_frame_is_given_up():
    splitter = JpegSplitter(limit=5000)
    assert splitter.feed(jpeg(0)[:-2] + bytes(5000)) == []
    assert splitter.feed(b"\xff\xd9" + jpeg(1)) == [jpeg(1)]


SENSORS = {
    "ov5647": ("640x480", "1296x972", "1920x1080", "2592x1944"),
    "imx219": ("640x480", "1640x1232", "1920x1080", "3280x2464"),
    "imx708": ("1536x864", "2304x1296", "4608x2592"),
}
"""The modes of Camera Modules 1, 2 and 3."""


def listing(*sensors):
    """What `--list-cameras` prints, with the placeholders that it sometimes has for the crops."""
    lines = ["Available cameras", "-----------------"]
    for number, name in enumerate(sensors):
        lines.append(f"{number} : {name} [{SENSORS[name][-1]} 10-bit RGGB] (/base/soc/i2c@1/{name}@10)")
        modes = [f"{mode} [30.00 fps - (65535, 65535)/65535x65535 crop]" for mode in SENSORS[name]]
        lines += [f"    Modes: 'SRGGB10_CSI2P' : {modes[0]}", *(f"{'':29}{mode}" for mode in modes[1:]), ""]
    return "\n".join(lines)


class FakeRpicam:
    """An executable that notes its arguments and process, then runs a few lines of shell."""

    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "rpicam-vid"
        (folder / "cameras").write_text(listing("imx708"))
        for seed in range(3):
            (folder / f"{seed}.jpg").write_bytes(jpeg(seed))

    def does(self, script):
        head = (
            '#!/bin/sh\ncd "$(dirname "$0")"; [ "$1" = --list-cameras ] && exec cat cameras\n'
            'trap "" TERM PIPE; echo "$@" >args; echo $$ >pid\n'
        )
        self.path.write_text(head + script)
        self.path.chmod(0o755)

    def noted(self, name):
        return (self.folder / name).read_text().strip()

    def is_running(self):
        try:
            os.kill(int(self.noted("pid")), 0)
        except ProcessLookupError:
            return False
        return True


@pytest.fixture
def rpicam(tmp_path):
    return FakeRpicam(tmp_path)


@pytest.fixture
def statuses():
    return []


@pytest.fixture
def pi(rpicam, clock, statuses):
    camera = PiCamera(program=str(rpicam.path), clock=clock, on_status=statuses.append)
    yield camera
    camera.close()


def test_only_the_newest_jpeg_is_kept_however_much_is_logged(pi, rpicam, until):
    rpicam.does("head -c 500000 /dev/zero >&2; cat 0.jpg 1.jpg 2.jpg")
    until(lambda: pi.fault, pi)
    frame = pi.take()
    assert (frame.index, frame.data, frame.still) == (2, jpeg(2), False)
    assert pi.take() is None


def test_a_pi_camera_is_missing_stalls_and_comes_back(pi, rpicam, clock, statuses, until):
    pi.poll()
    assert "cannot run" in pi.fault.detail
    rpicam.does("echo 'ERROR: *** no cameras available ***' >&2; echo bye >&2; exit 255")
    clock.advance(RETRY_SECONDS)
    until(lambda: "status 255: ERROR: *** no cameras" in pi.fault.detail, pi)
    rpicam.does("cat 0.jpg; exec sleep 60")
    clock.advance(RETRY_SECONDS)
    until(pi.take, pi)
    clock.advance(STALL_SECONDS)
    pi.poll()
    assert not rpicam.is_running()
    rpicam.does("cat 1.jpg; exec sleep 60")
    clock.advance(RETRY_SECONDS)
    assert until(pi.take, pi).data == jpeg(1)
    assert kinds(statuses) == [FaultKind.MISSING, FaultKind.MISSING, None, FaultKind.STALLED, None]


@pytest.mark.parametrize(
    ("sensors", "size", "expected"),
    [
        (["imx708"], (2304, 1296), "--mode 2304:1296 --width 2304 --height 1296"),
        (["imx708"], (1280, 720), "--mode 2304:1296 --width 1280 --height 720"),
        (["imx708"], (4608, 2592), "--mode 4608:2592 --width 4608 --height 2592"),
        (["imx219", "imx708"], (2304, 1296), "--mode 1640:1232 --width 1640 --height 1232"),
        (["imx219"], (1640, 1232), "--mode 1640:1232 --width 1640 --height 1232"),
        (["ov5647"], (2304, 1296), "--mode 2592:1944 --width 1996 --height 1496"),
        (["ov5647"], (1920, 1080), "--mode 1296:972 --width 1296 --height 972"),
        ([], (1920, 1080), "--mode 1920:1080 --width 1920 --height 1080"),
    ],
)
def test_the_mode_sees_the_whole_field_of_the_sensor_that_is_there(sensors, size, expected, rpicam, until):
    (rpicam.folder / "cameras").write_text(listing(*sensors))
    rpicam.does("cat 0.jpg; exec sleep 60")
    with closing(PiCamera(PiCameraSettings(size=size), program=str(rpicam.path))) as camera:
        until(camera.take, camera)
    assert expected in rpicam.noted("args")


def test_the_first_frame_is_given_longer(pi, rpicam, clock):
    rpicam.does("exec sleep 60")
    pi.poll()
    clock.advance(START_SECONDS - 1)
    pi.poll()
    assert pi.fault is None
    clock.advance(1)
    pi.poll()
    assert pi.fault.kind is FaultKind.STALLED


def metadata(shutter=20000, more="AfState=2\nLensPosition=1.180000\n"):
    lines = f"ExposureTime={shutter}\nColourGains=[ 1.400000, 1.700000 ]\nAnalogueGain=2.000000\n"
    return f"{lines}DigitalGain=1.050000\nScalerCrop=(0, 0)/4608x2592\n{more}\n".encode()


def test_metering_counts_only_once_it_has_stopped_changing():
    log = MeteringLog()
    for byte in metadata(5000) + metadata() * (STEADY_FRAMES - 1):
        log.feed(bytes([byte]))
    assert log.settled is None
    log.feed(metadata(20100, "LensPosition=1.2\n"))
    assert log.settled == Metering(20100, 2.1, (1.4, 1.7), 1.2)
    for unsettled in (metadata(more="AfState=1\n"), b"\xff junk\n\n"):
        log.feed(unsettled * STEADY_FRAMES)
        assert log.settled is None
    log.feed(metadata(more="") * STEADY_FRAMES)
    assert log.settled.lens_position is None


def test_a_pi_camera_tells_its_metering_and_forgets_it_with_new_settings(pi, rpicam, until):
    (rpicam.folder / "metadata").write_bytes(metadata() * STEADY_FRAMES)
    rpicam.does('while [ "$1" != --metadata ]; do shift; done; cat metadata >"$2"; exec sleep 60')
    assert until(lambda: pi.metering, pi) == Metering(20000, 2.1, (1.4, 1.7), 1.18)
    pi.configure(PiCameraSettings(gain=2))
    assert pi.metering is None


def test_new_settings_restart_it_and_closing_ends_it(pi, rpicam, statuses):
    rpicam.does("cat 0.jpg; exec sleep 60")
    with pi:
        assert pi.take(30)
        assert "--mode 2304:1296" in rpicam.noted("args")
        assert "--lens-position" not in rpicam.noted("args")
        pi.configure(PiCameraSettings(lens_position=0.0, colour_gains=(1.5, 2.0), mains_hz=60))
        assert pi.take(30)
        assert "--lens-position 0.0 --awbgains 1.5,2.0 --flicker-period 8333us" in rpicam.noted("args")
        assert rpicam.is_running()
    assert not rpicam.is_running()
    assert kinds(statuses) == [None]


def test_a_webcam_is_missing_skips_frames_stops_and_comes_back(tmp_path, film, clock, statuses, capfd):
    path = tmp_path / "webcam.avi"
    camera = Webcam(open_device=lambda _: cv2.VideoCapture(str(path)), clock=clock, on_status=statuses.append)
    camera.poll()
    film(path)
    clock.advance(RETRY_SECONDS)
    seen = []
    for _ in range(21):
        camera.poll()
        if frame := camera.take():
            seen.append(round(frame.data[:8, :, 0].mean() / 10))
        clock.advance(0.051)
    assert seen == [0, 4, 8, 12, 16]
    clock.advance(RETRY_SECONDS)
    camera.poll()
    camera.close()
    assert kinds(statuses) == [FaultKind.MISSING, None, FaultKind.STALLED, None]
    assert capfd.readouterr().err == ""


def watch(camera, clock, steps, seconds):
    """The name of the frame delivered at each step, if any."""
    names = []
    for _ in range(steps):
        camera.poll()
        frame = camera.take()
        names.append(frame and frame.name)
        clock.advance(seconds)
    return names


def test_a_video_plays_at_its_own_speed_then_holds_its_last_frame(tmp_path, film, clock):
    camera = PlaybackCamera(film(tmp_path / "a.avi", frames=3), clock=clock)
    assert watch(camera, clock, 5, 0.101) == ["frame 0", None, "frame 1", None, "frame 2"]
    assert not camera.finished
    assert watch(camera, clock, 4, 0.101) == [None, "frame 2", None, "frame 2"]
    assert camera.finished


def test_a_folder_is_missing_fails_and_resumes(tmp_path, clock, statuses):
    folder = tmp_path / "game"
    away = tmp_path / "away"
    away.mkdir()
    for seed in range(4):
        (away / f"{seed}.jpg").write_bytes(jpeg(seed))
    camera = camera_for(str(folder), clock=clock, on_status=statuses.append)
    assert watch(camera, clock, 2, 1) == [None, None]
    away.rename(folder)
    assert watch(camera, clock, 2, 1) == ["0.jpg", "0.jpg"]
    folder.rename(away)
    assert watch(camera, clock, 2, 1) == ["1.jpg", None]
    away.rename(folder)
    assert watch(camera, clock, 5, 1) == ["2.jpg", "2.jpg", "3.jpg", "3.jpg", "3.jpg"]
    assert kinds(statuses) == [FaultKind.MISSING, None, FaultKind.FAILED, None]


def test_closing_releases_a_waiting_reader(tmp_path):
    taken = []
    with PlaybackCamera(tmp_path) as camera:
        reader = threading.Thread(target=lambda: taken.append(camera.take(None)), daemon=True)
        reader.start()
    reader.join(30)
    assert taken == [None]


@pytest.mark.parametrize(
    ("source", "kind"),
    [("pi", PiCamera), ("0", Webcam), ("./0", PlaybackCamera), ("20261225", PlaybackCamera)],
)
def test_a_word_chooses_the_camera(source, kind):
    assert type(camera_for(source)) is kind
