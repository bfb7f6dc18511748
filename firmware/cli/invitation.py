"""The way to the page from a terminal: the QR codes, the addresses and the PIN."""

import io
import threading
import webbrowser

import segno
from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from firmware.cli.output import console
from firmware.config.pairing import CAMERA_PAGE, Pairing, Secret

_LABEL_COLUMNS = 18
_QUIET_MODULES = 2


def invite(pairing: Pairing, secret: Secret) -> None:
    screen = console(stderr=True)
    addresses = pairing.addresses()
    can_draw_codes = screen.is_terminal and screen.encoding.startswith("utf")
    if addresses and can_draw_codes:
        _print_codes(screen, pairing, secret, addresses[0])

    lines = [("On a phone", f"http://{address}/") for address in addresses]
    if pairing.phone_camera:
        lines += [("To be the camera", f"http://{address}/{CAMERA_PAGE}") for address in addresses]
    if not addresses:
        lines.append(("On a phone", "not yet, as this computer is on no network"))
    if pairing.local_address not in addresses:
        lines.append(("On this computer", f"http://{pairing.local_address}/"))
    lines.append(("PIN", secret.pin))
    for label, text in lines:
        screen.print(f"{label}:".ljust(_LABEL_COLUMNS) + text)
    if addresses and pairing.phone_camera:
        secure = f"https://{addresses[0]}/{CAMERA_PAGE}"
        screen.print(f"The camera goes on to {secure} and its browser warns of that, once.")
    screen.print("Keep this running while you play. Ctrl-C stops it, and the game is kept.")


def _print_codes(screen: Console, pairing: Pairing, secret: Secret, address: str) -> None:
    codes = [_code("Keep the score", secret.link(address))]
    if pairing.phone_camera:
        codes.append(_code("Be the camera", secret.link(address, CAMERA_PAGE)))
    screen.print(Columns(codes, padding=(1, 4)))
    screen.print("Scan with a phone on the same Wi-Fi, or open the address and give the PIN.")


def _code(title: str, link: str) -> Text:
    blocks = io.StringIO()
    segno.make_qr(link, error="L").terminal(blocks, _QUIET_MODULES, compact=True)
    # A dark theme and a light one must give the same code.
    return Text.assemble(f"{title}\n", (blocks.getvalue().rstrip("\n"), "bright_white on black"))


def open_browser(link: str) -> None:
    """On a thread of its own, as some browsers return only when they are closed."""
    threading.Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True).start()
