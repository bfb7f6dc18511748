"""What other threads may know of the device. A view is replaced, never changed."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import Image

from firmware.device.keeper import Keeper
from firmware.device.referee import Referee
from firmware.tracking import Notice, Proposal
from scoring import Event, Game, Kind


class Calling(NamedTuple):
    """A callout that has not counted yet."""

    kind: Kind
    player: str | None
    callers: tuple[str, ...]
    """Who may have made it, when that must be asked."""


@dataclass(frozen=True)
class Pending:
    """What the table has beyond the log. The fields are the keeper's."""

    revision: int = 0
    proposal: Proposal | None = None
    held: tuple[Event, ...] = ()
    calls: tuple[Calling, ...] = ()
    notices: tuple[Notice, ...] = ()
    credited: str | None = None
    needs_opener: bool = False
    provisional: bool = False
    can_undo: bool = False

    @classmethod
    def of(cls, keeper: Keeper, referee: Referee) -> "Pending":
        if keeper.match is None:
            return cls(keeper.revision)
        return cls(
            keeper.revision,
            keeper.proposal,
            keeper.now.held,
            tuple(Calling(call.kind, call.player, call.callers) for call in referee.calls),
            keeper.sight.notices,
            keeper.credited,
            keeper.needs_opener,
            keeper.provisional,
            keeper.match.can_undo,
        )


@dataclass(frozen=True)
class View:
    game: Game | None
    """The game in play, to be copied before any change."""
    number: int | None
    """Its id in the store."""
    state: str | None
    """The JSON of /api/game."""
    picture: Image.Image = field(compare=False)
    """The panel, with any PIN or QR code blanked."""
    faults: Mapping[str, str]
    """One line of English for each device that is out of use."""
    pending: Pending = field(default_factory=Pending)


def state_json(result: Mapping[str, object], provisional: bool, faults: Mapping[str, str]) -> str:
    extras = {"provisional": provisional, "faults": faults}
    return json.dumps({"file": None, **result, **{key: value for key, value in extras.items() if value}})
