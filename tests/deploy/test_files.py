"""The files that a Pi reads, checked by the tools that would read them."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.deploy.scratch import PROJECT


def needs(present, what):
    """CI installs every tool, so there an absent one must fail and not skip."""
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=f"{what} is not installed")


def run(*command, **variables):
    result = subprocess.run(command, cwd=PROJECT, env=os.environ | variables, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


@needs(shutil.which("shellcheck"), "shellcheck")
def test_the_scripts_pass_shellcheck():
    scripts = [*PROJECT.glob("deploy/*.sh"), *PROJECT.glob("hardware/drawings/*.sh")]
    assert run("shellcheck", "--external-sources", *scripts) == (0, "")


@needs(shutil.which("systemd-analyze"), "systemd-analyze")
def test_systemd_accepts_the_unit_and_would_refuse_a_misspelt_one(tmp_path):
    unit = (PROJECT / "deploy/dominoscope.service").read_text()
    # It must find the program. Without --recursive-errors, a misspelt key is only a warning.
    unit = unit.replace("/opt/dominoscope/current/bin/dominoscope", sys.executable)
    for text, status in ((unit, 0), (unit.replace("WatchdogSec", "WatchDogSec"), 1)):
        (tmp_path / "dominoscope.service").write_text(text)
        result = run("systemd-analyze", "verify", "--recursive-errors=no", tmp_path / "dominoscope.service")
        assert result[0] == status, result[1]


@needs(find_spec("gpiod"), "gpiod, of the extra `deploy`,")
@pytest.mark.parametrize("board", ["RASPBERRY_PI_4B", "RASPBERRY_PI_5"])
def test_the_panel_loads_when_blinka_sees_a_pi(board):
    forced = {"BLINKA_FORCEBOARD": board, "BLINKA_FORCECHIP": "BCM2XXX"}
    assert run(sys.executable, "deploy/pi_imports.py", **forced) == (0, "")
