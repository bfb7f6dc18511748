"""The manual's pictures are the reference images."""

import ast
from pathlib import Path
from string import Formatter

import pytest
from PIL import Image

import firmware
from firmware.screens import wording
from firmware.screens.drawing import hint_lines, hints_width
from firmware.tracking import Ask, Notice
from firmware.translations import LANGUAGES, catalogue
from hardware.panel import WIDTH
from scoring import Kind, Reason
from tests.firmware.device.tour import CHAPTERS, PICTURES, contact_sheet, visit
from vision.reading.aiming import Advice


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_screens_match_their_pictures(make_rig, chapter, language):
    screens = visit(make_rig(language=language), chapter)
    for caption, page, _ in screens:
        assert max(hints_width(page.keys), hints_width(page.arrows)) <= WIDTH, caption
    with Image.open(PICTURES / f"{chapter}.{language}.png") as reference:
        same = contact_sheet(screens).tobytes() == reference.tobytes()
    assert same, "if the change is meant, run python -m tests.firmware.device.tour and look at the pictures"


def phrases():
    tables = (
        "KINDS",
        "QUESTIONS",
        "NOTICES",
        "FAULTS",
        "ADVICE",
        "ADVICE_HINTS",
        "REFUSALS",
        "OPTIONS",
        "VALUES",
    )
    found = {phrase for table in tables for phrase in getattr(wording, table).values()}
    for file in Path(firmware.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "t":
                found |= {argument.value for argument in node.args if isinstance(argument, ast.Constant)}
    return found


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_phrase_has_its_french_with_the_same_blanks():
    french = catalogue("fr")
    assert set(french) == phrases()
    assert all(blanks(english) == blanks(text) for english, text in french.items())


def test_every_refusal_of_the_rules_has_its_french():
    french = catalogue("fr", "-reasons")
    assert set(french) == {reason.name for reason in Reason if reason not in wording.REFUSALS}
    assert [
        name for name, text in french.items() if blanks(text) - blanks(Reason[name].value) - {"tiles"}
    ] == []


def test_every_piece_of_advice_has_a_hint_that_fits():
    assert set(wording.ADVICE) == set(wording.ADVICE_HINTS) == set(Advice)
    for hint in wording.ADVICE_HINTS.values():
        assert max(len(hint_lines(hint)), len(hint_lines(catalogue("fr")[hint]))) <= 3


def test_every_event_question_and_notice_has_a_phrase():
    assert (set(wording.KINDS), set(wording.QUESTIONS), set(wording.NOTICES)) == (
        set(Kind),
        set(Ask),
        set(Notice),
    )
