"""The device: the table, its front ends, the store and the command line."""

from pathlib import Path

CATALOGUES = {file.stem: file for file in sorted(Path(__file__).with_name("translations").glob("*.po"))}
"""By language. Both the settings and the translations need the list, and neither may import the other."""
