"""Judges the shipped tactics on generated missions: python tests/benchmarks/tactics.py [CHECK ...]."""

import argparse
import resource
import sys
import time
from pathlib import Path

from judging import fairness, planting, searching, unseen
from judging.missions import KINDS, REPORTING, TUNING, mission
from judging.trying import Judge, load_rival, rival_side

import neotroops as nt
from neotroops import skirmish as sk


def checks(judge, given):
    """Each is an iterator of (whether it holds, what was seen), and does nothing until it is read."""

    def some(count):
        return given.count or count

    def seeds(count):
        return range(judge.first_seed, judge.first_seed + some(count))

    even = (mission(f"{kind}/even/{judge.first_seed}") for kind in ("fight", "hold", "raid", "escort"))
    return {
        "lopsided": judge.lopsided(some(100), given.kind),
        "even": judge.even(some(150), given.kind),
        "timeouts": judge.timeouts(some(300)),
        "rivals": (it for path in given.rival for it in judge.match(some(600), path, given.share)),
        "symmetry": fairness.symmetry(seeds(20), given.trials or 30),
        "order": fairness.order_and_names(even, given.trials or 40),
        "search": searching.search(seeds(100)),
        "unseen": unseen.unseen(given.trials or 60, judge.first_seed),
        "planted": planting.planted(seeds(7), given.trials or 100),
        "sound": planting.sound(
            map(sk.load_scenario, unseen.MISSIONS[: given.count]), given.trials or 100, judge.first_seed
        ),
    }


def show(label, given):
    tactics = {rival_side(label): load_rival(given.rival[0])} if given.rival else None
    scenario, dice = mission(label), nt.RecordingDice(nt.Dice(label))
    for unit in scenario.units:
        orders = unit.task or unit.tactics or ""
        print(f"{unit.name} at ({unit.at[0]:g}, {unit.at[1]:g}):", *(it.name for it in unit.entity.weapons), orders)
    print(*(f"{it.side}: {it}" for it in scenario.objectives), f"{scenario.max_turns} turns", sep="; ")
    if given.map:
        given.map.write_text(sk.draw(scenario), "utf-8")
    try:
        sk.play(scenario, tactics=tactics, dice=dice)
    finally:
        print(sk.account(dice.log, rolls=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "checks", nargs="*", help="lopsided even timeouts rivals symmetry order search unseen planted sound"
    )
    parser.add_argument("--count", type=int, help="the number of seeds for each line of a check")
    parser.add_argument("--trials", type=int, help="the battles for each win rate or playtest")
    parser.add_argument("--skip", type=int, default=0, help="how many seeds of the range to leave out")
    parser.add_argument("--reporting", action="store_true", help="use the seeds that are kept for reports")
    parser.add_argument("--kind", nargs="+", choices=KINDS, default=KINDS, help="only these kinds of mission")
    parser.add_argument("--rival", nargs="+", default=[], help="files or modules that have a function `tactics`")
    parser.add_argument("--share", type=float, default=0.5, help="the share of decided fights to win against a rival")
    parser.add_argument("--show", metavar="LABEL", help="print the account of one battle, such as raid/even/3")
    parser.add_argument("--map", type=Path, help="with --show, write the map to this SVG file")
    given = parser.parse_args()
    if given.show:
        return show(given.show, given)
    judge, held = Judge((REPORTING if given.reporting else TUNING) + given.skip), True
    known = checks(judge, given)
    if unknown := set(given.checks) - set(known):
        parser.error(f"there is no check {min(unknown)}")
    for name, results in [*((name, known[name]) for name in given.checks or known), ("legal", judge.legal())]:
        print(name, flush=True)
        for holds, text in results:
            print(f"  {'ok  ' if holds else 'MISS'} {text}", flush=True)
            held &= holds
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 ** (2 if sys.platform == "darwin" else 1)
        print(f"  so far: {judge.played:,} generated battles, {time.process_time():.0f} s, {peak:.0f} MB", flush=True)
    return not held


if __name__ == "__main__":
    sys.exit(main())
