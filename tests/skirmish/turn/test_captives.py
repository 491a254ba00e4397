"""Captives and neutrals."""

from skirmish.kit import POST, begun, blue, bomber, lost, notes, red, refused, shoot, stepped, told

import neotroops as nt
from neotroops import skirmish as sk
from neotroops.skirmish import Order

SCREEN = [sk.Wall((15, -9), (15, 9))]


def names(contacts):
    return [it.name for it in contacts]


def cell(rescuer=(0, 0), **settings):
    return begun(red(at=rescuer), red(POST, (20, 0), "Doc", captive=True), blue(), walls=SCREEN, **settings)


def test_a_captive_does_nothing_sees_nothing_and_is_no_target():
    battle = cell()
    ours, theirs = sk.view(battle, "red"), sk.view(battle, "blue")
    assert (names(ours.friends), names(ours.captives), ours.enemies) == (["R"], ["Doc"], ())
    assert (theirs.enemies, names(theirs.neutrals), theirs.alarm) == ((), ["Doc"], False)
    refused(battle, "it is a captive", Order("Doc"))
    refused(battle, "a captive is no target", shoot("B", "Doc"))
    assert not sk.legal_orders(battle, "Doc") and not any(it.target for it in sk.legal_orders(battle, "B"))
    assert not notes(told(battle, shoot("B", None))[1], "attack")


def test_a_friend_within_reach_frees_a_captive():
    assert stepped(cell((20, 8)), Order("R", "move", to=(20, 2.1))).unit("Doc").captive
    battle, log = told(cell((20, 8)), Order("R", "move", to="Doc"))
    assert [(str(it), it.witnesses) for it in notes(log, "freed")] == [("Doc is freed by R", ("red",))]
    assert names(sk.view(battle, "blue").enemies) == ["R", "Doc"] and sk.can_order(battle, Order("Doc"))


def test_nobody_is_freed_through_a_wall():
    battle = begun(red(at=(14.5, 0)), red(POST, (15.5, 0), "Doc", captive=True), blue(), walls=SCREEN)
    assert stepped(battle).unit("Doc").captive


def market(entity):
    crowd = sk.Unit("Cook", "civilians", POST, (5, 5))
    return begun(red(entity), crowd, blue(at=(900, 0)), walls=SCREEN, neutral=["Civilians"])


def test_a_neutral_is_nobodys_enemy_and_raises_no_alarm():
    battle, log = told(market(red().entity), shoot(target=None))
    ours, theirs = sk.view(battle, "red"), sk.view(battle, "civilians")
    assert (ours.enemies, names(ours.neutrals), theirs.enemies, names(theirs.neutrals)) == ((), ["Cook"], (), ["R"])
    assert not notes(log, "attack") and [side.alarm for side in battle.sides] == [None] * 3


def test_a_blast_hurts_a_neutral():
    order = Order("R", "attack", "bomb", target="Cook")
    battle = sk.step(market(bomber(nt.Explosion(4, 1))), [order], dice=nt.ScriptedDice([6, 1]))
    assert (lost(battle, "Cook"), battle.sides[1].alarm) == (1, None)
