"""How a phone gets to the page: the Wi-Fi, the address, and the QR code and PIN that unlock it."""

from functools import lru_cache

import segno
from segno.helpers import make_wifi_data

from firmware.config.pairing import CAMERA_PAGE, Pairing
from firmware.panel.console import Console, Screen
from firmware.panel.drawing import wrapped
from firmware.panel.pages import ROWS, Page, QrPage, SecretPage, TextPage
from firmware.panel.widgets import Sheets, text_pages
from firmware.translations import Phrase
from hardware.gpio import Key
from hardware.network import Hotspot, Wifi, WifiState

WIFI = {
    Wifi.SEARCHING: Phrase("Looking for a known network."),
    Wifi.JOINED: Phrase("On the network {detail}."),
    Wifi.STARTING: Phrase("Starting its own network."),
    Wifi.OWN: Phrase("On its own network, with no internet."),
    Wifi.OFF: Phrase("Wi-Fi is off: no country is set. Use raspi-config."),
    Wifi.FAILED: Phrase("Failed: {detail}"),
}
_CANNOT_SWITCH = (Wifi.STARTING, Wifi.OFF)


def show_pairing(console: Console, pairing: Pairing) -> None:
    """The pages follow the Wi-Fi, which may still be starting."""
    hotspot = console.hotspot

    @lru_cache(1)
    def pages_on(wifi: WifiState | None) -> list[Page]:
        return _pages(console, pairing, wifi)

    console.open(Sheets(console, lambda: pages_on(hotspot.state if hotspot else None)))


def _pages(console: Console, pairing: Pairing, wifi: WifiState | None) -> list[Page]:
    """First the codes to scan, and then the same things to type."""
    t = console.t
    secret = pairing.secret
    addresses = pairing.addresses()
    if wifi is not None:
        has_no_address_yet = wifi.kind is Wifi.STARTING or not addresses
        if has_no_address_yet:
            return text_pages("Wi-Fi", t(WIFI[wifi.kind], detail=wifi.detail))
    codes: list[Page] = []
    typed: list[Page] = []
    if console.hotspot and wifi == WifiState(Wifi.OWN):
        ssid = console.hotspot.credentials.ssid
        password = console.hotspot.credentials.password
        code = _modules(make_wifi_data(ssid, password, "WPA"))
        codes.append(QrPage(title="Wi-Fi", modules=code, hint=t("Scan, then push ↓"), keys=()))
        typed.append(SecretPage(title="Wi-Fi", lines=(ssid, t("Password"), *wrapped(password, 2)), keys=()))
    for address in addresses:
        if secret is None:
            typed += text_pages(t("Phone"), f"{address}\n{t('No PIN is needed.')}")
            continue
        code = _modules(secret.link(address))
        codes.append(QrPage(title=t("Phone"), modules=code, pin=secret.pin, keys=()))
        if pairing.phone_camera:
            code = _modules(secret.link(address, CAMERA_PAGE))
            codes.append(QrPage(title=t("Camera"), modules=code, pin=secret.pin, keys=()))
        typed.append(TextPage(title=t("Address"), lines=wrapped(address), keys=()))
    if not typed:
        return text_pages(t("Phone"), t("The device is on no network."))
    return codes + typed


def _modules(text: str) -> tuple[bytes, ...]:
    return tuple(map(bytes, segno.make_qr(text, error="L").matrix))


class WifiScreen(Screen):
    """Which network the device is on. The A key changes to its own, or back."""

    stays = True

    def __init__(self, console: Console, hotspot: Hotspot) -> None:
        super().__init__(console)
        self._hotspot = hotspot

    def page(self) -> Page:
        t = self.t
        state = self._hotspot.state
        text = t(WIFI[state.kind], detail=state.detail)
        keys = (("B", t("Back")),)
        if state.kind in _CANNOT_SWITCH:
            return TextPage(title="Wi-Fi", lines=wrapped(text, ROWS), keys=keys)
        switch = t("Back to home Wi-Fi") if state.kind is Wifi.OWN else t("Use its own network")
        return TextPage(title="Wi-Fi", lines=wrapped(text, ROWS - 1), arrows=(("A", switch),), keys=keys)

    def press(self, key: Key) -> None:
        kind = self._hotspot.state.kind
        if key is Key.B:
            self.console.back()
        elif key is Key.A and kind not in _CANNOT_SWITCH:
            to_own_network = kind is not Wifi.OWN
            self._hotspot.switch(own=to_own_network)
            if to_own_network and self.console.pairing:
                show_pairing(self.console, self.console.pairing)
