"""What another process does with a saved turn."""

import neotroops as nt
from neotroops import skirmish as sk


def resumed(turn, orders, seed):
    return nt.to_json(sk.resolve(nt.from_json(turn), [nt.from_json(order) for order in orders], dice=nt.Dice(seed)))
