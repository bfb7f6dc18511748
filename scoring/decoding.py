"""From the bytes that an editor saved to lines of text."""

import codecs

from scoring.errors import Reason, RecordError

LARGEST_RECORD = 1_000_000

# UTF-32 comes first, as its little-endian mark begins like that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding is None:
        # Line by line, as a second program may have added to the file in another encoding.
        return "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_split(data[: error.start].decode(encoding, errors="replace")))
        raise RecordError(Reason.ENCODING, line) from None


def _unmarked_utf16(data: bytes) -> str | None:
    """UTF-16 shows by the zero byte beside each Latin letter."""
    text = data.rstrip(b"\0")
    even, odd = text[0::2].count(0), text[1::2].count(0)
    if max(even, odd) * 10 <= len(text):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="surrogateescape")
