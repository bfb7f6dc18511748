import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from firmware.cli.app import app
from vision.reading.results import Doubt
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.placing import Piece
from vision.rendering.stations import legible_station
from vision.rendering.viewpoint import Viewpoint


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def read(*words):
    return [json.loads(line) for line in run("read", "--json", *words).stdout.splitlines()]


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """6-6 lying across, at the middle of the picture, with 6-3 to its right."""
    rng = np.random.default_rng(1)
    stage = legible_stage(rng, Viewpoint((301, 401), 48), legible_tile_set(rng))
    picture, _ = stage.photograph([Piece((6, 6), 0, 1j), Piece((6, 3), 1.55, 1)], [], rng)
    path = tmp_path_factory.mktemp("photos") / "table.png"
    cv2.imwrite(str(path), picture)
    return path


def test_json_has_the_documented_fields(photo):
    (result,) = read(photo)
    double, other = result["tiles"]
    assert (result["file"], result["total"], result["ends"], result["sure"]) == (str(photo), 21, [6, 3], True)
    assert (double["pips"], other["pips"]) == ([6, 6], [6, 3])
    assert double["center"] == pytest.approx([200, 150], abs=3)
    assert double["angle"] == pytest.approx(90, abs=4)
    assert abs((other["angle"] + 180) % 360 - 180) < 4
    assert "points" not in result


def test_json_says_where_a_doubt_arose(photo, tmp_path):
    picture = cv2.imread(str(photo))
    cv2.imwrite(str(tmp_path / "twice.png"), np.vstack([picture, picture]))
    once, twice = read(photo, tmp_path / "twice.png")
    assert once["places"] == []
    repeated = [place["center"] for place in twice["places"] if place["doubt"] == Doubt.REPEATED]
    assert len(repeated) == 4
    assert sorted(repeated) == sorted(tile["center"] for tile in twice["tiles"])


@pytest.mark.parametrize(
    ("game", "points"), [("muggins", 15), ("all-threes", 15), ("bergen", 0), ("block", 0)]
)
def test_points_are_what_the_position_scores(photo, game, points):
    assert read(photo, "--game", game)[0]["points"] == points


def test_plain_output(photo):
    lines = run("read", photo, "--game", "muggins").stdout.splitlines()
    assert lines[1:] == ["  tiles   6-6 6-3", "  ends    6 3", "  points  6-6 + 3 = 15"]


def test_a_reduced_picture_reports_the_files_own_pixels(photo, tmp_path):
    cv2.imwrite(str(tmp_path / "big.jpg"), cv2.resize(cv2.imread(str(photo)), None, fx=11, fy=11))
    assert read(tmp_path / "big.jpg")[0]["tiles"][0]["center"] == pytest.approx([2205, 1655], abs=30)


@pytest.mark.parametrize(
    ("game", "highest", "tilt", "seed"),
    [("quick-train", 6, 0, seed) for seed in range(6)]
    + [("mexican-train", 12, tilt, seed) for tilt in (0, 40) for seed in range(2)],
)
def test_a_train_game_reports_its_starting_piece(tmp_path, game, highest, tilt, seed):
    scene = legible_station(np.random.default_rng(seed), highest, tilt)
    cv2.imwrite(str(tmp_path / "trains.png"), scene.picture)
    start = read(tmp_path / "trains.png", "--game", game, "--set", str(highest))[0]["start"]
    assert abs(complex(*start.pop("center")) - scene.tiles[0].center) < 8
    assert start == {"pips": [scene.value] * 2, "hub": scene.hub > 0, "trains": len(scene.firsts)}


def test_annotate_draws_tiles_and_ends_and_overwrites_nothing(photo, tmp_path):
    first, second = (
        Path(result["annotated"]) for result in read(photo, photo, "--annotate", tmp_path / "new")
    )
    assert first != second
    drawing = cv2.imread(str(first)).astype(int)
    for colour in ((60, 220, 60), (255, 60, 255)):
        assert (np.abs(drawing - colour).max(-1) < 10).sum() > 400


def test_annotate_into_a_file_is_an_error(photo):
    result = run("read", photo, "--annotate", photo)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "not a folder" in result.stderr


def test_bad_inputs_keep_their_places_and_the_others_are_read(photo, tmp_path):
    for name, data in {"empty.jpg": b"", "cut.png": photo.read_bytes()[:5000], "notes.jpg": b"hello"}.items():
        (tmp_path / name).write_bytes(data)
    bad = [tmp_path / name for name in ("missing.jpg", "empty.jpg", "cut.png", "notes.jpg", ".")]
    result = run("read", "--json", *bad, photo)
    *errors, last = map(json.loads, result.stdout.splitlines())
    causes = ["no such file", "empty", "cut short", "not a picture", "folder"]
    assert [error["file"] for error in errors] == list(map(str, bad))
    assert all(cause in error["error"] for cause, error in zip(causes, errors, strict=True))
    assert (result.exit_code, len(result.stderr.splitlines()), last["total"]) == (1, 5, 21)


@pytest.mark.parametrize("words", [[], ["x.jpg", "--set", "7"], ["x.jpg", "--game", "chess"]])
def test_a_wrong_call_exits_with_2(words):
    assert run("read", *words).exit_code == 2


def test_bench_times_a_photo(photo):
    figures = json.loads(run("bench", photo, "--runs", "1", "--json").stdout)
    assert (figures["size"], figures["tiles"]) == ([401, 301], 2)
    assert figures["read"]["decodes"] == pytest.approx(figures["read"]["ms"] / figures["decode_ms"], rel=0.05)
    assert run("bench", photo.with_name("missing.png")).exit_code == 1


@pytest.mark.parametrize("view", ["overhead", "oblique"])
def test_real_photos(shared, view):
    command = Path(sys.executable).with_name("dominoscope")
    words = [
        sys.executable,
        shared / "tools/score_photos.py",
        "--command",
        command,
        "--set",
        "6",
        "--view",
        view,
    ]
    figures = json.loads(subprocess.check_output(words, text=True).splitlines()[-1])
    least = (
        {"recall": 0.99, "precision": 0.99, "exact": 0.95, "sure": 0.8}
        if view == "overhead"
        else {"recall": 0.9}
    )
    assert {name: figures[name] for name in least if figures[name] < least[name]} == {}
    assert figures["sure_wrong"] == 0
