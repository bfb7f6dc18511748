"""`backup`, `restore` and `history rename`."""

import io
import json
import stat
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from firmware.cli.app import app
from firmware.config.reading import load_settings
from firmware.config.settings import Settings
from firmware.device.host import Scorekeeper
from firmware.store import Archive, Result, Store
from firmware.store.backup import BackupError, read_backup, write_backup
from firmware.store.records import record_text
from firmware.store.renaming import BothPlayedError, rename, survey
from firmware.store.saved_tables import tables_from
from scoring import Game, read_record
from tests.firmware.store.stores import add, clone, contents, execute, fill, play_on, sample
from tests.systems import needs_file_modes, needs_unix_files

CAMERA = "rtsp://anne:s3cret@127.0.0.1:8554/live"


def run(*words, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def restored(file, folder):
    done = json.loads(run("restore", file, "--data", folder, "--json").stdout)
    return done["added"], done["extended"], done["known"]


def parted(tmp_path, game, common, **sides):
    """A folder for each side, in which one game has gone on with that side's events."""
    with Store(tmp_path / "common") as store:
        add(store, game, common)
    for name, events in sides.items():
        with Store(clone(tmp_path / "common", tmp_path / name)) as store:
            play_on(store, 1, events)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_backup_restored_once_or_twice_gives_the_same_history(version, tmp_path):
    old, new = sample(tmp_path / "old", version), tmp_path / "new"
    before = (old / "games.sqlite").read_bytes()
    games = len(contents(old)[0])
    run("backup", "mine", "--data", old)
    for counts in [(games, 0, 0), (0, 0, games)]:
        assert (restored("mine", new), contents(new)) == (counts, contents(old))
        assert run("history", "list", "--data", new).stdout == run("history", "list", "--data", old).stdout
    assert (old / "games.sqlite").read_bytes() == before
    assert "exists" in run("backup", "mine", "--data", old, status=1).stderr


def test_a_restore_merges_and_leaves_the_game_in_play_and_the_preferences(tmp_path):
    old, new = fill(tmp_path / "old", 3), tmp_path / "new"
    run("backup", "mine", "--data", old)
    (tmp_path / "2.txt").write_text(run("history", "export", 2, "--data", old).stdout)
    run("history", "import", "2.txt", "--data", new)
    with Store(new) as store:
        playing = add(store, Game("muggins", "A, B"), ["A: play 5-5"])
        store.prefer("language", "en")
    assert [restored("mine", new), restored("mine", new)] == [(2, 0, 1), (0, 0, 3)]
    assert (Archive(new).latest().id, *contents(new)[1:]) == (playing, contents(old)[1], {"language": "en"})


def test_a_game_that_went_on_elsewhere_is_extended_and_never_shortened(tmp_path):
    parted(tmp_path, Game("muggins", "A, B"), ["A: play 5-5"], early=[], late=["B: play 5-0"])
    for name in ("early", "late"):
        run("backup", f"{name}.backup", "--data", name)
    assert [restored("early.backup", "late"), restored("late.backup", "early")] == [(0, 0, 1), (0, 1, 0)]
    assert contents(tmp_path / "early") == contents(tmp_path / "late")


@pytest.mark.parametrize(("backup", "store"), [(1, 1), (2, 3)])
def test_a_backup_of_each_format_opens_whole_and_knows_its_games(backup, store, tmp_path):
    file = Path(__file__).with_name(f"format-{backup}.backup")
    whole = contents(sample(tmp_path / "old", store))
    assert (restored(file, "new"), contents(tmp_path / "new")) == ((len(whole[0]), 0, 0), whole)
    run("history", "rename", "Inès", "Agnès", "--data", "old")
    assert restored(file, "old") == (0, 0, len(whole[0]))
    with file.open("rb") as stream:
        assert b"port = 8081" in read_backup(stream).settings


def test_a_backup_has_what_only_the_mirror_has_and_changes_no_file(data, tmp_path):
    with Store(data) as store:
        add(store, Game("muggins", "A, B"), ["A: play 5-5"])
        whole = contents(data)
        killed = clone(data, tmp_path / "killed")
    with (killed / "games.sqlite-wal").open("r+b") as log:
        log.write(bytes(32))
    before = (killed / "games.sqlite").read_bytes()
    assert "#9. Nothing was lost" in run("backup", "mine", "--data", killed).stderr
    assert "A 10" in run("history", "list", "--data", killed).stdout
    restored("mine", "new")
    assert (contents(tmp_path / "new"), (killed / "games.sqlite").read_bytes()) == (whole, before)


def test_a_backup_that_lacks_a_game_fails_and_an_earlier_one_mends_the_store(data):
    whole = contents(data)
    run("backup", "good", "--data", data)
    for file in [*data.glob("copy-*"), *data.glob("mirror*")]:
        file.unlink()
    execute(data / "games.sqlite", "UPDATE actions SET keep = 0 WHERE game = 2")
    result = run("backup", "poor", "--data", data, "--json", status=1)
    assert "Moves are missing from: #2" in result.stderr
    assert json.loads(result.stdout).keys() == {"file", "games", "error"}
    assert (restored("good", data), contents(data)) == ((0, 1, 7), whole)


def test_a_folder_with_no_store_gives_no_backup(tmp_path):
    assert "no store" in run("backup", "mine", "--data", "nowhere", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@needs_file_modes
def test_a_backup_is_its_owners_alone(data):
    run("backup", "mine", "--data", data)
    assert stat.S_IMODE(Path("mine").stat().st_mode) == 0o600


@pytest.mark.parametrize("flags", [[], ["--with-password"]])
def test_a_backup_has_the_password_only_if_asked(flags, data, tmp_path):
    Path("my.toml").write_text(f'[camera]\nsource = "{CAMERA}"\n')
    run("backup", "mine", "--data", data, "--settings", "my.toml", *flags)
    with zipfile.ZipFile("mine") as bundle:
        assert any(b"s3cret" in bundle.read(name) for name in bundle.namelist()) == bool(flags)


@pytest.mark.parametrize(("user", "saved", "port"), [(0, 81, 81), (1000, 81, 82), (0, "'x'", 82)])
def test_only_root_puts_settings_back_and_a_working_camera_stays(user, saved, port, data, monkeypatch):
    with Path("mine").open("wb") as file:
        write_backup(
            data, f'[web]\nport = {saved}\n[camera]\nsource = "rtsp://127.0.0.1:8554"'.encode(), file
        )
    settings = Path("settings.toml")
    settings.write_text(f'[web]\nport = 82\n[camera]\nsource = "{CAMERA}"\n')
    settings.chmod(0o640)
    mode = settings.stat().st_mode
    monkeypatch.setattr("firmware.cli.backup.is_root", lambda: user == 0)
    run("restore", "mine", "--data", "new", "--settings", settings, status=int(saved != 81))
    assert (load_settings(settings).port, settings.stat().st_mode) == (port, mode)
    assert CAMERA in settings.read_text()
    assert Path("settings.toml.old").exists() == (port == 81)


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, text in files.items():
            bundle.writestr(name.replace("_", "."), text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a Dominoscope backup"),
        (zipped(notes_txt="hello"), "not a Dominoscope backup"),
        (zipped(dominoscope_json='{"format": 1}', games_jsonl="[[1], [], null]"), "damaged"),
        (zipped(dominoscope_json='{"format": 3}'), "later release"),
        (Path(__file__).with_name("format-1.backup").read_bytes()[200:], "damaged"),
    ],
    ids=["empty", "another zip", "no game", "later", "no beginning"],
)
def test_what_is_no_backup_is_refused_in_one_line_and_changes_nothing(data, cause, tmp_path):
    (tmp_path / "file").write_bytes(data)
    said = run("restore", "file", "--data", "new", status=1).stderr
    assert (cause in said, said.count("\n"), (tmp_path / "new").exists()) == (True, 1, False)


@needs_unix_files
def test_a_file_without_end_is_refused():
    assert "not a Dominoscope backup" in run("restore", "/dev/zero", "--data", "new", status=1).stderr


def test_a_damaged_backup_is_refused_or_read_right():
    data = Path(__file__).with_name("format-2.backup").read_bytes()
    sound = read_backup(io.BytesIO(data))
    for largest in (len(data) - 1, len(data) + 1):
        with pytest.raises(BackupError, match="MB"):
            read_backup(io.BytesIO(data), largest)

    @given(st.integers(0, len(data)), st.binary(max_size=4), st.booleans())
    def damaged(at, junk, cut):
        with suppress(BackupError):
            assert (
                read_backup(io.BytesIO(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))) == sound
            )

    damaged()


def test_two_names_become_one_line_of_the_standings(tmp_path):
    with Store(tmp_path) as store:
        for name in ("Bob", "Robert", "BOB"):
            add(store, Game("muggins", [name, "Bobby"], {"target": 10}), [f"{name}: play 5-5"])
    assert run("history", "rename", "bob", "Robert", "--data", ".").stdout == "Games changed: 2\n"
    whole = contents(tmp_path)
    assert whole[1] == [("Robert", "muggins", 3, 3, 10), ("Bobby", "muggins", 3, 0, 0)]
    for old, new, cause in [
        ("Robert", "bobby", "both played"),
        ("Al", "B", "no game"),
        ("Bobby", "a:", "name"),
    ]:
        assert cause in run("history", "rename", old, new, "--data", ".", status=1).stderr
    assert contents(tmp_path) == whole


@pytest.mark.parametrize("name", ["Bob", "tally", "scores", "result", "5"])
def test_a_renamed_game_replays_to_its_renamed_result(name, tmp_path):
    lines = [f"{name}: joins after A", f"C: joins after {name}", f"result {name} 5, A 3", f"{name}: leaves"]
    with Store(tmp_path) as store:
        add(store, Game("tally", "A, B"), lines)
    run("history", "rename", name, "Zoé 2", "--data", ".")
    game = Archive(tmp_path).game(1)
    assert Result.of(read_record(record_text(Archive(tmp_path), game))) == game.result
    assert game.result.scores == {"A": 3, "B": 0, "Zoé 2": 5, "C": 0}


def test_saved_tables_are_merged_by_name_and_follow_a_renaming(tmp_path):
    def table(name, *players):
        return [name, "muggins", [*players], {}, False]

    for folder, tables in (
        ("old", [table("club", "X", "Y"), table("Sunday", "Bob", "Al")]),
        ("new", [table("Club", "Bob", "Robert")]),
    ):
        with Store(tmp_path / folder) as store:
            add(store, Game("muggins", "Bob, Al"), [])
            store.prefer("tables", json.dumps(tables))
    run("backup", "mine", "--data", "old")
    assert "The saved table club stays as it is here" in run("restore", "mine", "--data", "new").stdout
    run("history", "rename", "Bob", "Robert", "--data", "new")
    tables = tables_from(contents(tmp_path / "new")[2]["tables"])
    assert [(each.name, *each.players) for each in tables] == [
        ("Club", "Bob", "Robert"),
        ("Sunday", "Robert", "Al"),
    ]


def keeper(store):
    return Scorekeeper(store, Settings(), lambda: 0)


@pytest.mark.parametrize("tried", [0, 2])
@pytest.mark.parametrize("aside", [False, True])
def test_the_game_that_was_resumed_or_put_aside_is_so_on_the_new_card(aside, tried, tmp_path):
    with Store(tmp_path / "old") as store:
        for names in ("A, B", "C, D", "E, F"):
            add(store, Game("muggins", names), [])
        (host := keeper(store)).resume(1)
        host.delete(3)
        if aside:
            store.prefer("in_play", "1 0 3 aside")
    run("backup", "mine", "--data", "old")
    with Store(tmp_path / "new") as store:
        for _ in range(tried):
            store.delete(add(store, Game("muggins", "X, Y"), []))
    restored("mine", "new")
    with Store(tmp_path / "new") as store:
        host = keeper(store)
        assert (host.latest.players, host.table is None) == (("A", "B"), aside)
        begun = add(store, Game("muggins", "G, H"), [])
        assert keeper(store).prompt.number == begun


def test_an_imported_game_that_was_resumed_stays_in_play(tmp_path):
    run("backup", "mine", "--data", fill(tmp_path / "old", 2))
    with Store(tmp_path / "new") as store:
        (host := keeper(store)).resume(host.bring_in(Game("muggins", "X, Y")))
    restored("mine", "new")
    with Store(tmp_path / "new") as store:
        assert keeper(store).prompt.game.players == ("X", "Y")


@pytest.mark.parametrize("renamed", ["early", "late"])
@pytest.mark.parametrize("name", ["Bob", "C"])
def test_a_game_is_extended_under_the_names_that_it_has_here(name, renamed, tmp_path):
    lines = ["C: joins after A", "result Bob 5", "D: joins after Bob", "result C 3", "Bob: leaves"]
    parted(tmp_path, Game("tally", "A, Bob"), lines[:2], early=[], late=lines[2:])
    run("history", "rename", name, "Robert", "--data", renamed)
    run("backup", "mine", "--data", "late")
    assert [restored("mine", "early"), restored("mine", "early")] == [(0, 1, 0), (0, 0, 1)]
    scores = Game("tally", "A, Bob").after(*lines).scores
    scores["Robert" if renamed == "early" else name] = scores.pop(name)
    game = (archive := Archive(tmp_path / "early")).game(1)
    assert (game.result.scores, Result.of(read_record(record_text(archive, game)))) == (scores, game.result)
    assert "Robert" in run("history", "export", "--csv", "--data", renamed).stdout


@pytest.mark.parametrize(
    ("here", "there"), [(["result A 5"], ["result B 7", "result A 1"]), (["C: joins"], ["D: joins"])]
)
def test_both_sides_of_a_fork_are_kept_once_and_told(here, there, tmp_path):
    parted(tmp_path, Game("tally", "A, B"), ["result A 10"], here=here, there=there)
    run("backup", "mine", "--data", "there")
    assert run("restore", "mine", "--data", "here").stdout.splitlines() == [
        "Games added: 1. Brought up to date: 0. Here already: 0.",
        "Game 1 went two ways. Both are kept: the backup's is game 2.",
    ]
    assert restored("mine", "here") == (0, 0, 1)
    run("backup", "both", "--data", "here")
    assert [restored("both", "there"), restored("both", "there")] == [(1, 0, 1), (0, 0, 2)]
    for folder, sides in (("here", [here, there]), ("there", [there, here])):
        games = contents(tmp_path / folder)[0]
        assert [[action.events[0] for action in each.actions[1:]] for each in games] == sides
        assert Archive(tmp_path / folder).latest().id == 1


@pytest.mark.parametrize("games", [1, 3])
def test_a_deleted_game_comes_back_under_todays_names(games, tmp_path):
    with Store(tmp_path / "data") as store:
        for _ in range(games):
            add(store, Game("muggins", "Tom, Ann", {"target": 10}), ["Tom: play 5-5"])
    run("backup", "mine", "--data", "data")
    run("history", "rename", "Tom", "Thomas", "--data", "data")
    run("history", "delete", 1, "--data", "data")
    assert "Tom is called Thomas here" in run("restore", "mine", "--data", "data").stdout
    assert restored("mine", "data") == (0, 0, games)
    assert contents(tmp_path / "data")[1] == [
        ("Thomas", "muggins", games, games, 10),
        ("Ann", "muggins", games, 0, 0),
    ]


@pytest.mark.parametrize(("renamed", "name"), [("here", "Thomas"), ("there", "Tom")])
def test_a_record_imported_on_both_sides_is_one_game_after_a_renaming(renamed, name, tmp_path):
    record = "game muggins\nplayers Tom, Ann\noption target=10\nTom: play 5-5\n"
    Path("both.txt").write_text(record)
    Path("another.txt").write_text(record.replace("Ann", "Eve"))
    run("history", "import", "both.txt", "--data", "here")
    run("history", "import", "another.txt", "both.txt", "--data", "there")
    run("history", "rename", "Tom", "Thomas", "--data", renamed)
    run("backup", "mine", "--data", "there")
    assert [restored("mine", "here"), restored("mine", "here")] == [(1, 0, 1), (0, 0, 2)]
    played = {row.name: row.played for row in Archive(tmp_path / "here").standings().players}
    assert played == {name: 2, "Ann": 1, "Eve": 1}


def test_two_people_who_have_had_one_name_stay_two_in_a_later_backup(tmp_path):
    def play(winner, loser):
        with Store(tmp_path / "old") as store:
            add(store, Game("muggins", [winner, loser], {"target": 10}), [f"{winner}: play 5-5"])

    play("Tom", "Ann")
    run("backup", "early", "--data", "old")
    run("history", "rename", "Tom", "Old Tom", "--data", "old")
    play("Ann", "Tom")
    play("Old Tom", "Bob")
    run("backup", "late", "--data", "old")
    assert [restored(file, "new") for file in ("early", "late", "late")] == [(1, 0, 0), (2, 1, 0), (0, 0, 3)]
    played = {name: played for name, _, played, *_ in contents(tmp_path / "new")[1]}
    assert played == {"Old Tom": 2, "Ann": 2, "Tom": 1, "Bob": 1}


def test_a_game_is_known_by_its_export_after_a_renaming(tmp_path):
    with Store(tmp_path / "old") as store:
        add(store, Game("muggins", "Kim, Lee", {"target": 10}), ["Kim: play 5-5"])
    run("backup", "mine", "--data", "old")
    run("history", "rename", "Kim", "Kimmy", "--data", "old")
    Path("game.txt").write_text(run("history", "export", 1, "--data", "old").stdout)
    run("history", "import", "game.txt", "--data", "new")
    assert restored("mine", "new") == (0, 0, 1)


def test_games_of_two_tables_that_went_alike_are_two_games(tmp_path):
    for table in ("here", "first", "second"):
        with Store(tmp_path / table) as store:
            add(store, Game("muggins", "Ann, Tom"), [] if table == "here" else ["result Ann 100"])
        run("backup", f"{table}.backup", "--data", table)
    assert [restored("first.backup", "here"), restored("second.backup", "here")] == [(1, 0, 0), (1, 0, 0)]


def test_a_renaming_leaves_a_later_namesake_and_another_stores_alone(tmp_path):
    for folder in ("here", "there"):
        with Store(tmp_path / folder) as store:
            add(store, Game("muggins", "Tom, Ann"), [])
    run("backup", "mine", "--data", "there")
    with Store(tmp_path / "here") as store:
        rename(store, "Tom", "Thomas")
        add(store, Game("muggins", "Tom, Thomas"), [])
    restored("mine", "here")
    players = [each.game.players for each in contents(tmp_path / "here")[0]]
    assert players == [("Thomas", "Ann"), ("Tom", "Thomas"), ("Tom", "Ann")]


def test_a_renaming_rewrites_no_game_and_heeds_those_begun_since_its_survey(data):
    with Store(data) as store:
        surveyed = survey(Archive(data), "Bob", "Robert")
        both = add(store, Game("muggins", "Bob, Robert"), [])
        with pytest.raises(BothPlayedError):
            rename(store, "Bob", "Robert", surveyed)
        store.delete(both)
        add(store, Game("muggins", "Bob, Al"), [])
        _, revision = store.names_since(0)
        assert rename(store, "Bob", "Robert", surveyed) == len(surveyed.games) + 1 > 2
        assert store.names_since(revision)[0] == {}
        assert "Bob" not in store.players()
