"""The manual's examples run, and it names every game, every option and every public name."""

import doctest
import re
from pathlib import Path

import pytest

import scoring
from scoring import GAMES, Game, Why, read_record

DOCS = Path(__file__).resolve().parents[2] / "docs"


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def test_the_library_examples_run():
    names = {}
    for source in blocks("library.md", "python"):
        exec(source, names)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks("library.md", "pycon")), names, "", "", 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted
    assert not result.failed


def test_the_example_record_scores_as_the_manual_says():
    assert read_record(blocks("record.md", "text")[0]).scores == {"Inès": 10, "Tom": 19}


@pytest.mark.parametrize("name", GAMES)
def test_the_manual_lists_every_game_with_its_players_and_its_options(name):
    manual = text_of("games.md")
    traits = GAMES[name].traits
    fewest = min(traits.deal)
    most = max(traits.deal)
    players = str(most) if fewest == most else f"{fewest}\N{EN DASH}{most}"
    assert f"| `{name}` | {players} |" in manual

    quoted = " ".join(re.findall(r"`([^`\n]+)`", manual))
    words = set(re.split(r"[ =]", quoted))
    for key, option in traits.options.items():
        assert key in words
        assert {choice for choice in option.choices if isinstance(choice, str)} <= words


def listed(heading):
    """The names in the first column of the library's tables with this heading."""
    tables = re.findall(rf"^\| {heading} \|.*?\n\n", text_of("library.md"), re.DOTALL | re.MULTILINE)
    cells = re.findall(r"^\|(.*?)\|", "".join(tables), re.MULTILINE)
    return set(re.findall(r"`(\w+)", " ".join(cells)))


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_library_page_lists_exactly_what_is_public():
    game = Game("muggins", "A, B")
    assert listed("Name") | listed("Error") == set(scoring.__all__)
    assert listed("Member") == public(game)
    assert listed("Field") == public(game.traits)
    assert listed("Why") == set(Why.__members__)
