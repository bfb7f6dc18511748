"""Follows the tiles on a live table from frame to frame, reading only what changed."""

from vision.watching.view import Marker, TableView, Track, Visibility
from vision.watching.watcher import Watcher

__all__ = ["Marker", "TableView", "Track", "Visibility", "Watcher"]
