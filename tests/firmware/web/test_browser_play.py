"""Calls, corrections, hasty taps and hands, on the page in real Chromium."""

import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from firmware.store import StoreError
from firmware.table import Offer, Question, Role
from firmware.translations import Phrase
from scoring import read_record
from tests.firmware.web.browser import PHONE, TELEVISION
from tests.firmware.web.served import HUNG_SECONDS, until
from vision.reading.reader import Reader
from vision.reading.results import Doubt, Suspect


def test_the_real_game_set_up_slowly_on_the_page_alone(serve, visit, shared):
    served = serve(camera=str(shared / "photos/real-game"))
    phone = visit(served.scanned, PHONE)
    phone.begin("muggins", ["Anne", "Bruno"])
    for _ in range(6):
        served.wait(10)
    phone.pick("Start")
    phone.tap("Anne", within=".prompt")
    until(lambda: served.wiring.worker.latest and served.wiring.worker.latest[1])
    for play in read_record((shared / "games/real-game.txt").read_bytes()).events:
        served.wait(2)
        phone.page.locator(".prompt .main", has_text=f"{play.player} {play.tile}").click()
    phone.has_moves(19)
    phone.shows_scores(25, 10)


def test_a_call_gets_its_verdict_on_every_open_page_and_only_in_time(served, phone, visit):
    def call(player, label, *number):
        phone.tap(label, within=f"[aria-label={player}]")
        phone.tap(*number, within=".prompt")

    served.play("all-threes", ["A", "B"], "A: play 6-3", options=["callouts=strict"])
    television = visit(served.url, TELEVISION)
    television.has_moves(1)
    call("B", "Dupe!")
    phone.is_told("Dupe! Wait…")
    phone.tap("Undo")  # in its grace
    phone.is_told("Undone: B Dupe!")
    served.wait(5)
    assert served.log == ["A: play 6-3"]
    call("B", "Dupe!")
    phone.is_told("Dupe! Wait…")
    served.wait(30)
    television.is_told("+9 B")
    call("A", "Announce")
    for visitor in (phone, television):
        visitor.is_told("Too late")
    phone.shows_scores(0, 9)

    served.add("B: play 3-0")
    call("B", "Announce", 3)
    television.is_told("No points")
    call("B", "Announce")  # a second try
    television.is_told("Too late")
    served.add("A: play 6-1")
    call("B", "Dupe!")  # of a sum that does not score
    television.is_told("Dupe! Wait…")
    served.wait(5)
    television.is_told("No points")
    television.page.reload()
    television.has_moves(len(served.log))
    television.is_told("")

    for after in ("draw", "pass"):
        served.play("all-threes", ["A", "B"], "A: play 6-3", f"B: {after}", options=["callouts=strict"])
        phone.has_moves(2)
        for player, label in (("A", "Announce"), ("B", "Dupe!")):
            phone.page.evaluate("document.getElementById('toast').textContent = ''")
            call(player, label)
            phone.is_told("Too late")
        served.wait(30)
        assert served.log == ["A: play 6-3", f"B: {after}"]


def test_a_fix_leaves_later_tiles_where_they_lie_and_one_undo_reverts_it(served, phone):
    tiles = ("6-4", "6-1", "5-4", "5-2", "2-2")
    served.play("muggins", ["A", "B"], *(f"{'AB'[at % 2]}: play {tile}" for at, tile in enumerate(tiles)))
    before = served.log
    phone.tap("Fix B 6-1")
    phone.pick("Correct it")
    expect(phone.dialog.locator("h2")).to_have_text("Fix 6-1")
    phone.pick_tile(6, 2)
    phone.pick("Yes")
    expect(
        phone.page.get_by_role("img", name="2-6, 6-4, 4-5, 5-2, 2-2").or_(
            phone.page.get_by_role("img", name="2-2, 2-5, 5-4, 4-6, 6-2")
        )
    ).to_be_visible()
    phone.tap("Undo")
    phone.sees("Undone: Fix")
    assert served.log == before
    phone.tap("Fix A 5-4")
    phone.pick("Correct it")
    phone.pick_tile(4, 3)
    phone.sees("Later moves to be checked: 2")
    assert (served.log, phone.findings()) == (before, [])
    phone.pick("Yes")
    phone.has_no_dialog()
    expect(phone.page.get_by_text("Illegal: 5-2")).to_be_in_viewport(ratio=1)


def test_undo_asks_again_who_opens_and_the_winner_outlasts_a_second_tap(served, phone):
    served.play("muggins", ["A", "B"], "A: play 6-6", "A: domino", "B: hand 5", options=["target=20"])
    phone.tap("B", within=".prompt")
    expect(phone.page.get_by_text("Who opens?")).to_have_count(0)  # An Undo of the old view is refused.
    phone.tap("Undo")
    phone.is_told("Undone: B opens")
    phone.sees("Who opens?")
    assert served.log[-1] == "B: hand 5"
    served.add("A: play 6-6", "A: domino")
    phone.tap("Hand · B")
    phone.dialog.get_by_label("Pips left").fill("20")
    phone.tap_twice(phone.button("OK"), 250, phone.has_no_dialog)
    phone.sees("Won by A")
    expect(phone.button("Rematch")).to_have_count(0)
    phone.tap("Fix B Hand 20")
    phone.pick(*["Total"] * phone.button("Total").count())
    expect(phone.dialog.get_by_label("Pips left")).to_have_value("20")
    phone.pick("Cancel")
    served.wait(2)
    phone.tap("Rematch")
    phone.has_moves(0)


def test_a_repeated_tap_acts_once_on_a_redrawn_button_and_under_a_closing_dialog(served, phone):
    served.play("muggins", ["A", "B"], "A: play 6-6", "B: pass")
    phone.page.evaluate("window.taps = 0; document.body.addEventListener('click', () => taps++)")
    phone.tap_twice(phone.button("Pass"), 80, lambda: phone.has_moves(3))
    phone.tap_twice(phone.button("Undo"), 250, lambda: phone.has_moves(2))
    assert (phone.page.evaluate("taps"), len(served.log)) == (2, 2)
    phone.tap_twice(phone.button("Pass"), 400, lambda: None)
    assert phone.page.evaluate("taps") == 4
    phone.tap("More…")
    # Wherever the dialog's button lies, there is now another beneath it.
    phone.page.evaluate(
        "document.querySelector('#tools button').style.cssText = 'position: fixed; inset: 0; z-index: 9'"
    )
    phone.tap_twice(phone.button("Cancel"), 150, phone.has_no_dialog)
    assert phone.page.evaluate("taps") == 6


def test_a_form_opened_before_the_table_changed_is_refused(served, phone):
    served.play("muggins", ["A", "B", "C"], "A: play 6-6")
    phone.tap("Lay a tile")
    expect(phone.dialog).to_contain_text("B · Lay a tile")
    served.take("Pass")
    phone.has_moves(2)
    phone.pick_tile(6, 1)
    expect(phone.dialog).to_contain_text("The table has changed")
    phone.page.go_back()
    phone.has_no_dialog()
    served.add("C: play 6-2", "C: domino")
    phone.tap("Hand · B")
    phone.dialog.get_by_label("Pips left").fill("7")
    served.take("Hand", "3", player="A")  # This does not bear on B's.
    phone.pick("OK")
    phone.has_no_dialog()
    served.add("A: play 6-6", "A: domino")
    phone.tap("Hand · B")
    phone.dialog.get_by_label("Pips left").fill("9")
    served.add("B: hand 8", "C: hand 1", "A: play 6-6", "A: domino")
    phone.pick("OK")
    expect(phone.dialog).to_contain_text("The table has changed")
    assert [line for line in served.log if "B: hand" in line] == ["B: hand 7", "B: hand 8"]


def test_a_tile_that_matches_a_barred_train_is_given_that_reason(served, phone):
    served.play("mexican-train", ["A", "B"], "start 12-12", "A: play 12-1", "B: play 12-2", "A: play 1-3")
    for lines, tile, reason in (((), (3, 4), "closed"), (("B: play 2-2",), (3, 4), "Cover 2-2 first")):
        served.add(*lines)
        phone.has_moves(len(served.log))
        phone.tap("Lay a tile")
        phone.pick_tile(*tile)
        expect(phone.dialog).to_contain_text(reason)
        phone.page.reload()


def test_a_question_and_an_offer_that_the_page_has_never_heard_of_appear(served, phone, monkeypatch):
    served.play("muggins", ["A", "B"], "A: play 6-6")
    prompt = served.device.view.prompt
    answer = replace(prompt.offer(Role.UNDO), role=Role.ANSWER, label=Phrase("With milk"))
    novel = replace(
        prompt,
        question=Question("tea", Phrase("Tea?"), (answer,)),
        offers=(Offer("k", "brew", Phrase("Brew")),),
    )
    monkeypatch.setattr(type(served.device.host), "prompt", property(lambda _: novel))
    phone.sees("Tea?")
    phone.sees("With milk")
    phone.tap("Brew")
    phone.is_told("The table has changed")
    monkeypatch.undo()
    phone.has_moves(1)


@pytest.fixture
def counting(served, phone):
    """The phone's form for B's hand. The photo holds 6-6, 6-3 and 3-2."""
    served.play("muggins", ["A", "B"], "A: play 6-3", "A: domino")
    phone.tap("Hand · B")
    return phone.dialog.get_by_label("Pips left")


def test_the_total_on_show_is_stored_whatever_a_photo_is_doing(
    served, phone, counting, photo, monkeypatch, caplog
):
    read = Reader.read
    gate = threading.Semaphore(1)
    monkeypatch.setattr(Reader, "read", lambda *both: gate.acquire(timeout=HUNG_SECONDS) and read(*both))
    phone.choose_file("Take a photo", photo)
    expect(counting).to_have_value("26")
    phone.choose_file("Take a photo", photo)
    expect(phone.button("OK")).to_be_disabled()
    counting.press("Enter")
    counting.fill("17")
    gate.release()
    expect(phone.button("Take a photo")).to_be_enabled()
    expect(counting).to_have_value("17")

    def full(*_):
        raise StoreError("the disk is full", full=True)

    with monkeypatch.context() as patch:
        patch.setattr(served.store, "save", full)
        phone.pick("OK")
        expect(phone.dialog).to_contain_text("Not saved: the disk is full")
    caplog.clear()
    expect(counting).to_have_value("17")
    phone.pick("OK")
    phone.has_no_dialog()
    assert served.log[2:] == ["B: hand 17"]


def test_a_doubt_points_to_its_tile_until_that_is_corrected(phone, counting, photo, monkeypatch):
    read = Reader.read

    def doubtfully(reader, picture):
        reading = read(reader, picture)
        [unclear] = [Suspect(Doubt.UNCLEAR, tile.pose) for tile in reading.tiles if tile.name == "6-3"]
        return replace(reading, doubts=frozenset({Doubt.UNCLEAR, Doubt.MISSED}), suspects=(unclear,))

    monkeypatch.setattr(Reader, "read", doubtfully)
    phone.choose_file("Take a photo", photo)
    doubted = phone.dialog.locator("button.doubted")
    expect(doubted).to_have_accessible_name("Fix 6-3")
    note = phone.dialog.get_by_text("a tile is hard to read (6-3)")
    expect(note).to_be_in_viewport()
    assert note.bounding_box()["y"] < phone.button("OK").bounding_box()["y"]
    assert phone.findings() == []
    phone.pick("Fix 6-3")
    phone.pick_tile(6, 2)
    expect(doubted).to_have_count(0)
    expect(note).to_have_count(0)
    expect(phone.dialog).to_contain_text("something looks like a tile")


def test_a_hand_that_cannot_be_is_asked_about_and_one_tile_corrected(served, phone, counting, photo):
    counting.fill("160")
    phone.pick("OK")
    expect(phone.dialog).to_contain_text("Only 159 pips are left in the set")
    phone.page.go_back()
    expect(counting).to_have_value("160")
    phone.choose_file("Take a photo", photo)
    phone.pick("Fix 3-2")
    phone.pick_tile(1, 3)
    expect(counting).to_have_value("25")
    assert phone.findings() == []
    phone.pick("OK")
    expect(phone.dialog).to_contain_text("6-3 is already on the table")
    phone.pick("Correct it")
    phone.pick_tile(6, 2)
    phone.has_no_dialog()
    assert served.log[2:] == ["B: hand 6-6 6-2 3-1"]
