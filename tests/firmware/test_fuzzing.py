"""Whatever an events file or a serial line holds, it gets its own kind of error and no other."""

import re
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from firmware.cli.filmed import FilmedGame
from firmware.stand_in import CueError, read_cues
from scoring import GAMES, Game, Kind, RecordError
from scoring.decoding import record_lines
from tests.firmware.device.rig import Rig

_ODD = [
    "6-6",
    "6|3",
    "[5:5]",
    "99-1",
    "star",
    "on",
    "anyway",
    "after",
    "A",
    "zoé",
    "5",
    "-5",
    "٣",
    "²",
    "9" * 5000,
]
_WORDS = st.sampled_from([*_ODD, *":,;#=\t\0\x1b\ufeff\u2028", "target=0", "set=9"]) | st.text(max_size=4)
_EVENTS = st.builds(
    lambda name, verb, words: " ".join([name, verb, *words]),
    st.sampled_from(["A:", "Zoé:", "ZOE\u0301 :", "C:", ""]),
    st.sampled_from([*Kind, "opens", "shows"]),
    st.lists(_WORDS, max_size=3),
)
_NEW = st.builds(
    "new {} {}{}".format, st.sampled_from([*GAMES, ""]), st.sampled_from(["A, Zoé", "A,", "A;"]), _WORDS
)
_CUES = st.builds("{} {}".format, st.integers(0, 9) | _WORDS, _EVENTS)


@settings(max_examples=300)
@given(
    st.lists(_CUES, max_size=3), st.sampled_from(["utf-8", "utf-16", "cp1252"]), st.just(b"") | st.binary()
)
def test_an_events_file(lines, encoding, tail):
    game = Game("muggins", "A, Zoé")
    data = "\n".join(lines).encode(encoding, "replace") + tail
    try:
        cues = read_cues(record_lines(data), game)
    except (CueError, RecordError) as error:
        assert 1 <= error.line <= 1 + len(re.findall(b"[\r\n]", data))  # noqa: PT017
    else:
        FilmedGame(game, cues).finish()


def test_serial_lines(tmp_path):
    @settings(max_examples=300)
    @given((_EVENTS | _NEW).map(str.encode) | st.binary())
    def answered(line):
        line = b"." + line if not re.match(rb"\s*[A-Za-z]", line) else line  # A blank one has no answer.
        events = rig.log
        reply = rig.ask(re.sub(b"[\r\n]", b" ", line))
        assert reply == "ok" or (reply.startswith("error ") and reply.isprintable() and rig.log == events)

    with closing(Rig(tmp_path)) as rig:
        rig.send("new muggins A, Zoé")
        answered()
        rig.restart()
        rig.send("new muggins A, Zoé")
