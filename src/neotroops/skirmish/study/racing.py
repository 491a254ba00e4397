"""Finding the best of many candidates in few battles."""

import math
import random
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from neotroops.skirmish.study.builds import OPTIONAL, PARTS, Builds, Picks

T = TypeVar("T")

_ROUNDS = 10
# How far one round of scouting moves an option's log weight, for an effect of one standard deviation.
_RATE = 2.0
# An effect seen in few builds is mostly luck, so it is shrunk as if so many more had shown none.
_DOUBT = 10


class Tally(NamedTuple):
    """A candidate's battles: its `wins`, and the sum of a `merit` that also tells a near miss from a rout."""

    wins: int = 0
    merit: float = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.wins + other.wins, self.merit + other.merit)


# Plays each candidate so many battles, on dice that have not been used before.
Play = Callable[[Sequence[T], int], list[Tally]]


def race(candidates: Sequence[T], battles: int, play: Play[T]) -> T:
    """Successive halving: every round has an equal share of the battles, and the weaker half drops out after it."""
    runners = [(Tally(), candidate) for candidate in candidates]
    for rounds in range((len(runners) - 1).bit_length(), 0, -1):
        each = max(1, battles // rounds // len(runners))
        battles -= each * len(runners)
        tallies = play([candidate for _, candidate in runners], each)
        runners = [(old.plus(new), candidate) for (old, candidate), new in zip(runners, tallies, strict=True)]
        runners = sorted(runners, key=lambda runner: runner[0], reverse=True)[: (len(runners) + 1) // 2]
    return runners[0][1]


def scout(builds: Builds, battles: int, count: int, play: Play[Picks], seed: str) -> list[Picks]:
    """Some promising builds out of too many to race.

    Each round draws builds and plays each once. The options of those that did well are drawn more often in the next,
    so that one battle tells a little about every build that shares an option with it.
    """
    scouts, seen = _Scouts(builds, random.Random(seed)), dict[Picks, None]()
    rounds = max(1, min(_ROUNDS, battles // 20))
    for _ in range(rounds):
        drawn = [scouts.draw() for _ in range(battles // rounds)]
        scouts.learn(drawn, [tally.merit for tally in play(drawn, 1)])
        seen.update(dict.fromkeys(drawn))
    seen.update(dict.fromkeys(scouts.draw() for _ in range(4 * count)))
    return sorted(seen, key=scouts.promise, reverse=True)[:count]


class _Scouts:
    """What is known of each option, and of each kind of option, as a log weight."""

    def __init__(self, builds: Builds, generator: random.Random) -> None:
        self.builds, self.generator = builds, generator
        self.weights: dict[object, float] = {}
        self.alike = Counter(option.kind for option in builds.options)

    def traits(self, picks: Iterable[int]) -> list[object]:
        """An option, its kind where that has several, and its second copy are each judged apart."""
        copies, traits = Counter[int](), list[object]()
        for place in picks:
            copies[place] += 1
            traits.append((place, min(copies[place], 3)))
            if self.alike[kind := self.builds.options[place].kind] > 1:
                traits.append(kind)
        return list(dict.fromkeys(traits))

    def promise(self, picks: Picks) -> float:
        return sum(self.weights.get(trait, 0) for trait in self.traits(picks))

    def draw(self) -> Picks:
        picks: Picks = ()
        for part in PARTS:
            while more := self.builds.open(part, picks):
                # Stopping short is an option too, which wins once all that is left does more harm than good.
                chances = [self.chance(place, picks) for place in more] + [float(part in OPTIONAL)]
                (place,) = self.generator.choices([*more, None], chances)
                if place is None:
                    break
                picks += (place,)
        return tuple(sorted(picks))

    def chance(self, place: int, picks: Picks) -> float:
        kind = self.builds.options[place].kind
        weight = self.weights.get((place, min(picks.count(place) + 1, 3)), 0) + self.weights.get(kind, 0)
        return math.exp(weight) / self.alike[kind]

    def learn(self, drawn: list[Picks], merits: list[float]) -> None:
        mean, spread = statistics.fmean(merits), statistics.pstdev(merits)
        if not spread:
            return
        leads: dict[object, list[float]] = {}
        for picks, merit in zip(drawn, merits, strict=True):
            for trait in self.traits(picks):
                leads.setdefault(trait, []).append((merit - mean) / spread)
        for trait, lead in leads.items():
            # The difference between the builds that have the trait and those that lack it.
            evidence = len(lead) * (1 - len(lead) / len(drawn))
            self.weights[trait] = self.weights.get(trait, 0) + _RATE * sum(lead) / (evidence + _DOUBT)
