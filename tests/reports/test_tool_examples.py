"""What the examples do beyond running, which test_docs.py checks."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import neotroops as nt

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
MISSES = "1 1 1\n1,1,1,1,1,1\n1 1 1 1 1\n"


def bot_turn(folder, typed):
    command = [sys.executable, EXAMPLES / "bot_turn.py"]
    output = subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True, check=True).stdout
    saved = json.loads((folder / "party.json").read_bytes())
    return output, [nt.from_dict(varan) for varan in saved["party"]], nt.from_dict(saved["enemy"])


def test_the_bot_uses_typed_dice_asks_again_and_carries_on_from_its_save(tmp_path):
    # Three typos; then A1 hits, the others miss, and the ED fails both saves and takes two hull hits.
    typed = "6 6\n6 6 7\nsix 6 6\n" + "6 1 1\n1 1 1 1 1 1\n1 1 1 1 1\n1 1 1\n3 4\n"
    output, party, enemy = bot_turn(tmp_path, typed)
    assert output.count("Roll 3d6 for A1") == 4
    assert "Rolled for you" not in output
    assert (enemy.hit_points, party[0].ammo("rail gun")) == (2, 9)

    _, party, enemy = bot_turn(tmp_path, MISSES)
    assert (enemy.hit_points, party[0].ammo("rail gun")) == (2, 8)


def test_the_bot_rolls_on_an_empty_line_and_at_the_end_of_input(tmp_path):
    output, party, _ = bot_turn(tmp_path, "\n1 1 1 1 1 1\n")
    first_three = output.split("Roll ")[1:4]
    assert ["Rolled for you" in asked for asked in first_three] == [True, False, True]
    assert party[1].ammo("chain gun") == 9


@pytest.mark.slow
def test_the_property_check_runs_under_pytest(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLES / "property_check.py"]
    assert "3 passed" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
