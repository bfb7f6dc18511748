import os
import termios
import tracemalloc
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.driver import RETRY_SECONDS
from hardware.errors import FaultKind
from hardware.link import LONGEST_LINE, Line, SerialLink, SimulatedCable
from hardware.link.lines import LineSplitter, encode_line
from hardware.link.outbox import KEPT_BYTES


@pytest.fixture
def cable(tmp_path):
    with SimulatedCable(tmp_path / "ttyUSB0") as cable:
        yield cable


@pytest.fixture
def lines():
    return []


@pytest.fixture
def link(cable, lines, clock):
    with closing(SerialLink(cable.path, lines.append, clock=clock)) as link:
        link.poll()
        yield link


@pytest.fixture
def read_to(cable, until):
    def read(ending, *drivers):
        data = bytearray()
        until(lambda: data.extend(cable.read()) or data.endswith(ending), *drivers)
        return data.decode()

    return read


@given(st.integers(1, 1500))
def test_lines_are_the_same_however_they_arrive(size):
    full = b"x" * LONGEST_LINE
    sent = [
        "\ufeffZoé: pass\r".encode(),
        b"",
        full + b"\r",
        full + b"x",
        full + b"\rx",
        b"Zo\xe9",
        b"undo",
        b"un",
    ]
    stream = b"\n".join(sent)
    splitter = LineSplitter()
    got = [line for at in range(0, len(stream), size) for line in splitter.feed(stream[at : at + size])]
    assert [line.text for line in got] == ["Zoé: pass", "", full.decode(), "", "", "", "undo"]
    assert ["too long" in line.error for line in got if line.error] == [True, True, False]


def test_an_endless_line_is_not_kept():
    splitter = LineSplitter()
    tracemalloc.start()
    for _ in range(500):
        splitter.feed(b"x" * 4096)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000
    assert "too long" in splitter.feed(b"\n")[0].error


def test_no_character_can_break_an_outgoing_line():
    assert len(encode_line("".join(map(chr, range(0x10000)))).decode().splitlines()) == 1
    assert encode_line("error Zoé\r\nok") == "error Zoé  ok\n".encode()


def test_the_port_is_set_to_115200_8n1(link, cable):
    port = os.open(cable.path, os.O_RDWR | os.O_NOCTTY)
    _, _, control, _, _, speed, _ = termios.tcgetattr(port)
    os.close(port)
    assert speed == termios.B115200
    assert control & (termios.CSIZE | termios.PARENB | termios.CSTOPB) == termios.CS8


def test_a_conversation_on_its_thread(cable, read_to):
    with SerialLink(cable.path, lambda line: link.send(line.error or f"got {line.text}")) as link:
        cable.write("Zoé\r\n".encode() + b"x" * 2000 + b"\nend\n")
        assert read_to(b"end\n") == "got Zoé\nthe line is too long (over 1024 bytes)\ngot end\n"


def test_with_nobody_reading_replies_survive_and_states_give_way(link, read_to):
    sent = []
    for number in range(1000):
        sent += [f"ok {number}", f"state {number} {'é' * 333}."]
        assert link.send(sent[-2])
        link.send(sent[-1], droppable=True)
        link.poll()
    got = read_to(f"{sent[-1]}\n".encode(), link).splitlines()
    arrived = set(got)
    assert got == [line for line in sent if line in arrived]
    assert arrived >= set(sent[::2])
    assert len(got) < 1500


def test_a_great_backlog_pauses_requests_and_is_bounded(link, cable, lines, read_to, until):
    accepted = sum(link.send("e" * 1023) for _ in range(2000))
    assert accepted == KEPT_BYTES // 1024
    cable.write(b"undo\n")
    for _ in range(50):
        link.poll()
    assert lines == []
    link.send("end", droppable=True)
    assert len(read_to(b"end\n", link).splitlines()) == accepted + 1
    assert until(lambda: lines, link) == [Line("undo")]


def test_it_is_missing_fails_in_mid_line_and_comes_back(cable, lines, clock, until, read_to):
    statuses = []
    cable.unplug()
    with closing(SerialLink(cable.path, lines.append, on_status=statuses.append, clock=clock)) as link:
        link.poll()
        assert link.fault.detail == f"cannot open {cable.path}: no such file or directory"
        assert not link.send("ok")
        cable.plug()
        clock.advance(RETRY_SECONDS)
        link.poll()
        cable.write(b"first\nhalf a li")
        link.send("x" * 200_000)
        link.send("stale")
        until(lambda: lines, link)
        cable.unplug()
        until(lambda: link.fault, link)
        cable.plug()
        clock.advance(RETRY_SECONDS)
        link.poll()
        cable.write(b"second\n")
        link.send("fresh")
        assert read_to(b"fresh\n", link) == "\nfresh\n"
        until(lambda: len(lines) == 2, link)
    assert lines == [Line("first"), Line("second")]
    assert [s.fault and s.fault.kind for s in statuses] == [FaultKind.MISSING, None, FaultKind.FAILED, None]


def test_a_file_that_is_no_port_is_a_fault(tmp_path, lines):
    (tmp_path / "notes").touch()
    with SerialLink(tmp_path / "notes", lines.append) as link:
        assert link.fault.kind is FaultKind.MISSING


def test_closing_sends_what_waits(link, read_to):
    link.send("ok")
    link.close()
    assert read_to(b"\n") == "ok\n"
