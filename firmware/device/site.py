"""Serves the page for a device."""

import logging
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from firmware.camera.coach import Coach
from firmware.config.pairing import Pairing, Secret
from firmware.device.simulated import Simulated
from firmware.device.wiring import Wiring
from firmware.web.fittings import Fittings, PhoneCamera
from firmware.web.live import Live
from firmware.web.routes import application
from firmware.web.server import listen, serving
from hardware.camera import BrowserCamera
from hardware.errors import describe

log = logging.getLogger(__name__)


@contextmanager
def page_served(
    wiring: Wiring, host: str, port: int, bench: Simulated | None, *, panel: bool = True
) -> Iterator[Pairing]:
    """Enter it before the loop runs. With a `bench` there is no PIN. Raises PortError."""
    device = wiring.device
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        phone = None
        if isinstance(wiring.camera, BrowserCamera) and wiring.worker is not None:
            coach = stack.enter_context(closing(Coach(wiring.worker, time.monotonic)))
            phone = PhoneCamera(wiring.camera, coach)

        secret = None if bench else Secret()
        pairing = Pairing(host, listener.getsockname()[1], secret, phone_camera=phone is not None)
        device.console.pairing = pairing
        fittings = Fittings(
            pairing=pairing,
            worker=wiring.worker,
            phone=phone,
            bench=bench,
            has_panel=panel,
            names=wiring.settings.names,
        )
        live = Live(lambda: device.view)
        device.on_view = live.notify
        tls = _tls_for_phones(device.host.store.folder, pairing) if phone else None
        stack.enter_context(serving(application(device, live, fittings), listener, tls))
        stack.callback(live.close)
        yield pairing


def _tls_for_phones(folder: Path, pairing: Pairing) -> ssl.SSLContext | None:
    """What HTTPS needs, or None if no certificate can be kept. Only a phone's camera then fails."""
    from firmware.web.certificate import tls_context  # Slow to load, and most Pis have no use for it.

    try:
        return tls_context(folder, {"127.0.0.1", *pairing.hosts()})
    except OSError as error:
        log.warning("no phone can be the camera, as the certificate cannot be kept: %s", describe(error))
        return None
