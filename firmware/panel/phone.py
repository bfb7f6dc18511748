"""The page's address, and the QR code and PIN that unlock it."""

from functools import lru_cache

import segno

from firmware.config.pairing import Pairing
from firmware.panel.console import Console
from firmware.panel.drawing import wrapped
from firmware.panel.pages import Page, QrPage, TextPage
from firmware.panel.widgets import Sheets, text_pages


def show_pairing(console: Console, pairing: Pairing) -> None:
    t, secret = console.t, pairing.secret
    pages: list[Page] = []
    for address in pairing.addresses():
        if secret is None:
            pages += text_pages(t("Phone"), f"{address}\n{t('No PIN is needed.')}")
            continue
        code = _modules(f"http://{address}/#{secret.key}")
        pages += [
            QrPage(title=t("Phone"), modules=code, pin=secret.pin, keys=()),
            TextPage(title=t("Address"), lines=wrapped(address), keys=()),
        ]
    pages = pages or text_pages(t("Phone"), t("The device is on no network."))
    console.open(Sheets(console, lambda: pages))


@lru_cache(maxsize=4)
def _modules(text: str) -> tuple[bytes, ...]:
    return tuple(map(bytes, segno.make_qr(text, error="L").matrix))
