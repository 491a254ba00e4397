"""Stored runs. A change in the order of dice would change every user's seeded results, so it must fail here."""

import json
from functools import partial
from pathlib import Path

import pytest
from rules.combat.kit import ED, ENTITIES, TROOPER, lines, varan

import neotroops as nt

ARSENAL = varan(
    *["plasma gun", "rocket pack", "chain gun", "flamer", "chain gun ammo", "emp grenades", "law"],
    armor="heavy",
    armament="heavy",
    tools=["cutting torch", "needler"],
)
CLERK = nt.Entity("Clerk", max_hit_points=4, armor=nt.UNARMORED)
RUNS = {
    "burst": partial(nt.attack_group, ARSENAL, "flamer", [TROOPER, CLERK], distance=12, dense=True),
    "salvo": partial(nt.attack, ARSENAL, "rocket pack", ENTITIES["combat copter"], distance=60, cover=1),
    "volley": partial(nt.volley, ED, ["chain gun", "rocket pack"], varan("nailer", "grenades"), distance=20),
    "emp": partial(nt.attack, TROOPER, "emp grenade", ARSENAL, distance=10),
    "chain": partial(nt.take_hit, ARSENAL, nt.Hit(6, 6, "heat")),
    "cloud": partial(nt.take_blast, varan("rail gun").updated(weight=100), nt.Explosion(5, 8), distance=1),
    "fire": partial(nt.end_turn, varan("flamer", "charges").with_condition(burning=True)),
    "wreck": partial(nt.take_hits, ED, [nt.Hit(6, 4)] * 2),
}
STORED = Path(__file__).with_name("replays.json")


def written(name, dice):
    """A run as it is stored: each entity's condition stands for the entity."""
    dice = nt.RecordingDice(dice)
    result = RUNS[name](dice=dice)
    struck = getattr(result, "defenders", None) or [getattr(result, "defender", None) or result.entity]
    return {
        "faces": "".join(map(str, dice.faces)),
        "conditions": [repr(entity.condition) for entity in struck],
        "explosions": repr(result.explosions),
        "log": lines(dice.log),
    }


@pytest.mark.parametrize(
    "stored", json.loads(STORED.read_text("utf-8")), ids=lambda run: f"{run['name']}-{run['seed']}"
)
def test_a_stored_run_replays_from_its_seed_and_from_its_faces(stored):
    run = {"name": stored["name"], "seed": stored["seed"]}
    assert run | written(run["name"], nt.Dice(run["seed"])) == stored
    assert run | written(run["name"], nt.ScriptedDice(map(int, stored["faces"]))) == stored
