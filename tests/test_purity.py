"""No result depends on an earlier call, and nothing piles up."""

import ast
import gc
import subprocess
import sys
from pathlib import Path

import purity_calls as calls
import pytest

import neotroops as nt
from neotroops import skirmish as sk

SOURCE = Path(nt.__file__).parent


@pytest.mark.slow
def test_a_call_in_a_new_process_gives_what_it_gives_after_many_others():
    fresh = subprocess.run([sys.executable, calls.__file__], capture_output=True, text=True, check=True).stdout.split()
    calls.prospects(calls.TROOPER.with_condition(left_arm_wounds=2))
    for seed in (2, 3):
        calls.played("lab-raid", seed), calls.played("ed-hunt", seed), calls.route((seed, 2))
    assert calls.results(calls.CALLS) == fresh == calls.results(calls.CALLS)


@pytest.mark.slow
def test_loading_stepping_and_dropping_a_saved_battle_leaves_nothing_behind():
    saved = nt.to_json(next(sk.turns(sk.load_scenario("lab-raid", rules=calls.HOUSE), dice=nt.Dice(1))))

    def objects_after(times):
        for _ in range(times):
            battle = nt.from_json(saved)
            sk.step(battle, auto=battle.scenario.sides, dice=nt.Dice(1))
        gc.collect()
        return len(gc.get_objects())

    # One battle that is kept alive has thousands.
    assert -objects_after(3) + objects_after(25) < 500


def test_every_cache_of_values_is_bounded_and_only_the_solver_goes_by_identity():
    found = []
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            unbounded = name == "lru_cache" and "None" in ast.unparse(node)
            if unbounded or (isinstance(node, ast.Name) and node.id == "id" and "chance" not in path.parts):
                found.append(f"{path.name}:{node.lineno}")
    assert found == []


def test_the_rules_load_neither_shapely_nor_numpy():
    program = "import sys, neotroops; assert not {'shapely', 'numpy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
