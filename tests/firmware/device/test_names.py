"""Names in any script, on the panel."""

from itertools import permutations

import pytest

from firmware.panel.drawing import draw, wrapped
from firmware.panel.pages import Display, ListPage, TextPage, TurnPage
from hardware.panel import SMALL, WIDTH

TWINS = [("李明", "黎明"), ("TOM", "ТОМ"), ("Nguyễn", "Nguyen"), ("Marie-Antoinette A", "Marie-Antoinette B")]


@pytest.mark.parametrize("names", TWINS)
def test_two_players_never_look_alike(names, rig):
    rig.send(f"new muggins {', '.join(names)}")
    pictures = []
    for name in names:
        pages = [
            TurnPage(title=name, keys=()),
            TurnPage(title="", keys=(), others=((name, "120"),)),
            ListPage(title="", keys=(), rows=((f"{name}&Al", "5"),)),
            TextPage(title="", keys=(), lines=(f"Won by {name}",)),
        ]
        pictures.append([draw(Display(page, names=rig.device.display.names)) for page in pages])
    assert all(first != second for first, second in zip(*pictures, strict=True))


def test_twins_differ_in_a_list_of_people_who_are_not_playing():
    page = ListPage(title="", keys=(), rows=(("李明", ""), ("黎明", "")), cursor=None)
    numbered = ListPage(title="", keys=(), rows=(("1·LiMing", ""), ("2·LiMing", "")))
    assert draw(Display(page)) == draw(Display(numbered))


def test_names_that_differ_are_left_alone():
    for names in permutations(["Al", "Alice", "李明"]):
        page = TurnPage(title=names[0], keys=(), others=((names[1], "5"),))
        assert draw(Display(page, names=names)) == draw(Display(page))


def test_a_sentence_is_wrapped_as_it_will_be_spelt():
    lines = wrapped("张伟强 and 王秀英 are level")
    assert [SMALL.fit(line, WIDTH) for line in lines] == ["ZhangWeiQiang and", "WangXiuYing are level"]
