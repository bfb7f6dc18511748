"""Damage as cards do it, and what is left afterwards."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from firmware.device.damage import damage_report
from firmware.store import Archive, Store, StoreError, database
from firmware.store.copies import GENERATIONS, check, generations
from firmware.store.renaming import rename
from scoring import Game
from tests.firmware.device.rig import Rig
from tests.firmware.store.stores import PAGE, add, contents, damages, fill, spoil


@pytest.fixture(autouse=True)
def small_reserve(monkeypatch):
    monkeypatch.setattr(database, "RESERVE_BYTES", PAGE)


@pytest.fixture
def data(tmp_path):
    return fill(tmp_path / "data")


def each_damage(folder, scratch):
    for name, damaged in damages((folder / "games.sqlite").read_bytes()):
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.copytree(folder, scratch)
        spoil(scratch / "games.sqlite", damaged)
        with Store(scratch) as store:
            yield name, damaged, store


def assert_survives_all(folder, scratch):
    whole, rebuilt = contents(folder), 0
    for name, damaged, store in each_damage(folder, scratch):
        assert contents(scratch) == whole, name
        for recovery in store.recoveries:
            rebuilt += 1
            assert "Nothing was lost" in str(damage_report(recovery)), name
            assert not damaged or (scratch / recovery.kept_as).read_bytes() == damaged
    assert rebuilt > 20


def test_no_damage_loses_anything_even_what_changed_after_the_last_copy(data, tmp_path):
    with Store(data) as store:
        add(store, Game("muggins", "A, B"), ["A: play 5-5", "B: play 5-0"])
        store.prefer("confirm", "auto")
    assert_survives_all(data, tmp_path / "scratch")


def test_the_sample_of_the_first_release_survives_every_damage(shared, tmp_path):
    (data := tmp_path / "data").mkdir()
    shutil.copyfile(shared / "cases/store/21-games.sqlite", data / "games.sqlite")
    Store(data).close()
    assert len(contents(data)[0]) == 21
    assert_survives_all(data, tmp_path / "scratch")


def test_with_no_copy_all_that_is_missing_is_named(data, tmp_path):
    games, _, preferences = contents(data)
    for file in [*generations(data), data / "mirror.sqlite"]:
        file.unlink()
    saved = 0
    for name, damaged, store in each_damage(data, tmp_path / "scratch"):
        if not damaged:
            continue  # It is a new card, as far as anyone can tell.
        left = {each.game.id: each for each in contents(store.folder)[0]}
        lost, cut, unknown_after, preferences_lost, _ = (store.recoveries or [([], [], None, False, "")])[0]
        known = [each for each in games if unknown_after is None or each.game.id <= unknown_after]
        assert lost == [each.game.id for each in known if each.game.id not in left], name
        assert cut == [n for n, each in left.items() if each.actions != games[n - 1].actions], name
        assert preferences_lost == (store.preferences() != preferences), name
        saved += len(left) == len(games)
    assert saved > 20


def test_a_deleted_game_stays_deleted_and_its_id_unused(data):
    with Store(data) as store:
        store.delete(8)
    generations(data)[0].write_text("noise")
    (data / "games.sqlite").unlink()
    with Store(data) as store:
        assert ([game.id for game in store.every_game()], store.next_id()) == ([7, 6, 5, 4, 3, 2, 1], 9)


def test_damaged_stores_never_take_the_place_of_sound_copies(data):
    whole = contents(data)
    for _ in range(GENERATIONS + 2):
        with closing(sqlite3.connect(data / "games.sqlite")) as db, db:
            db.execute("UPDATE actions SET events = zeroblob(9) WHERE game = 2")  # SQLite finds no fault.
        Store(data).close()
    assert (contents(data), len(generations(data))) == (whole, GENERATIONS)
    for copy in generations(data):
        with closing(sqlite3.connect(copy)) as db:
            check(db)


@pytest.mark.parametrize(
    "change",
    [
        lambda store: add(store, Game("muggins", "A, B"), ["A: play 5-5"]),
        lambda store: store.delete(3),
        lambda store: rename(store, "Bob", "Robert"),
        lambda store: store.prefer("language", "es"),
    ],
    ids=["a game", "a deletion", "a renaming", "a preference"],
)
def test_a_lost_write_ahead_log_is_noticed(change, data, tmp_path):
    with Store(data) as store:
        change(store)
        whole, cut = contents(data), shutil.copytree(data, tmp_path / "power cut")
    (cut / "games.sqlite-wal").write_bytes(bytes(PAGE))
    with Store(cut) as store:
        assert (contents(cut), len(store.recoveries)) == (whole, 1)


def test_a_large_store_is_checked_while_the_device_runs(data, monkeypatch):
    monkeypatch.setattr(database, "QUICK_BYTES", 0)
    whole = contents(data)
    with closing(sqlite3.connect(data / "games.sqlite")) as db, db:
        db.execute("UPDATE games SET result = '{}' WHERE id = 2")
    said = []
    assert [game.id for game in Archive(data, said.append).games(7)] == [8, 7, 6, 5, 4, 3, 1]
    assert said[0].startswith("game 2 is damaged")
    with Store(data) as store:
        store.tend(wait=True)
        assert contents(data) == whole


def test_on_a_full_disk_the_store_is_checked_but_not_copied(data, monkeypatch):
    def no_room(*_):
        raise OSError

    whole, copies = contents(data), generations(data)
    (data / "reserve").unlink()
    monkeypatch.setattr("os.posix_fallocate", no_room)
    Store(data).close()
    assert generations(data) == copies
    with closing(sqlite3.connect(data / "games.sqlite")) as db, db:
        db.execute("UPDATE places SET memory = 'noise'")
    Store(data).close()
    assert contents(data) == whole


def test_a_missing_store_is_not_read_as_an_empty_one(data):
    (data / "games.sqlite").unlink()
    with pytest.raises(StoreError, match="missing"):
        Archive(data).games(1)


@pytest.mark.parametrize(
    "damage", [None, b"", b"\xff" * 50 * PAGE], ids=["deleted", "emptied", "overwritten"]
)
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


def test_what_is_lost_is_said_in_ranges():
    said = str(damage_report(database.Recovery([2, 3, 4, 7], [8, 9], 9, False), saved_again=9))
    assert said.endswith("Games lost: #2-4, #7. Moves are missing from: #8. Any game after #9 is lost.")


def test_an_emptied_mirror_does_not_vouch_for_the_copy(data):
    with Store(data) as store:
        add(store, Game("muggins", "A, B"), ["A: play 5-5"])
    with closing(sqlite3.connect(data / "games.sqlite")) as db, db:
        db.execute("UPDATE games SET result = '{}' WHERE id = 9")
    (data / "mirror.sqlite").write_bytes(b"")
    with Store(data) as store:
        assert [each.lost for each in store.recoveries] == [[9]]
