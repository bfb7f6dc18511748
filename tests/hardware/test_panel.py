import errno
import threading

import numpy as np
import pytest
from adafruit_ssd1306 import SSD1306_I2C
from PIL import Image

from hardware.driver import RETRY_SECONDS
from hardware.errors import FaultKind
from hardware.panel import Chip, LinuxBus, Panel, SimulatedBus
from hardware.panel.oled import CHECK_SECONDS, pack


def noise(seed=0):
    return Image.fromarray(np.random.default_rng(seed).random((64, 128)) < 0.5)


def shows(bus, image):
    return np.array_equal(np.asarray(bus.picture()), np.asarray(image))


def lit_panel(bus, clock, **options):
    panel = Panel(bus, clock=clock, **options)
    panel.show(noise())
    panel.poll()
    return panel


def after(seconds, clock, panel):
    clock.advance(seconds)
    panel.poll()


def test_packing_and_the_twin_agree_with_the_library():
    bus = SimulatedBus()
    oled = SSD1306_I2C(128, 64, bus)
    oled.image(noise())
    oled.show()
    assert oled.buffer[1:] == pack(noise())
    assert shows(bus, noise())
    oled.invert(True)
    assert shows(bus, ~np.asarray(noise()))


@pytest.mark.parametrize("chip", Chip)
@pytest.mark.parametrize("address", [0x3C, 0x3D])
def test_a_picture_crosses_the_bus(chip, address, clock):
    bus = SimulatedBus(chip=chip, address=address)
    assert lit_panel(bus, clock, chip=chip).fault is None
    assert shows(bus, noise())


def test_an_sh1106_needs_its_setting(clock):
    bus = SimulatedBus(chip=Chip.SH1106)
    lit_panel(bus, clock)
    assert not shows(bus, noise())


@pytest.mark.parametrize("chip", Chip)
def test_only_the_newest_changed_frame_is_sent(chip, clock):
    bus = SimulatedBus(chip=chip)
    panel = lit_panel(bus, clock, chip=chip)
    before = bus.frames
    panel.show(noise().convert("RGB"))
    after(10, clock, panel)
    assert bus.frames == before
    panel.show(noise(1))
    panel.show(noise(2))
    panel.poll()
    assert bus.frames == before + 1
    assert shows(bus, noise(2))


def test_it_dims_sleeps_and_wakes(clock):
    bus = SimulatedBus()
    panel = lit_panel(bus, clock, contrast=200, dim_after=10, sleep_after=20)
    after(9, clock, panel)
    assert bus.contrast == 200
    panel.show(noise())  # Drawing the same screen again is not activity.
    after(1, clock, panel)
    assert (bus.contrast, bus.powered) == (1, True)
    after(10, clock, panel)
    panel.show(noise(1), wake=False)
    panel.poll()
    assert not bus.powered
    assert [panel.wake(), panel.wake()] == [True, False]
    panel.poll()
    assert bus.contrast == 200
    assert shows(bus, noise(1))


def test_it_is_missing_comes_fails_under_a_still_picture_and_comes_back(clock):
    bus = SimulatedBus()
    statuses = []
    bus.unplug()
    panel = lit_panel(bus, clock, on_status=statuses.append)
    after(RETRY_SECONDS, clock, panel)
    assert "0x3C or 0x3D" in panel.fault.detail
    for change in (bus.plug, bus.unplug, bus.plug):
        change()
        after(RETRY_SECONDS, clock, panel)
    assert [s.fault and s.fault.kind for s in statuses] == [FaultKind.MISSING, None, FaultKind.FAILED, None]
    assert shows(bus, noise())


@pytest.mark.parametrize("asleep", [False, True])
def test_a_reset_between_two_transfers_is_repaired(asleep, clock):
    bus = SimulatedBus()
    panel = lit_panel(bus, clock)
    after(10_000 * asleep, clock, panel)
    bus.unplug()
    bus.plug()
    panel.wake()
    after(CHECK_SECONDS, clock, panel)
    assert shows(bus, noise())


def test_a_module_with_a_meaningless_status_is_not_restarted(clock):
    class Clone(SimulatedBus):
        def readfrom_into(self, address, buffer, **_):
            buffer[0] = 0xFF

    bus = Clone()
    panel = lit_panel(bus, clock)
    before = bus.frames
    after(CHECK_SECONDS, clock, panel)
    assert bus.frames == before


def test_it_recovers_from_a_glitch_at_any_write(clock):
    class Glitchy(SimulatedBus):
        countdown = 0

        def writeto(self, *args, **options):
            self.countdown -= 1
            if self.countdown == 0:
                raise OSError(errno.EIO, "glitch")
            super().writeto(*args, **options)

    for write in range(1, 46):
        bus = Glitchy()
        bus.countdown = write
        panel = lit_panel(bus, clock)
        assert bus.countdown <= 0
        after(RETRY_SECONDS, clock, panel)
        assert shows(bus, noise()), write


def test_a_stuck_bus_does_not_hold_up_the_caller(until):
    free = threading.Event()
    entered = threading.Event()
    free.set()
    bus = SimulatedBus(on_frame=lambda: (entered.set(), free.wait(30)))
    with Panel(bus) as panel:
        free.clear()
        entered.clear()
        panel.show(noise(1))
        until(entered.is_set)
        panel.show(noise(2))
        assert shows(bus, noise(1))
        free.set()
        until(lambda: shows(bus, noise(2)))
    assert not bus.powered


def test_a_last_picture_can_stay_up(clock):
    bus = SimulatedBus()
    panel = lit_panel(bus, clock)
    panel.show(noise(1))
    panel.close(leave_on=True)
    assert shows(bus, noise(1))


def test_a_picture_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="not 64x128"):
        Panel(SimulatedBus()).show(Image.new("1", (64, 128)))


def test_the_linux_bus_names_its_missing_device_and_opens_it_later(monkeypatch, clock):
    twin = SimulatedBus()

    class I2cDevice:
        address = None

        def fileno(self):
            return -1

        def write(self, data):
            twin.writeto(self.address, data)
            return len(data)

        def read(self, count):
            data = bytearray(count)
            twin.readfrom_into(self.address, data)
            return data

        def close(self):
            pass

    files = {}

    def open_device(name, *_, **__):
        if name not in files:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        return files[name]

    monkeypatch.setattr("Adafruit_PureIO.smbus.open", open_device, raising=False)
    monkeypatch.setattr("Adafruit_PureIO.smbus.ioctl", lambda _, __, to: setattr(I2cDevice, "address", to))
    panel = lit_panel(LinuxBus(7), clock)
    assert "cannot open /dev/i2c-7" in panel.fault.detail
    files["/dev/i2c-7"] = I2cDevice()
    after(RETRY_SECONDS, clock, panel)
    assert shows(twin, noise())
