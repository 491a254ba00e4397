"""Judges the shipped tactics: python tests/benchmarks/tactics.py [CHECK ...] [--size SHARE] [--scenario NAME ...]."""

import argparse
import sys
from importlib.resources import files

from judging import census, exploits, fairness, searching, speed

from neotroops import skirmish as sk

SHIPPED = sorted(it.name.removesuffix(".toml") for it in files("neotroops").joinpath("data/scenarios").iterdir())


def checks(scenarios, size):
    """Each is an iterator of (whether it holds, what was seen), and does nothing until it is read."""

    def some(count):
        return max(1, round(count * size))

    return {
        "symmetry": fairness.symmetry(range(30), some(400)),
        "order": fairness.order_and_names(scenarios, some(400)),
        "search": searching.search(range(some(200))),
        "exploits": exploits.exploits(scenarios, some(30), some(400)),
        "census": census.census(scenarios, range(some(200)), some(20)),
        "speed": speed.beside_the_earlier(some(100), some(3)),
        "scale": speed.at_scale(some(5)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(checks({}, 1))}; by default, all")
    parser.add_argument("--size", type=float, default=1, help="the share of the full number of trials")
    parser.add_argument("--scenario", nargs="+", default=SHIPPED, help="names or files")
    given = parser.parse_args()
    known, held = checks({name: sk.load_scenario(name) for name in given.scenario}, given.size), True
    if unknown := set(given.checks) - set(known):
        parser.error(f"there is no check {min(unknown)}")
    for name in given.checks or known:
        print(name, flush=True)
        for holds, text in known[name]:
            print(f"  {'ok  ' if holds else 'MISS'} {text}", flush=True)
            held &= holds
    sys.exit(not held)


if __name__ == "__main__":
    main()
