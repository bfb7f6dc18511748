"""The menu behind the joystick's centre: all that the table offers now, then the rest."""

from functools import partial

from firmware.panel.console import Console
from firmware.panel.forms import ask_undo, take_up
from firmware.panel.home import home_items
from firmware.panel.pages import Page
from firmware.panel.widgets import Item, Menu, Sheets, table_pages, text_pages
from firmware.table import Offer, Role
from firmware.table.hints import every_side, side_name, unwon_blocks
from firmware.translations.explaining import cause_phrase, score_phrase
from scoring import Goal


def open_menu(console: Console) -> None:
    t, prompt = console.t, console.prompt

    def item(offer: Offer, label: str = "") -> Item:
        choose = partial(ask_undo, console) if offer.role is Role.UNDO else partial(take_up, console, offer)
        return Item(
            label or t(offer.label), choose, (offer.player or "")[:9] if offer.role is Role.MOVE else ""
        )

    def offered(*roles: Role) -> list[Item]:
        return [item(offer) for offer in prompt.offers if offer.role in roles]

    answers = prompt.question.answers if prompt.question and prompt.reading else ()
    items = [item(offer, t("Ignore the reading")) for offer in answers if offer.role is Role.IGNORE]
    items += offered(Role.RETURN, Role.MOVE, Role.COUNT)
    if answers and (entry := prompt.offer(Role.ENTER)):
        items.append(item(entry, t("Enter by hand")))
    items += offered(Role.UNDO, Role.REDO, Role.AMEND)
    if prompt.game.traits.goal is not Goal.NO_POINTS:
        items.append(Item(t("Scores"), partial(show_scores, console)))
        items.append(Item(t("Why these points"), partial(show_reasons, console)))
    items += offered(Role.EVENING)
    console.open(Menu(console, t("Menu"), [*items, *home_items(console)]))


def show_scores(console: Console) -> None:
    def pages() -> list[Page]:
        game, t = console.prompt.game, console.t
        tables = [(t("Scores"), game.scores)]
        tables += [(t("Round {number}", number=each.number), each.points) for each in reversed(game.rounds)]
        sides = [(side_name(team), team[0]) for team in every_side(game)]
        return [
            page
            for title, points in tables
            for page in table_pages(title, [(side, str(points[name])) for side, name in sides])
        ]

    console.open(Sheets(console, pages))


def show_reasons(console: Console) -> None:
    """Every award, the latest event's first."""
    game, t = console.prompt.game, console.t
    unwon, pages = unwon_blocks(game), []
    for step in reversed(game.steps):
        title = t("Round {number}", number=step.round)
        for name, score in step.awards:
            pages += text_pages(f"{score.points:+} {name}", t(score_phrase(score)))
        pages += text_pages(title, t(cause_phrase(unwon.pop(step.round)))) if step.round in unwon else []
    console.open(Sheets(console, lambda: pages)) if pages else console.say(t("No points"))
