"""Aiming on the panel, the locked exposure, and the play area."""

from dataclasses import replace

import cv2
import pytest

from firmware.camera.exposure import HOLD_SECONDS, REST_SECONDS
from firmware.camera.viewfinder import Framing
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from hardware.camera import Frame, Metering, PiCamera, PiCameraSettings
from hardware.gpio import Key
from scoring import Game
from tests.vision.test_aiming import SPREAD, photo
from vision.reading.aiming import Area


class Room(PiCamera):
    """A Pi camera with no process: it meters a room at once, and its pictures follow its settings."""

    light = 1.0
    focus = 1.2
    arm = None

    def poll(self):
        """`run` delivers the frames."""

    @property
    def metering(self):
        return Metering(self.settings.shutter_us or round(20_000 / self.light), 2.0, (1.5, 1.6), self.focus)

    def run(self, rig, seconds):
        for _ in range(int(seconds)):
            brightness = (self.light * self.metering.shutter_us / 20_000) ** (1 / 2.2)
            pixels = cv2.convertScaleAbs(photo(), alpha=brightness)
            if self.arm is not None:
                self.arm = (self.arm + 300) % 900
                pixels[300:, self.arm : self.arm + 120] //= 3
            self._deliver(cv2.imencode(".jpg", pixels)[1].tobytes())
            rig.wait(1)


@pytest.fixture
def aimed(make_rig, monkeypatch):
    rooms = []

    def camera_for(source, settings, certificates, **keywords):
        rooms.append(Room(settings, **keywords))
        return rooms[-1]

    monkeypatch.setattr("firmware.device.wiring.camera_for", camera_for)
    rig = make_rig(camera="pi", mains_hz=50)
    rig.rooms = rooms
    room = rooms[0]
    rig.choose("Settings", "Aim the camera")
    assert rig.page.title == "No picture yet"
    room.run(rig, 1)
    assert (rig.page.title, len(rig.page.places), room.settings.shutter_us) == ("Ready", 4, None)
    rig.press(Key.A)
    room.run(rig, REST_SECONDS + 1)
    return rig, room


def locked(shutter):
    return PiCameraSettings(
        lens_position=1.2, shutter_us=shutter, gain=2.0, colour_gains=(1.5, 1.6), mains_hz=50, ev=0
    )


def test_aiming_locks_the_camera_and_its_focus_outlives_a_restart(aimed):
    rig, room = aimed
    assert room.settings == locked(20_000)
    rig.restart()
    room = rig.rooms[-1]
    room.light = 2
    room.focus = 5  # Left to itself, it would now focus on something nearer.
    room.run(rig, REST_SECONDS + 1)
    assert room.settings == locked(10_000)


def test_at_dusk_it_meters_again_but_only_once_the_table_is_at_rest(aimed):
    rig, room = aimed
    room.light = 0.85
    room.run(rig, HOLD_SECONDS + 2)
    assert room.settings == locked(20_000)
    room.light = 0.4
    room.arm = 0
    room.run(rig, 8)
    assert room.settings == locked(20_000)
    room.arm = None
    room.run(rig, REST_SECONDS + 1)
    assert (room.settings.shutter_us, room.settings.lens_position) == (None, 1.2)
    room.run(rig, REST_SECONDS + 2)
    assert room.settings == locked(50_000)


def test_aiming_again_frees_the_camera_and_leaving_keeps_the_old_focus(aimed):
    rig, room = aimed
    rig.choose("Settings", "Aim the camera")
    room.light = 0.05
    room.focus = 3
    room.run(rig, 2)
    assert (rig.page.title, room.settings.lens_position) == ("Too dark", None)
    rig.press(Key.B)
    room.run(rig, 1)
    assert room.settings.lens_position == 1.2


def still(*places):
    return Frame(0, "still", photo(places=places), still=True)


def test_tiles_outside_the_play_area_are_not_seen_even_after_a_restart(rig):
    rig.send("new draw A, B")
    rig.menu("Settings", "Aim the camera")
    rig.show(still(0))
    rig.press(Key.DOWN)
    assert "each corner" in rig.banner
    rig.wait(120)  # An ordinary menu would have closed.
    rig.show(still(*SPREAD))
    assert rig.reading is None
    rig.press(Key.DOWN, Key.A)
    rig.restart()
    rig.choose("A")
    rig.show(replace(still(18 + 9j), index=1))
    assert rig.reading is None
    rig.show(replace(still(18 + 9j, 0), index=2))
    rig.press(Key.A)
    assert rig.log == ["A: play 6-2"]


def test_a_forgotten_aiming_screen_gives_the_camera_back(rig):
    rig.choose("Settings", "Aim the camera")
    assert rig.console.viewfinder.aiming
    rig.wait(600)
    assert not rig.console.viewfinder.aiming


def test_a_stored_aim_is_read_and_nonsense_is_no_aim():
    stored = '{"area": [0.1, 0, 0.9, 1], "focus": 1.2}'
    assert Framing.from_stored(stored) == Framing(Area(0.1, 0, 0.9, 1), 1.2)
    for text in (None, "[", "[]", "{}", stored.replace("0.9", "0.05"), stored.replace("1.2", '"far"')):
        assert Framing.from_stored(text) is None


def test_a_round_goes_on_after_the_area_is_limited_in_its_middle(rig):
    plays = ["A: play 6-6", "B: play 6-3 on 6-6", "A: play 3-2 on 6-3"]
    film = Film(Game("draw", ["A", "B"]), 1, events=plays, disturbances=Disturbance.NONE).stills()
    frames = list(film)
    rig.send("new draw A, B")
    rig.choose("A")
    for count, play in enumerate(film.plays):
        if count == 2:
            rig.console.viewfinder.framing = Framing(Area(0.15, 0.1, 0.9, 0.95))
        rig.show(frames[play.frame])
        rig.press(Key.A)
    assert (rig.log, rig.reading) == (plays, None)
