import subprocess
import sys
from pathlib import Path

from hardware.driver import RETRY_SECONDS
from hardware.panel import Panel, SimulatedBus

IMPORT_EVERYTHING = """
import importlib, pkgutil, sys
def watch(event, details):
    if event == "open" and str(details[0]).startswith("/dev/"):
        print(details[0])
sys.addaudithook(watch)
import hardware
for module in pkgutil.walk_packages(hardware.__path__, "hardware."):
    importlib.import_module(module.name)
print(sorted({"hardware.link.port", "board", "lgpio", "adafruit_ssd1306"} & set(sys.modules)))
"""


def test_importing_opens_no_device_and_loads_no_backend():
    root = Path(__file__).parents[2]
    output = subprocess.check_output([sys.executable, "-c", IMPORT_EVERYTHING], cwd=root, text=True)
    assert output == "['hardware.link.port']\n"


def test_an_unforeseen_error_is_a_fault_and_the_thread_goes_on(clock, until, caplog):
    surprises = []

    def on_frame():
        if surprises:
            raise surprises.pop()

    bus = SimulatedBus(on_frame=on_frame)
    with Panel(bus, clock=clock) as panel:
        surprises.append(ArithmeticError("a library's bug"))
        panel.show(bus.picture().point(lambda _: 255))
        assert until(lambda: panel.fault).detail == "a library's bug"
        clock.advance(RETRY_SECONDS)
        until(lambda: panel.fault is None)
    assert "ArithmeticError" in caplog.text
