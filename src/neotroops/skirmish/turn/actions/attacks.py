"""Actions with a weapon. Those that fire are all rolled together, in turn/shooting.py."""

from neotroops.common.errors import IllegalActionError
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity
from neotroops.rules.combat.attacks import plan_together
from neotroops.rules.combat.planning import AttackOptions, plan_attack
from neotroops.rules.combat.signatures import shut_down, start_up
from neotroops.skirmish.turn.actions.base import Action, Proposal
from neotroops.skirmish.turn.board import Board
from neotroops.skirmish.world.battle import place_of
from neotroops.skirmish.world.geometry import distance
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.scenario import index_of

_SHOT = ("weapon", "warhead", "cover", "modifiers", "spare_friends")


class Attack(Action):
    name = "attack"
    needs: tuple[str, ...] = ("weapon",)
    takes: tuple[str, ...] = (*_SHOT, "target", "at", "shots", "to")
    fires = True

    def check(self, it: Proposal) -> None:
        entity, (defender, metres) = it.unit.entity, _best_case(it)
        aims = [(weapon, defender, metres, options_of(it.order)) for weapon in it.order.weapons]
        for plan in plan_together(entity, aims, index_of(it.battle.scenario).rules):
            if not self.suits(plan.weapon):
                raise IllegalActionError(f"{entity.name} cannot {self.name} the {plan.weapon.name}; attack with it")
            if plan.weapon.melee and it.target and it.target.entity.flies and not entity.flies:
                raise IllegalActionError(f"{entity.name} cannot reach {it.target.name} in melee: it flies")

    def suits(self, weapon: Weapon) -> bool:
        return True


class Aim(Attack):
    name = "aim"
    takes = (*_SHOT, "target", "at")


class Throw(Attack):
    name = "throw"
    needs = ()
    usual_weapon = "Grenade"

    def suits(self, weapon: Weapon) -> bool:
        return weapon.thrown


class Plant(Attack):
    name = "plant"
    needs = ()
    usual_weapon = "Charge"

    def suits(self, weapon: Weapon) -> bool:
        return is_planted(weapon)


class Prepare(Attack):
    name = "prepare"
    takes = (*_SHOT, "shots")


class Track(Action):
    name = "track"
    needs = ("weapon", "target")

    def check(self, it: Proposal) -> None:
        rules = index_of(it.battle.scenario).rules
        for weapon in it.order.weapons:
            plan_attack(it.unit.entity, weapon, _best_case(it)[0], distance=0, tracked=True, rules=rules)

    def with_attacks(self, board: Board, index: int) -> None:
        unit, target = board.units[index], board.units[place_of(board.battle, board.orders[index].target or "")]
        if board.field.in_sight(unit.at, target.at):
            board.dice.note("tracks {target}", who=unit.name, kind="track", target=target.name)
            board.change(index, tracking=target.name)


class ShutDown(Action):
    name = "shut down"
    needs, takes = ("weapon",), ("to",)
    text, switch = "shuts down its {weapon}", staticmethod(shut_down)

    def check(self, it: Proposal) -> None:
        for weapon in it.order.weapons:
            self.switch(it.unit.entity, weapon)

    def after_move(self, board: Board, index: int) -> None:
        for weapon in board.orders[index].weapons:
            board.set_entity(index, self.switch(board.units[index].entity, weapon))
            board.dice.note(self.text, who=board.units[index].name, kind="power", weapon=weapon)


class StartUp(ShutDown):
    name = "start up"
    text, switch = "starts up its {weapon}", staticmethod(start_up)


def _best_case(it: Proposal) -> tuple[Entity | None, float]:
    """The defender and the distance. A target may yet come closer, so only what is sure to fail is refused."""
    if it.target is not None:
        defender = it.target.entity
        return defender, max(0, distance(it.end, it.target.at) - max(defender.move, defender.run))
    if it.order.at is None:
        return it.unit.entity, 0
    if not it.battle.scenario.field.in_sight(it.end, it.order.at):
        raise IllegalActionError(f"{it.unit.name} will not see {list(it.order.at)}: a wall is in the way")
    return None, distance(it.end, it.order.at)


def is_planted(weapon: Weapon) -> bool:
    return weapon.melee and not weapon.hit


def options_of(order: Order) -> AttackOptions:
    aimed, modifiers = order.action == "aim", order.modifiers
    return AttackOptions(shots=order.shots, aimed=aimed, warhead=order.warhead, cover=order.cover, modifiers=modifiers)
