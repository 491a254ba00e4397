"""Random damage to the data and the bytes of a file."""

import copy
import json

ODD = [0, 1, 2, 3, 6, 7, -1, 100, 1000, 10**4, 10**12, -(10**12), 10**30, 0.0, 0.5, 2.5, 1e-300, 1e308, float("nan")]
ODD += [float("inf"), True, False, None, "", " ", "none", "1", "é", "{x.y}", "a/b", "\0", "x" * 300, "1d6", "0d0"]
ODD += [[], [[]], [1], ["a"], [{}], {}, {"a": 1}, {"name": "x"}, {"1-6": "none"}, json.loads("[" * 90 + "]" * 90)]


def places(data, path=()):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield (*path, key), value
        yield from places(value, (*path, key))


def mutated(data, chance):
    """Values swapped for odd ones or for others of their type in the file, and keys dropped, copied or renamed."""
    data = copy.deepcopy(data)
    for _ in range(chance.choice([1, 1, 2, 3])):
        found = list(places(data))
        if not found:
            break
        (*path, key), old = chance.choice(found)
        parent = data
        for step in path:
            parent = parent[step]
        new_key = str(chance.choice(chance.choice(found)[0])) if isinstance(parent, dict) else key
        alike = [value for value in [*ODD, *(value for _, value in found)] if type(value) is type(old)]
        match chance.randrange(8):
            case 0:
                del parent[key]
            case 1:
                parent[new_key] = copy.deepcopy(old)
            case 2 | 3:
                parent[key] = copy.deepcopy(chance.choice(ODD))
            case 4 if type(old) in (int, float):
                parent[key] = chance.choice(ODD[:16])
            case _:
                parent[key] = not old if isinstance(old, bool) else copy.deepcopy(chance.choice(alike))
    return data


def garbled(content, chance):
    """Now and then, bytes cut out or put in."""
    if chance.random() > 0.1:
        return content
    at = chance.randrange(len(content) + 1)
    noise = bytes(chance.choices(b'[]{}"=.,:\\\n\r\xff\x00e9-', k=chance.randrange(3)))
    return content[:at] + noise + content[at + chance.choice([0, 1, 5, 10**6]) :]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return "1979-05-27" if value is None else repr(value) if isinstance(value, float) else json.dumps(value)


def toml_file(data, chance):
    """The bytes of a TOML file that holds a mutation of the data."""
    text = "\n".join(f"{json.dumps(key)} = {toml(value)}" for key, value in mutated(data, chance).items())
    return garbled(text.encode(), chance)
