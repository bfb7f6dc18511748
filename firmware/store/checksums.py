"""A row's checksum: the CRC-32 of its other columns, as UTF-8 text with a unit separator between them."""

import zlib
from collections.abc import Sequence
from typing import Any

from firmware.store.errors import DamageError

Row = tuple[Any, ...]


def checksum(values: Sequence[object], previous: int = 0) -> int:
    """Given the `previous` checksum of a chain, the result covers the whole chain."""
    text = "\x1f".join(map(str, values))
    return zlib.crc32(text.encode(errors="surrogateescape"), previous)


def sealed(values: Row) -> Row:
    """The row with its checksum as a last column."""
    return *values, checksum(values)


def unsealed(row: Row) -> Row:
    """The row less its checksum. Raises DamageError."""
    values = row[:-1]
    if checksum(values) != row[-1]:
        raise DamageError("a row fails its checksum")
    return values
