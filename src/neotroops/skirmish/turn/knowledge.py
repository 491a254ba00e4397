"""The one place that decides what a side knows of a battle.

Tactics, maps, previews, offered orders and refusals all read the View that is made here, and never the battle.
"""

from collections.abc import Iterator
from functools import lru_cache

from neotroops.common.catalog import Catalog
from neotroops.common.checks import instance
from neotroops.common.names import choose, normal
from neotroops.common.value import unchecked_copy
from neotroops.model.entity import Entity, fresh_condition, in_condition
from neotroops.skirmish.turn.board import Intent
from neotroops.skirmish.turn.legality import check_able, checked
from neotroops.skirmish.turn.views import Tactics, View, scratch_of, with_order
from neotroops.skirmish.world.battle import Battle, next_objective, place_of
from neotroops.skirmish.world.field import Field, seen_from_any
from neotroops.skirmish.world.geometry import Neighbours
from neotroops.skirmish.world.objectives import Objective
from neotroops.skirmish.world.orders import Order
from neotroops.skirmish.world.progress import unmet_objectives
from neotroops.skirmish.world.scenario import index_of
from neotroops.skirmish.world.sides import Side, known_field, survey_for
from neotroops.skirmish.world.units import Contact, Unit, are_enemies, as_unit


def view(battle: Battle, side: str) -> View:
    """What a side knows before the next turn."""
    return _view(battle, choose("side", side, instance("battle", battle, Battle).scenario.sides))


def _view(battle: Battle, side: str) -> View:
    scenario, units, index = battle.scenario, battle.units, index_of(battle.scenario)
    state = next(each for each in battle.sides if each.name == side)
    field, others = known_field(scenario, state, units), [it for it in battle.sides if it is not state]
    own = [unit for unit in units if unit.side == side]
    seen = [unit for unit in units if side in unit.seen_by and unit.entity.in_action]
    enemies = tuple([_contact(it) for it in seen if are_enemies(side, it, scenario.neutral)])
    here = _own_knowledge([it for it in own if it.status == "present" and it.entity.in_action], enemies, field)
    posts = Catalog(
        (it.name, it.post or was.at) for it, was in zip(units, scenario.units, strict=True) if it.side == side
    )
    alarms = [it.alarm for it in others if it.alarm is not None and it.name not in scenario.neutral]
    raided = any(it.kind != "survive" for it in scenario.objectives if it.side != side and not it.secret)
    return View(
        turn=battle.turn + 1,
        side=side,
        field=field,
        rules=index.rules,
        friends=tuple([it for it in here if not it.captive]),
        enemies=enemies,
        leads=tuple(sorted([at for unit in units for seer, at in unit.last_seen if seer == side])),
        objective=next_objective(scenario, state),
        alarm=state.alarm is not None,
        enemy_alarm=state.alarm is not None and any(turn < battle.turn or scenario.alarm for turn in alarms),
        pending=tuple([strike for strike in battle.pending if strike.side == side and not strike.weapon]),
        objectives=(
            *unmet_objectives(battle, side),
            *(it for other in others for it in _known_objectives(battle, other, state, field, own)),
        ),
        posts=posts,
        unsearched=survey_for(scenario, side).unsearched(state.looked),
        turns_left=scenario.max_turns - battle.turn,
        neutrals=tuple([_contact(it) for it in seen if not are_enemies(side, it, scenario.neutral)]),
        captives=tuple([it for it in here if it.captive]),
        wrecks=tuple(_wrecks(battle, state)),
        rooms=tuple(state.rooms),
        neutral=side in scenario.neutral,
        on_guard=not index.missions[side] and (scenario.winner_on_timeout == side or raided),
    )


def units_known(known: View) -> list[Unit]:
    """Every unit that a view shows, holding no more than the view does."""
    seen = (*known.enemies, *known.neutrals, *known.wrecks)
    return [*known.friends, *known.captives, *(unchecked_copy(as_unit(it), seen_by=(known.side,)) for it in seen)]


def as_known(battle: Battle, known: View) -> Battle:
    """The battle with its units as a view shows them. Those that it does not show are off the field."""
    shown = {it.name: it for it in units_known(known)}
    units = [shown.get(it.name) or unchecked_copy(it, status="extracted", seen_by=()) for it in battle.units]
    return unchecked_copy(battle, units=tuple(units))


def _contact(unit: Unit) -> Contact:
    return Contact(unit.name, unit.side, unit.entity, unit.at, unit.captive)


def _own_knowledge(units: list[Unit], enemies: tuple[Contact, ...], field: Field) -> list[Unit]:
    """Nobody knows that a hidden enemy is watching, nor where the enemy last saw it."""
    sides = {enemy.side for enemy in enemies}
    eyes = {side: Neighbours((it.at, it) for it in enemies if it.side == side) for side in sides}
    known = []
    for unit in units:
        seen_by = tuple([it for it in unit.seen_by if it in eyes and seen_from_any(field, eyes[it], unit.at)])
        same = seen_by == unit.seen_by and not unit.last_seen
        known.append(unit if same else unchecked_copy(unit, seen_by=seen_by, last_seen=()))
    return known


def _wrecks(battle: Battle, side: Side) -> Iterator[Contact]:
    """The side does not know what has become of a wreck since it was last seen alive."""
    remembered = dict(side.wrecks.items())
    for unit in battle.units:
        if unit.side == side.name or side.name in unit.seen_by:
            if unit.status == "present" and not unit.entity.in_action:
                yield _contact(unit)
        elif unit.name in remembered:
            yield Contact(unit.name, unit.side, _dead(unit.entity), remembered[unit.name])


@lru_cache(maxsize=256)
def _dead(entity: Entity) -> Entity:
    return in_condition(entity, unchecked_copy(fresh_condition(entity), hit_points=0))


def _known_objectives(battle: Battle, other: Side, side: Side, field: Field, own: list[Unit]) -> Iterator[Objective]:
    """Of another side's progress, only a hack is known to be done, and only once this side is alarmed."""
    mission = index_of(battle.scenario).missions[other.name]
    done = mission[: 0 if side.alarm is None else other.met]
    first = max([place for place, it in enumerate(done, 1) if it.kind == "hack" and not it.secret], default=0)
    optional = [it for it in battle.scenario.objectives if it.side == other.name and it.optional]
    for it in (*mission[first:], *optional):
        if it.secret:
            continue
        if it.kind in ("hack", "hold", "reach") and it.zone in field.zones:
            yield _bare(it.side, it.kind, it.zone, ())
        elif it.kind == "eliminate":
            hunted = tuple([unit.name for unit in own if unit.name in it.units])
            if hunted or not it.units:
                yield _bare(it.side, it.kind, None, hunted)


_bare = lru_cache(maxsize=256)(lambda side, kind, zone, units: Objective(side, kind, zone, units=units))


class Briefing:
    """Checks the orders of one turn, and asks tactics for more. Each side's view holds its orders so far."""

    def __init__(self, battle: Battle) -> None:
        self.battle, self._views = battle, dict[str, View]()

    def view(self, index: int) -> View:
        """The view of that unit's side."""
        if (side := self.battle.units[index].side) not in self._views:
            self._views[side] = _view(self.battle, side)
        return self._views[side]

    def _unit(self, index: int) -> Unit:
        unit = scratch_of(self.view(index)).known.units[normal(self.battle.units[index].name)]
        assert isinstance(unit, Unit)
        return unit

    def intent(self, index: int, order: Order) -> Intent:
        """Check an order."""
        check_able(self.battle.units[index], order)
        intent = checked(scratch_of(self.view(index)).known, self._unit(index), order)
        targets = tuple([place_of(self.battle, name) for name in intent.order.targets])
        return intent._replace(targets=targets) if targets else intent

    def ask(self, tactics: Tactics, index: int, declared: Order | None = None) -> Order | None:
        known = self.view(index)
        shown = unchecked_copy(known, declared=declared, _scratch=scratch_of(known)) if declared else known
        return tactics(shown, self._unit(index))

    def heed(self, index: int, intent: Intent) -> None:
        """Let the unit's friends know of its order."""
        self._views[self.battle.units[index].side] = with_order(self.view(index), intent)
