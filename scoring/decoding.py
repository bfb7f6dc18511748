"""From the bytes that an editor saved to lines of text."""

import math

from charset_normalizer import CharsetMatch, from_bytes

from scoring.errors import Reason, RecordError

LARGEST_RECORD = 1_000_000

# In order of preference. Latin-1 reads any byte, so that a damaged one is reported at its line.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
_PADDING = "\x1a\0"  # The end-of-file mark of DOS, and what fills a last block.


def record_lines(record: bytes | str) -> list[str]:
    """Raises RecordError for a record that is too large or is no text."""
    data = record.encode(errors="surrogatepass") if isinstance(record, str) else record
    if len(data) > LARGEST_RECORD:
        raise RecordError(Reason.RECORD_SIZE)
    text = (record if isinstance(record, str) else _decode(data)).rstrip(_PADDING)
    if "\0" in text:
        raise RecordError(Reason.ENCODING, len(_split(text[: text.index("\0")])))
    return _split(text)


def _split(text: str) -> list[str]:
    # Not splitlines(), which also breaks where editors do not, and so would shift the line numbers.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _decode(data: bytes) -> str:
    """The reading in the most preferred encoding, of those in which the header can be seen if there are any.

    The library's own choice goes by likeness to prose, and misreads short records that are full of accents.
    """

    def rank(reading: CharsetMatch) -> tuple[bool, int]:
        lacks_header = "players" not in str(reading).lower()
        return lacks_header, _ENCODINGS.index(reading.encoding)

    readings = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    return str(min(readings, key=rank))
