"""Games on disk: each action is durable before its call returns."""

from firmware.store.archive import Archive
from firmware.store.errors import StoreError
from firmware.store.games import Store
from firmware.store.rows import Action, StoredGame
from firmware.store.standings import Standing

__all__ = ["Action", "Archive", "Standing", "Store", "StoreError", "StoredGame"]
