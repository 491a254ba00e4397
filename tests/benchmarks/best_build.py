"""How near `optimize` comes to the best of a space that is also searched exhaustively.

python tests/benchmarks/best_build.py [WORKERS]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations_with_replacement, product

import neotroops as nt
from neotroops import skirmish as sk

BATTLES, RUNS, NEAR = 2_000, 5, 0.03
# Every build plays the first number of battles. Those that may be near the best, or were found, play the second too.
SURVEY, CLOSE_LOOK = 150, 1_000
GUNS = ["plasma gun", "rail gun"]
# Two slots are filled with patches, so that few are left for guns.
FIXED = {"armament": "light", "tools": [], "slots": ["patches", ["patches"], ...]}


def builds():
    """Listed apart from `optimize`, with `build_varan` as the judge of what is legal."""
    boosts = combinations_with_replacement(nt.STANDARD.boost_ups, 3)
    guns = [list(it) for count in range(4) for it in combinations_with_replacement(GUNS, count)]
    for armor, boost_ups, gun in product(nt.STANDARD.armors, boosts, guns):
        build = FIXED | {"armor": armor, "boost_ups": boost_ups, "slots": FIXED["slots"][:-1] + gun}
        try:
            yield name_of(build), nt.build_varan("A1", **build)
        except nt.InvalidValueError:
            continue


def name_of(build):
    return ", ".join([build["armor"], *sorted(build["boost_ups"]), *sorted(build["slots"][2:])])


def duel(varan):
    """Two turns to wreck an ED. Battles are short, and win rates are near a half, where luck hides the most."""
    ed = sk.Unit("ED", "patrol", nt.STANDARD.entities["ed"], (25, 0), tactics="hold", prepared=True)
    return sk.Scenario([sk.Unit("A1", "varans", varan, (0, 0)), ed], max_turns=2, alarm=True)


def main(pool):
    scenarios = {name: duel(varan) for name, varan in builds()}

    def rates(names, trials, seed):
        reports = {name: sk.report(scenarios[name], trials=trials, seed=seed, executor=pool) for name in names}
        return {name: float(report.winners["varans"]) for name, report in reports.items()}

    survey = rates(scenarios, SURVEY, "survey")
    start = scenarios[min(survey, key=survey.get)]
    runs = [sk.optimize(start, "A1", battles=BATTLES, seed=n, gear=GUNS, executor=pool, **FIXED) for n in range(RUNS)]
    found = [name_of(run.build) for run in runs]
    # Eight points are about one and a half standard errors of the difference between two builds in the survey.
    close = rates({*found, *(it for it in survey if survey[it] > max(survey.values()) - 0.08)}, CLOSE_LOOK, "close")
    best = max(close.values())
    for name, rate in sorted((survey | close).items(), key=lambda it: -it[1])[: len(close) + 5]:
        print(f"{rate:6.1%} in {CLOSE_LOOK if name in close else SURVEY:5} battles  {name}", "*" * found.count(name))
    near, hits = sum(rate >= best - NEAR for rate in close.values()), sum(close[it] >= best - NEAR for it in found)
    print(f"{near} of {len(scenarios)} builds are within 3 points of the best")
    print(f"optimize found one in {hits} runs of {RUNS}")
    print(f"it fell short of the best by at most {100 * (best - min(map(close.get, found))):.1f} points")


if __name__ == "__main__":
    began = time.perf_counter()
    with ProcessPoolExecutor(int(sys.argv[1]) if sys.argv[1:] else None) as executor:
        main(executor)
    print(f"{time.perf_counter() - began:.0f} s")
