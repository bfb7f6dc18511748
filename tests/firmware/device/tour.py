"""A visit to every screen. `python -m tests.firmware.device.tour` redraws the manual's pictures from it."""

import tempfile
from pathlib import Path

from PIL import Image

from firmware.camera.viewfinder import Aimed
from firmware.config.pairing import Pairing, Secret
from firmware.device.inbox import Seen
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from hardware.gpio import Key
from hardware.panel import HEIGHT, SMALL, WIDTH
from scoring import GAMES, Game
from tests.firmware.device.rig import Rig
from vision.reading.aiming import Advice, Aim, Area
from vision.watching import TableView

PICTURES = Path(__file__).resolve().parents[3] / "docs" / "screens"
PICTURED = ("en", "fr")
LONG = "Éléonore-Charlotte de la Tour d’Auvergne"
SHORT = "Inès"
_ACROSS = 3
_SCALE = 2
_GAP = 8
_CAPTION = 12


def setting_up(rig, t):
    yield "home"
    rig.choose(t("Buttons"))
    yield "buttons"
    rig.press(Key.B)
    rig.choose(t("New game"))
    yield "game"
    rig.send(f"new draw {LONG}, {SHORT}, Tom, Zoé, Omar")
    yield "who opens, five seats"
    rig.menu(t("New game"), "Muggins")
    yield "seats"
    rig.choose("3. Tom")
    yield "names"
    rig.choose(t("New name…"))
    rig.press(Key.UP, Key.UP, Key.DOWN, Key.DOWN, Key.RIGHT, Key.DOWN)
    yield "a new name"
    rig.press(Key.A)
    rig.choose(t("Continue"))
    rig.press(Key.DOWN, Key.RIGHT)
    yield "options"
    rig.send(f"new muggins {SHORT}, {LONG}")
    yield "who opens"
    rig.menu(t("Rules"), "Muggins")
    yield "rules"


def playing(rig, t):
    game = Game("muggins", [SHORT, LONG], {"target": 5000})
    plays = [f"{SHORT}: play 6-6", f"{LONG}: play 6-3", f"{SHORT}: play 3-2", "blocked"]
    film = Film(
        game,
        1,
        events=[*plays, f"{SHORT}: hand 5-4 1-0", f"{LONG}: hand 5-5 4-4 2-1"],
        disturbances=Disturbance.NONE,
    ).stills()
    frames = list(film)
    rig.begin(game)
    rig.send(f"{LONG}: adjust 1234", f"{SHORT}: adjust 2005")
    rig.choose(SHORT)
    yield "before the first tile"
    for play in film.plays[:2]:
        rig.show(frames[play.frame])
    yield "a tile waits"
    rig.press(Key.A)
    yield "confirmed"
    rig.press(Key.LEFT)
    yield "undo"
    rig.press(Key.A)
    rig.wait(3)
    yield "a question"
    rig.press(Key.A)
    rig.show(frames[film.plays[2].frame])
    rig.press(Key.A, Key.CENTRE)
    yield "menu"
    rig.choose(t("Blocked"))
    yield "waiting for a hand"
    rig.press(Key.A, Key.RIGHT, Key.UP)
    yield "a hand on the buttons"
    rig.press(Key.B)
    for hand in film.hands:
        rig.show(frames[hand.frame])
    yield "a hand as read"
    rig.press(Key.A, Key.A)
    yield "round totals"
    rig.press(Key.UP)
    yield "scores"
    rig.send(f"{LONG}: adjust 4000")
    rig.press(Key.B)
    rig.wait(2)
    yield "winner"


def correcting(rig, t):
    rig.send(
        f"new muggins {SHORT}, {LONG}, Tom, Zoé",
        f"{SHORT}: play 6-6",
        f"{LONG}: play 6-3 on 6-6",
        "Tom: play 3-2 on 6-3",
    )
    yield "four seats"
    rig.press(Key.B)
    yield "first half"
    rig.choose("6")
    yield "second half"
    rig.press(Key.B, Key.B, Key.A)
    rig.choose("2", "6")
    yield "which end"
    rig.press(Key.B, Key.B)
    rig.choose("1", "1")
    yield "let it stand"
    rig.press(Key.B, Key.B, Key.B)
    rig.menu(t("Correct a play"))
    yield "the round's plays"
    rig.pick_row("6-3")
    yield "one play"
    rig.choose(t("Correct it"), "6", "5")
    yield "before it is taken"
    rig.press(Key.DOWN)
    yield "what else changes"
    rig.press(Key.A)
    yield "after a correction"
    rig.choose(t("Drop it"))
    rig.menu(t("Adjust a score"), "Tom")
    rig.press(Key.LEFT)
    yield "adjust"
    rig.send(f"new partners {SHORT}, Tom, Zoé, Omar; style=dominican", f"{SHORT}: play 6-6", "Tom: play 6-3")
    rig.send("Zoé: pass")
    rig.menu(t("Correct a play"), "Tom", t("Another player's"), "Zoé")
    yield "a late pass"
    rig.press(Key.A)
    yield "a pass that pays"
    rig.press(Key.B, Key.B, Key.B, Key.B, Key.B, Key.B)
    rig.send("Omar: play 3-1", "Omar: domino", "Tom: adjust 5")
    rig.menu(t("Other corrections"))
    yield "other corrections"


def calling(rig, t):
    rig.send(
        f"new all-threes {SHORT}, {LONG}, Tom; callouts=strict", f"{SHORT}: play 6-6", f"{LONG}: play 6-3"
    )
    yield "callouts"
    rig.press(Key.UP)
    yield "announce"
    rig.press(Key.B, Key.DOWN)
    yield "a claim waits"
    rig.wait(3)
    yield "whose claim"
    rig.choose("Tom")
    yield "claimed"
    rig.send(f"{LONG}: domino")
    rig.wait(3)
    yield "domino"
    rig.send(f"new quick-train {SHORT}, Tom; set=12", "Tom: play 12-12", "Tom: play 12-9")
    yield "trains, double-twelve"
    rig.press(Key.UP)
    yield "last tile"
    rig.send("new squeeze Tom", "Tom: deal 6-6 5-4 6-1 3-3 4-0 2-2 1-1")
    rig.wait(3)
    yield "a row"
    rig.press(Key.A)
    yield "removals"
    rig.send("new pilomino Tom, Zoé", "Tom: play star")
    yield "the star"
    rig.send("new solitaire Tom", "Tom: play 1-1", "blocked")
    rig.wait(2)
    yield "lost"


def large_tables(rig, t):
    rig.send(f"new partners {SHORT}, Tom, Zoé, Omar", f"{SHORT}: play 6-6", "Tom: play 6-1")
    rig.menu(t("New game"), t(GAMES["partners"].traits.name))
    yield "partners' seats"
    rig.send("Tom: domino", f"{SHORT}: hand 20", "Zoé: hand 4", "Omar: hand 9")
    yield "teams' totals"
    rig.send("Tom: adjust 200")
    rig.wait(2)
    yield "a team wins"
    rig.send(f"new mexican-train {SHORT}, Tom, Zoé, Omar, Léa, Sam, Noé, {LONG}")
    yield "the round's double"
    rig.send(f"new chicken-foot {SHORT}, Tom, Zoé", "start 9-9", f"{SHORT}: play 9-3")
    yield "a double to cover"
    rig.send(f"{SHORT}: domino")
    rig.press(Key.A)
    yield "a hand's total"
    rig.send(f"new tally {SHORT}, Tom, Zoé, Omar, Léa", f"{SHORT}: hand 31")
    yield "a tally"
    rig.send("Tom: hand 0", "Zoé: hand 104", "Omar: hand 17", "Léa: hand 58")
    yield "five totals"
    rig.device.inbox.put(Seen(rig.prompt.number, TableView(too_small=True)))
    rig.press(Key.A)
    rig.wait(6)
    yield "too small"


def house_rules(rig, t):
    rig.send(f"new partners {SHORT}, Tom, Zoé, Omar; style=dominican")
    rig.menu(t("New game"), t(GAMES["partners"].traits.name), t("Continue"))
    rig.press(Key.DOWN)
    yield "a style"
    rig.press(Key.DOWN)
    yield "what it chose"
    rig.choose(t("More options…"))
    yield "the rest"
    rig.press(Key.B)
    rig.choose(t("Save this table"))
    yield "saving the table"
    rig.choose(t("Our table"))
    rig.press(Key.B, Key.B, Key.B, Key.A)
    yield "a saved table"
    rig.choose(t("Our table"))
    rig.send("Tom: play 6-6", "blocked", f"{SHORT}: hand 10", "Tom: hand 14", "Zoé: hand 2", "Omar: hand 6")
    yield "a ruling"
    rig.wait(5)
    yield "the totals"
    rig.press(Key.DOWN)
    yield "why"
    rig.press(Key.B, Key.A)
    yield "the expected opener"


def evening(rig, t):
    rig.send(f"new cut-throat {SHORT}, Tom, Zoé; style=jamaica", "result Tom 1")
    rig.menu(t("Keep totals only"))
    yield "totals only"
    rig.press(Key.A)
    yield "who scored"
    rig.choose("Tom")
    yield "how much"
    rig.send(f"new mexican-train {SHORT}, Tom, Zoé")
    rig.menu(t("Result"))
    rig.press(Key.RIGHT, Key.A, Key.UP)
    yield "a number each"
    rig.press(Key.A, Key.A)
    rig.menu(t("A player joins"))
    yield "who joins"
    rig.choose(t("Seat {number}", number=4))
    yield "where"
    rig.choose("Tom")
    yield "on what score"
    rig.press(Key.A)
    rig.menu(t("End the game"))
    yield "ending"
    rig.press(Key.B, Key.B)
    rig.menu(t("New game"), t(GAMES["tally"].traits.name), t("Continue"))
    yield "no end"


def scorepad(rig, t):
    rig.choose(t("New game"))
    yield "ready-mades"
    rig.choose(t("Scorepad"))
    rig.press(Key.UP, Key.RIGHT)
    yield "a scorepad"
    rig.choose(t("Start"))
    rig.send(f"result {t('Us')} 35", f"result {t('Them')} 60")
    yield "best of three"
    rig.press(Key.UP, Key.DOWN)
    yield "still needed"
    rig.press(Key.DOWN)
    yield "games won"
    rig.press(Key.B)
    rig.menu(t("Change a name"))
    yield "whose name"
    rig.press(Key.B, Key.B)
    rig.send(f"result {t('Them')} 45")
    rig.wait(2)
    yield "a game won"
    rig.press(Key.DOWN)
    yield "the best round"
    rig.press(Key.B, Key.A)
    rig.send(f"result {t('Them')} 100")
    rig.wait(2)
    yield "the series won"
    rig.press(Key.B)
    rig.choose("Texas 42", t("Start"))
    rig.press(Key.A)
    rig.choose(t("Us"))
    yield "marks"
    rig.send(f"new cut-throat {SHORT}, Tom; style=jamaica", "result Tom 1", f"result {SHORT} 1")
    rig.menu(t("Result"), "Tom")
    yield "worth two"
    twelve = ", ".join([SHORT, *"ABCDEFGHIJK"])
    rig.send(f"new mexican-train {twelve}; set=15", "start 15-15", f"{SHORT}: play 15-14")
    yield "twelve, double-15"


def looking_after(rig, t):
    rig.send(f"new block {SHORT}, {LONG}", "new bergen Tom, Zoé", "Tom: play 4-4")
    rig.menu(t("Earlier games"))
    yield "earlier games"
    rig.choose(t(GAMES["block"].traits.name))
    rig.press(Key.DOWN)
    yield "an earlier game"
    rig.press(Key.B, Key.B)
    rig.choose(t("Settings"))
    yield "settings"
    rig.press(Key.B, Key.B)
    rig.cable.unplug()
    rig.wait(1)
    yield "a fault"
    rig.menu(t("Shut down"))
    yield "shut down"
    rig.press(Key.A)
    yield "goodbye"


def away(rig, t):
    secret = Secret("402913", "an-example-of-a-key-")
    rig.console.pairing = Pairing("10.42.0.1", 8080, secret)
    rig.nmcli.country = False
    rig.choose("Wi-Fi")
    rig.wait(5)
    yield "no country"
    rig.nmcli.country = True
    rig.nmcli.home = "Chez Inès"
    rig.wait(20)
    yield "at home"
    rig.press(Key.A)
    yield "to join its network"
    rig.press(Key.DOWN)
    yield "to open the page"
    rig.press(Key.DOWN)
    yield "to type instead"
    rig.press(Key.B)
    yield "the way back"


def aiming(rig, t):
    rig.choose(t("Settings"), t("Aim the camera"))
    yield "no picture"
    corners = ((0.2, 0.2), (0.8, 0.22), (0.22, 0.75), (0.78, 0.77))
    for advice in Advice:
        places = corners if advice in (Advice.LOWER, Advice.HIGHER, Advice.READY) else ()
        rig.console.viewfinder.seen = Aimed(Aim(advice, places, Area(0.12, 0.1, 0.9, 0.9)), None)
        rig.settle()
        yield advice.name.lower().replace("_", " ")
    rig.press(Key.DOWN)
    yield "a limited area"


CHAPTERS = {
    each.__name__.replace("_", "-"): each
    for each in (
        setting_up,
        playing,
        correcting,
        calling,
        large_tables,
        house_rules,
        evening,
        scorepad,
        looking_after,
        away,
        aiming,
    )
}


def visit(rig, chapter):
    """Each screen's caption, its page, and its picture as decoded from the panel's bus."""
    return [(caption, rig.page, rig.bus.picture()) for caption in CHAPTERS[chapter](rig, rig.console.t)]


def contact_sheet(screens):
    width, height = WIDTH + _GAP, HEIGHT + _CAPTION + _GAP
    sheet = Image.new("L", (_ACROSS * width + _GAP, -(-len(screens) // _ACROSS) * height + _GAP // 2), 200)
    for place, (caption, _, picture) in enumerate(screens):
        x, y = _GAP + place % _ACROSS * width, _GAP // 2 + place // _ACROSS * height
        SMALL.draw(sheet, (x, y + 1), caption, lit=False)
        sheet.paste(picture, (x, y + _CAPTION))
    return sheet.resize((sheet.width * _SCALE, sheet.height * _SCALE), Image.Resampling.NEAREST)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for language in PICTURED:
        for chapter in CHAPTERS:
            with tempfile.TemporaryDirectory() as folder:
                rig = Rig(Path(folder), language=language, wifi=chapter == "away")
                contact_sheet(visit(rig, chapter)).save(PICTURES / f"{chapter}.{language}.png", optimize=True)
                rig.close()
