"""The keys that a person would press for an event, found by reading the panel.

Each function yields one key at a time, and looks at the panel again once that key has been pressed.
"""

from collections.abc import Iterator

from firmware.device.loop import Device
from firmware.panel.pages import ListPage, PadPage, Page
from firmware.translations.wording import KINDS
from hardware.gpio import Key
from scoring import STAR, Event, Kind, Tile

Keys = Iterator[Key]
_MOST_SHEETS = 8


class NotOfferedError(LookupError):
    """The panel does not offer what was wanted."""


def page_of(device: Device) -> Page:
    return device.console.top.page()


def choose(device: Device, label: str) -> Keys:
    """Pick the entry with this label from the list or the pad on show."""
    for _ in range(_MOST_SHEETS):
        page = page_of(device)
        if isinstance(page, ListPage) and label in (labels := [each for each, _ in page.rows]):
            down = (labels.index(label) - (page.cursor or 0)) % len(labels)
            yield from [Key.DOWN] * down if 2 * down <= len(labels) else [Key.UP] * (len(labels) - down)
            yield Key.A
            return
        if not isinstance(page, PadPage):
            break
        if keys := [key for key, each in page.labels if each == label]:
            yield keys[0]
            return
        yield Key.A
    raise NotOfferedError(label)


def enter_tile(device: Device, tile: Tile) -> Keys:
    for label in ["*"] if tile == STAR else [str(tile.low), str(tile.high)]:
        yield from choose(device, label)


def report(device: Device, event: Event) -> Keys:
    """Something that no camera sees: a callout, a pass, a draw, the end of play."""
    console = device.console
    player = str(event.player)
    if event.kind in (Kind.ANNOUNCE, Kind.WARN):
        yield Key.UP
        if event.number is not None:
            yield from choose(device, str(event.number))
    elif event.kind in (Kind.CLAIM, Kind.CATCH):
        yield Key.DOWN
    elif event.kind is Kind.PLAY:
        yield Key.A
        yield from enter_tile(device, event.tile)
    else:
        yield Key.B if isinstance(page_of(device), PadPage) else Key.CENTRE
        yield from choose(device, console.t(KINDS[event.kind]))
        if console.stack:
            yield from choose(device, player)
