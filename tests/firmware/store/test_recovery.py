"""Damage as cards do it, what is left afterwards, and what is said of it."""

import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from firmware.device.damage import damage_report
from firmware.store import Archive, Store, StoreError, database
from firmware.store.archive import MendingArchive
from firmware.store.copies import GENERATIONS, check
from firmware.store.folder import generations
from firmware.store.renaming import rename
from firmware.store.report import Report
from scoring import Game
from tests.firmware.device.rig import Rig
from tests.firmware.store.flips import flip_each, random_places, used_folders
from tests.firmware.store.stores import (
    PAGE,
    add,
    clone,
    contents,
    contents_of,
    damages,
    execute,
    flip,
    play_on,
    rewrite_in_format_2,
    sample,
    spoil,
    zero_table,
)
from tests.systems import needs_file_modes, needs_simulated_cable

CHANGES = {
    "a game": lambda store: add(store, Game("muggins", "A, B"), ["A: play 5-5"]),
    "a deletion": lambda store: store.delete(3),
    "a renaming": lambda store: rename(store, "Bob", "Robert"),
    "a preference": lambda store: store.prefer("language", "es"),
}


def said_at_start(folder):
    with Store(folder) as store:
        return " ".join(str(damage_report(report)) for report in store.recoveries)


def lose_all_but(folder, name):
    for file in list(folder.iterdir()):
        if file.name != name:
            file.unlink()


def each_damage(folder, scratch):
    for name, damaged in damages((folder / "games.sqlite").read_bytes()):
        spoil(clone(folder, scratch) / "games.sqlite", damaged)
        with Store(scratch) as store:
            yield name, damaged, store


def assert_survives_all(folder, scratch):
    whole = contents(folder)
    rebuilt = 0
    for name, damaged, store in each_damage(folder, scratch):
        assert contents_of(store) == whole, name
        for report in store.recoveries:
            rebuilt += 1
            assert "Nothing was lost" in str(damage_report(report)), name
            assert not damaged or (scratch / report.kept_as).read_bytes() == damaged
    assert rebuilt > 20


def test_no_damage_loses_anything_even_what_changed_after_the_last_copy(data, tmp_path):
    with Store(data) as store:
        for change in CHANGES.values():
            change(store)
        store.tend(wait=True)
        play_on(store, 9, ["B: play 5-0"])
        store.prefer("confirm", "auto")
    assert_survives_all(data, tmp_path / "scratch")


def test_the_sample_of_the_first_release_opens_whole(shared, tmp_path):
    shutil.copyfile(shared / "cases/store/21-games.sqlite", tmp_path / "games.sqlite")
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as db:
        [actions] = db.execute("SELECT count(*) FROM actions").fetchone()
        standings = db.execute("SELECT player, game, played, won, points / played FROM standings").fetchall()
    assert said_at_start(tmp_path) == ""
    games, standings_now, _ = contents(tmp_path)
    assert (len(games), sum(len(each.actions) for each in games)) == (21, actions)
    assert sorted(standings_now) == sorted(standings)


def test_no_flipped_bit_changes_anything_or_stops_the_start(tmp_path):
    stopped, killed = used_folders(tmp_path, games=3)
    may_write, may_read, schema_format, encoding, release = (8 * byte for byte in (18, 19, 47, 59, 63))
    header = [may_write + 2, may_read + 2, schema_format + 3, encoding + 1, release - 8, release, release + 2]
    schema = 8 * (stopped / "games.sqlite").read_bytes().index(b"standings_revision")
    places = [("games.sqlite", bit) for bit in (*header, schema)]
    assert flip_each(stopped, tmp_path / "scratch", places) == {"rebuilt": len(places)}
    assert flip_each(killed, tmp_path / "scratch", random_places(killed, 12, seed=1))["rebuilt"]


@pytest.mark.parametrize("text", [b"Ann 35", b'"Ann":35', b"esperanto"])
def test_a_changed_digit_or_letter_is_mended_and_told(text, data):
    with Store(data) as store:
        add(store, Game("tally", "Ann, Bob"), ["result Ann 35"])
        store.prefer("language", "esperanto")
    whole = contents(data)
    sound = (data / "games.sqlite").read_bytes()
    (data / "games.sqlite").write_bytes(sound.replace(text, text[:-2] + b"85"))
    said = said_at_start(data)
    assert "Nothing was lost" in said
    assert ("Mended from a copy: #9." in said) == (b"Ann" in text)
    assert contents(data) == whole


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM games WHERE id = 8",
        "UPDATE games SET id = 20 WHERE id = 4",
        "DELETE FROM actions WHERE game = 9 AND number = 0",
        "DELETE FROM memories WHERE game = 9",
        "DELETE FROM deletions",
        "DELETE FROM renamings",
        "DELETE FROM preferences",
        "DELETE FROM ledger",
    ],
)
def test_a_row_that_vanishes_comes_back(statement, data):
    with Store(data) as store:
        for change in CHANGES.values():
            change(store)
    whole = contents(data)
    execute(data / "games.sqlite", statement)
    assert "Nothing was lost" in said_at_start(data)
    assert contents(data) == whole


def test_with_no_copy_all_that_is_missing_is_named(data, tmp_path):
    games, _, preferences = contents(data)
    lose_all_but(data, "games.sqlite")
    for name, damaged, store in each_damage(data, tmp_path / "scratch"):
        if damaged is None:
            continue  # It is a new card, as far as anyone can tell.
        left = {each.game.id: each for each in contents_of(store)[0]}
        [report] = store.recoveries or [Report()]
        last = len(games) if report.unknown_after is None else report.unknown_after
        assert report.lost == [number for number in range(1, last + 1) if number not in left], name
        assert report.cut == [n for n, each in left.items() if each.actions != games[n - 1].actions], name
        changed = {number for number, each in left.items() if each != games[number - 1]}
        assert changed <= {*report.cut, *report.doubtful, *report.forgotten}, name
        assert report.preferences_lost or store.preferences() == preferences, name


def test_a_deleted_game_stays_deleted_and_its_id_unused(data):
    with Store(data) as store:
        store.delete(8)
    generations(data)[0].write_text("noise")
    (data / "games.sqlite").unlink()
    with Store(data) as store:
        assert ([game.id for game in store.every_game()], store.next_id()) == ([7, 6, 5, 4, 3, 2, 1], 9)


@pytest.mark.parametrize("tables", [["deletions"], ["deletions", "games"]], ids=" and ".join)
def test_a_deletion_that_no_file_notes_holds_or_is_told(tables, data):
    with Store(data) as store:
        store.delete(3)
    (data / "mirror.sqlite").unlink()
    for table in tables:
        zero_table(data / "games.sqlite", table)
        zero_table(generations(data)[0], table)
    said = said_at_start(data)
    if "games" in tables:
        assert Archive(data).game(3) is not None
        assert "May be out of date, or deleted since: #1-8." in said
    else:
        assert Archive(data).game(3) is None
        assert "Nothing was lost" in said


def test_with_only_the_mirror_the_lost_games_tables_and_names_are_told(data):
    with Store(data) as store:
        store.prefer("tables", '[["Club", "block", ["A", "B"], {}, false]]')
        rename(store, "Bob", "Robert")
    with Store(data) as store:
        CHANGES["a game"](store)
    lose_all_but(data, "mirror.sqlite")
    assert said_at_start(data).endswith(
        "Mended from a copy: #9. Games lost: #1-8. Some preferences or saved tables are lost. "
        "A change of name is lost."
    )
    assert said_at_start(data) == ""


def test_an_emptied_store_with_no_copy_is_told_and_a_new_folder_is_not(data, tmp_path):
    lose_all_but(data, "games.sqlite")
    (data / "games.sqlite").write_bytes(b"")
    assert "No earlier game could be read" in said_at_start(data)
    assert said_at_start(tmp_path / "new") == ""


def open_to_others(folder):
    return [path.name for path in (folder, *folder.iterdir()) if path.stat().st_mode & 0o077]


@needs_file_modes
def test_a_new_folder_and_its_files_are_their_owners_alone(tmp_path):
    with Store(tmp_path / "new") as store:
        add(store, Game("muggins", "A, B", {"target": 10}), ["A: play 5-5"])
        store.tend(wait=True)
        assert open_to_others(store.folder) == []


@pytest.mark.parametrize("has_other_files", [False, True])
@needs_file_modes
def test_an_earlier_releases_folder_becomes_private_unless_it_holds_other_files(has_other_files, tmp_path):
    folder = sample(tmp_path / "old", 2)
    if has_other_files:
        (folder / "notes.txt").touch()
    for path in (folder, *folder.iterdir()):
        path.chmod(0o755)
    with Store(folder):
        assert open_to_others(folder) == (["old", "notes.txt"] if has_other_files else [])


def test_damaged_stores_never_take_the_place_of_sound_copies(data):
    whole = contents(data)
    for _ in range(GENERATIONS + 2):
        execute(data / "games.sqlite", "UPDATE actions SET events = 'Bob: pass' WHERE game = 2")
        Store(data).close()
    assert (contents(data), len(generations(data))) == (whole, GENERATIONS)
    for copy in generations(data):
        with closing(sqlite3.connect(copy)) as db:
            check(db)


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_is_lost_with_every_write_ahead_log(change, data, tmp_path):
    with Store(data) as store:
        CHANGES[change](store)
        whole = contents(data)
        killed = clone(data, tmp_path / "killed")
    for log in killed.glob("*-wal"):
        log.unlink()
    assert "Nothing was lost" in said_at_start(killed)
    assert contents(killed) == whole


def test_a_store_that_is_behind_its_copy_alone_gets_its_game_back(data, tmp_path):
    with Store(data) as store:
        add(store, Game("muggins", "A, B", {"target": 10}), ["A: play 5-5"])
        store.tend(wait=True)
        whole = contents(data)
        killed = clone(data, tmp_path / "killed")
    for file in [*killed.glob("*-wal"), killed / "mirror.sqlite"]:
        file.unlink()
    assert "Mended from a copy: #9. The latest changes, and any game after #9, may" in said_at_start(killed)
    assert contents(killed) == whole


def test_a_store_that_went_another_way_than_its_copies_keeps_both(data, tmp_path):
    with Store(data) as store:
        add(store, Game("muggins", "A, B"), ["A: play 5-5"])
    with Store(clone(data, tmp_path / "other")) as store:
        play_on(store, 9, ["B: play 5-1"])
        for language in ("es", "pt", "en"):
            store.prefer("language", language)
    with Store(data) as store:
        play_on(store, 9, ["B: play 5-0"])
    Store(data).close()
    shutil.copyfile(tmp_path / "other/games.sqlite", data / "games.sqlite")
    assert "Game #9 went two ways: #10 is the other." in said_at_start(data)
    (data / "games.sqlite").unlink()
    assert "Mended from a copy: #1-10." in said_at_start(data)
    assert [each.actions[-1].events for each in contents(data)[0][8:]] == [("B: play 5-1",), ("B: play 5-0",)]
    assert Archive(data).latest().id == 9


@pytest.mark.parametrize("harm", ["behind", "header", "none"])
def test_an_upgrade_takes_in_what_only_the_old_copies_have(harm, data):
    rewrite_in_format_2(data)
    whole = contents(data)
    shutil.copyfile(data / "games.sqlite", data / "copy-00000001.sqlite")
    if harm == "behind":
        execute(data / "games.sqlite", "DELETE FROM games WHERE id = 8")
        execute(data / "games.sqlite", "UPDATE sqlite_sequence SET seq = 7")
        execute(data / "games.sqlite", "UPDATE writes SET count = count - 1")
    if harm == "header":
        flip(data / "games.sqlite", 8 * 63 + 2)
    said = said_at_start(data)
    assert (bool(said), "#8" in said) == (harm != "none", harm == "behind")
    assert contents(data) == whole


@pytest.mark.parametrize("text", [b"Ann 35", b'"Ann": 35', b'"target": 95'])
def test_an_upgrade_mends_a_changed_digit_from_the_old_copy(text, tmp_path):
    with Store(tmp_path / "old") as store:
        add(store, Game("muggins", "Ann, Tom", {"target": 95}), ["result Ann 35", "result Tom 95"])
    folder = store.folder
    rewrite_in_format_2(folder)
    whole = contents(folder)
    sound = (folder / "games.sqlite").read_bytes()
    (folder / "copy-00000001.sqlite").write_bytes(sound)
    (folder / "games.sqlite").write_bytes(sound.replace(text, text[:-2] + b"15"))
    assert "Mended from a copy: #1. Nothing was lost." in said_at_start(folder)
    assert contents(folder) == whole


def test_an_earlier_releases_store_put_over_this_one_deletes_none_of_its_games(tmp_path):
    with Store(tmp_path / "data") as store:
        for _ in range(2):
            add(store, Game("muggins", "X, Y", {"target": 10}), ["X: play 5-5"])
    other = sample(tmp_path / "other", 2)  # Its own second game was deleted.
    execute(other / "games.sqlite", "UPDATE writes SET count = 1000")
    shutil.copyfile(other / "games.sqlite", store.folder / "games.sqlite")
    assert "Mended from a copy" in said_at_start(store.folder)
    assert ("X", "muggins", 2, 2, 10) in contents(store.folder)[1]


def test_a_copy_whose_header_looks_like_a_later_releases_stops_nothing(data):
    whole = contents(data)
    execute(generations(data)[0], "PRAGMA user_version = 9")
    assert (said_at_start(data), contents(data)) == ("", whole)


def test_the_loss_of_where_tiles_lay_casts_no_doubt_on_the_scores(data):
    lose_all_but(data, "games.sqlite")
    execute(data / "games.sqlite", "DELETE FROM memories WHERE game = 2")
    assert "rebuilt. Scores are safe, but not where tiles lay: #2. The old file" in said_at_start(data)


def test_a_large_store_is_checked_while_the_device_runs(data, monkeypatch):
    monkeypatch.setattr(database, "QUICK_BYTES", 0)
    whole = contents(data)
    execute(data / "games.sqlite", "UPDATE actions SET keep = 0 WHERE game = 2")
    with Store(data) as store:
        assert not store.recoveries
        store.tend(wait=True)
        assert contents(data) == whole


def test_a_store_in_use_is_rebuilt_while_somebody_reads_it(data):
    with Store(data) as store:
        CHANGES["a game"](store)
        whole = contents(data)
        execute(data / "games.sqlite", "UPDATE actions SET keep = 0 WHERE game = 2")
        reader = sqlite3.connect(data / "games.sqlite", check_same_thread=False)
        reader.execute("SELECT * FROM games").fetchall()
        leaving = threading.Timer(0.3, reader.close)
        leaving.start()
        store.on_damage()
        store.tend(wait=True)
        leaving.join()
        assert "Nothing was lost" in str(damage_report(*store.recoveries))
    assert contents(data) == whole


def test_on_a_full_disk_the_store_is_checked_but_not_copied(data, monkeypatch):
    def no_room(*_):
        raise OSError

    whole = contents(data)
    copies = generations(data)
    monkeypatch.setattr(database, "take_room", no_room)
    Store(data).close()
    assert generations(data) == copies
    execute(data / "games.sqlite", "UPDATE memories SET memory = 'noise'")
    Store(data).close()
    assert contents(data) == whole


def test_a_reader_gives_no_damaged_game_and_a_command_reads_round_it(data):
    whole = contents(data)
    execute(data / "games.sqlite", "UPDATE actions SET keep = 0 WHERE game = 2")
    with pytest.raises(StoreError, match="damaged"):
        Archive(data).actions(2)
    before = (data / "games.sqlite").read_bytes()
    reports = []
    assert contents_of(MendingArchive(data, reports.append)) == whole
    assert (reports, (data / "games.sqlite").read_bytes()) == ([Report(extended=[2])], before)
    (data / "games.sqlite").unlink()
    with pytest.raises(StoreError, match="missing"):
        Archive(data).games(1)


@pytest.mark.parametrize(
    "damage", [None, b"", b"\xff" * 50 * PAGE], ids=["deleted", "emptied", "overwritten"]
)
@needs_simulated_cable
def test_damage_in_mid_game_loses_nothing_and_the_panel_says_so(data, damage, caplog):
    games = contents(data)[0]
    with closing(Rig(data.parent)) as rig:
        rig.host.prefer("language", "en")
        rig.send("new muggins A, B; target=20", "A: play 5-5")
        spoil(data / "games.sqlite", damage)
        rig.send("B: play 5-0", "A: adjust 10")
        rig.store.tend(wait=True)
        rig.settle()
        assert (rig.page.title, "Nothing was lost" in caplog.text) == ("Damaged store", True)
        rig.restart()
        assert rig.log == ["A: play 5-5", "B: play 5-0", "A: adjust 10"]
    assert contents(data)[0][:-1] == games


@pytest.mark.parametrize("failure", ["SELECT RAISE(ABORT, 'refused')", "SELECT * FROM nowhere"])
@needs_simulated_cable
def test_a_statement_that_fails_refuses_the_action_and_sets_nothing_aside(failure, data, caplog):
    with closing(Rig(data.parent)) as rig:
        rig.send("new muggins A, B")
        execute(data / "games.sqlite", f"CREATE TRIGGER fail BEFORE INSERT ON actions BEGIN {failure}; END")
        assert rig.ask("A: play 5-5").startswith("error cannot use")
        rig.store.tend(wait=True)
        assert (rig.log, rig.store.recoveries, list(data.glob("damaged-*"))) == ([], [], [])
        assert "not stored: cannot use" in caplog.text
        execute(data / "games.sqlite", "DROP TRIGGER fail")
        assert rig.ask("A: play 5-5") == "ok"


def test_what_is_lost_is_said_in_ranges():
    said = str(damage_report(Report(lost=[2, 3, 4, 7], cut=[8, 9]), saved_again=9))
    assert said.endswith("Games lost: #2-4, #7. Moves are missing from: #8.")


def test_an_emptied_mirror_does_not_vouch_for_the_copy(data):
    with Store(data) as store:
        CHANGES["a game"](store)
    execute(data / "games.sqlite", "UPDATE games SET result = '{}' WHERE id = 9")
    (data / "mirror.sqlite").write_bytes(b"")
    assert "Games lost: #9." in said_at_start(data)
