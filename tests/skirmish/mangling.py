"""Spoils plain data, as a careless hand would."""

import copy

ODD = [0, 1, -1, 2, 7, 2.5, 10**6, -(10**6), 10**30, 1e-320, float("nan"), float("inf"), True, False, "", "none", "x"]
ODD += ["red", "BLUE", "varans", "pad", "waiting", "extracted", "tank", "\0", [], {}, [0, 0], [[]], ["x"], {"self": 1}]
KEYS = ["count", "Name", "rules", "spacing", "arrives", "varan", "entity", "turns", "units", "status", "met", "x"]


def _places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])


def mangled(data, random):
    """The data, with one to three things dropped, added or replaced."""
    for _ in range(random.choice([1, 1, 2, 3])):
        places = list(_places(data))
        (holder, key), (source, other) = random.choice(places), random.choice(places)
        value, chance = copy.deepcopy(random.choice([*ODD, *[source[other]] * 10])), random.random()
        if chance < 0.25:
            del holder[key]
        elif chance < 0.4 and isinstance(holder, dict):
            holder[random.choice(KEYS)] = value
        else:
            holder[key] = value
    return data
