"""Starts the device and its server, runs the loop, and says why if they cannot start."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from firmware.cli.flags import expanded
from firmware.cli.invitation import invite, open_browser
from firmware.cli.output import fail, printable
from firmware.cli.terminal import in_terminal, is_terminal
from firmware.config.settings import Settings
from firmware.device.logbook import logbook
from firmware.device.simulated import Simulated
from firmware.device.site import page_served
from firmware.device.watchdog import Watchdog
from firmware.device.wiring import Wiring
from firmware.store import Store, StoreError
from firmware.web.server import PortError
from hardware.errors import DeviceError, FaultKind, HardwareError, describe
from hardware.gpio import pi_pins
from hardware.network import Credentials, Hotspot
from hardware.panel import LinuxBus
from hardware.system.process import STOP_SIGNALS

log = logging.getLogger(__name__)


def run_on_a_pi(settings: Settings) -> None:
    folder = expanded(settings.data)
    with reporting(), logbook(folder):
        try:
            pins = pi_pins()
        except DeviceError as error:
            advice = "away from a Pi, use dominoscope play, or add --simulate"
            raise DeviceError(error.fault.kind, f"{error}; {advice}") from error
        with closing(pins), Store(folder) as store:
            wiring = Wiring(settings, store, LinuxBus(settings.i2c_bus), pins, hotspot=_hotspot(settings))
            serve(wiring, None)
        if wiring.device.console.shutting_down and settings.power_off:
            _power_off(settings.power_off)


def run_simulated(settings: Settings, *, share: bool, browse: bool = False) -> None:
    """To `share` is to serve the room behind the PIN, in place of the workbench on loopback."""
    folder = expanded(settings.data)
    with reporting(), logbook(folder):
        simulated = Simulated(settings)
        settings = replace(simulated.settings, host=settings.host) if share else simulated.settings
        with closing(simulated.pins.factory) as pins, Store(folder) as store:
            wiring = Wiring(settings, store, simulated.bus, pins)
            serve(wiring, None if share else simulated, panel=not share, browse=browse)


def serve(
    wiring: Wiring, bench: Simulated | None, caption: str = "", *, panel: bool = True, browse: bool = False
) -> None:
    """Returns when the device is shut down, stopped, or sent SIGINT or SIGTERM.

    `bench` is put on the workbench. With no `panel`, the PIN goes to standard error.
    """
    device = wiring.device
    settings = wiring.settings
    device.watchdog = Watchdog(os.environ, time.monotonic)
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            earlier_handler = signal.signal(number, lambda *_: device.stop())
            stack.callback(signal.signal, number, earlier_handler)
        stack.enter_context(wiring.started())
        pairing = stack.enter_context(page_served(wiring, settings.host, settings.port, bench, panel=panel))
        caption = f"{caption} Serving http://{settings.host}:{pairing.port}/".strip()
        log.info("started: %s", caption)
        may_print_the_pin = not panel or sys.stderr.isatty()  # A service's journal gets none.
        if bench and is_terminal():
            stack.enter_context(in_terminal(bench.bus, caption, bench.press, device.stop))
        elif pairing.secret and may_print_the_pin:
            invite(pairing, pairing.secret)
        else:
            print(caption, file=sys.stderr, flush=True)
        if browse and pairing.secret:
            open_browser(pairing.secret.link(pairing.local_address))
        device.run()
        log.info("stopped")


class _ToStandardError(logging.Handler):
    """Looks the stream up each time, as the terminal's panel redirects it."""

    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record) if record.exc_info else printable(record.getMessage())
        print(text, file=sys.stderr)


@contextmanager
def reporting() -> Iterator[None]:
    """Faults go to standard error, and a device that cannot start exits with one line."""
    handler = _ToStandardError(logging.WARNING)
    logging.getLogger().addHandler(handler)
    try:
        yield
    except (StoreError, PortError, HardwareError) as error:
        fail(error)
    finally:
        logging.getLogger().removeHandler(handler)


def _hotspot(settings: Settings) -> Hotspot | None:
    """The device's own network, if one is installed and the page is served on every address."""
    credentials = Credentials.read() if settings.host == Settings.host else None
    return Hotspot(credentials, automatic=settings.own_network) if credentials else None


def _power_off(command: tuple[str, ...]) -> None:
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise DeviceError(FaultKind.FAILED, f"cannot power off: {describe(error)}") from error
