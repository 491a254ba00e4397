import json
import re

import pytest
from api import surface

RELEASED = json.loads(surface.PINNED.read_text("utf-8"))
RERUN = "run python tests/api/surface.py"


def test_nothing_released_is_broken():
    assert surface.breaks(RELEASED, surface.surface()) == []


def test_everything_public_is_pinned():
    assert surface.surface() == RELEASED, RERUN


def test_the_reference_is_current():
    assert surface.REFERENCE.read_text("utf-8") == surface.reference(), RERUN


def test_the_reference_gives_types_as_a_user_would_write_them():
    text = surface.reference()
    assert "Armor(\n    save: int = 0," in text or "Armor(save: int = 0," in text
    assert "- `.hit_points: int`" in text and "rules: Ruleset | None = None" in text
    assert re.findall(r"Annotated|Between|ForwardRef|_empty|typing\.|neotroops(?:\.[a-z_]+){2,}", text) == []


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (["a", "b=1", "*", "c", "d=2"], False),
        (["a=0", "b=1", "*", "c=0"], False),
        (["a", "b=1", "e=0", "*", "c"], False),
        (["a", "b=1", "*", "c", "d"], True),
        (["a", "b=2", "*", "c"], True),
        (["a", "*", "b=1", "c"], True),
        (["a", "e=0", "b=1", "*", "c"], True),
        (["a", "b=1"], True),
        (None, True),
    ],
)
def test_a_break_is_told_from_an_addition(now, broken):
    assert bool(surface.breaks({"f": ["a", "b=1", "*", "c"]}, {"f": now})) == broken


def test_a_lost_name_is_a_break():
    assert surface.breaks({"f": None}, {}) == ["f is gone"]


@pytest.mark.parametrize("module", surface.MODULES)
def test_every_name_has_a_docstring(module):
    bare = []
    for name, thing in surface.public(module).items():
        if (surface.is_called(thing) or surface.is_class(thing)) and not thing.__doc__:
            bare.append(name)
        if surface.is_class(thing):
            bare += [f"{name}.{key}" for key, member in surface.members(thing).items() if not member.__doc__]
    assert bare == []


@pytest.mark.parametrize("module", surface.MODULES)
def test_pytest_would_collect_no_name(module):
    assert [name for name in surface.public(module) if name.lower().startswith("test")] == []


def test_dice_and_rules_are_keyword_only():
    wrong = [
        name
        for name, listed in surface.surface().items()
        if listed and name.rsplit(".", 1)[1].islower() and {"dice", "rules=None"} & set(surface._positional(listed))
    ]
    assert wrong == []
