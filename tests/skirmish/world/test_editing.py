"""The gamemaster's edits between turns."""

from skirmish.kit import GUARD, POST, begun, blue, red, stepped, varan

import neotroops as nt
from neotroops import skirmish as sk


def auto(battle):
    return sk.step(battle, auto=["red"], dice=nt.Dice(1))


def test_other_tactics_and_another_task_take_effect():
    battle = begun(red(), blue(POST, (400, 0)))
    assert auto(battle).unit("R").at[0] > 0
    assert auto(battle.with_units(battle.unit("R").updated(tactics="hold"))).unit("R").at == (0, 0)
    assert auto(battle.with_units(battle.unit("R").updated(task=sk.Task("go", (-50, 0))))).unit("R").at[0] < 0


def test_a_unit_that_is_put_elsewhere_has_its_post_there():
    battle = begun(red(tactics="hold"), blue(POST, (400, 0)))
    moved = battle.with_units(battle.unit("R").updated(at=(9, 9)))
    assert (sk.view(moved, "red").posts["R"], auto(moved).unit("R").at) == ((9, 9), (9, 9))


def test_another_arrival_is_waited_for():
    battle = begun(red(), blue(), blue(name="Late", arrives=sk.Arrival(turn=9)))
    battle = battle.with_units(blue(name="Late", arrives=sk.Arrival(turn=3)))
    statuses = [it.unit("Late").status for it in (battle, stepped(battle), stepped(stepped(battle)))]
    assert statuses == ["waiting", "waiting", "present"]


def test_everybody_looks_again_when_a_door_is_changed():
    battle = begun(red(), blue(), doors={"gate": sk.Door((15, -3), (15, 3))})
    opened = battle.updated(doors={"gate": "open"})
    views = [sk.view(it, "red") for it in (battle, opened, opened.updated(doors={}))]
    assert [(len(it.enemies), it.field.doors["gate"].state) for it in views] == [(0, "shut"), (1, "open"), (0, "shut")]


def test_a_unit_that_joins_comes_under_the_battles_rules():
    house = nt.STANDARD.updated(weapons={"chain gun": {"rate_of_fire": 1}})
    battle = begun(red(GUARD), blue(), rules=house)
    for edited in battle.with_units({"R": varan("chain gun")}), battle.with_units(red(varan("chain gun"), name="New")):
        assert {gun.rate_of_fire for it in edited.units for gun in it.entity.weapons if gun.name == "Chain Gun"} == {1}


def test_the_last_unit_of_a_neutral_side_can_be_given_to_another():
    battle = begun(red(), blue(), sk.Unit("Clerk", "staff", POST, (0, 9)), neutral=["staff"])
    battle = battle.with_units(battle.unit("Clerk").updated(side="red"))
    assert [it.name for it in sk.view(battle, "red").friends] == ["R", "Clerk"]
