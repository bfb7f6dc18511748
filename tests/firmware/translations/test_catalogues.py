from string import Formatter

import pytest

from firmware import CATALOGUES
from tests.firmware.translations.catalogues import phrases, read


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", CATALOGUES)
def test_every_phrase_is_translated_with_its_blanks_and_nothing_else_is(language):
    messages = {(each.id, each.context): each.string for each in read(language) if each.id and each.string}
    assert set(messages) == phrases(language), "run make translations, and fill in what is empty"
    for (english, _), text in messages.items():
        if english.startswith("expected "):  # A refusal of the rules may leave a detail out.
            assert blanks(text) <= blanks(english) | {"tiles"}, english
        else:
            assert blanks(text) == blanks(english), english
