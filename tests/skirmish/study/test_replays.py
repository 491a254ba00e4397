"""The replay page."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from skirmish.kit import GUARD, POST, begun, blue, red, shoot
from skirmish.study.reading import Map

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order


def played(battle, *orders, faces=()):
    dice, battles = nt.RecordingDice(nt.ScriptedDice(faces)), [battle]
    for order in orders:
        battles.append(sk.step(battles[-1], [order], dice=dice))
    return battles, dice.log


def duel():
    return played(begun(red(), blue(at=(30, 40))), Order("R", "move", to=(6, 8)), shoot(), faces=[5, 2])


def frame_of(page, frame):
    """The wide map as the slider shows it."""
    root = ElementTree.fromstring(re.search(r"(?s)<svg.*?</svg>", page)[0])
    for layer in root:
        for group in layer.findall("*[@data-frames]"):
            layer.remove(group)
            runs = (map(int, run.split("-")) for run in group.get("data-frames").split())
            layer.extend(group if any(first <= frame <= last for first, last in runs) else ())
    return Map(ElementTree.tostring(root))


def accounts(page):
    return [re.findall(r"<li[^>]*>(.*?)</li>", it) for it in re.findall(r"<section.*?</section>", page)]


def test_each_turn_has_its_map_and_its_account():
    battles, log = duel()
    page = sk.replay(battles, log=log)
    assert 'type="range" min="0" max="2"' in page and page.count("Won by red on turn 2") == 1
    assert [sorted(frame_of(page, n).places("units")) for n in (0, 1)] == [[(0, 0), (30, 40)], [(6, 8), (30, 40)]]
    assert [frame_of(page, n).lines("tracks") for n in range(3)] == [[], [[(0, 0), (6, 8)]], [[(6, 8), (30, 40)]]]
    start, first, second = accounts(page)
    assert (start, first, second[-1]) == ([], ["R moves 10 m to (6, 8)"], "B dies")
    assert accounts(sk.replay(battles[::2], log=log)) == [[], first + second]
    assert accounts(sk.replay(iter(battles[1:]))) == [[], []]


def test_the_page_needs_no_network():
    assert (
        re.findall(r"\w+://[^\"]*|src=|href=|url\(|@import", sk.replay(duel()[0])) == ["http://www.w3.org/2000/svg"] * 2
    )


def test_a_turn_adds_no_more_to_a_big_map_than_to_a_small_one():
    def growth(rows):
        walls = [sk.Wall((2 * x, 2 * y + 9), (2 * x + 1, 2 * y + 9)) for x in range(30) for y in range(rows)]
        battle = begun(red(), blue(), walls=walls, bounds=((-9, -9), (70, 70)))
        battles, log = played(battle, *(Order("R", "move", to=(n, 0)) for n in range(1, 7)))
        return len(sk.replay(battles, log=log)) - len(sk.replay(battles[:2], log=log))

    assert growth(20) < 1.1 * growth(1)


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("name", ["</script><b>", '\'" onload="x', "</title><i>", "{x} &amp; ]]>", "$title <!--"])
@pytest.mark.parametrize("own", [False, True])
def test_a_name_stays_text(name, own):
    def shown(name):
        scenario = sk.Scenario(
            [sk.Unit(name, name, GUARD, (0, 0)), blue(POST)],
            name=name,
            zones={name: sk.Zone((0, 0), 9)},
            doors={name: sk.Door((20, 9), (22, 9))},
            objectives=[sk.Objective(name, "hold", name)],
        )
        (battles, log), side = played(sk.start(scenario), Order(name)), name if own else None
        return Map(sk.draw(battles[1], log=log, side=side)), Parsed(sk.replay(battles, log=log, side=side))

    (drawn, page), (plain, plain_page) = shown(name), shown("plain")
    assert drawn.words.count(name) == 3 and f"Won by {name} on turn 1: objectives met" in drawn.words
    assert {it.tag for it in drawn.root.iter()} == {it.tag for it in plain.root.iter()}
    assert {(tag, *names) for tag, names in page.tags} == {(tag, *names) for tag, names in plain_page.tags}
    assert f"Objective met by {name}: hold {name}" in page.texts


def test_bad_arguments():
    battles, log = duel()
    for given, options, message in [
        (battles[0], {}, "battles: must be a list of Battle"),
        ([], {}, "one or more states"),
        (battles[::-1], {}, "in the order of play"),
        ([battles[0].scenario], {}, "must be a Battle"),
        (battles, {"log": nt.Log()}, "log: has no turn 1"),
        (battles, {"log": log, "side": "green"}, "unknown side 'green'"),
    ]:
        with pytest.raises(nt.InvalidValueError, match=message):
            sk.replay(given, **options)
