"""Each of the less common orders is given where it pays, and not where it does not."""

import pytest
from skirmish.kit import ED, TANK, TROOPER, armed, begun, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk

FAR = blue(at=(2000, 0), tactics="hold")
QUIET = {"walls": [sk.Wall((1000, -50), (1000, 50))], "max_turns": 100}


def orders(*units, **settings):
    return sk.suggest(begun(*units, **settings), "red")


def with_item(entity, name, **changes):
    items = [
        state.updated(**changes) if item.name == name else state
        for item, state in zip(entity.items, entity.condition.items, strict=True)
    ]
    return entity.with_condition(items=items)


@pytest.mark.parametrize(
    ("fault", "action"), [({"power": "off"}, "start up"), ({"ready": 0, "malfunctioning": 1}, "repair")]
)
def test_a_varan_sees_to_its_only_gun_rather_than_punch_a_tank(fault, action):
    [order] = orders(red(with_item(varan("rail gun"), "Rail Gun", **fault)), blue(TANK, (20, 0)))
    assert order.action == action


def test_a_burst_is_shared_among_the_frail_and_not_among_the_tough():
    def targets(entity):
        enemies = sk.squad("B", "blue", entity, (30, 0), count=4, spacing=8)
        return len(orders(red(varan("chain gun"), tactics="hold"), *enemies)[0].targets)

    assert (targets(TROOPER) > 1, targets(ED)) == (True, 1)


def test_a_salvo_goes_at_armor():
    [order] = orders(red(varan("rocket pack"), tactics="hold"), blue(TANK, (40, 0)))
    assert (order.action, order.weapon, order.shots) == ("attack", "Rocket Pack", None)


def test_a_missile_tracks_only_one_who_could_dodge():
    def action(target):
        gunner = varan("missile launcher", armament="heavy")
        return orders(red(gunner, tactics="hold"), blue(target, (300, 0)), alarm=True)[0].action

    assert (action(varan("chain gun").updated(cloak=False)), action(TANK.updated(move=0, run=0))) == ("track", "aim")


def test_first_aid_is_begun_only_with_time_for_it():
    hurt = red(varan("chain gun").with_condition(hit_points=2), tactics="hold")
    assert [it.action for it in orders(hurt, FAR, **QUIET)] == ["first aid"]
    assert orders(hurt, FAR, **QUIET | {"max_turns": 20}) == []


def test_one_who_can_hardly_hurt_a_swordsman_parries():
    def action(**stats):
        return orders(red(armed("unarmed", move=0)), blue(armed("combat blade", **stats), (2, 0)))[0].action

    assert (action(max_hit_points=100), action()) == ("parry", "attack")


@pytest.mark.parametrize(
    ("giver", "gun", "keeps"),
    [
        (varan("chain gun", "chain gun ammo"), "chain gun", "chain gun"),
        (varan("rail gun", "nailer"), "nailer", "rail gun"),
    ],
)
def test_a_spent_varan_is_rearmed_in_a_lull_and_both_cloak_again(giver, gun, keeps):
    spent = with_item(varan("chain gun"), "Chain Gun", ammo=0)
    units = red(giver, tactics="hold"), red(spent, (6, 0), "Spent", tactics="hold"), FAR
    first, second, _ = (it.entity for it in sk.play(sk.Scenario(units, **QUIET), dice=nt.Dice(1)).units)
    assert (first.ammo(keeps) > 0, second.ammo(gun) > 0, first.cloaked, second.cloaked) == (True,) * 4


def test_a_varan_built_for_melee_is_given_no_gun():
    units = red(varan("rail gun", "nailer"), tactics="hold"), red(varan("power blades"), (6, 0), "M", tactics="hold")
    assert orders(*units, FAR, **QUIET) == []


def test_a_door_that_cannot_be_hacked_is_blown():
    room = [sk.Wall((10, -20), (10, -1)), sk.Wall((10, 1), (10, 20))]
    scenario = sk.Scenario(
        [red(varan("charges"))],
        walls=room,
        doors={"vault": sk.Door((10, -1), (10, 1), locked=True, hackable=False)},
        zones={"z": sk.Zone((20, 0), 2)},
        objectives=[sk.Objective("red", "reach", "z")],
        bounds=((-40, -20), (30, 20)),
    )
    battle = sk.play(scenario, dice=nt.Dice(1))
    assert (battle.outcome.winner, battle.unit("R").entity.hit_points) == ("red", 5)
