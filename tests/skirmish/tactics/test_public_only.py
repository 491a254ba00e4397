"""The shipped tactics are a program that any user could have written."""

import ast
import importlib
import shutil
import sys
from pathlib import Path

import attrs
import pytest
from skirmish.kit import begun, blue, red

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import tactics
from neotroops.skirmish.tactics import public

FOLDER = Path(tactics.__file__).parent


def test_all_that_they_take_from_the_library_is_public():
    for name in public.__all__:
        package = sk if name in sk.__all__ else nt
        assert name in package.__all__
        assert getattr(package, name) is getattr(public, name)


@pytest.mark.parametrize("file", sorted(set(FOLDER.glob("*.py")) - {FOLDER / "public.py"}), ids=lambda it: it.name)
def test_they_import_nothing_else_and_touch_nothing_private(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            assert {it.name.split(".")[0] for it in node.names} <= sys.stdlib_module_names
        if isinstance(node, ast.ImportFrom):
            assert node.level == 1 or node.module.split(".")[0] in sys.stdlib_module_names
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") or node.attr == "_replace"


@pytest.mark.parametrize("name", ["checkpoint", "lab-raid", "infiltration"])
def test_a_copy_plays_the_same_battles(name, tmp_path, monkeypatch):
    """The copy is a user's tactics, so no opening is kept for it: this also shows that keeping them changes nothing."""
    package = f"copy_for_{name.replace('-', '_')}"
    shutil.copytree(FOLDER, tmp_path / package)
    (tmp_path / package / "public.py").write_text("from neotroops import *\nfrom neotroops.skirmish import *\n")
    monkeypatch.syspath_prepend(tmp_path)
    copied, scenario = importlib.import_module(package).SHIPPED, sk.load_scenario(name)

    def own(view, unit):
        return copied[unit.tactics or ("pursue objectives" if view.side == "varans" else "advance")](view, unit)

    for seed in range(4):
        ours, theirs = nt.RecordingDice(nt.Dice(seed)), nt.RecordingDice(nt.Dice(seed))
        copy = sk.play(scenario, tactics=own, dice=theirs)
        assert sk.play(scenario, dice=ours) == copy == sk.play(scenario, dice=nt.Dice(seed))
        assert str(ours.log) == str(theirs.log)


def test_a_view_is_frozen():
    kept = []

    def keeping(view, unit):
        kept.append((view, view.attackers_of("B")))
        return sk.hold(view, unit)

    battle = begun(red(), red(at=(0, 5), name="S"), blue())
    sk.step(battle, tactics={"red": keeping}, dice=nt.Dice(1))
    assert [(view.attackers_of("B"), then) for view, then in kept] == [(0, 0), (1, 1)]
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        kept[0][0].enemies = ()


def test_an_illegal_order_names_the_unit_the_turn_and_the_trial():
    def late_slip(view, unit):
        return sk.Order(unit.name, "hack") if view.turn == 3 else None

    scenario = sk.Scenario([red(name="Rex"), blue(at=(900, 0), tactics="hold")])
    with pytest.raises(nt.IllegalActionError) as caught:
        sk.report(scenario, tactics={"red": late_slip}, trials=5, seed=1)
    said = "\n".join([str(caught.value), *caught.value.__notes__])
    assert all(it in said for it in ("Rex", "turn 3", "trial 0"))
