import json

import pillow_heif
import pytest
from PIL import Image
from typer.testing import CliRunner

from firmware.cli.app import app
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from firmware.simulator.film_files import write_film
from scoring import Game, Kind, read_record

PLAYS = ["Zoé: play 6-6", "Al: play 6-3 on 6-6", "Zoé: pass", "Al: play 3-1 on 6-3"]
GAME = ["--game", "muggins", "--players", "Al,Zoé"]


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


@pytest.fixture(scope="module")
def film():
    return Film(Game("muggins", "Al,Zoé"), 1, events=PLAYS, disturbances=Disturbance.NONE)


@pytest.fixture(scope="module")
def stills(film, tmp_path_factory):
    folder = tmp_path_factory.mktemp("film") / "stills"
    return folder, write_film(film.stills(), folder)


@pytest.mark.parametrize(("game", "scores"), [("muggins", [25, 10]), ("all-threes", [21, 33])])
def test_the_real_game(shared, tmp_path, game, scores):
    words = ["--game", game, "--players", "A,B", "--record", tmp_path / "game.txt", "--json"]
    result = json.loads(run("watch", shared / "photos/real-game", *words).stdout)
    events = read_record((shared / "games/real-game.txt").read_bytes()).events
    assert [(play["tile"], play["frame"]) for play in result["plays"]] == [
        (list(event.tile), frame) for frame, event in enumerate(events, 1)
    ]
    assert (list(result["scores"].values()), result["questions"]) == (scores, [])
    assert json.loads(run("score", tmp_path / "game.txt", "--json").stdout)["scores"] == result["scores"]


def test_a_video_with_its_events(film, tmp_path):
    events = write_film(film, tmp_path / "game.avi")
    words = ["--events", events, "--record", tmp_path / "game.txt", "--json"]
    saved = tmp_path / "game.seen"
    result = json.loads(
        run("watch", tmp_path / "game.avi", *GAME, *words, "--save-observations", saved).stdout
    )
    assert json.loads(run("watch", saved, "--replay", *GAME, *words).stdout) == result | {"file": str(saved)}
    assert read_record((tmp_path / "game.txt").read_bytes()).events == film.truth.events
    assert (result["scores"], result["questions"]) == ({"Al": 15, "Zoé": 0}, [])
    for seen, true in zip(result["plays"], film.plays, strict=True):
        assert (seen["player"], seen["tile"]) == (true.player, list(true.tile))
        assert 0 <= seen["frame"] - true.frame <= film.fps


def test_the_reasons_for_each_play_go_to_standard_error(stills):
    folder, events = stills
    result = run("watch", folder, *GAME, "--events", events, "--explain", "--json")
    headings = [line.partition(": ")[2] for line in result.stderr.splitlines() if line.startswith("frame ")]
    assert [heading for heading in headings if "play" in heading] == [PLAYS[0], PLAYS[1], PLAYS[3]]
    assert "missed a turn where no arm is seen: " in result.stderr
    assert json.loads(result.stdout)["scores"] == {"Al": 15, "Zoé": 0}


def test_plain_output_explains_each_play(stills):
    folder, events = stills
    assert "ends 3 6   Al +15 (6-6 + 3 = 15)" in run("watch", folder, *GAME, "--events", events).stdout


def test_without_events_the_first_player_opens_and_turns_alternate(stills):
    result = json.loads(run("watch", stills[0], *GAME, "--json").stdout)
    assert [play["player"] for play in result["plays"]] == ["Al", "Zoé", "Al"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_events_file_as_windows_saves_it(stills, tmp_path, encoding):
    folder, events = stills
    lines = [
        line.upper().replace(":", " :").replace(" ", "\t", 1)
        for line in events.read_text("utf-8").splitlines()
    ]
    (tmp_path / "events.txt").write_bytes("\r\n".join(["# notes", "", *reversed(lines)]).encode(encoding))
    run("watch", folder, *GAME, "--events", tmp_path / "events.txt", "--record", tmp_path / "game.txt")
    game = read_record((tmp_path / "game.txt").read_bytes())
    assert [event.kind for event in game.events].count(Kind.PASS) == 1
    assert game.scores == {"Al": 15, "Zoé": 0}


@pytest.mark.parametrize(("line", "cause"), [("Al: pass", "frame number"), ("3 Bob: opens", "Al or Zoé")])
def test_a_bad_events_line_is_named(stills, tmp_path, line, cause):
    (tmp_path / "events.txt").write_text(f"0 Al: opens\n{line}\n", "utf-8")
    result = run("watch", stills[0], *GAME, "--events", tmp_path / "events.txt", "--json")
    assert (result.exit_code, json.loads(result.stdout)["line"]) == (1, 2)
    assert result.stderr.startswith(f"{tmp_path / 'events.txt'}:2: ")
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["missing", "folder", "empty.mp4", "notes.avi"])
def test_an_unusable_source(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.avi").write_text("no film")
    result = run("watch", tmp_path / name, *GAME, "--json", "--record", tmp_path / "game.txt")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert json.loads(result.stdout).keys() == {"file", "error"}
    assert not (tmp_path / "game.txt").exists()


def test_a_frame_cut_short_is_named_and_the_plays_before_it_are_kept(stills, tmp_path):
    frames = sorted(stills[0].iterdir())
    for frame in frames:
        (tmp_path / frame.name).write_bytes(frame.read_bytes()[: 3000 if frame == frames[-1] else None])
    result = run("watch", tmp_path, *GAME, "--record", tmp_path / "game.txt", "--json")
    scored = json.loads(result.stdout)
    assert (result.exit_code, len(scored["plays"]), "error" in scored) == (1, 2, True)
    assert f"{frames[-1].name}: the picture is cut short" in result.stderr
    assert len(read_record((tmp_path / "game.txt").read_bytes()).events) == 2
    result = run("watch", tmp_path, *GAME, "--json")
    said = json.loads(result.stdout)
    assert (result.exit_code, frames[-1].name in said["error"], len(said["plays"])) == (1, True, 2)


def test_a_replay_ends_in_the_fault_of_its_film(stills, tmp_path):
    (film := tmp_path / "film").mkdir()
    frames = sorted(stills[0].iterdir())
    saved = tmp_path / "seen"
    for frame in frames:
        (film / frame.name).write_bytes(frame.read_bytes()[: 3000 if frame == frames[-1] else None])
    seen = run("watch", film, *GAME, "--json", "--save-observations", saved)
    again = run("watch", saved, "--replay", *GAME, "--json")
    assert (seen.exit_code, again.exit_code) == (1, 1)
    assert json.loads(again.stdout) == json.loads(seen.stdout) | {"file": str(saved)}


def test_saved_observations_and_other_files_outlive_a_mistaken_command(stills, tmp_path):
    saved = tmp_path / "seen"
    video = tmp_path / "my.mov"
    run("watch", stills[0], *GAME, "--save-observations", saved)
    video.write_bytes(b"an evening")
    before = saved.read_bytes()
    for cause, *words in (
        ("no such file", tmp_path / "missing.mp4", *GAME, "--save-observations", saved),
        ("other than observations", saved, "--replay", *GAME, "--save-observations", video),
        ("another set", saved, "--replay", "--game", "tally", "--players", "Al,Zoé"),
    ):
        result = run("watch", *words)
        assert (result.exit_code, result.stderr.count("\n"), cause in result.stderr.lower()) == (1, 1, True)
    assert (saved.read_bytes(), video.read_bytes()) == (before, b"an evening")


def test_a_heic_still_is_watched_and_read_and_a_stray_file_is_named(stills, tmp_path):
    *frames, last = sorted(stills[0].iterdir())
    for frame in frames:
        (tmp_path / frame.name).write_bytes(frame.read_bytes())
    heic = tmp_path / f"{last.stem}.HEIC"
    pillow_heif.from_pillow(Image.open(last)).save(heic, enc_params={"preset": "ultrafast"})
    (tmp_path / "scan.tiff").write_text("no picture")
    result = run("watch", tmp_path, *GAME, "--json")
    assert (result.exit_code, len(json.loads(result.stdout)["plays"])) == (0, 3)
    assert (result.stderr.count("\n"), "scan.tiff: left out" in result.stderr) == (1, True)
    assert json.loads(run("read", heic, "--json").stdout)["total"] == 25


def test_a_record_that_could_not_be_saved_is_refused_at_once(stills, tmp_path):
    result = run("watch", stills[0], *GAME, "--record", tmp_path / "no" / "game.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "folder does not exist" in result.stderr


def watched(folder, tmp_path, *lines):
    (tmp_path / "events.txt").write_text("\n".join(lines), "utf-8")
    return json.loads(run("watch", folder, *GAME, "--events", tmp_path / "events.txt", "--json").stdout)


def test_a_late_opener_is_credited_with_every_play_since(stills, tmp_path):
    result = watched(stills[0], tmp_path, "99 Zoé: opens")
    assert [play["player"] for play in result["plays"]] == ["Zoé", "Al", "Zoé"]


def test_a_film_that_ends_before_the_hands_says_so(stills, tmp_path):
    (question,) = watched(stills[0], tmp_path, "9 Al: domino")["questions"]
    assert question["reason"] == "the film ends with no hand from Zoé"


def test_a_total_told_after_the_sweep_pays_the_round(stills, tmp_path):
    frames = sorted(stills[0].iterdir())
    (tmp_path / "film").mkdir()
    for number, frame in enumerate([*frames, frames[0], frames[0], frames[0]]):
        (tmp_path / "film" / f"{number}.jpg").write_bytes(frame.read_bytes())
    result = watched(
        tmp_path / "film", tmp_path, f"{len(frames)} Al: domino", f"{len(frames) + 2} Zoé: hand 12"
    )
    assert (result["rounds"], result["questions"]) == ([{"Al": 12, "Zoé": 15}], [])


def test_a_record_never_replaces_a_frame(stills):
    frame = min(stills[0].iterdir())
    before = frame.read_bytes()
    assert run("watch", stills[0], *GAME, "--record", frame).exit_code == 1
    assert frame.read_bytes() == before
