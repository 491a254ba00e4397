"""Small rules that several tests share. Worker processes import them from here."""

from dataclasses import dataclass

from neotroops.chance import Table

COIN = Table({"1-3": "tails", "4-6": "heads"})
WOUNDS = Table({1: "miss", "2-5": "hit", 6: "critical"})


class Always:
    """A source that gives one number for ever."""

    def __init__(self, number):
        self.number = number

    def random(self):
        return self.number


def d6(dice):
    return dice.total()


def two_d6(dice):
    return dice.total(2)


def heads(dice):
    return dice.count_at_least(1, 4) == 1


def add_die(state, sides=6, *, dice):
    return state + dice.total(1, sides)


def reroll(state, *, dice):
    return dice.total()


def not_six(state):
    return state != 6


def skirmish(dice):
    return dice.pick(WOUNDS, modifier=1), dice.repeat(add_die, 0, dice.count_at_least(2, 4), (3,))


def overreach(dice):
    """Breaks a limit on a six."""
    return dice.total(10_001 if dice.total() == 6 else 1)


def as_list(dice):
    return [dice.total()]


@dataclass(frozen=True)
class FrozenError(Exception):
    code: int


def frozen_error(dice):
    raise FrozenError(7)


def stops(dice):
    raise StopIteration("no enemies")


def never_settled(dice):
    return sum(dice.roll(12))


def mostly_settled(dice):
    return never_settled(dice) if dice.count_at_least(1, 6) else 0
