"""The same things done on the panel, on the page and down the serial link."""

from firmware.panel.rounds import Totals
from firmware.panel.widgets import Card, Pad
from firmware.table import Topic
from firmware.translations.wording import kind_phrase
from hardware.gpio import Key
from scoring import Kind
from tests.firmware.device.fingers import enter_tile
from tests.firmware.web.taps import Taps, key_of

CALLS = (Kind.ANNOUNCE, Kind.CLAIM, Kind.WARN, Kind.CATCH)


class Panel:
    def __init__(self, rig):
        self.rig = rig

    def open(self, player):
        self.rig.press(1 + self.rig.game.players.index(player))

    def enter(self, event):
        rig = self.rig
        if event.kind not in CALLS:
            return rig.enter(event)
        rig.press(1 + rig.game.players.index(event.player))
        return rig.choose(str(event.number)) if event.number else None

    def undo(self):
        if self.rig.topic is Topic.HELD:
            self.rig.choose("Undo the change")
        else:
            self.rig.menu("Undo")
        self.rig.press(Key.A)

    def redo(self):
        self.rig.menu("Redo")

    def fix(self, at, play):
        self._row(at, "Correct it")
        self.rig.do(enter_tile(self.rig.device, play.tile))
        if self._is_picking():
            self.rig.place(play)
        self.rig.agree()

    def give(self, at, player):
        self._row(at, "Another player's")
        if self._is_picking():
            self.rig.choose(player)
        if isinstance(self.rig.console.top, Card):
            self.rig.press(Key.A)  # A later pass stays where it is.
        self.rig.agree()

    def _is_picking(self):
        return bool(self.rig.console.stack) and isinstance(self.rig.console.top, Pad)

    def _row(self, at, way):
        rig = self.rig
        if isinstance(rig.console.front, Totals):
            rig.press(Key.A)
        rig.menu("Correct a play")
        rig.press(*[Key.DOWN] * sum(event.kind is Kind.PLAY for event in rig.game.events[at + 1 :]), Key.A)
        rig.choose(way)


class Page:
    def __init__(self, rig):
        self.rig = rig
        self._taps = Taps(rig)

    def open(self, player):
        self._tap(player)

    def enter(self, event):
        label = str(kind_phrase(self.rig.game, event.kind))
        if event.kind is Kind.START:
            return self._tap(f"{label} {event.tile}")
        if event.kind is Kind.PLAY:
            return self._tap(label, event.player, *self._laying(event))
        total = [str(self.rig.game.hand_value(event))] if event.kind is Kind.HAND else []
        self._tap(label, event.player, *total)
        return self._tap(str(event.number)) if event.kind is Kind.ANNOUNCE else None

    def undo(self):
        self._tap("Undo")

    def redo(self):
        self._tap("Redo")

    def fix(self, at, play):
        self._fill(self.rig.prompt.fixes[at].key, "Correct it", *self._laying(play))

    def give(self, at, player):
        whose = [player] if len(self.rig.game.seated) > 2 else []
        self._fill(self.rig.prompt.fixes[at].key, "Another player's", *whose, "No")

    def _laying(self, play):
        return str(play.tile), str(play.on)

    def _tap(self, label, player=None, *wanted):
        self._fill(key_of(self._taps.live(), label, player), *wanted)

    def _fill(self, key, *wanted):
        """Give these for as long as something is asked. Of a list, take the first that begins so."""
        answers = []
        wanted = list(wanted)
        while form := (reply := self._taps.choose(key, *answers)).get("form"):
            answer = form["yes"]["answer"] if form["kind"] == "review" else wanted.pop(0)
            offered = [c["answer"] for c in form.get("choices", ()) if c["label"].startswith(answer)]
            answers.append(offered[0] if offered else answer)
        assert reply == {"done": True}


class Serial:
    """It has no corrections, so it takes lines back and sends them again."""

    def __init__(self, rig):
        self.rig = rig

    def open(self, player):
        """Each line names its player."""

    def enter(self, event):
        self.rig.send(str(event))

    def undo(self):
        self.rig.send("undo")

    def fix(self, at, play):
        assert at == len(self.rig.log) - 1
        self.rig.send("undo", str(play))
