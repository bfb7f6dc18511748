import unicodedata

import numpy as np
import pytest
from PIL import Image

from hardware.panel import LARGE, SMALL, to_text

FRENCH = "àâæçéèêëîïôœùûüÿÀÂÆÇÉÈÊËÎÏÔŒÙÛÜŸ«»’…←→↑↓"


def written(font, text):
    image = Image.new("L", (128, 64))
    font.draw(image, (0, 0), text)
    return image


@pytest.mark.parametrize("font", [SMALL, LARGE])
def test_every_french_character_has_its_own_crisp_shape(font):
    characters = FRENCH + "aceiouyACEIOUY中"
    shapes = {written(font, character).tobytes() for character in characters}
    assert len(shapes) == len(characters)
    assert set(b"".join(shapes)) == {0, 255}
    assert [c for c in characters if not font.has(c)] == ["中"]


def test_accents_in_either_form_and_french_spaces_take_one_cell():
    typed = unicodedata.normalize("NFD", "Zoé\u202f!")
    assert written(SMALL, typed) == written(SMALL, "Zoé !")
    assert SMALL.measure(typed) == 5 * SMALL.width


def test_a_letter_that_the_font_lacks_loses_only_its_accent():
    assert not SMALL.has("ǹ")
    assert written(SMALL, "ǹ") == written(SMALL, "n")


@pytest.mark.parametrize("font", [SMALL, LARGE])
@pytest.mark.parametrize(
    ("name", "cells"),
    [("Дарья", "Дарья"), ("Νίκος", "Νίκος"), ("李明", "LiMing"), ("محمد", "mhmd"), ("דן", "dn")],
)
def test_a_name_is_drawn_in_its_own_letters_or_else_in_latin_ones(font, name, cells):
    assert (font.fit(name, 128), all(map(font.has, cells))) == (cells, True)
    assert written(font, name) == written(font, cells)


@pytest.mark.parametrize(("pixels", "fitted"), [(48, "Jean-Luc"), (47, "Jean-L…"), (6, "…"), (5, "")])
def test_long_text_is_cut_to_fit(pixels, fitted):
    assert SMALL.fit("Jean-Luc", pixels) == fitted


def test_dark_text():
    plain = np.asarray(written(LARGE, "25"))
    bar = Image.new("1", (128, 64), "white")
    LARGE.draw(bar, (0, 0), "25", lit=False)
    assert np.array_equal(bar, plain == 0)


def test_half_blocks_and_braille():
    picture = Image.fromarray(np.array([[c == "#" for c in row] for row in ("#.#.", "#..#", "....", ".#..")]))
    assert to_text(picture, columns=4) == "█ ▀▄\n ▄  "
    dots = [unicodedata.name(c).removeprefix("BRAILLE PATTERN ") for c in to_text(picture, columns=3)]
    assert dots == ["DOTS-128", "DOTS-15"]


@pytest.mark.parametrize(("columns", "width", "rows"), [(None, 128, 32), (80, 64, 16)])
def test_the_panel_in_a_terminal(columns, width, rows):
    lines = to_text(Image.new("1", (128, 64)), columns=columns).split("\n")
    assert [len(line) for line in lines] == [width] * rows
