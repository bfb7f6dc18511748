"""Two players never look alike on the panel, however their names are spelt in Latin letters or cut short."""

import re
from collections.abc import Sequence

from hardware.panel import Font


def tight(text: str) -> str:
    """The panel has no room for the spaces in "Ana & Cruz"."""
    return text.replace(" & ", "&")


def fit_apart(font: Font, text: str, pixels: int, names: Sequence[str]) -> str:
    """As `Font.fit`. A name gets its number in front where another would give the same picture."""

    def numbered_if_alike(found: re.Match[str]) -> str:
        name = found[0]
        index = names.index(name)
        before = text[: found.start()]
        after = text[found.end() :]
        pictures = [font.looks(font.fit(before + each + after, pixels)) for each in names]
        has_look_alike = pictures.count(pictures[index]) > 1
        return f"{index + 1}·{name}" if has_look_alike else name

    longest_first = sorted((name for name in names if name in text), key=len, reverse=True)
    if not longest_first:
        return font.fit(text, pixels)
    any_name = "|".join(map(re.escape, longest_first))
    numbered = re.sub(rf"(?<!\w)(?:{any_name})(?!\w)", numbered_if_alike, text)
    return font.fit(numbered, pixels)
