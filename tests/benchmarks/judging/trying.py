"""Plays generated missions, and judges the results. Each check yields pairs of (whether it holds, what was seen)."""

import importlib
import math
import runpy
from collections import Counter
from itertools import permutations

import neotroops as nt
from neotroops import skirmish as sk

from .missions import KINDS, mission

STRONG_WINS, MOST_TIMEOUTS = 0.95, 0.03


def load_rival(path):
    """The function `tactics` of a Python file or a module."""
    return runpy.run_path(path)["tactics"] if path.endswith(".py") else importlib.import_module(path).tactics


def rival_side(label):
    return ("red", "blue")[int(label.rpartition("/")[2]) % 2]


class Rival:
    """Another's tactics. They are `at_fault` if they raised an error or gave an illegal order."""

    def __init__(self, tactics):
        self.tactics, self.at_fault = tactics, False

    def __call__(self, view, unit):
        earlier, self.at_fault = self.at_fault, True
        order = self.tactics(view, unit)
        self.at_fault = earlier or (order is not None and not view.can_order(order))
        return order


def can_go_on(battle):
    """Whether any unit could hurt an enemy, from where it stands or after walking up to it."""
    for unit, enemy in permutations([it for it in battle.units if it.active], 2):
        if unit.side != enemy.side:
            gaps = [math.dist(unit.at, enemy.at)] if battle.field.in_sight(unit.at, enemy.at) else []
            walks = (unit.entity.move or unit.entity.run) and battle.field.route(
                unit.at, enemy.at, by=unit, opening=True
            )
            view = sk.view(battle, unit.side)
            if any(way.damage for gap in gaps + [1, 15] * bool(walks) for way in view.prospects(unit, enemy, gap)):
                return True
    return False


def listed(labels, most=12):
    return f": {' '.join(labels[:most])}{' ...' * (len(labels) > most)}" if labels else ""


class Judge:
    """Plays each mission once, however many checks ask about it, and keeps the errors."""

    def __init__(self, first_seed):
        self.first_seed, self.outcomes, self.errors, self.played = first_seed, {}, {}, 0

    def labels(self, prefix, count):
        return [f"{prefix}/{seed}" for seed in range(self.first_seed, self.first_seed + count)]

    def play(self, label, rival=None):
        """The outcome, or None after an error."""
        scenario = mission(label)
        self.played += 1
        try:
            return sk.play(scenario, tactics=rival and {rival_side(label): rival}, dice=nt.Dice(label)).outcome
        except Exception as error:
            if not (rival and rival.at_fault):
                self.errors[label + " against the rival" * bool(rival)] = repr(error)
            return None

    def outcome(self, label):
        if label not in self.outcomes:
            self.outcomes[label] = self.play(label)
        return self.outcomes[label]

    def lopsided(self, count, kinds=KINDS):
        for kind in kinds:
            labels = self.labels(f"{kind}/lopsided", count)
            lost = [it for it in labels if not (self.outcome(it) and self.outcome(it).winner == "red")]
            why = Counter(self.outcome(it).ending if self.outcome(it) else "error" for it in lost)
            text = f"{kind}: the strong side wins {count - len(lost)} of {count}"
            yield count - len(lost) >= STRONG_WINS * count, text + (f" {dict(why)}" if why else "") + listed(lost)

    def even(self, count, kinds=KINDS):
        """These have no right winner. They are played to find errors."""
        for kind in kinds:
            outcomes = [self.outcome(it) for it in self.labels(f"{kind}/even", count)]
            wins = Counter(it.winner or "nobody" if it else "error" for it in outcomes)
            yield all(outcomes), f"{kind}: {dict(wins.most_common())}"

    def timeouts(self, count):
        labels = self.labels("mirrored", count) + self.labels("fight/even", count)
        late = [it for it in labels if self.outcome(it) and self.outcome(it).ending == "time ran out"]
        stalled = [it for it in late if can_go_on(sk.play(mission(it), dice=nt.Dice(it)))]
        text = f"{len(late)} of {len(labels)} run out of time; in {len(stalled)}, somebody could still do harm"
        yield len(stalled) < MOST_TIMEOUTS * (len(labels) - len(late) + len(stalled)), text + listed(stalled)

    def match(self, count, path, share):
        """Mirrored fights, in which the sides take turns to be the rival. A battle that it spoils counts for nobody."""
        tactics, results = load_rival(path), {"won": [], "lost": [], "drawn": [], "spoiled": []}
        for label in self.labels("mirrored", count):
            rival = Rival(tactics)
            outcome = self.play(label, rival)
            if outcome is None:
                results["spoiled" if rival.at_fault else "lost"].append(label)
            else:
                results[{None: "drawn", rival_side(label): "lost"}.get(outcome.winner, "won")].append(label)
        won, lost, drawn, spoiled = map(len, results.values())
        text = (
            f"{path}: {won} to {lost} ({won / max(1, won + lost):.1%}), {drawn} drawn, {spoiled} spoiled by the rival"
        )
        yield won > 0 and won >= share * (won + lost), f"{text}; lost{listed(results['lost']) or ' none'}"

    def legal(self):
        """Covers every battle that the other checks have played."""
        yield not self.errors, f"{len(self.errors)} illegal orders or errors in {self.played:,} generated battles"
        for label, error in list(self.errors.items())[:20]:
            yield False, f"{label}: {error[:200]}"
