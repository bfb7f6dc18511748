"""The live board and the commands, over HTTP."""

import json
from contextlib import closing
from itertools import pairwise

import pytest

from firmware.device.view import Pending, View
from firmware.simulator.dealer import deal_game
from firmware.translations import Translator
from firmware.web.lines import lines_of
from firmware.web.live import table
from hardware.gpio import Key
from scoring import GAMES, Game, Tile
from tests.firmware.web.served import until


def prompted(served, tile):
    return until(lambda: (now := served.table())["prompt"] and now["prompt"]["tile"] == tile and now)


def test_an_open_page_is_sent_each_change_in_its_language(served):
    with closing(served.tables("fr")) as tables:
        assert next(tables)["board"] is None
        served.play("muggins", ["A", "B"])
        assert next(tables)["prompt"]["text"].startswith("Qui commence")
        served.do("add", line="B: play 6-4")
        board = next(tables)["board"]
    assert [side["score"] for side in board["sides"]] == [0, 10]
    assert board["moves"][0]["awards"] == [{"player": "B", "points": 10, "why": "ENDS", "terms": ["6-4"]}]
    assert (board["turn"], sorted(board["ends"]), board["race"][-1]) == ("A", [4, 6], [1, 0, 10])


def test_readings_are_confirmed_credited_and_corrected(served, stills):
    served.play("muggins", ["A", "B", "C"])
    served.answer("A")
    served.show(stills[0])
    served.do("answer", moment=prompted(served, [6, 6])["moment"], choice=0)
    served.show(stills[1])
    waiting = prompted(served, [6, 3])
    assert waiting["prompt"]["awards"][0]["points"] == 15
    served.do("next", moment=waiting["moment"])
    assert served.command("answer", moment=waiting["moment"], choice=0).status == 409
    [place] = served.get("/api/places?player=C&tile=4-6&instead").json["places"]
    served.do("instead", moment=served.table()["moment"], line=place["line"])
    assert served.log == ["A: play 6-6", "B: pass", "C: play 6-4"]


def test_two_phones_that_undo_together_undo_once(served):
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: play 6-3")
    moment = served.table()["moment"]
    assert [served.command("undo", moment=moment).status for _ in range(2)] == [200, 409]
    assert served.log == ["A: play 6-6"]


def test_a_correction_replays_the_rest_and_asks_about_what_no_longer_fits(served):
    served.play("muggins", ["A", "B", "C"], "A: play 6-6", "B: play 6-3", "C: play 3-2")
    served.do("give", at=1, was="B: play 6-3", player="C")
    assert served.log == ["A: play 6-6", "B: pass", "C: play 6-3", "A: play 3-2"]
    assert served.command("correct", at=1, was="B: play 6-3", line="B: play 6-1").status == 409
    served.do("correct", at=2, was="C: play 6-3", line="C: play 6-1")
    assert served.table()["provisional"]
    places = served.get("/api/places?player=A&tile=3-2&instead").json["places"]
    [standing] = [place for place in places if place["text"] == "6-1 | 3-2"]
    served.do("instead", moment=served.table()["moment"], line=standing["line"])
    assert served.log[-1] == "A: play 3-2 on 6-1 anyway"
    assert [tile["pips"] for tile in served.table()["board"]["lines"][0]["tiles"]] == [[6, 6], [6, 1], [3, 2]]


def test_a_claim_waits_for_an_announcement_that_is_being_picked(serve):
    served = serve(grace_seconds=0).unlock()
    served.play("muggins", ["A", "B"], "A: play 5-5", options=["callouts=strict"])
    assert served.command("call", player="B", kind="announce").status == 409
    served.do("call", player="A", kind="announce")
    served.do("call", player="B", kind="claim")
    assert served.log == ["A: play 5-5"]
    served.do("call", player="A", kind="announce", number=10)
    served.do("add", line="B: play 5-0")
    served.do("call", player="B", kind="announce")
    served.do("call", player="A", kind="claim")
    served.do("withdraw", player="B")
    assert served.get("/api/game").json["scores"] == {"A": 20, "B": 0}
    served.do("said", at=2, was="B: play 5-0", line="B: announce 10")
    assert served.get("/api/game").json["scores"] == {"A": 10, "B": 10}


def test_a_claim_from_the_panel_is_given_its_seat_on_the_page(serve):
    served = serve(grace_seconds=0).unlock()
    served.play("muggins", ["A", "B", "C"], "A: play 5-5", options=["callouts=strict"])
    served.press(Key.DOWN)
    served.answer("C")
    assert served.log[-1] == "C: claim"


def test_with_called_points_the_page_cannot_tell_a_scoring_play_from_another():
    def sent(tile, options):
        game = Game("muggins", "A, B", options).after("A: play 6-6", f"B: play 6-{tile}")
        text = json.dumps(table(Translator("en"), View(game, 1, None, None, {}, Pending())))
        return text.replace(f"6-{tile}", "").replace(f"[6, {tile}]", "")

    assert sent(3, ["callouts=strict"]) == sent(2, ["callouts=strict"])
    assert sent(3, []) != sent(2, [])


@pytest.mark.parametrize("rules", GAMES.values())
def test_every_layout_is_drawn_with_each_tile_once_touching_and_its_ends_marked(rules):
    game = Game(rules, list("ABCDEFGH"[: max(rules.traits.deal)]))
    for event, _ in zip(deal_game(game, 2), range(150), strict=False):
        game.apply(event)
        lines = lines_of(game)
        tiles = [tile for line in lines for tile in line["tiles"]]
        assert len(tiles) == len(game.table)
        if not any(line.get("loose") for line in lines):
            assert {Tile(*tile["pips"]) for tile in tiles} == {laid.tile for laid in game.table}
            assert all(a["pips"][1] == b["pips"][0] for line in lines for a, b in pairwise(line["tiles"]))
            marked = {
                (Tile(*t["pips"]), t["pips"][half]) for t in tiles for half in (0, 1) if t["open"][half]
            }
            assert marked == {(end.tile, end.value) for end in game.ends}
    assert json.dumps(table(Translator("fr"), View(game, 1, None, None, {}, Pending())))


def test_a_photo_is_counted(served, photo):
    reading = served.send("POST", "/api/photo", photo.read_bytes()).json
    assert (reading["tiles"], reading["total"], reading["counts"]) == ([[6, 6], [6, 3], [3, 2]], 26, 26)


def test_the_board_names_the_double_to_cover_the_last_round_and_what_a_hand_costs(served):
    served.play("chicken-foot", ["A", "B"], "start 9-9", "void", "start 9-9", "A: play 9-3")
    board = served.table()["board"]
    assert (board["cover"], board["lastRound"]) == ("9-9", 11)
    for line in ("A: domino", "B: hand 0-0 4-3"):
        served.do("add", line=line)
    assert served.table()["board"]["moves"][-1]["text"] == "Hand 57"


@pytest.mark.parametrize(
    ("path", "body", "french"),
    [
        ("command", {"do": "undo"}, "Aucune partie"),
        ("command", {"do": "new", "game": "partners", "players": ["A", "B"]}, "ne se joue pas à 2"),
        ("history", b"game muggins\nplayers A, B\nC: pass", "des joueurs\xa0: A, B"),
        ("history", b"game muggins\nplayers A, B\nA: play 6-6\nA: pass", "pas son tour"),
        ("photo", b"no picture", "illisible"),
    ],
)
def test_refusals_are_said_in_the_language_of_the_page(served, path, body, french):
    english = served.send("POST", f"/api/{path}", body).json
    assert english["said"] == english["error"]
    assert french in served.send("POST", f"/api/{path}?lang=fr", body).json["said"]
