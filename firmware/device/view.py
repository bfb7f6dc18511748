"""What other threads may know of the device. A view is replaced, never changed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from PIL import Image

from scoring import Game


@dataclass(frozen=True)
class View:
    game: Game | None
    """The game in play, to be copied before any change."""
    number: int | None
    """Its id in the store."""
    state: str | None
    """The JSON of /api/game."""
    picture: Image.Image
    faults: Mapping[str, str]
    """One line of English for each device that is out of use."""


def state_json(result: Mapping[str, object], provisional: bool, faults: Mapping[str, str]) -> str:
    extras = {"provisional": provisional, "faults": faults}
    return json.dumps({"file": None, **result, **{key: value for key, value in extras.items() if value}})
