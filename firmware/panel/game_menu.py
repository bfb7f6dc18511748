"""The menu behind the joystick's centre: all that the table offers now, then the rest."""

from functools import partial

from firmware.panel.console import Console
from firmware.panel.forms import ask_undo, take_up
from firmware.panel.home import home_items
from firmware.panel.pages import Page, side_rows
from firmware.panel.widgets import Item, Menu, Sheets, table_pages
from firmware.table import Offer, Role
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
    items += offered(Role.MOVE, Role.COUNT)
    if answers and (entry := prompt.offer(Role.ENTER)):
        items.append(item(entry, t("Enter by hand")))
    items += offered(Role.UNDO, Role.REDO, Role.AMEND)
    if prompt.game.traits.goal is not Goal.NO_POINTS:
        items.append(Item(t("Scores"), partial(show_scores, console)))
    console.open(Menu(console, t("Menu"), [*items, *home_items(console)]))


def show_scores(console: Console) -> None:
    def pages() -> list[Page]:
        game, t = console.prompt.game, console.t
        found = table_pages(t("Scores"), side_rows(game, game.scores))
        for each in reversed(game.rounds):
            found += table_pages(t("Round {number}", number=each.number), side_rows(game, each.points))
        return found

    console.open(Sheets(console, pages))
