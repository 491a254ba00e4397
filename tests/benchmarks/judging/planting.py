"""Plants one fault in each of some generated missions, to see whether `playtest` names it."""

from collections import Counter

import neotroops as nt
from neotroops import skirmish as sk

from .missions import ENTITIES, mission

# These describe the tactics' play. The other kinds of finding claim that something never happens.
ABOUT_PLAY = "stalemate", "starting places", "better style"


def walled_in(scenario, **door):
    """A booth of 1 m round the goal's middle, which the goal shrinks to fit."""
    x, y = scenario.zones["goal"].at
    booth = sk.Zone(corners=[(x - 0.55, y - 0.55), (x + 0.55, y + 0.55)], walled=True)
    doors = {"booth": sk.Door((x - 0.55, y - 0.55), (x + 0.55, y - 0.55), **door)} if door else {}
    zones = {**scenario.zones, "booth": booth, "goal": sk.Zone((x, y), 0.2)}
    units = [it for it in scenario.units if not booth.contains(it.at)]
    return scenario.updated(units=units, zones=zones, doors={**scenario.doors, **doors})


def with_extra(scenario, **details):
    """One more trooper for blue, in a corner of the field that is walled off."""
    x, y = scenario.bounds[0]
    zones = {**scenario.zones, "shed": sk.Zone(corners=[(x, y), (x + 2, y + 2)], walled=True)}
    return scenario.updated(zones=zones).with_units(
        sk.Unit("Extra", "blue", ENTITIES["trooper"], (x + 1, y + 1), **details)
    )


def with_dud(scenario):
    dud = nt.Weapon("Dud", range=0.1, hit=nt.Hit(1, 1))
    bearer = nt.Entity("Bearer", run=30, weapons=[nt.STANDARD.weapons["assault rifle"], dud])
    return scenario.with_units({scenario.units[0].name: bearer})


def with_late_trigger(scenario):
    return scenario.updated(triggers=[sk.Trigger("late", when={"turn": scenario.max_turns + 1}, do=[{"say": "Now."}])])


FAULTS = {
    "no way in": (walled_in, "unreachable objective"),
    "a door that cannot open": (
        lambda it: walled_in(it, locked=True, hackable=False, strength=99),
        "unreachable objective",
    ),
    "one turn to get there": (lambda it: it.updated(max_turns=1), "unreachable objective"),
    "a guard who is shut away": (with_extra, "idle unit"),
    "a reserve that is due too late": (lambda it: with_extra(it, arrives=sk.Arrival(turn=999)), "absent unit"),
    "a weapon with no range": (with_dud, "unused weapon"),
    "a trigger that is due too late": (with_late_trigger, "unfired trigger"),
}


def planted(seeds, battles):
    """Each seed gets one of the faults, in turn."""
    for seed in seeds:
        name = list(FAULTS)[seed % len(FAULTS)]
        (plant, kind), label = FAULTS[name], f"{('reach', 'hold')[seed % 2]}/lopsided/{seed}"
        scenario = plant(mission(label).updated(max_turns=15))
        findings = sk.playtest(scenario, battles=battles, seed=seed).findings
        named = [
            it
            for it in findings
            if it.kind == kind and it.subject in (str(scenario.objectives[0]), "Extra", "Dud", "late")
        ]
        yield bool(named), f"{label}, with {name}: {named[0] if named else 'not named'}"


def sound(scenarios, battles, seed):
    """Every finding is listed, since only a reader can tell a false alarm from a true remark."""
    kinds, scenarios = Counter(), list(scenarios)
    for scenario in scenarios:
        findings = sk.playtest(scenario, battles=battles, seed=seed).findings
        kinds.update(it.kind for it in findings)
        yield True, f"{scenario.name}: {' '.join(map(str, findings)) or 'nothing'}"
    alarms = sum(number for kind, number in kinds.items() if kind not in ABOUT_PLAY)
    yield (
        alarms <= len(scenarios) / 2,
        f"{alarms} faults are claimed in {len(scenarios)} missions; all findings: {dict(kinds)}",
    )
