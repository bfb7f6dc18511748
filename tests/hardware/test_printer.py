"""The printer's driver, on a pseudo-terminal and a fake clock."""

import time

import pytest

from hardware.driver import RETRY_SECONDS
from hardware.errors import FaultKind
from hardware.link import SimulatedCable
from hardware.printer import LINE_SECONDS, CodePage, Printer


class Bench:
    now = 0.0

    def __init__(self, cable, **options):
        self.cable = cable
        self.printer = Printer(cable.path, clock=lambda: self.now, **options)
        self.printer.poll()

    def wait(self, seconds):
        self.now += seconds
        self.printer.poll()

    def paper(self):
        received = b""
        for _ in range(10_000):  # A pseudo-terminal hands bytes over in its own time.
            self.wait(2 * LINE_SECONDS)
            received += self.cable.read()
            if received.endswith(b"\x1bd\x04"):
                break
            time.sleep(0.001)
        self.printer.close()
        return received


@pytest.fixture
def cable(tmp_path):
    with SimulatedCable(tmp_path / "printer") as plugged:
        yield plugged


@pytest.mark.parametrize(
    ("page", "number", "text"),
    [(CodePage.CP850, 2, "Èloe'"), (CodePage.CP437, 0, "Eloe'"), (CodePage.CP1252, 16, "Èlœ’")],
)
def test_text_is_kept_where_the_code_page_has_it_and_spelt_plainly_elsewhere(cable, page, number, text):
    bench = Bench(cable, code_page=page)
    assert bench.printer.print(["E\u0300lœ’"])
    assert bench.paper() == b"\x1b@\x1bt" + bytes([number]) + f"{text}\n".encode(page) + b"\x1bd\x04"


@pytest.mark.parametrize("page", CodePage)
def test_no_character_reaches_the_printer_as_a_command(page):
    printed = Printer("unused", code_page=page).plain("".join(map(chr, range(0x2800)))).encode(page)
    assert not set(printed) & {*range(0x20), 0x7F}


def test_lines_go_no_faster_than_the_head_and_one_sheet_at_a_time(cable):
    bench = Bench(cable)
    assert [bench.printer.print(["one"]), bench.printer.print(["two"])] == [True, False]
    for _ in range(10):
        bench.wait(0)
    assert bench.printer.busy
    assert b"two" not in bench.paper()


def test_a_lost_printer_is_reported_and_taken_up_again(cable):
    bench = Bench(cable)
    bench.printer.print(["old"])
    cable.unplug()
    bench.wait(0)
    assert (bench.printer.fault.kind, bench.printer.print(["lost"])) == (FaultKind.FAILED, False)
    cable.plug()
    bench.wait(RETRY_SECONDS)
    assert (bench.printer.fault, bench.printer.print(["new"])) == (None, True)
    assert bench.paper()[5:-3] == b"new\n"
