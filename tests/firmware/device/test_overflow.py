"""No words are cut or run off the panel, in any language. Only a name may be cut."""

import ast
import re
from collections import defaultdict

import pytest

from firmware.panel import drawing
from firmware.panel.drawing import draw, hint_lines, hints_width, wrapped
from firmware.panel.pages import ROWS, Display, ListPage, PadPage, QrPage, TextPage
from firmware.table import prompts
from firmware.table.questions import QUESTIONS
from firmware.tracking import Ask
from firmware.translations import LANGUAGES, Phrase, Translator, advice, explaining, wording
from hardware.gpio import Key
from hardware.panel import HEIGHT, WIDTH, Font
from scoring import GAMES, Kind, Why
from tests.firmware.device import tour
from tests.firmware.translations.catalogues import SOURCE

NAME = "Amélie"
_NAMES = re.compile(rf"(?:{NAME}|{tour.SHORT}|Tom|Zoé|Omar|Léa|Sam|Noé|[&, ])+")
_BLANKS = defaultdict(lambda: "12-11", dict.fromkeys(("name", "names", "player", "owner", "other"), NAME))
_BLANKS |= dict.fromkeys(("number", "other_number", "count", "total", "most", "points", "seat", "limit"), 99)
_PARAGRAPHS = {
    "All is well again",
    "Best of {games}: {count}",
    "Count from a photo",
    "Or count the losers' tiles",
    "Passes: {counts}",
    "Round {number} goes to {name}",
    "The series goes to {name}, {count}",
    "Two teams and a target",
    "{name} +{points} with {tile}",
    "{name} in round {number}, by {points}",
    "{name} went out",
    "{pips} pips make {points}",
    "Back to game {number}",
    "Draw a tile, {name}",
    "Later rounds whose points change: {count}",
    "Lay a tile in each corner of the area",
    "No points now: {event}",
    "Not saved: the disk is full",
    "Only {most} pips are left in the set",
    "The old file is kept as {file}",
}
"""Like a sentence, these are given as many as four lines."""
_COUNTING = (
    Ask.UNCLEAR,
    Ask.WHO_WENT_OUT,
    Ask.WHOSE_HAND,
    Ask.HAND_CUT,
    Ask.HAND_SIZES,
    Ask.TILE_UNSEEN,
    Ask.TILE_GUESSED,
    Ask.HAND_UNSEEN,
)


@pytest.fixture
def faults(monkeypatch):
    """Whatever is drawn from now on and does not fit."""
    found = set()
    fit = drawing.fit_apart
    hints = drawing._Sheet.hints
    fold = drawing._folded

    def fitted(font, text, pixels, names):
        if font.measure(text) > pixels and not _NAMES.fullmatch(text):
            found.add(f"cut: {text}")
        found.update(
            f"no glyph: {each}"
            for each in set(text)
            if not (each.isascii() or each.isspace() or font.has(each))
        )
        return fit(font, text, pixels, names)

    def drawn(font, _, at, text, **__):
        if text and (at[0] < 0 or at[0] + font.measure(text) > WIDTH + 1 or at[1] > HEIGHT - 10):
            found.add(f"off the panel: {text}")

    def hinted(sheet, keys, y):
        if hints_width(keys) > WIDTH:
            found.add(f"crowded: {keys}")
        hints(sheet, keys, y)

    def folded(*row):
        if len(fold(*row)) > ROWS:
            found.add(f"too tall: {row}")
        return fold(*row)

    monkeypatch.setattr(drawing, "fit_apart", fitted)
    monkeypatch.setattr(Font, "draw", drawn)
    monkeypatch.setattr(drawing._Sheet, "hints", hinted)
    monkeypatch.setattr(drawing, "_folded", folded)
    return found


def show(page=None, banner="", alarm=False, **text):
    draw(Display(page or TextPage(**{"title": "", "keys": (), **text}), banner, alarm))


def panel_phrases():
    """Each phrase that may reach the panel, and whether it is handed straight to a banner."""
    for file in SOURCE.rglob("*.py"):
        if file.parent.name in ("web", "cli"):
            continue
        calls = [node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, ast.Call)]
        named = [(ast.unparse(call.func).split(".")[-1], call) for call in calls]
        banners = {
            n for name, call in named if name in ("say", "RefusedError", "__init__") for n in ast.walk(call)
        }
        for name, call in named:
            if name in ("t", "Phrase") and call.args and isinstance(call.args[0], ast.Constant):
                yield call.args[0].value, call in banners


def lists_of_phrases(t):
    """Every member of each list, in the place where the tour shows only one or two."""

    def filled(phrase):
        return t(
            phrase,
            **{
                blank: _BLANKS[blank]
                for blank in re.findall(r"{(\w+)}", str(getattr(phrase, "text", phrase)))
            },
        )

    for ask, phrase in QUESTIONS.items():
        show(lines=wrapped(filled(phrase), 1 if ask in _COUNTING else 2))
    for phrase in wording.REFUSALS.values():
        show(lines=wrapped(filled(phrase), 2))
    for phrase in wording.FAULTS.values():
        show(title=t(phrase), corner="1/2", alarm=True)
    for phrase in wording.KINDS.values():
        show(title=t("Illegal: {event}", event=t(phrase)))
    for why in Why:
        show(banner=filled(explaining.SCORES.get(why, why.value)))
    for phrase in prompts._NOTICES.values():
        show(banner=t(phrase))
    for traits in (rules.traits for rules in GAMES.values()):
        show(title=t(traits.name), corner="1/2")
        for call in [traits.claim] if traits.claim else [wording.KINDS[Kind.CATCH]]:
            show(arrows=(("↑", t("Say")), ("↓", t(call)), ("→", "")))
        for option in traits.options.values():
            for value in option.choices or (1000,):
                row = t(wording.OPTIONS[option.key]), t(wording.choice_phrase(option, value))
                show(ListPage(title="", rows=(row,), cursor=0, keys=()))
    show(QrPage(title=t("Phone"), modules=(), pin="000000", keys=(("↑↓", t("More")), ("B", t("Back")))))
    return filled


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_and_every_phrase_fits(make_rig, monkeypatch, faults, language):
    seen = set()
    translate = Translator.__call__

    def noted(t, phrase, /, **values):
        seen.add(phrase.text if isinstance(phrase, Phrase) else phrase)
        return translate(t, phrase, **values)

    monkeypatch.setattr(Translator, "__call__", noted)
    monkeypatch.setattr(tour, "LONG", NAME)
    for chapter in tour.CHAPTERS:
        tour.visit(make_rig(language=language, wifi=chapter == "away"), chapter)
    t = Translator(language)
    filled = lists_of_phrases(t)
    faults.update(t(hint) for hint in advice.ADVICE_HINTS.values() if len(hint_lines(t(hint))) > 3)
    # Whatever has not been seen in its place must fit the narrowest.
    for phrase, is_banner in {each for each in panel_phrases() if each[0] not in seen}:
        if is_banner or phrase.endswith(".") or phrase in _PARAGRAPHS:
            show(banner=filled(phrase))
        else:
            show(PadPage(title="", labels=((Key.UP, filled(phrase)),) * ROWS, cross=False, keys=()))
    assert not faults, "\n".join(sorted(faults))


def test_each_way_of_not_fitting_is_noticed(faults):
    show(title="A title that is much too long", banner="word " * 20, keys=(("A", "x" * 21),))
    show(ListPage(title="\U0010fffd", rows=(("word " * 20, ""),), cursor=0, keys=()))
    kinds = {fault.partition(":")[0] for fault in faults}
    assert kinds == {"cut", "crowded", "off the panel", "too tall", "no glyph"}
