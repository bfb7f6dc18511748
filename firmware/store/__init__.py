"""Games on disk: each action is durable before its call returns."""

from firmware.store.database import StoreError
from firmware.store.games import Action, Store, StoredGame

__all__ = ["Action", "Store", "StoreError", "StoredGame"]
