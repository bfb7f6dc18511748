"""The page in real Chromium. No test may leave an error in its console."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from firmware.simulator.dealer import deal_game
from firmware.web.routes import STATIC
from scoring import Game, parse_event, write_record
from tests.firmware.web.browser import CHROMIUM, PHONE, TELEVISION, Visitor, chromium
from vision.reading.reader import Reader
from vision.reading.results import Doubt

MARKUP = "<img src=x onerror=alert(1)>"
SEED = 72  # two short rounds


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("no Chromium on PATH: install Debian's package chromium")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, serve):
    """It asks for `serve` so that pages close before their device does."""
    visitors = []

    def open_page(*arguments):
        visitors.append(Visitor(browser, *arguments))
        return visitors[-1]

    yield open_page
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


def scanned(served):
    return f"{served.url}#{served.pairing.secret.key}"


def test_a_whole_game_from_a_phone_is_shown_and_spoken_on_a_television(serve, visit):
    served = serve()
    phone, television = visit(served.url, PHONE), visit(served.url, TELEVISION, "fr-FR")
    television.tap("Voix")
    phone.tap("Unlock")
    phone.dialog.get_by_label("PIN").fill(served.pairing.secret.pin)
    phone.pick("Unlock")
    phone.tap("New game")
    phone.dialog.get_by_role("combobox", name="Game").select_option("muggins")
    for label, text in (("Seat 1", "Inès"), ("Seat 2", MARKUP), ("The score that ends the game", "40")):
        phone.dialog.get_by_label(label).fill(text)
    assert phone.findings() == []
    phone.pick("Start")

    game = Game("muggins", ["Inès", MARKUP], {"target": 40})
    for event in deal_game(game, SEED):
        phone.enter(game, event)
        if len(game.events) == 8:
            expect(television.page.locator(".layout .tile")).to_have_count(len(game.table))
            assert (phone.findings(), television.findings()) == ([], [])
    assert len(game.rounds) > 1
    assert served.get("/api/game").json == {"file": None, **game.summary()}
    phone.sees(f"Won by {game.winners[0]}")
    television.sees(f"Gagnée par {game.winners[0]}")
    television.shows_scores(*game.scores.values())
    expect(television.page.locator("main button, main img")).to_have_count(0)
    awards = [f"{a.player} marque {a.score.points}." for step in game.steps for a in step.awards]
    assert [each for each in television.page.evaluate("said") if " marque " in each] == awards


@pytest.mark.parametrize(
    ("name", "seats", "lines", "scores"),
    [
        ("mexican-train", 2, ["start 12-12", "B: play 12-11", "B: domino", "A: hand 12-1"], (13, 0)),
        ("tally", 8, [f"{name}: hand {at}" for at, name in enumerate("ABCDEFGH")], range(8)),
        ("partners", 4, ["B: play 6-1", "B: domino", "A: hand 1", "C: hand 2", "D: hand 4"], (0, 7)),
    ],
)
def test_a_phone_keeps_games_with_an_engine_with_no_layout_and_with_teams(
    serve, visit, name, seats, lines, scores
):
    phone = visit(scanned(serve()), PHONE)
    game = Game(name, list("ABCDEFGH"[:seats]), {"rounds": 1})
    phone.tap("New game")
    phone.dialog.get_by_role("combobox", name="Game").select_option(name)
    phone.dialog.get_by_role("combobox", name="Players").select_option(str(seats))
    for seat, player in enumerate(game.players, 1):
        phone.dialog.get_by_label(f"Seat {seat}").fill(player)
    phone.dialog.get_by_label("The most rounds").fill("1")
    phone.pick("Start")
    for line in lines:
        phone.enter(game, parse_event(line, game.players))
    phone.shows_scores(*scores)
    phone.sees(f"Won by {', '.join(game.winners)}")
    assert phone.findings() == []
    assert phone.page.locator("#live .sheet").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")


def test_a_phone_calls_corrects_undoes_and_counts_a_hand_from_a_photo(serve, visit, photo):
    served = serve(grace_seconds=0).unlock()
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: play 6-2", options=["callouts=strict"])
    phone = visit(scanned(served), PHONE)
    phone.tap("Speak", "Fix B 6-2")
    assert "#" not in phone.page.url
    phone.pick("Another tile", 3, 6)
    phone.sees("B · 6-3")
    assert "15" not in phone.page.locator("main").inner_text() + " ".join(phone.page.evaluate("said"))
    phone.tap("Announce", within="[aria-label=B]")
    phone.pick(15)
    phone.sees("B +15 · ends 6-6 + 3 = 15")
    phone.tap("Undo")
    phone.shows_scores(0, 0)
    phone.tap("Muggins!", within="[aria-label=A]")
    phone.shows_scores(15, 0)
    phone.tap("Domino!", "Hand · A")
    phone.choose_file("Count from a photo", photo)
    phone.sees("Tiles: 3. Pips: 26.")
    assert phone.findings() == []
    phone.pick("OK")
    phone.shows_scores(15, 26)


def test_a_hand_in_a_photo_costs_what_the_game_says(serve, visit, photo, monkeypatch):
    read = Reader.read

    def with_a_blank(reader, pixels):
        reading = read(reader, pixels)
        first, *others = sorted(reading.tiles, key=lambda tile: -sum(tile.pips))
        blank = np.zeros_like(first.chances)
        blank[:, 0] = 1
        return replace(reading, tiles=(replace(first, chances=blank), *others))

    monkeypatch.setattr(Reader, "read", with_a_blank)
    served = serve().unlock()
    served.play("chicken-foot", ["A", "B"], "start 9-9", "A: play 9-1", "A: domino")
    phone = visit(scanned(served), PHONE)
    phone.tap("Hand · B")
    phone.sees("0-0 counts 50")
    phone.choose_file("Count from a photo", photo)
    phone.sees("Tiles: 3. Pips: 14.")
    phone.pick("OK")
    phone.shows_scores(0, 64)


def test_history_imports_replays_exports_and_deletes(serve, visit, tmp_path):
    game = Game("muggins", ["A", MARKUP], {"target": 15}).after(
        "A: play 5-5", f"{MARKUP}: play 5-0", "A: play 0-3"
    )
    game.apply("A: adjust 5")
    (tmp_path / "game.txt").write_text(write_record(game))
    phone = visit(scanned(serve()), PHONE)
    phone.page.get_by_role("link", name="History").click()
    phone.choose_file("Import a record", tmp_path / "game.txt")
    phone.shows_scores(15, 10)
    phone.tap("First move", "Move on")
    phone.shows_scores(10, 0)
    assert phone.findings() == []
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save the record").click()
    assert download.value.path().read_text() == write_record(game)
    phone.page.go_back()
    expect(phone.page.get_by_role("row", name="A Muggins 1 1 15")).to_be_visible()
    assert phone.findings() == []
    phone.page.get_by_role("link", name="Won by A").click()
    phone.tap("Delete")
    phone.pick("Delete")
    expect(phone.page.locator("#history")).to_contain_text("No game yet.")


def test_a_page_comes_back_by_itself_after_a_restart_and_is_locked_again(serve, visit):
    served = serve().unlock()
    served.play("muggins", ["A", "B"], "A: play 5-5")
    phone = visit(scanned(served), PHONE)
    phone.sees("Lay a tile")
    served.close()
    phone.sees("out of reach")
    serve(port=served.port).unlock().do("add", line="B: play 5-0")
    phone.shows_scores(10, 10)
    phone.sees("Unlock")
    expect(phone.page.locator("main button, #warnings p")).to_have_count(0)
    phone.errors = [error for error in phone.errors if "net::ERR_" not in error]


def test_the_workbench_has_the_camera_the_buttons_and_a_webcam(serve, visit, stills):
    served = serve(bench=True)
    served.play("muggins", ["A", "B"])
    bench = visit(served.url, TELEVISION)
    bench.tap("Seat 2")
    served.show(stills[0])
    bench.sees("B 6-6")
    for name in ("What the camera sees", "What the panel shows"):
        expect(bench.page.get_by_alt_text(name)).to_be_visible()
    assert bench.findings() == []
    bench.tap("A", within=".keys")
    bench.sees("B · 6-6")
    bench.tap("Try your webcam")
    bench.sees("Pips:")


def test_every_phrase_of_the_page_has_its_french():
    scripts = "".join(file.read_text(encoding="utf-8") for file in STATIC.glob("*.js"))
    entries = re.findall(r'^  (".*"): (".*"),$', (STATIC / "french.js").read_text(encoding="utf-8"), re.M)
    french = {json.loads(english): json.loads(text) for english, text in entries}
    used = {*re.findall(r'\bt\("([^"]+)"', scripts), *map(str, Doubt)}
    assert used <= set(french)
    server = "".join(file.read_text(encoding="utf-8") for file in STATIC.parents[1].rglob("*.py"))
    met = re.findall(r'(?:HTTPException\((?:403|404|409|429|503)|Turnstile\(\w+), "([^"]+)"', server)
    assert set(met) - set(french) == {"there is no game yet"}  # Only other programs ask for /api/game.
    assert [phrase for phrase in set(french) - used if f'"{phrase}"' not in server] == []
    assert all(sorted(re.findall(r"{\w+}", a)) == sorted(re.findall(r"{\w+}", b)) for a, b in french.items())
