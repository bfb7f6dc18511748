"""For the tests of the installed product: `render VIDEO RECORD`, `compare JSON RECORD`, or `noise JPEG`."""

import json
import random
import sys
from pathlib import Path

from PIL import Image

from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from firmware.simulator.film_files import write_film
from scoring import Game, Kind, read_record, write_record

_PLAYS = ("A: play 5-5", "B: play 5-0", "A: play 0-3", "B: play 3-6", "A: play 6-5 on 3-6")
_SCAN_HEADER_BYTES = 12


def render(video: Path, record: Path) -> None:
    film = Film(Game("muggins", ["A", "B"]), 1, events=_PLAYS, disturbances=Disturbance.NONE)
    write_film(film, video)
    record.write_text(write_record(film.truth), encoding="utf-8")


def compare(watched: Path, record: Path) -> None:
    """Exit with an error unless the output of `watch --json` has the record's plays and scores."""
    seen = json.loads(watched.read_bytes())
    truth = read_record(record.read_bytes())
    plays = [{"player": e.player, "tile": list(e.tile)} for e in truth.events if e.kind is Kind.PLAY]
    read = [{"player": play["player"], "tile": play["tile"]} for play in seen["plays"]]
    if read != plays or seen["scores"] != dict(truth.scores):
        sys.exit(f"expected {plays} and {dict(truth.scores)}, not {read} and {seen['scores']}")
    print(f"All {len(plays)} plays were read and scored as recorded: {seen['scores']}")


def noise(jpeg: Path) -> None:
    """A sound header, with noise for data."""
    Image.new("RGB", (320, 240)).save(jpeg)
    headers, start_of_scan, scan = jpeg.read_bytes().partition(b"\xff\xda")
    data = random.Random(0).randbytes(5000).replace(b"\xff", b"\0")
    jpeg.write_bytes(headers + start_of_scan + scan[:_SCAN_HEADER_BYTES] + data + b"\xff\xd9")


if __name__ == "__main__":
    command = {"render": render, "compare": compare, "noise": noise}[sys.argv[1]]
    command(*map(Path, sys.argv[2:]))
