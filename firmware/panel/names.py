"""Two players never look alike on the panel, however their names are spelt in Latin letters or cut short."""

import re
from collections.abc import Sequence

from hardware.panel import Font


def fit_apart(font: Font, text: str, pixels: int, names: Sequence[str]) -> str:
    """As `Font.fit`. A name gets its number in front where another would give the same picture."""

    def marked(found: re.Match[str]) -> str:
        name, before, after = found[0], text[: found.start()], text[found.end() :]
        looks = [font.looks(font.fit(before + each + after, pixels)) for each in names]
        return f"{names.index(name) + 1}·{name}" if looks.count(looks[names.index(name)]) > 1 else name

    shown = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if name in text)
    return font.fit(re.sub(rf"(?<!\w)(?:{shown})(?!\w)", marked, text) if shown else text, pixels)
