"""A fight between characters: initiative, turns of attacks and defences, and an ending."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import attrs

from neotroops.aberrant.actions import end_turn, roll_initiative
from neotroops.aberrant.attacks import attack
from neotroops.aberrant.character import Character, fixed, knows
from neotroops.aberrant.ruleset import STANDARD, Ruleset
from neotroops.aberrant.tactics import Defences, Order, Situation, Tactics, engage, guard
from neotroops.aberrant.traits import Weapon
from neotroops.chance import Dice
from neotroops.chance.dice import merged
from neotroops.common.catalog import Catalog, look_up
from neotroops.common.checks import Name, instance, whole
from neotroops.common.errors import Fault
from neotroops.common.names import normal
from neotroops.common.sides import (
    everybody,
    for_each_side,
    in_name_order,
    regrouped,
    side_faults,
    side_of_each,
    standing,
    target_among,
    told_apart,
)
from neotroops.common.value import Value, frozen, unchecked_copy
from neotroops.files.house_rules import rules_for

MOST_CHARACTERS = 500
MOST_TURNS = 10_000

Characters = tuple[Character, ...]
# Places among the characters, from the first to act to the last. Those in one rank are still tied.
Ranks = tuple[tuple[int, ...], ...]


def _named_apart(sides: Mapping[str, Sequence[Character]]) -> Mapping[str, Sequence[Character]]:
    characters = everybody(sides := in_name_order(sides))
    names = told_apart(characters)
    return regrouped(sides, [unchecked_copy(each, name=name) for each, name in zip(characters, names, strict=True)])


@frozen
class Fight(Value):
    """A fight: its sides by name, all hostile to each other. Characters with one name are numbered: "Cop 1", "Cop 2".

    `initiative` lists the names in the order of play, and is empty until it is rolled. `stalled` means that nobody
    attacked in the last turn.
    """

    sides: Mapping[str, Sequence[Character]] = attrs.field(converter=_named_apart)
    initiative: Sequence[Name] = attrs.field(default=(), kw_only=True)
    stalled: bool = attrs.field(default=False, kw_only=True)

    def _faults(self) -> Iterator[Fault]:
        yield from side_faults(self.sides, "character", MOST_CHARACTERS)
        if self.initiative and sorted(map(normal, self.initiative)) != sorted(map(normal, self.characters)):
            yield Fault(("initiative",), f"must name each character once: {', '.join(self.characters)}")

    @property
    def characters(self) -> Mapping[str, Character]:
        """Everybody, by name."""
        return Catalog((character.name, character) for character in everybody(self.sides))

    @property
    def winner(self) -> str | None:
        """The only side still in action, if there is just one."""
        left = standing(self.sides)
        return left[0] if len(left) == 1 else None

    @property
    def ending(self) -> Literal["victory", "draw", "stalemate"] | None:
        """A "victory", a "draw" with all sides out, a "stalemate" once it has stalled, or None while undecided."""
        left = len(standing(self.sides))
        if left < 2:
            return "victory" if left else "draw"
        return "stalemate" if self.stalled else None

    @property
    def finished(self) -> bool:
        """Whether it has an ending."""
        return self.ending is not None


class _Players(NamedTuple):
    """The side, tactics and defences of each character."""

    sides: tuple[str, ...]
    tactics: tuple[Tactics, ...]
    defences: tuple[Defences, ...]


class _Turn(NamedTuple):
    """A turn under way. `to_go` holds the places of those who have not finished, the one who is acting first."""

    characters: Characters
    to_go: tuple[int, ...]
    stalled: bool = True


def fight(
    sides: Mapping[str, Sequence[Character]] | Fight,
    *,
    tactics: Tactics | Mapping[str, Tactics] = engage,
    defences: Defences | Mapping[str, Defences] | None = None,
    max_turns: int = 100,
    dice: Dice,
    rules: Ruleset | None = None,
) -> Fight:
    """Play a fight until it is finished, or for `max_turns`. Pass a Fight to continue it.

    `tactics` is a pure function from a Situation to an Order, called for each action until it returns None. `defences`
    returns the maneuver against an attack, or None for the default. Either may be a dict of functions by side.

    Dice: initiative, by side and then by character, and a d10 each for as long as any are tied; then each `attack`.
    """
    begun = sides if isinstance(sides, Fight) else Fight(sides)
    attacking = dict(zip(begun.sides, for_each_side("tactics", tactics, begun.sides, engage), strict=True))
    given = for_each_side("defences", guard if defences is None else defences, begun.sides, guard)
    defending, of = dict(zip(begun.sides, given, strict=True)), side_of_each(begun.sides)
    players = _Players(of, tuple([attacking[side] for side in of]), tuple([defending[side] for side in of]))
    turns, rules = whole("max_turns", max_turns, 1, MOST_TURNS), rules_for(rules, STANDARD)
    return instance("dice", dice, Dice).repeat(_turn, begun, turns, (players, rules))


def _turn(before: Fight, players: _Players, rules: Ruleset, *, dice: Dice) -> Fight:
    if before.finished:
        return before
    characters, names = everybody(before.sides), before.initiative
    dice.note("A turn begins", kind="new turn")
    names = names or merged(_initiative, characters, dice=dice)
    places = Catalog((character.name, place) for place, character in enumerate(characters))
    turn = dice.until(_action, _Turn(characters, tuple([places[name] for name in names])), _is_over, (players, rules))
    sides = regrouped(before.sides, map(end_turn, turn.characters))
    # Those who began the turn with their actions spent have yet to show what they would do.
    after = unchecked_copy(before, sides=sides, stalled=turn.stalled and sides == before.sides)
    if after.finished:
        text = "wins" if after.winner else "The fight ends in a {ending}"
        dice.note(text, who=after.winner or "", kind="ending", ending=after.ending)
    return unchecked_copy(after, initiative=() if after.finished or rules.fights.initiative == "each turn" else names)


def _initiative(characters: Characters, *, dice: Dice) -> tuple[str, ...]:
    """The highest goes first; among equals the higher Dexterity + Wits, and then the winner of a roll-off."""
    able = [place for place, character in enumerate(characters) if character.in_action]
    scores = {
        place: (roll_initiative(each := characters[place], dice=dice), fixed(each, "dexterity") + fixed(each, "wits"))
        for place in able
    }
    names = tuple([character.name for character in characters])
    ranks = dice.until(_roll_off, _ranked(scores), _is_settled, (names,))
    order = [names[place] for (place,) in ranks]
    dice.note("The order is {order}", kind="order", order=", ".join(order))
    return (*order, *(character.name for character in characters if not character.in_action))


def _ranked(scores: Mapping[int, tuple[int, ...]]) -> Ranks:
    places = sorted(scores, key=scores.__getitem__, reverse=True)
    return tuple([tuple(equals) for _, equals in groupby(places, scores.__getitem__)])


def _is_settled(ranks: Ranks) -> bool:
    return all(len(rank) == 1 for rank in ranks)


def _roll_off(ranks: Ranks, names: tuple[str, ...], *, dice: Dice) -> Ranks:
    at = next(index for index, rank in enumerate(ranks) if len(rank) > 1)
    faces = {
        place: (dice.total(1, 10, who=names[place], reason="a tie in initiative", purpose="initiative"),)
        for place in ranks[at]
    }
    return (*ranks[:at], *_ranked(faces), *ranks[at + 1 :])


def _is_over(turn: _Turn) -> bool:
    return not turn.to_go


def _action(turn: _Turn, players: _Players, rules: Ruleset, *, dice: Dice) -> _Turn:
    """One attack by the character whose go it is, or else the end of their go."""
    place = turn.to_go[0]
    situation = _situation(turn, place, players, rules)
    able = situation.character.in_action and situation.actions_left and situation.enemies
    order = players.tactics[place](situation) if able else None
    if order is None:
        return turn._replace(to_go=turn.to_go[1:])
    attacker, order = situation.character, instance("the result of tactics", order, Order)
    weapon = look_up(f"weapon for {attacker.name}:", order.weapon, _by_name(situation.weapons))
    defender = situation.enemies[target_among(order.target, [each.name for each in situation.enemies], attacker.name)]
    target = [each.name for each in turn.characters].index(defender.name)
    threat = unchecked_copy(_situation(turn, target, players, rules), attacker=attacker, weapon=weapon)
    maneuver = players.defences[target](threat) if threat.actions_left else "passive"
    blow = attack(
        attacker,
        weapon,
        defender,
        defence=guard(threat) if maneuver is None else maneuver,
        called_for_damage=order.called_for_damage,
        called_for_soak=order.called_for_soak,
        pull=order.pull,
        difficulty=order.difficulty,
        bonus_dice=order.bonus_dice,
        dice=dice,
        rules=rules,
    )
    after = {place: blow.attacker, target: blow.defender}
    return _Turn(tuple([after.get(index, each) for index, each in enumerate(turn.characters)]), turn.to_go, False)


def _situation(turn: _Turn, place: int, players: _Players, rules: Ruleset) -> Situation:
    character, side = turn.characters[place], players.sides[place]
    others = {index: each for index, each in enumerate(turn.characters) if each.in_action and index != place}
    enemies = {index: each for index, each in others.items() if players.sides[index] != side}
    most = rules.fights.actions + character.action_reduction // rules.actions.points_per_penalty
    unarmed = [each for _, each in sorted(rules.weapons.items()) if each.unarmed and knows(character, each.ability)]
    return Situation(
        character,
        side,
        max(0, most - character.condition.actions),
        tuple(_by_name([*character.weapons, *unarmed]).values()),
        tuple([each for index, each in others.items() if index not in enemies]),
        tuple(enemies.values()),
        tuple([enemies[index] for index in turn.to_go if index in enemies]),
        place not in turn.to_go,
        rules,
    )


def _by_name(weapons: Sequence[Weapon]) -> Catalog[Weapon]:
    """The first of each name."""
    first: dict[str, Weapon] = {}
    for weapon in weapons:
        first.setdefault(normal(weapon.name), weapon)
    return Catalog((weapon.name, weapon) for weapon in first.values())
