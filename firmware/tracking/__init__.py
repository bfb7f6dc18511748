"""Joins what the camera sees to what the rules allow: views and a game go in, and proposals come out.

    view -> evidence -> search -> verdict -> proposals
                         |   |
                    shapes   costs

`evidence` lists the facts of the round. `search` keeps the likeliest histories that explain them, taking
the possible steps from `shapes` and their prices from `costs`. `verdict` says what to propose or ask.
`round` joins these stages, and `tracker` goes from one round to the next. docs/tracking.md has the method.

The *log* is the game's list of events. The tracker never changes it: it proposes a change, and is told the
answer. Costs are in *nats*: each one makes a history 2.7 times less likely.

A tile has three names. A *reading* is what it looks like, a *track* is one tile on the table over time,
and a *play* is an event of the log. `KnownTrack` is a track with all that the tracker has learned of it, and
`PlayId` says which play of the round is meant. A track is *tied* once it is a play, and *loose* until then.
"""

from firmware.tracking.explaining import explanation
from firmware.tracking.memory import Memory
from firmware.tracking.proposals import Answer, Ask, Notice, Proposal
from firmware.tracking.tracker import Tracker, watcher_for
from firmware.tracking.verdict import Verdict

__all__ = [
    "Answer",
    "Ask",
    "Memory",
    "Notice",
    "Proposal",
    "Tracker",
    "Verdict",
    "explanation",
    "watcher_for",
]
