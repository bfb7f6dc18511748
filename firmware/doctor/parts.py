"""Checks of the panel and the serial ports, through the drivers that the device uses."""

import os
import re

from firmware.config.settings import Settings
from firmware.doctor.findings import Bench, Finding, State
from hardware.link import SerialLink
from hardware.panel import Panel

_FAST_I2C = 400_000
_AGAIN = "Run the installer again, then reboot."


def check_panel(bench: Bench, settings: Settings, panel: Panel) -> Finding:
    number = settings.i2c_bus
    if panel.fault is not None:
        fix = f"Power off and press the Bonnet home. `sudo i2cdetect -y {number}` must show 3c or 3d."
        if "library" in panel.fault.detail:
            fix = _AGAIN
        elif not (bench.root / f"dev/i2c-{number}").exists():
            fix = f"I2C is off. {_AGAIN}"
        return Finding("panel", State.FAULT, panel.fault.detail, fix)
    rate = int.from_bytes(bench.read(f"sys/bus/i2c/devices/i2c-{number}/of_node/clock-frequency"))
    if 0 < rate < _FAST_I2C:
        return Finding("panel", State.WARNING, f"it answers, but slowly, at {rate // 1000} kHz", _AGAIN)
    return Finding("panel", State.OK, "it answers")


def check_port(bench: Bench, check: str, port: str | None) -> Finding:
    """Whether a serial port is free and opens. Nothing is sent, so the wires and the far end go unchecked."""
    if port is None:
        return Finding(check, State.SKIPPED, "no port is set")
    name = os.path.basename(os.path.realpath(port))  # noqa: PTH119
    if name == "ttyAMA10":
        fix = f'For GPIO 14 and 15, set port = "/dev/ttyAMA0" under [{check}].'
        return Finding(check, State.WARNING, f"{port} is the Pi 5's debug socket", fix)
    free_it = "Run the installer with --serial, then reboot."
    consoles = re.findall(r"console=(\w+)", bench.read("proc/cmdline").decode(errors="replace"))
    if name in consoles:
        return Finding(check, State.FAULT, f"a login console is using {port}", free_it)
    link = SerialLink(port, lambda _: None, clock=bench.clock)
    link.poll()
    link.close()
    if link.fault is None:
        return Finding(check, State.OK, f"{port} opens")
    is_on_header = re.fullmatch(r"serial0|ttyAMA\d|ttyS0", name) is not None
    plug_it_in = f"Plug it in, and check `port` under [{check}] against `ls /dev/serial/*`."
    return Finding(check, State.FAULT, link.fault.detail, free_it if is_on_header else plug_it_in)
