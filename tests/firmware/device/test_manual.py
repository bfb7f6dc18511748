"""The manual lists exactly the commands and flags that releases must keep, and all that it cites exists."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from firmware.cli.app import app
from scoring import COMMON_RULES, COMMON_RULINGS, GAMES

PROJECT = Path(__file__).resolve().parents[3]
DOCS = PROJECT / "docs"
GUIDES = [*DOCS.glob("*.md"), PROJECT / "hardware/drawings/parts.md"]
PAGES = [*GUIDES, *PROJECT.glob("*.md")]


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, {word for each in command.params for word in each.opts if word[:2] == "--"}


def test_the_manual_lists_every_command_with_every_flag_and_no_other():
    table = text_of(DOCS / "commands.md").partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| `([a-z ]+) ([^`]*)`", table)
    assert {name: set(re.findall(r"--[a-z-]+", rest)) for name, rest in rows} == dict(
        commands(get_command(app))
    )


@pytest.mark.parametrize("name", GAMES)
def test_the_command_to_which_the_manual_sends_players_states_every_rule_and_ruling(name):
    printed = "".join(CliRunner().invoke(app, ["games", name]).stdout.split())
    traits = GAMES[name].traits
    sentences = (*COMMON_RULES, *COMMON_RULINGS, *traits.rules, *traits.rulings)
    assert [sentence for sentence in sentences if "".join(sentence.split()) not in printed] == []


def shell_lines():
    for page in PAGES:
        for block in re.findall(r"```sh\n(.*?)```", text_of(page), re.DOTALL):
            yield from block.splitlines()


def test_the_command_line_accepts_each_example():
    group = get_command(app)
    examples = [line.partition("dominoscope ")[2] for line in shell_lines() if "dominoscope " in line]
    assert examples
    for example in examples:
        name, *words = shlex.split(example, comments=True)
        # This raises on an unknown flag or a missing argument, and runs nothing.
        group.commands[name].make_context(name, words)


def cited(pattern):
    found = {name for page in PAGES for name in re.findall(pattern, text_of(page))}
    assert found
    return found


def test_every_make_target_that_the_manual_cites_exists():
    targets = re.findall(r"(?m)^([a-z0-9-]+):", text_of(PROJECT / "Makefile"))
    assert cited(r"(?m)(?:`|^)make ([a-z0-9-]+)") <= set(targets)


def test_every_module_that_the_manual_runs_exists():
    modules = cited(r"python -m ([a-z_.]*[a-z])[ `\n]")
    assert [module for module in modules if find_spec(module) is None] == []


def links(page):
    """The file and the anchor of each link within the project."""
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", text_of(page)):
        target = page.parent / file if file else page
        yield target, anchor


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_of_the_manual_leads_somewhere():
    broken = []
    for page in PAGES:
        for target, anchor in links(page):
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {target.name}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(PROJECT / "README.md")}
    assert set(GUIDES) <= linked
