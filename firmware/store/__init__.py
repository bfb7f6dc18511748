"""Games on disk: each action is durable before its call returns."""

from firmware.store.archive import Archive
from firmware.store.dates import Period
from firmware.store.errors import StoreError
from firmware.store.games import Store
from firmware.store.memory import TableMemory
from firmware.store.results import Result
from firmware.store.rows import Action, StoredGame
from firmware.store.standings import Standing, Standings

__all__ = [
    "Action",
    "Archive",
    "Period",
    "Result",
    "Standing",
    "Standings",
    "Store",
    "StoreError",
    "StoredGame",
    "TableMemory",
]
