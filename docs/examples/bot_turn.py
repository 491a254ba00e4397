"""A chat bot that runs a mission: typed orders, the players' own dice, and a map after each turn.

Players send orders, such as "gunner: run to 10 2", and then "go". When the bot asks for a roll, they send the faces.
"""

import sys
from pathlib import Path

import neotroops as nt
from neotroops import skirmish as sk


class Mission:
    def __init__(self, scenario, side, seed):
        self.battle, self.side, self.seed = sk.start(scenario, dice=nt.Dice(seed)), side, seed
        self.orders, self.faces = {}, []

    def reply(self, message):
        faces = [int(word) for word in message.split() if word.isdecimal()]
        try:
            if message.strip().lower() == "go" or (faces and len(faces) == len(message.split())):
                return self.play(faces)
            order = sk.parse_order(self.battle, message, side=self.side)
        except nt.NeoTroopsError as error:
            return str(error)
        if verdict := sk.can_order(self.battle, order):
            self.orders[order.unit], self.faces = order, []
        return verdict.reason or "\n".join(map(str, [order, *sk.preview(self.battle, order)]))

    def play(self, faces):
        """Play the turn from its start with all the faces so far. The bot's own dice fall the same way each time."""
        names = [unit.name for unit in self.battle.units if unit.side == self.side]
        players, bot = nt.ScriptedDice(self.faces + faces), nt.Dice(f"{self.seed} {self.battle.turn}")
        dice = nt.RecordingDice(nt.SplitDice(dict.fromkeys(names, players), others=bot, purposes=["attack", "save"]))
        enemies = [side for side in self.battle.scenario.sides if side != self.side]
        try:
            self.battle = sk.step(self.battle, self.orders.values(), auto=enemies, dice=dice)
        except nt.NeedDice as need:
            self.faces += faces
            return f"Roll {need.count}d{need.sides} for {need.reason}"
        self.orders, self.faces = {}, []
        Path(f"{self.side}.svg").write_text(sk.draw(self.battle, side=self.side, log=dice.log), "utf-8")
        return sk.account(dice.log, side=self.side, rolls=False)


if __name__ == "__main__":
    mission = Mission(sk.load_scenario("checkpoint"), "varans", seed=1)
    print(mission.battle.scenario.description)
    for line in sys.stdin:
        print(mission.reply(line))
