"""Backups, renaming and a damaged store, on the page."""

import io
import zipfile
from contextlib import closing
from io import BytesIO

from firmware.camera.viewfinder import PREFERENCE, Framing, Viewfinder
from firmware.store import Archive, Store
from firmware.store.backup import read_backup, write_backup
from firmware.table.commands import Begin, Opens
from scoring import Game
from tests.firmware.store.stores import contents, execute, fill
from tests.firmware.web.served import Served, until
from vision.reading.aiming import Area


def counts(reply):
    return reply.json["added"], reply.json["extended"], reply.json["known"]


def test_they_are_behind_the_pin(serve):
    served = serve()
    asked = [("GET", "/api/backup"), ("POST", "/api/backup"), ("POST", "/api/rename")]
    assert [served.send(*each).status for each in asked] == [403] * 3


def test_a_backup_moves_to_a_new_card_with_its_game_and_never_displaces_one(serve, tmp_path):
    (settings := tmp_path / "settings.toml").write_text("version = 1\n")
    with closing(Served(fill(tmp_path / "old", 3), file=str(settings)).unlock()) as old:
        old.play("muggins", ["A", "B"], "A: play 5-5")
        first = old.get("/api/backup").body
        old.play("block", ["C", "D"], "C: play 6-6")
        second = old.get("/api/backup").body
    assert zipfile.ZipFile(BytesIO(first)).read("dominoscope.toml") == b"version = 1\n"
    new = serve().unlock()
    assert counts(new.send("POST", "/api/backup", first)) == (4, 0, 0)
    assert (new.log, new.device.host.t.language) == (["A: play 5-5"], "fr")
    new.add("B: play 5-0")
    assert counts(new.send("POST", "/api/backup", second)) == (1, 0, 4)
    assert (len(new.log), Archive(new.store.folder).latest().id) == (2, 4)
    refused = new.send("POST", "/api/backup?lang=fr", first[:-30])
    assert (refused.status, "sauvegarde" in refused.json["said"]) == (409, True)


def test_a_restore_leaves_a_resumed_game_in_play_and_brings_the_saved_tables(served, tmp_path):
    with closing(Served(fill(tmp_path / "old", 3)).unlock()) as old:
        old.on_loop(lambda: old.device.host.save_table("Club", Begin(Game("block", "Bob, Al"))))
        old.on_loop(lambda: old.device.host.resume(2))
        backup = old.get("/api/backup").body
    served.play("muggins", ["A", "B"], "A: play 5-5")
    served.play("block", ["C", "D"], "C: play 6-6")
    host = served.device.host
    served.on_loop(lambda: host.resume(1))
    assert served.send("POST", "/api/backup", backup).json["added"] == 3
    served.send("POST", "/api/rename", {"old": "Bob", "new": "Robert"})
    assert (served.log, host.tables["Club"].game.players) == (["A: play 5-5"], ("Robert", "Al"))


def test_a_player_is_renamed_in_mid_game_with_who_opens_and_the_undos(served):
    served.play("muggins", ["Al", "Bob"])
    served.on_loop(lambda: served.device.host.handle(Opens("Bob")))
    assert served.send("POST", "/api/rename", {"old": "Bob", "new": "Robert"}).json == {"games": 1}
    assert served.table()["credited"] == "Robert"
    served.add("Robert: play 5-5", "Al: play 5-0")
    served.send("POST", "/api/rename", {"old": "Al", "new": "Alice"})
    assert served.log[-1] == "Alice: play 5-0"
    served.take("Undo")
    assert served.get("/api/game").json["scores"] == {"Alice": 0, "Robert": 10}
    assert served.send("POST", "/api/rename", {"old": "Alice", "new": "robert"}).status == 409


def test_damage_that_the_page_meets_is_mended_and_told(serve, tmp_path):
    whole = contents(fill(tmp_path / "data", 3))
    served = serve().unlock()
    execute(tmp_path / "data/games.sqlite", "UPDATE games SET players = 'noise' WHERE id = 2")
    assert served.get("/api/history").status == 503
    assert "Nothing was lost" in until(lambda: served.table()["warnings"])[0]
    assert [game["id"] for game in served.get("/api/history").json["games"]] == [3, 2, 1]
    assert contents(tmp_path / "data") == whole


def test_a_restored_aim_applies_at_once(served, tmp_path):
    framing = Framing(Area(0.1, 0.2, 0.9, 0.8), 1.25)
    with Store(tmp_path / "old") as store:
        store.prefer(PREFERENCE, framing.stored())
    write_backup(tmp_path / "old", None, file := BytesIO())
    served.device.console.viewfinder = Viewfinder()
    served.send("POST", "/api/backup", file.getvalue())
    assert served.device.viewfinder.framing == framing


def test_the_pages_backup_has_the_settings_without_the_cameras_password(serve, tmp_path):
    (tmp_path / "my.toml").write_text('[camera]\nsource = "rtsp://anne:s3cret@127.0.0.1:8554/live"\n')
    backup = read_backup(io.BytesIO(serve(file=str(tmp_path / "my.toml")).unlock().get("/api/backup").body))
    assert backup.settings.split() == b'version = 1 [camera] source = "rtsp://127.0.0.1:8554"'.split()
