"""Follows the tiles on a live table from frame to frame, reading only what changed."""

from vision.watching.view import Marker, Sight, TableView, Track
from vision.watching.watcher import Watcher

__all__ = ["Marker", "Sight", "TableView", "Track", "Watcher"]
