"""A rig driven as the page drives it: by its JSON and its commands, with no server and no browser."""

import json

import msgspec
from msgspec import to_builtins

from firmware.translations import Translator
from firmware.web import play
from firmware.web.messages import decode
from firmware.web.replies import EXPECTED, explanation


class Taps:
    """A reply is {"done": True}, {"form": FORM}, or a refusal's {"error": ..., "said": ...}."""

    def __init__(self, rig, language="en"):
        self.rig = rig
        self.t = Translator(language)

    def live(self):
        return _sent(to_builtins(play.table(self.t, self.rig.device.view)))

    def choose(self, key, *answers):
        return self._send(key=key, answers=answers)

    def agree(self, key, *answers):
        """Give these answers, and then say yes to what the correction would do."""
        return self.choose(key, *answers, self.choose(key, *answers)["form"]["yes"]["answer"])

    def begin(self, game, players, options=()):
        """`options` are texts of the form KEY=VALUE."""
        return self._send(game=game, players=players, options=options)

    def _send(self, **values):
        try:
            outcome = self.rig.device.host.handle(decode(json.dumps(values).encode(), play.Tap).command())
            self.rig.settle()
            return _sent(to_builtins(play.reply(self.t, outcome)))
        except EXPECTED as error:
            return msgspec.to_builtins(explanation(self.t, error))


def _sent(values):
    return json.loads(json.dumps(values))


def key_of(table, label, player=None):
    """The key of the first answer or offer with this label, or of this player's."""
    answers = table["question"]["answers"] if table["question"] else []
    offers = (each for each in [*answers, *table["offers"]] if each["role"] != "seat")
    return next(each["key"] for each in offers if each["label"] == label and player in (None, each["player"]))
