"""`dominoscope run --simulate` as another program meets it: a process, a serial cable and a port."""

import re
import subprocess
import sys
import time
from http.client import HTTPConnection

from hardware.link import SimulatedCable

COMMAND = (sys.executable, "-c", "from firmware.cli.app import main; main()")
HUNG_SECONDS = 60


def launched(*words):
    return subprocess.Popen([*COMMAND, *words], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


class Running:
    def __init__(self, folder, *flags, launch=launched):
        self.cable = SimulatedCable(folder / "serial")
        self.cable.plug()
        arguments = [
            "--simulate",
            "--port",
            "0",
            "--data",
            folder / "data",
            "--serial",
            self.cable.path,
            *flags,
        ]
        self.process = launch("run", *arguments)
        said = ""
        while not (address := re.search(r"http://127.0.0.1:(\d+)/", said)):
            line = self.process.stderr.readline()
            assert line, said
            said += line
        self.port = int(address[1])
        self._received = b""

    def get(self, path, method="GET"):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=HUNG_SECONDS)
        try:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def replies(self):
        *lines, self._received = (self._received + self.cable.read()).split(b"\n")
        return [line.decode() for line in lines if not line.startswith(b"state ")]

    def ask(self, line):
        self.cable.write(f"{line}\n".encode())
        limit = time.monotonic() + HUNG_SECONDS
        while not (replies := self.replies()):
            assert time.monotonic() < limit, f"no reply to {line}"
            time.sleep(0.001)
        return replies[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.cable.unplug()
