"""Actions with a weapon. Those that fire are aimed in turn/aiming.py, and rolled together in turn/shooting.py."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import Any

from neotroops.common.errors import IllegalActionError
from neotroops.common.names import called, counted
from neotroops.model.catalogue import Weapon
from neotroops.model.entity import Entity, inventory_of
from neotroops.rules.combat.ammo import Readied, bare_hands
from neotroops.rules.combat.circumstances import check_melee, check_range, reach
from neotroops.rules.combat.planning import plan_attack, ready_together
from neotroops.rules.combat.signatures import shut_down, start_up
from neotroops.rules.combat.situation import AttackOptions, situation_of
from neotroops.skirmish.turn.actions.base import Action, Choices, Offers, Proposal, fail
from neotroops.skirmish.turn.aiming import assigned
from neotroops.skirmish.turn.board import Armed, Board
from neotroops.skirmish.world.field import door_face
from neotroops.skirmish.world.geometry import Point, distance
from neotroops.skirmish.world.orders import FORMS, Order
from neotroops.skirmish.world.units import Unit

_SHOT = ("weapon", "warhead", "cover", "modifiers", "spare_friends")


class Attack(Action):
    name = "attack"
    needs: tuple[str, ...] = ("weapon",)
    takes: tuple[str, ...] = (*_SHOT, "target", "at", "door", "shots", "to")
    shares_fire = True

    def offers(self, choices: Choices) -> Offers:
        for weapons, fields in _weapons(choices.unit.entity):
            if all(map(self.suits, weapons)):
                yield fields
                if "target" in self.takes:
                    yield from (fields | self._on(enemy, weapons, choices) for enemy in choices.enemies)
                if "door" in self.takes and not any(weapon.hit for weapon in weapons):
                    yield from ({**fields, "door": door} for door in choices.doors)
        if (hands := bare_hands(choices.unit.entity, choices.rules)) and self.suits(hands.weapon):
            # Every creature has these, so they are listed only against an enemy that it can get to.
            furthest = choices.unit.entity.move + choices.rules.attacks.melee_reach
            for enemy in choices.enemies if "target" in self.takes else ():
                if distance(choices.unit.at, choices.places[enemy]) <= furthest:
                    yield {"weapon": hands.weapon.name} | self._on(enemy, [hands.weapon], choices)

    def _on(self, enemy: str, weapons: Sequence[Weapon], choices: Choices) -> dict[str, Any]:
        """A melee attack on an enemy that is out of reach includes the move towards it."""
        far = distance(choices.unit.at, choices.places[enemy]) > choices.rules.attacks.melee_reach
        walks = far and "to" in self.takes and any(weapon.melee for weapon in weapons)
        return {"target": enemy, "to": enemy} if walks else {"target": enemy}

    def suits(self, weapon: Weapon) -> bool:
        return True

    def check(self, it: Proposal) -> Armed:
        entity, situation = it.unit.entity, situation_of(_options(it.order), it.rules)
        weapons, spot = ready_together(entity, it.order.weapons, situation, it.rules), _spot(it)
        for ready in weapons:
            weapon = ready.weapon
            if not self.suits(weapon):
                raise IllegalActionError(f"{entity.name} cannot {self.name} the {weapon.name}; attack with it")
            if spot and weapon.hit:
                aim = "a door" if it.order.door else "a spot"
                raise IllegalActionError(f"the {weapon.name} needs a defender; only an explosive can be aimed at {aim}")
            if spot or situation.aimed:
                check_range(weapon, distance(it.end, spot) if spot else 0, it.rules, aimed=situation.aimed)
        for together, targets in assigned(weapons, it.targets):
            for ready in together:
                if len(targets) > ready.shots:
                    shots = counted(ready.shots, "shot")
                    raise it.refusal(f"the {ready.weapon.name} has {shots} for {len(targets)} targets")
                for target in targets:
                    _check_target(it, ready, target, aimed=situation.aimed)
        return Armed(weapons, situation, spot)


class Aim(Attack):
    name = "aim"
    takes = (*_SHOT, "target", "at", "door", "shots")
    wording = {"target": "at {}", "at": "at the spot {}", "door": "at the door {}"}  # noqa: RUF012
    shares_fire = False


class Throw(Attack):
    name = "throw"
    needs = ()
    wording = Aim.wording
    usual_weapon = "Grenade"

    def suits(self, weapon: Weapon) -> bool:
        return weapon.thrown


class Plant(Attack):
    name = "plant"
    needs = ()
    wording = {"target": "on {}", "at": "on the spot {}", "door": "on the door {}"}  # noqa: RUF012
    usual_weapon = "Charge"

    def suits(self, weapon: Weapon) -> bool:
        return is_planted(weapon)


class Prepare(Attack):
    name = "prepare"
    takes = (*_SHOT, "shots")


class Track(Action):
    name = "track"
    needs = ("weapon", "target")

    def offers(self, choices: Choices) -> Offers:
        tracking = dict.fromkeys(weapon.name for weapon in choices.unit.entity.weapons if weapon.tracking)
        return ({"weapon": weapon, "target": enemy} for weapon in tracking for enemy in choices.enemies)

    def check(self, it: Proposal) -> None:
        for weapon in it.order.weapons:
            plan_attack(it.unit.entity, weapon, it.subject.entity, distance=0, tracked=True, rules=it.rules)

    def with_attacks(self, board: Board, index: int) -> None:
        (place,) = board.intents[index].targets
        unit, target = board.units[index], board.units[place]
        if board.field.in_sight(unit.at, target.at):
            board.about(index, place)
            board.dice.note("tracks {target}", who=unit.name, kind="track", target=target.name)
            board.change(index, tracking=target.name)
        else:
            fail(board, index, f"{target.name} is out of its sight")


class ShutDown(Action):
    name = "shut down"
    needs, takes = ("weapon",), ("to",)
    wording = {"weapon": "{}"}  # noqa: RUF012
    text, switch = "shuts down its {weapon}", staticmethod(shut_down)

    def offers(self, choices: Choices) -> Offers:
        entity = choices.unit.entity
        energy = dict.fromkeys(weapon.name for weapon in entity.weapons if weapon.energy)
        return ({"weapon": weapon} for weapon in energy if self.switch(entity, weapon) != entity)

    def check(self, it: Proposal) -> None:
        for weapon in it.order.weapons:
            self.switch(it.unit.entity, weapon)

    def after_move(self, board: Board, index: int) -> None:
        for weapon in board.intents[index].order.weapons:
            board.set_entity(index, entity := self.switch(board.units[index].entity, weapon))
            board.note(
                index, "power", self.text, weapon=entity.items[inventory_of(entity).weapon(weapon).indexes[0]].name
            )


class StartUp(ShutDown):
    name = "start up"
    text, switch = "starts up its {weapon}", staticmethod(start_up)


def is_planted(weapon: Weapon) -> bool:
    return weapon.melee and not weapon.hit


def note_no_shot(board: Board, index: int) -> None:
    """Tell a side why an attack on something that it named was not made."""
    unit, (order, _, targets, armed) = board.units[index], board.intents[index]
    if armed is None or not (targets or armed.spot):
        return
    furthest = min(reach(it.weapon, board.rules, aimed=armed.situation.aimed) for it in armed.weapons)
    places = [armed.spot] if armed.spot else [board.units[it].at for it in targets if board.sees(unit.side, it)]
    away = [distance(unit.at, at) for at in places if board.field.in_sight(unit.at, at)]
    reason = "out of sight" if not away else "out of range" if min(away) > furthest else "friends are too near"
    aim = " or ".join(order.targets) or (called(order.door, "the door") if order.door else "the spot")
    board.tell(unit.side, "no shot", "has no shot at {target}: {reason}", unit.name, target=aim, reason=reason)


def note_sharing(board: Board, index: int, targets: Collection[int]) -> None:
    if len(targets := set(targets)) > 1:
        board.about(index, *targets)
        text = "shares its shots among {count} targets"
        board.dice.note(text, who=board.units[index].name, kind="shared", count=len(targets))


def note_pending(board: Board, index: int, weapon: Weapon, turn: int) -> None:
    unit, door = board.units[index], board.intents[index].order.door
    text = "has a {weapon} " + ("set" if weapon.melee else "shot in flight")
    if door:
        text += " on {door:the door}," if weapon.melee else " towards {door:the door}"
    text += " to go off on turn {turn}" if weapon.melee else ", to land on turn {turn}"
    board.tell(unit.side, "pending", text, unit.name, weapon=weapon.name, turn=turn, door=door)


def _options(order: Order) -> AttackOptions:
    """Only those that are given, since most orders give none."""
    options = AttackOptions(aimed=True) if order.action == "aim" else AttackOptions()
    if order.shots or order.warhead or order.cover or order.modifiers:
        options |= {"shots": order.shots, "warhead": order.warhead, "cover": order.cover, "modifiers": order.modifiers}
    return options


def _spot(it: Proposal) -> Point | None:
    name, spot = it.order.door, it.order.at
    if name is not None:
        if not it.field.doors[name].closed:
            raise it.refusal(f"{it.door} is {it.field.doors[name].state}")
        if (spot := door_face(it.field, it.end, name)) is None:
            raise IllegalActionError(f"{it.unit.name} will not see {it.door}: a wall is in the way")
    elif spot is not None and not it.field.in_sight(it.end, spot):
        raise IllegalActionError(f"{it.unit.name} will not see {list(spot)}: a wall is in the way")
    return spot


def _check_target(it: Proposal, ready: Readied, target: Unit, *, aimed: bool) -> None:
    weapon, away = ready.weapon, distance(it.end, target.at)
    check_melee(weapon, it.unit.entity, target.entity)
    if away > (furthest := reach(weapon, it.rules, aimed=aimed)) and it.closest(target) > furthest:
        try:
            check_range(weapon, round(away, 1), it.rules, aimed=aimed)
        except IllegalActionError as error:
            whom = FORMS[it.order.action].wording.get("target", "{}").format(target.name)
            raise it.refusal(("" if it.end == it.unit.at else "after its move, ") + str(error), whom) from None


def _weapons(entity: Entity) -> Iterator[tuple[tuple[Weapon, ...], dict[str, Any]]]:
    """Each weapon, with each warhead if it has a choice; then each set that it could use together."""
    inventory = inventory_of(entity)
    carried = {index: weapon for index, weapon in inventory.weapons.items() if weapon.offensive}
    for index, weapon in carried.items():
        warheads = dict.fromkeys(entity.items[stock].warhead for stock in inventory.supplies[index])
        for warhead in warheads if len(warheads) > 1 else [None]:
            yield (weapon,), {"weapon": inventory.names[index], "warhead": warhead}
    for count in range(2, min(entity.weapons_per_turn, _MOST_LISTED_TOGETHER) + 1):
        for indexes in combinations(carried, count):
            yield tuple(carried[it] for it in indexes), {"weapon": [inventory.names[it] for it in indexes]}


# Every larger set is legal too, but there would be no end of them.
_MOST_LISTED_TOGETHER = 2
