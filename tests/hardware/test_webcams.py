"""Finding a webcam, among video devices laid out as Linux lays them out."""

import shutil
import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.camera import PiCamera, Webcam, camera_for, find_webcam
from hardware.driver import RETRY_SECONDS
from tests.hardware.test_cameras import FakeRpicam, jpeg, kinds


class Machine:
    """It begins with the nodes of a Pi 4 that are no webcam."""

    def __init__(self, folder):
        self.folder = folder
        self.opened = []
        self.add("unicam", "platform", 0, 1)
        self.add("bcm2835-codec", "platform", 10, 11, 12, 18, 31)
        self.add("bcm2835-isp", "platform", 13, 14, 15, 16, 20, 21, 22, 23)

    def add(self, device, bus, *numbers):
        (parent := self.folder / "devices" / device).mkdir(parents=True)
        (parent / "subsystem").symlink_to(self.folder / "bus" / bus)
        for number in numbers:
            (node := self.folder / f"nodes/video{number}").mkdir(parents=True)
            (node / "device").symlink_to(parent)

    def plug(self, port, *numbers, interface=0, removable="unknown"):
        self.add(f"{port}/{port}:1.{interface}", "usb", *numbers)
        (self.folder / "devices" / port / "removable").write_text(f"{removable}\n")

    def unplug(self, port):
        shutil.rmtree(self.folder / "devices" / port)


@pytest.fixture
def machine(tmp_path, film, monkeypatch):
    machine = Machine(tmp_path)
    path = film(tmp_path / "webcam.avi", frames=3)
    capture = cv2.VideoCapture
    monkeypatch.setattr("hardware.system.webcams.NODES", tmp_path / "nodes")
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, _: machine.opened.append(number) or capture(path))
    monkeypatch.setenv("PATH", f"{tmp_path}:/bin:/usr/bin")
    return machine


def test_a_webcam_that_is_plugged_in_comes_before_a_laptop_s_own(machine):
    assert find_webcam() is None
    machine.plug("1-5", 4, 5, removable="fixed")
    machine.plug("1-5", 6, 7, interface=2, removable="fixed")  # infrared
    assert find_webcam() == 4
    machine.plug("1-2", 2, 3, removable="removable")
    assert find_webcam() == 2


@pytest.mark.parametrize("source", ["webcam", "pi"])
def test_a_webcam_is_found_whenever_and_wherever_it_is_plugged_in(source, machine, clock, until):
    FakeRpicam(machine.folder).does("echo 'ERROR: *** no cameras available ***' >&2; exit 255")
    statuses = []
    camera = camera_for(source, clock=clock, on_status=statuses.append)
    until(lambda: camera.fault, camera)
    for port, number in (("1-1", 2), ("1-2", 8)):
        machine.plug(port, number, number + 1)
        clock.advance(RETRY_SECONDS)
        assert until(camera.take, camera).data.shape == (48, 64, 3)
        machine.unplug(port)
        until(lambda: camera.fault, camera)
    assert machine.opened == [2, 8]
    assert kinds(statuses) == ["missing", None, "stalled", None, "stalled"]


def test_a_pi_s_own_camera_comes_first_even_when_it_is_busy(machine, clock, until):
    machine.plug("1-1", 2, 3)
    rpicam = FakeRpicam(machine.folder)
    rpicam.does("echo 'ERROR: *** failed to acquire camera /base/soc/i2c0mux ***' >&2; exit 255")
    camera = camera_for("pi", clock=clock)
    assert "acquire" in until(lambda: camera.fault, camera).detail
    rpicam.does("cat 0.jpg")
    clock.advance(RETRY_SECONDS)
    assert until(camera.take, camera).data == jpeg(0)
    camera.close()
    assert (type(camera), machine.opened) == (PiCamera, [])


class LinuxCapture:
    """OpenCV's V4L2 backend. Told not to convert, it gives the camera's buffer as one row of bytes."""

    def __init__(self, code):
        self.code = cv2.VideoWriter.fourcc(*code)
        self.converts = True

    def set(self, name, value):
        if name == cv2.CAP_PROP_CONVERT_RGB:
            self.converts = bool(value)
        return True

    def get(self, name):
        return float(self.code)

    def getBackendName(self):
        return "V4L2"

    def retrieve(self):
        buffer = np.frombuffer(jpeg(0), np.uint8).reshape(1, -1)
        return True, cv2.imdecode(buffer, cv2.IMREAD_COLOR) if self.converts else buffer

    isOpened = grab = release = lambda self: True


@pytest.mark.parametrize(("code", "kind"), [("MJPG", bytes), ("YUYV", np.ndarray)])
def test_a_webcam_s_jpegs_are_left_for_the_decoder_that_notices_damage(code, kind, until):
    camera = Webcam(open_device=lambda _: LinuxCapture(code))
    assert type(until(camera.take, camera).data) is kind


def test_a_device_s_path_is_followed_to_its_number(machine, clock, monkeypatch):
    by_id = "/dev/v4l/by-id/usb-046d_C920-video-index0"
    links = {}
    monkeypatch.setattr("os.path.realpath", lambda path: links.get(str(path), path))
    camera_for("/dev/video7").poll()
    camera = camera_for(by_id, clock=clock)
    camera.poll()
    assert camera.fault.detail == f"{by_id} is absent, or is no video device"
    links[by_id] = "/dev/video2"
    clock.advance(RETRY_SECONDS)
    camera.poll()
    assert (camera.fault, machine.opened) == (None, [7, 2])


@pytest.mark.parametrize(("system", "thread"), [("darwin", "MainThread"), ("linux", "camera")])
def test_only_a_mac_s_webcam_is_first_opened_on_the_main_thread(system, thread, monkeypatch, until):
    openers = []

    def open_device(_):
        openers.append(threading.current_thread().name)
        return LinuxCapture("YUYV")

    monkeypatch.setattr("hardware.system.webcams.sys", SimpleNamespace(platform=system))
    with Webcam(open_device=open_device) as camera:
        until(camera.take)
    assert openers == [thread]
