"""`dominoscope run`: the table device."""

import os
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from firmware.device.settings import Settings
from hardware.errors import DeviceError, FaultKind, describe

PortFlag = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="The HTTP port; 0 takes any free one.")
]


def run(
    simulate: Annotated[bool, typer.Option("--simulate", help="Simulate the panel and the pins.")] = False,
    port: PortFlag = Settings.port,
    data: Annotated[
        Path, typer.Option("--data", metavar="DIR", help="Where games are kept.")
    ] = Settings.data,
    serial: Annotated[str | None, typer.Option("--serial", metavar="PATH", help="A serial port.")] = None,
    printer: Annotated[
        str | None, typer.Option("--printer", metavar="PATH", help="A thermal printer's serial port.")
    ] = None,
    camera: Annotated[
        str | None,
        typer.Option("--camera", metavar="SOURCE", help="pi, none, a webcam's number, a video or a folder."),
    ] = None,
) -> None:
    """Keep the score at a table, on a Raspberry Pi or simulated."""
    # Imported here so that the other commands do not wait for the server and the drivers to load.
    from firmware.cli.session import reporting, serve
    from firmware.device.simulated import Simulated
    from firmware.device.wiring import Wiring
    from firmware.store import Store
    from hardware.gpio import pi_pins
    from hardware.panel import LinuxBus

    camera = camera or (None if simulate else Settings.camera)
    settings = replace(
        Settings(),
        port=port,
        data=data,
        serial=serial,
        printer=printer,
        camera=None if camera == "none" else camera,
    )
    with reporting():
        simulated = Simulated(settings) if simulate else None
        try:
            pins = simulated.pins.factory if simulated else pi_pins()
        except DeviceError as error:
            raise DeviceError(error.fault.kind, f"{error}; away from a Pi, add --simulate") from error
        settings = simulated.settings if simulated else settings
        with closing(pins), Store(Path(os.path.expanduser(settings.data))) as store:  # noqa: PTH111
            wiring = Wiring(settings, store, simulated.bus if simulated else LinuxBus(settings.i2c_bus), pins)
            serve(wiring, settings, simulated)
        if wiring.device.console.shutting_down and settings.power_off:
            _power_off(settings.power_off)


def _power_off(command: tuple[str, ...]) -> None:
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise DeviceError(FaultKind.FAILED, f"cannot power off: {describe(error)}") from error
