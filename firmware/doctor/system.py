"""Checks of the Pi itself: board, power, permissions, Wi-Fi and store."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from firmware.doctor.findings import Bench, Finding, State
from firmware.store import StoreError
from firmware.store.archive import Archive
from firmware.store.copies import check
from hardware.errors import describe

_LOW_VOLTS = 1 << 0
_LOW_VOLTS_EARLIER = 1 << 16
_SLOWED = 0b1110 | 0b1110 << 16  # capped, throttled or at the temperature limit, now or since boot
_GROUPS = {"gpio": "gpiochip*", "i2c": "i2c-*", "video": "video*", "dialout": "ttyAMA*"}
_LEAST_FREE_MB = 100


def check_board(bench: Bench) -> Finding:
    if re.match(r"Raspberry Pi (Compute Module )?[45]", bench.model):
        return Finding("board", State.OK, bench.model)
    fix = "Use a Pi 4 or 5. On any other computer, use `dominoscope play`."
    return Finding("board", State.FAULT, bench.model or "this is not a Raspberry Pi", fix)


def check_power(bench: Bench) -> Finding:
    try:
        command = ["vcgencmd", "get_throttled"]
        answer = subprocess.run(command, capture_output=True, timeout=5, check=True).stdout
        flags = int(answer.partition(b"=")[2], 16)
    except (OSError, ValueError, subprocess.SubprocessError):
        return Finding("power", State.SKIPPED, "`vcgencmd get_throttled` gives no answer")
    if flags & (_LOW_VOLTS | _LOW_VOLTS_EARLIER):
        detail = "the voltage is too low" if flags & _LOW_VOLTS else "the voltage has dropped since the start"
        watts = 27 if " 5" in bench.model else 15
        fix = f"Use the official {watts} W supply, and give a printer its own."
        return Finding("power", State.FAULT, detail, fix)
    if flags & _SLOWED:
        return Finding("power", State.WARNING, "heat has slowed the Pi down", "Fit a heatsink or a fan.")
    return Finding("power", State.OK, "no low voltage or overheating since the start")


def check_permissions(bench: Bench) -> Iterator[Finding]:
    """Only refusals are told here. A missing device is told by its own check."""
    nodes = {group: sorted((bench.root / "dev").glob(pattern)) for group, pattern in _GROUPS.items()}
    refused = {group: paths[0] for group, paths in nodes.items() if _are_all_refused(paths)}
    for group, path in refused.items():
        fix = f"Run the installer again, which puts the service's user in the group {group}."
        yield Finding("permissions", State.FAULT, f"this user may not open {path}", fix)
    if not any(nodes.values()):
        yield Finding("permissions", State.SKIPPED, "there is no device to open")
    elif not refused:
        yield Finding("permissions", State.OK, "this user may open the devices that are there")


def _are_all_refused(devices: list[Path]) -> bool:
    return bool(devices) and not any(os.access(device, os.R_OK | os.W_OK) for device in devices)


def check_wifi(bench: Bench) -> Iterator[Finding]:
    """From Trixie on, the known networks are netplan's files, which a power cut can leave empty."""
    files = [path for path in sorted((bench.root / "etc/netplan").glob("*.yaml")) if path.is_file()]
    emptied = [path.name for path in files if path.stat().st_size == 0]
    if emptied:
        detail = f"a network is forgotten, perhaps after a power cut: /etc/netplan/{emptied[0]} is empty"
        fix = (
            "Join the Pi's own network (Wi-Fi, in the menu) or plug in a cable, and log in. "
            "Delete each empty file, then add the network again with `sudo nmtui`."
        )
        yield Finding("wifi", State.WARNING, detail, fix)
    elif files:
        yield Finding("wifi", State.OK, "no file of netplan's is empty")


def check_store(folder: Path) -> Finding:
    """Whether the store is sound and has room. It is only read: opening it could upgrade or rebuild it."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
        free = shutil.disk_usage(nearest).free // 1_000_000
    except OSError as error:
        fix = "Run the installer again, which gives the folder to the service. Replace a read-only card."
        return Finding("store", State.FAULT, f"cannot write in {folder}: {describe(error)}", fix)
    try:
        with Archive(folder).snapshot() as db:
            check(db)
        count = sum(1 for _ in Archive(folder).every_game())
    except StoreError as error:
        fix = "If it is from a later release, upgrade. If damaged, it is kept aside and rebuilt."
        return Finding("store", State.FAULT, str(error), fix)
    detail = f"{folder}: games {count}, {free} MB free"
    if free < _LEAST_FREE_MB:
        return Finding("store", State.FAULT, detail, "Free some space, as with `sudo apt clean`.")
    if damaged := sorted(path.name for path in folder.glob("damaged-*.sqlite")):
        fix = "If it happens again, replace the card. Delete the file to clear this warning."
        return Finding("store", State.WARNING, f"{detail}; {damaged[-1]} was put aside", fix)
    return Finding("store", State.OK, detail)
