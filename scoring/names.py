"""What a player may be called, and how typed text is matched to a name."""

import re
import unicodedata
from collections.abc import Iterable

from scoring.errors import Reason, SetupError

LONGEST_NAME = 40

# Editors and web pages leave these behind, and nobody can see them.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))

# These join the parts of one emoji or one word, and so are printable wherever they have something to join.
_JOINERS = re.compile(
    r"(?<=[^\x00-\x7f\u200c\u200d])[\u200c\u200d](?=[^\x00-\x7f])"  # a family, or letters of Persian
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]+\U000e007f"  # the flag of Scotland
)

DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_LOOKALIKES = DASHES | dict.fromkeys([0x2018, 0x2019, 0x02BC], "'")


def tidy(text: str) -> str:
    """The text with single plain spaces between its words and nothing around them."""
    return " ".join((text if text.isascii() else text.translate(_INVISIBLE)).split())


def name_key(name: str) -> str:
    """What all spellings of one name share, whatever their case, spacing or Unicode form."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", tidy(name)).casefold())


def loose_key(name: str) -> str:
    """As `name_key`, also forgiving the dashes and apostrophes that editors put in place of plain ones."""
    return name_key(name).translate(_LOOKALIKES).replace(" -", "-").replace("- ", "-")


def is_printable(text: str) -> bool:
    """As `str.isprintable`, which takes the joiners within an emoji for control characters."""
    return _JOINERS.sub("", text).isprintable()


def check_name(text: str) -> str:
    """The name as it is kept: tidied, with composed accents. Raises SetupError."""
    name = tidy(text)
    if len(name) <= 4 * LONGEST_NAME:  # Composing takes quadratic time on a long run of accents.
        name = unicodedata.normalize("NFC", name)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise SetupError(Reason.NAME_LENGTH, limit=LONGEST_NAME, text=name)
    spans_lines = bool(set(text.strip()) & set("\r\n"))
    is_one_printable_line = is_printable(name) and not spans_lines
    has_a_separator = bool(set(name) & set(",:;#"))
    if has_a_separator or not is_one_printable_line:
        raise SetupError(Reason.NAME_CHARACTER, text=text.strip())
    return name


def check_names(texts: Iterable[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for name in map(check_name, texts):
        if name_key(name) in names:
            raise SetupError(Reason.NAME_TWICE, player=name)
        names[name_key(name)] = name
    return tuple(names.values())
