import os
import socket
from contextlib import suppress

import pytest

from firmware.device.watchdog import Watchdog


def heard(systemd):
    messages = []
    with suppress(BlockingIOError):
        while True:
            messages.append(systemd.recv(100, socket.MSG_DONTWAIT))
    return messages


@pytest.mark.parametrize("address", ["{folder}/notify", "@dominoscope-test-{pid}"])
def test_beats_come_well_within_the_limit_and_no_oftener(tmp_path, address):
    address = address.format(folder=tmp_path, pid=os.getpid())
    now = 0
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address.replace("@", "\0"))
        watchdog = Watchdog({"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "30000000"}, lambda: now)
        watchdog.ready()
        assert heard(systemd) == [b"READY=1"]
        beats = []
        for now in range(31):
            watchdog.beat()
            beats += [(now, message) for message in heard(systemd)]
    assert beats == [(second, b"WATCHDOG=1") for second in (0, 10, 20, 30)]
    now = 99
    watchdog.beat()  # With nobody listening, the game must go on.
