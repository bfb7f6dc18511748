import sys
from contextlib import closing
from itertools import groupby
from unittest.mock import MagicMock

import gpiozero
import pytest

from hardware.driver import RETRY_SECONDS
from hardware.errors import DeviceError
from hardware.gpio import BONNET, Buttons, Buzzer, Key, Press, SimulatedPins, Sound, pi_pins

BUZZER = 12


@pytest.fixture
def pins():
    pins = SimulatedPins()
    yield pins
    pins.factory.close()


@pytest.fixture
def presses():
    return []


@pytest.fixture
def buttons(pins, presses, clock):
    with closing(Buttons(pins.factory, presses.append, seats={3: 16}, clock=clock)) as made:
        made.poll()
        yield made


def test_each_pin_of_the_bonnet_and_a_seat(buttons, pins, presses):
    for pin in (5, 6, 27, 23, 17, 22, 4, 16):
        pins.press(pin)
    assert [press.key for press in presses] == ["a", "b", "left", "right", "up", "down", "centre", "seat"]
    assert presses[-1] == Press(Key.SEAT, seat=3)


def test_a_button_reports_once_as_it_goes_down(buttons, pins, presses, clock):
    pins.down(16)
    pins.down(BONNET[Key.B])
    assert presses == [Press(Key.SEAT, seat=3), Press(Key.B)]
    clock.advance(5)
    buttons.poll()
    pins.up(16)
    assert len(presses) == 2


def test_a_failing_handler_never_reaches_the_pin_thread(pins, caplog):
    with Buttons(pins.factory, lambda _: 1 / 0):
        pins.press(BONNET[Key.A])
    assert "ZeroDivisionError" in caplog.text


def test_a_busy_pin_is_named_spares_the_rest_and_is_tried_again(pins, presses, clock):
    squatter = gpiozero.InputDevice(16, pin_factory=pins.factory)
    with closing(Buttons(pins.factory, presses.append, seats={1: 16}, clock=clock)) as buttons:
        buttons.poll()
        assert "seat 1 on GPIO 16" in buttons.fault.detail
        pins.press(BONNET[Key.B])
        squatter.close()
        clock.advance(RETRY_SECONDS)
        buttons.poll()
        pins.press(16)
        assert buttons.fault is None
    pins.press(BONNET[Key.B])
    assert presses == [Press(Key.B), Press(Key.SEAT, seat=1)]


def listen(buzzer, pins, clock, steps=100):
    tones = []
    for _ in range(steps):
        buzzer.poll()
        tones.append(pins.tone(BUZZER))
        clock.advance(0.01)
    return [tone for tone, _ in groupby(tones)]


@pytest.mark.parametrize("active", [False, True])
def test_taken_is_one_beep_and_look_is_three(active, pins, clock):
    with closing(Buzzer(pins.factory, BUZZER, active=active, clock=clock)) as buzzer:
        buzzer.play(Sound.TAKEN)
        taken = listen(buzzer, pins, clock)
        buzzer.play(Sound.LOOK)
        look = listen(buzzer, pins, clock)
    assert (taken.count(None), look.count(None)) == (1, 3)
    assert taken[-1] is look[-1] is None
    assert active or min(filter(None, taken)) > max(filter(None, look))


def test_taken_does_not_cut_look_but_closing_does(pins, clock):
    with closing(Buzzer(pins.factory, BUZZER, clock=clock)) as buzzer:
        buzzer.play(Sound.LOOK)
        start = listen(buzzer, pins, clock, steps=2)
        buzzer.play(Sound.TAKEN)
        assert listen(buzzer, pins, clock, steps=2) == start != [None]
    assert pins.tone(BUZZER) is None


def test_the_buzzer_plays_from_its_thread(pins, clock, until):
    with Buzzer(pins.factory, BUZZER, clock=clock) as buzzer:
        buzzer.play(Sound.LOOK)  # The clock stands still, so this returns only if it does not wait.
        until(lambda: pins.tone(BUZZER))


def test_a_buzzer_on_no_pin_is_a_fault(pins):
    with Buzzer(pins.factory, 99) as buzzer:
        buzzer.play(Sound.TAKEN)
        assert "GPIO 99" in buzzer.fault.detail


@pytest.fixture
def chips(tmp_path, monkeypatch):
    """Puts a fake lgpio, with chips of the given labels, under gpiozero's real factory."""

    def install(labels):
        lgpio = MagicMock(error=type("error", (Exception,), {}))

        def open_chip(number):
            if labels[number] is None:
                raise lgpio.error("can not open gpiochip")
            return number

        lgpio.gpiochip_open = open_chip
        lgpio.gpio_get_chip_info = lambda number: [0, 54, f"gpiochip{number}", labels[number]]
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        return tmp_path

    yield install
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: None, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_its_label(labels, header, chips):
    with closing(pi_pins(chips(labels))) as factory:
        assert (type(factory).__name__, factory.chip) == ("LGPIOFactory", header)


def test_a_forbidden_chip_is_explained(chips):
    with pytest.raises(DeviceError, match="group gpio"):
        pi_pins(chips({0: None}))


@pytest.mark.parametrize("lgpio", [None, type(sys)("lgpio")], ids=["absent", "empty"])
def test_a_useless_lgpio_is_named(lgpio, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    with pytest.raises(DeviceError, match="lgpio is not properly installed"):
        pi_pins(tmp_path)
