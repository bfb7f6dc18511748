"""Whether a video file is whole, by the lengths that it declares.

FFmpeg reads what is there and stops as if the film had ended, and its frame count is often only a guess.
"""

import os
from collections.abc import Callable
from typing import BinaryIO

_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_TS_PACKET = 188
_TS_SYNC = 0x47
_MOST_PARTS = 100_000


def is_cut_short(file: BinaryIO) -> bool:
    """True if the file ends before it says it does. False where its format does not say."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(3 * _TS_PACKET)
    if head.startswith(b"RIFF") and head[8:12] == b"AVI ":
        return _overruns(file, size, _riff_length)
    if head[4:8] in _MP4_FIRST_BOXES:
        return _overruns(file, size, _box_length)
    if head.startswith(_MATROSKA):
        return _overruns(file, size, _element_length)
    if head[::_TS_PACKET] == bytes([_TS_SYNC] * 3):
        return size % _TS_PACKET != 0
    if head.startswith(b"\xff\xd8\xff"):
        file.seek(max(size - 64, 0))
        return not file.read().rstrip(b"\0").endswith(b"\xff\xd9")
    return False


def _overruns(file: BinaryIO, size: int, length_of: Callable[[bytes], int | None]) -> bool:
    """Walk the top-level parts. A length of None is unknown, or a trailer that is no part at all."""
    offset = 0
    for _ in range(_MOST_PARTS):
        if offset >= size:
            break
        file.seek(offset)
        length = length_of(file.read(16).ljust(16, b"\0"))
        if length is None:
            break
        offset += length
    return offset > size


def _riff_length(header: bytes) -> int | None:
    length = int.from_bytes(header[4:8], "little")
    return length + 8 if header.startswith(b"RIFF") and length not in (0, 0xFFFFFFFF) else None


def _box_length(header: bytes) -> int | None:
    length = int.from_bytes(header[:4])
    if length == 1:
        length = int.from_bytes(header[8:16])
    return length if length >= 8 and header[4:8] in (*_MP4_FIRST_BOXES, b"moof", b"sidx", b"uuid") else None


def _element_length(header: bytes) -> int | None:
    if header[:4] not in (_MATROSKA, _MATROSKA_SEGMENT) or not header[4]:
        return None
    width = 9 - header[4].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(header[4 : 4 + width]) & unknown
    return None if length == unknown else 4 + width + length
