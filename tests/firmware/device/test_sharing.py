"""What `--share` and `play` change. The browser's tests go through them as a newcomer does."""

import os
import re
import sys
from contextlib import ExitStack

import pytest
from PIL import Image
from typer.testing import CliRunner

from firmware.cli.app import app
from firmware.cli.invitation import invite
from firmware.config.pairing import Pairing, Secret
from tests.firmware.device.process import launched
from tests.firmware.device.rig import scanned
from tests.firmware.web.served import Client, until


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("run --simulate", ("127.0.0.1", None, "workbench", False)),
        ("run --simulate --camera phone", ("127.0.0.1", "phone", "workbench", False)),
        ("run --simulate --share", ("0.0.0.0", "webcam", "locked", False)),
        ("run --simulate --share --camera none", ("0.0.0.0", None, "locked", False)),
        ("play", ("0.0.0.0", "phone", "locked", True)),
        ("play --no-browser --camera webcam", ("0.0.0.0", "webcam", "locked", False)),
    ],
)
def test_each_command_has_its_host_its_camera_and_its_page(monkeypatch, tmp_path, command, expected):
    served = []

    def serve(wiring, bench, *, panel, browse):
        served.append(
            (wiring.settings.host, wiring.settings.camera, "workbench" if bench else "locked", browse)
        )
        assert wiring.device.console.hotspot is None

    monkeypatch.setattr("firmware.cli.session.serve", serve)
    result = CliRunner().invoke(app, [*command.split(), "--data", str(tmp_path)])
    assert (result.exit_code, served) == (0, [expected])


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for a browser is a script")
def test_play_opens_a_browser_that_is_unlocked(monkeypatch, tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with ExitStack() as stack:
        play = stack.enter_context(launched("play", "--port", "0", "--data", tmp_path / "data"))
        stack.callback(play.terminate)
        link = until(lambda: opened.exists() and opened.read_text())
        port, key = re.fullmatch(r"http://127.0.0.1:(\d+)/#(.+)", link).groups()
        assert Client(int(port)).send("POST", "/api/unlock", {"pin": key}).status == 200
    assert play.returncode == 0


def test_a_phone_can_scan_either_code_in_the_terminal(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    secret = Secret()
    invite(Pairing("192.168.1.20", 8080, secret, phone_camera=True), secret)
    text = re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().err)
    lines = [line.ljust(80) for line in text.splitlines() if "█" in line or "▀" in line]
    lit = [[255 if cell in half else 0 for cell in line] for line in lines for half in ("█▀", "█▄")]
    picture = Image.frombytes("L", (80, len(lit)), b"".join(map(bytes, lit)))
    links = [scanned(picture.crop((left, 0, left + 36, picture.height))) for left in (0, 36)]
    assert links == [f"http://192.168.1.20:8080/{page}#{secret.key}" for page in ("", "camera")]
    assert secret.pin in text
