"""Checks of each button, by asking for a press, and of the buzzer."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing

from firmware.config.settings import Settings
from firmware.doctor.findings import Bench, Finding, State
from hardware.errors import DeviceError
from hardware.gpio import Buttons, Buzzer, Key, PinFactory, Press, Sound

PRESS_SECONDS = 10.0
_STEP_SECONDS = 0.05
_SOUND_STEPS = 20
_BUSY = "Stop whatever else uses the pin, or choose another in the settings."


def check_pins(bench: Bench, settings: Settings, show: Callable[[str], object]) -> Iterator[Finding]:
    """`show` puts a button's name on the panel."""
    try:
        factory = bench.pins()
    except DeviceError as error:
        yield Finding("buttons", State.FAULT, str(error), "Run the installer again, then reboot.")
        return
    with closing(factory):
        yield from _check_buttons(bench, settings, factory, show)
        yield _check_buzzer(bench, settings, factory)


def _check_buttons(
    bench: Bench, settings: Settings, factory: PinFactory, show: Callable[[str], object]
) -> Iterator[Finding]:
    heard: deque[Press] = deque()
    pins = {Press(key): pin for key, pin in settings.buttons.items()}
    pins |= {Press(Key.SEAT, seat=seat): pin for seat, pin in settings.seat_buttons.items()}
    drivers = {press: _driver(factory, press, pin, heard.append) for press, pin in pins.items()}
    try:
        for driver in drivers.values():
            driver.poll()
        for press, pin in pins.items():
            check = f"button {_name(press)}"
            fault = drivers[press].fault
            if fault is not None:
                yield Finding(check, State.FAULT, fault.detail, _BUSY)
            elif bench.ask is None:
                yield Finding(check, State.SKIPPED, f"GPIO {pin} is free; run in a terminal to try a press")
            else:
                heard.clear()
                show(_name(press))
                bench.ask(f"Press {_name(press)}, within {PRESS_SECONDS:.0f} seconds.")
                _wait_for(press, heard, bench)
                yield _verdict(check, press, pins, list(heard))
    finally:
        for driver in drivers.values():
            driver.close()


def _wait_for(press: Press, heard: deque[Press], bench: Bench) -> None:
    deadline = bench.clock() + PRESS_SECONDS
    while press not in tuple(heard) and bench.clock() < deadline:  # A copy, as another thread adds to it.
        bench.sleep(_STEP_SECONDS)


def _driver(factory: PinFactory, press: Press, pin: int, on_press: Callable[[Press], object]) -> Buttons:
    """A driver for this button alone, since a driver reports only its first fault."""
    if press.seat is None:
        return Buttons(factory, on_press, pins={press.key: pin})
    return Buttons(factory, on_press, pins={}, seats={press.seat: pin})


def _name(press: Press) -> str:
    if press.seat is not None:
        return f"seat {press.seat}"
    return press.key.upper() if press.key in (Key.A, Key.B) else press.key


def _verdict(check: str, press: Press, pins: dict[Press, int], heard: list[Press]) -> Finding:
    pin = pins[press]
    if press in heard:
        return Finding(check, State.OK, f"pressed, on GPIO {pin}")
    if heard:
        detail = f"the press came on GPIO {pins[heard[-1]]}, which is set as {_name(heard[-1])}"
        fix = "Exchange the two wires, or their numbers under [buttons]."
        return Finding(check, State.FAULT, detail, fix)
    fix = f"It must join GPIO {pin} to ground, and only while pressed. Check its wires and [buttons]."
    return Finding(check, State.FAULT, "no press came: it is not connected, or is stuck down", fix)


def _check_buzzer(bench: Bench, settings: Settings, factory: PinFactory) -> Finding:
    if settings.buzzer is None:
        return Finding("buzzer", State.SKIPPED, "no pin is set")
    buzzer = Buzzer(factory, settings.buzzer, active=settings.active_buzzer, clock=bench.clock)
    with closing(buzzer):
        buzzer.poll()
        buzzer.play(Sound.LOOK)
        for _ in range(_SOUND_STEPS):
            buzzer.poll()
            bench.sleep(_STEP_SECONDS)
    if buzzer.fault is not None:
        return Finding("buzzer", State.FAULT, buzzer.fault.detail, _BUSY)
    return Finding("buzzer", State.OK, f"three beeps were sent to GPIO {settings.buzzer}")
