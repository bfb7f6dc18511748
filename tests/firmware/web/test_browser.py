"""The page in real Chromium. No test may leave an error in its console."""

import re
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from firmware.simulator.dealer import deal_game
from firmware.web import history
from scoring import GAMES, Game, Goal, parse_event, write_record
from tests.firmware.web.browser import PHONE, TELEVISION
from tests.firmware.web.newcomer import first_evening
from tests.tables import brief_options
from vision.reading.reader import Reader

MARKUP = "<img src=x onerror=alert(1)>"
SEED = 72  # two short rounds
SLEEPER = """() => {
  Object.assign(window, { locks: [], wakeLock: { request: async (kind) => locks.push(kind) } });
  Object.defineProperty(navigator, "wakeLock", { get: () => wakeLock });
  window.sleep = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
}"""


def test_a_whole_game_from_a_phone_is_shown_and_spoken_on_a_television(serve, visit):
    served = serve()
    phone = visit(served.url, PHONE)
    television = visit(served.url, TELEVISION, "fr-FR")
    television.tap("Voix")
    phone.tap("Unlock")
    phone.dialog.get_by_label("PIN").fill(served.pairing.secret.pin)
    phone.pick("Unlock")
    phone.begin("muggins", ["Inès", MARKUP], **{"The score that ends the game": "40"})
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
    expect(television.page.locator("main button, main img")).to_have_text(["Partager une image"])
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
    phone = visit(serve().scanned, PHONE)
    game = Game(name, list("ABCDEFGH"[:seats]), {"rounds": 1})
    phone.begin(name, game.players, **{"The most rounds": "1"})
    phone.pick("Start")
    for line in lines:
        phone.enter(game, parse_event(line, game.players))
    phone.shows_scores(*scores)
    phone.sees(f"Won by {' & '.join(game.winners)}")
    assert phone.findings() == []
    assert phone.page.locator("#live .sheet").evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")


def test_a_phone_calls_corrects_undoes_and_redoes(serve, visit):
    served = serve(grace_seconds=0).unlock()
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: play 6-2", options=["callouts=strict"])
    phone = visit(served.scanned, PHONE)
    phone.tap("Speak", "Fix B 6-2")
    assert "#" not in phone.page.url
    phone.pick("Correct it")
    phone.pick_tile(3, 6)
    phone.sees("B · 6-3")
    assert "15" not in phone.page.locator("main").inner_text() + " ".join(phone.page.evaluate("said"))
    phone.tap("Announce", within="[aria-label=B]")
    phone.tap(15, within=".prompt")
    phone.sees("B +15 · ends 6-6 + 3 = 15")
    place = phone.button("Undo").bounding_box()
    phone.tap("Undo")
    phone.is_told("Undone: B Announce 15")
    assert phone.button("Undo").bounding_box() == pytest.approx(place, abs=1)
    phone.shows_scores(0, 0)
    phone.tap("Redo")
    phone.is_told("Redone: B Announce 15")
    phone.shows_scores(0, 15)
    phone.tap("Undo")
    phone.shows_scores(0, 0)
    phone.tap("Muggins!", within="[aria-label=A]")
    phone.shows_scores(15, 0)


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
    phone = visit(served.scanned, PHONE)
    phone.tap("Hand · B")
    phone.sees("0-0 counts 50")
    phone.choose_file("Take a photo", photo)
    expect(phone.dialog.get_by_label("Pips left")).to_have_value("64")
    phone.pick("OK")
    phone.shows_scores(0, 64)


def test_history_imports_replays_exports_and_deletes(serve, visit, tmp_path):
    game = Game("muggins", ["A", MARKUP], {"target": 15}, date=date(2026, 11, 30))
    game = game.after("A: play 5-5", f"{MARKUP}: play 5-0", "A: play 0-3", "A: adjust 5")
    (tmp_path / "game.txt").write_text(write_record(game))
    phone = visit(serve().scanned, PHONE)
    phone.page.get_by_role("link", name="History").click()
    phone.choose_file("Import records", tmp_path / "game.txt")
    phone.page.get_by_role("link", name="Won by A").click()
    phone.shows_scores(15, 10)
    phone.tap("First move", "Move on")
    phone.shows_scores(10, 0)
    assert phone.findings() == []
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save the record").click()
    assert download.value.path().read_text() == write_record(game)
    phone.page.go_back()
    expect(phone.page.get_by_role("row", name="1 A 1 1 15 10")).to_be_visible()
    assert phone.findings() == []
    phone.page.get_by_role("link", name="Won by A").click()
    phone.tap("Delete")
    phone.pick("Delete")
    expect(phone.page.locator("#history")).to_contain_text("No game yet.")


def test_a_backup_is_saved_and_restored_and_a_player_renamed(served, phone):
    served.play("muggins", ["Bob", "Al"], "Bob: play 5-5", options=["target=10"])
    phone.page.get_by_role("link", name="History").click()
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save a backup").click()
    backup = download.value.path()
    served.send("DELETE", "/api/history/1")
    phone.choose_file("Restore a backup", backup)
    phone.is_told("Games restored: 1. Here already: 0.")
    phone.tap("Rename a player")
    phone.dialog.get_by_role("combobox", name="Player").select_option("Bob")
    phone.dialog.get_by_label("New name").fill("Robert")
    assert phone.findings() == []
    phone.pick("Rename")
    expect(phone.page.get_by_role("row", name="1 Robert 1 1 10 0")).to_be_visible()


def unlock(visitor, served):
    visitor.tap("Enter the PIN")
    visitor.dialog.get_by_label("PIN").fill(served.pairing.secret.pin)
    visitor.pick("Unlock")


def test_a_page_comes_back_by_itself_after_a_restart_and_is_locked_again(serve, visit):
    served = serve().unlock()
    served.play("muggins", ["A", "B"], "A: play 5-5")
    phone = visit(served.scanned, PHONE)
    reader = visit(f"{served.url}#history", PHONE)
    phone.sees("Lay a tile")
    reader.sees("Give the PIN to see earlier games.")
    unlock(reader, served)
    expect(reader.page.locator(".games .result b")).to_have_text(["10", "0"])
    served.close()
    phone.sees("out of reach")
    reader.sees("out of reach")
    served = serve(port=served.port).unlock()
    served.add("B: play 5-0")
    phone.shows_scores(10, 10)
    phone.sees("Unlock")
    expect(phone.page.locator("main button, #warnings p")).to_have_count(0)
    reader.sees("Give the PIN to see earlier games.")
    expect(reader.page.locator("#warnings p, .games")).to_have_count(0)
    unlock(reader, served)
    expect(reader.page.locator(".games .result b")).to_have_text(["10", "10"])
    for visitor in (phone, reader):
        visitor.errors = [error for error in visitor.errors if "net::ERR_" not in error]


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
    served.wait(1)
    bench.tap("A", within=".keys")
    bench.sees("B · 6-6")
    bench.tap("Try your webcam")
    bench.sees("Pips:")


BROKEN_WORDS = """() => {
  const [texts, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word[0]);
    }
  return broken;
}"""


def test_eight_players_in_mid_round_fit_a_phone_in_either_language(served, phone):
    names = ["Maximilienne", "Christopher", "W" * 40, "Jean Baptiste", "Inès", "Tom", "Zoé", "Bartholomew"]
    game = Game("mexican-train", names)
    for event in deal_game(game, 1):
        game.apply(event)
        if len(game.rounds) > 1 and len(game.table) > 30 and game.turn:
            break
    served.play("mexican-train", names, *game.events)
    for scroll in (0, 700, 9000):
        phone.page.evaluate(f"scrollTo(0, {scroll})")
        for each in (
            phone.page.locator(".turn", has_text=f"{game.turn} to play"),
            phone.button("Lay a tile"),
        ):
            expect(each).to_be_in_viewport(ratio=1)
    expect(phone.page.locator("#live .moves h3")).to_have_text(["Round 2", "Round 1"])
    too_long_for_any_line = ["W" * 40]
    assert (phone.page.evaluate(BROKEN_WORDS), phone.findings()) == (too_long_for_any_line, [])
    served.add("void", "start 11-11")
    phone.sees("Who opens?")
    phone.page.evaluate("scrollTo(0, 0)")
    for each in (phone.page.get_by_text("Who opens?"), phone.button(names[-1]), phone.button("Undo")):
        expect(each).to_be_in_viewport(ratio=1)
    phone.page.evaluate("""() => {
      window.mixed = false;
      const says = (words) => words.some((word) => document.body.textContent.includes(word));
      const english = ["History", "Who opens", "Moves", "Set out"];
      const french = ["Historique", "Qui commence"];
      const look = () => (mixed ||= says(english) && says(french));
      new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
    }""")
    phone.page.get_by_label("Language").select_option("fr")
    phone.sees("Qui commence")
    assert (phone.page.evaluate("mixed"), phone.page.evaluate(BROKEN_WORDS)) == (False, too_long_for_any_line)


def test_names_are_refused_in_plain_words_and_the_demo_says_what_it_is(served, phone):
    phone.begin("muggins", ["Ann", "Bob"], **{"The most rounds": "1"})
    for name, reason in (("ann", "Two players are called ann"), ("Bob, Jr", "A name cannot hold , : ; #")):
        phone.dialog.get_by_label("Seat 2").fill(name)
        phone.pick("Start")
        expect(phone.dialog).to_contain_text(reason)
    phone.dialog.get_by_label("Seat 2").fill("Bob")
    phone.pick("Start")
    phone.sees("Round 1/1")
    expect(phone.page.locator("#demo")).to_be_hidden()
    served.device.console.demo = True
    phone.sees("This is a rendered game that plays itself. It stops after round 1.")


def test_history_refreshes_keeps_its_place_and_warns(served, phone, monkeypatch, tmp_path):
    def bring_in(game, *players):
        game = Game(game, players, brief_options(game))
        record = write_record(game.after(*deal_game(game, 1)))
        assert served.send("POST", "/api/history?again", record.encode()).status == 201
        return record

    monkeypatch.setattr(history, "GAMES_A_PAGE", 4)
    pointless = next(
        name
        for name, rules in GAMES.items()
        if rules.traits.goal is Goal.NO_POINTS and 2 in rules.traits.deal
    )
    for game in ("muggins", pointless, *["block"] * 7):
        (tmp_path / "game.txt").write_text(bring_in(game, "A", "B"))
    games = phone.page.locator(".games .soft")
    phone.page.get_by_role("link", name="History").click()
    phone.button("Older games").evaluate("button => [button.click(), button.click()]")
    expect(games).to_have_text([re.compile(f"^#{number} ") for number in range(9, 1, -1)])
    served.play("muggins", ["C", "D"], "C: play 6-4")
    expect(phone.page.locator(".games .result").first).to_have_text("C10")
    bring_in("block", "B", "E")
    expect(games).to_have_text([re.compile(f"^#{number} ") for number in range(11, 0, -1)])
    leagues = phone.page.locator(".leagues .card")
    expect(leagues).to_have_count(3)
    titles = leagues.filter(has_text=GAMES[pointless].traits.name.en).locator("thead th")
    expect(titles).to_have_text(["Player", "Played", "Won"])

    games.last.scroll_into_view_if_needed()
    place = phone.page.evaluate("scrollY")
    games.last.click()
    phone.tap("First move")
    phone.tap_twice(phone.button("Move on"), 80, lambda: None)
    phone.sees("2 / ")
    phone.page.get_by_label("Language").select_option("fr")
    phone.sees("Enregistrer le relevé")
    expect(phone.page.locator("#history [role=status]")).to_have_text(re.compile("^2 / "))
    phone.page.get_by_label("Langue").select_option("en")
    phone.sees("Save the record")
    phone.page.go_back()
    expect(games).to_have_count(11)
    assert phone.page.evaluate("scrollY") == place > 0

    phone.choose_file("Import records", tmp_path / "game.txt")
    expect(phone.dialog).to_contain_text("This game is here already, as number 3.")
    phone.pick("OK")
    games.nth(1).click()
    phone.tap("Delete")
    expect(phone.dialog).to_contain_text("This is the game in play.")
    phone.pick("Delete")
    expect(games).to_have_count(10)


def test_a_newcomer_with_a_laptop_and_two_phones_scores_a_first_tile(visit, tmp_path):
    for step, phone in first_evening(visit, tmp_path / "laptop"):
        if step == "aiming":
            assert phone.findings() == []
    assert step == "scored"


def test_a_phone_is_offered_its_camera_and_a_screen_that_wakes_catches_up_and_stays_on(served, visit):
    served.play("muggins", ["A", "B"])
    phone = visit(served.scanned, PHONE)
    phone.tap("More…")
    phone.pick("Read a photo")
    for label, capture in (("Take a photo", "environment"), ("Choose a photo", None)):
        with phone.page.expect_file_chooser() as chooser:
            phone.pick(label)
        assert chooser.value.element.get_attribute("capture") == capture
    phone.page.evaluate(SLEEPER)
    phone.page.evaluate("sleep(true)")
    served.add("A: play 5-5")
    phone.shows_scores(0, 0)
    phone.page.evaluate("sleep(false)")
    phone.shows_scores(10, 0)
    assert phone.page.evaluate("locks") == ["screen"]
    # Over plain HTTP there is no such thing, and on a low battery it is refused.
    for lock in ("undefined", "{ request: () => Promise.reject(new DOMException('', 'NotAllowedError')) }"):
        phone.page.evaluate(f"wakeLock = {lock}; sleep(true); sleep(false)")
    served.add("B: play 5-0")
    phone.shows_scores(10, 10)
