"""Equipment damage and chain explosions."""

import pytest
from rules.combat.kit import BODY, ED, EQUIPMENT, LIMB, TANK, rolled, state, told, varan, with_item, wounded

import neotroops as nt

E = nt.Explosion


def struck(entity, *faces, **options):
    return wounded(entity, [EQUIPMENT], *faces, **options)


def saves(damage):
    """A varan's save of a whole explosion."""
    return [6] * (damage + 1)


def broken(entity):
    return [name for name, (_, condition) in entity.equipment.items() if condition.status != "ready"]


def account(entity, *faces):
    return told([1, 1, EQUIPMENT, *faces], nt.take_hit, entity, nt.Hit())[2:]


@pytest.mark.parametrize(
    ("face", "item"),
    [(1, "Sniper Rifle"), (2, "Mini Gun"), (3, "Mini Gun"), (4, "Flamer"), (5, "Needler"), (6, "Combat Blade")],
)
def test_items_fill_slots_in_build_order(face, item):
    it = varan("sniper rifle", "mini gun", "flamer", tools=["needler", "combat blade"])
    assert broken(struck(it, face, 3).entity) == [item]


def test_heavy_armament_doubles_each_slot():
    it = varan("mini gun", "chain gun", "flamer", "sniper rifle", armament="heavy")
    for face, half, item in [(1, 2, "Mini Gun"), (2, 1, "Chain Gun"), (2, 2, "Flamer"), (3, 1, "Sniper Rifle")]:
        assert broken(struck(it, face, half, 3).entity) == [item]
    assert account(it, 3, 2) == [
        "A1 rolls 1d6 for the equipment hit: 3 -> slot 3",
        "A1 rolls 1d2 for which of that pair: 2",
        "[equipment] A1 carries nothing there",
    ]


def test_an_empty_place_or_an_exploded_item_means_no_effect():
    it = varan("maw", tools=["needler"])
    assert struck(it, 2).entity == struck(it, 6).entity == it
    assert account(with_item(it, "MAW", ready=0), 1)[1:] == ["[equipment] A1 has nothing left of its MAW"]


@pytest.mark.parametrize("face", range(1, 7))
def test_what_cannot_explode_malfunctions_or_is_damaged(face):
    result = struck(varan("sniper rifle"), 1, face, kind="heat")
    assert state(result.entity, "Sniper Rifle").status == ("malfunctioning" if face < 3 else "damaged")
    assert result.explosions == ()
    assert account(varan("sniper rifle"), 1, face)[-1] == (
        f"[equipment] A1 {'has a malfunction in' if face < 3 else 'takes damage to'} its Sniper Rifle"
    )


def test_damage_adds_up_and_a_malfunction_does_not():
    def after(*faces, start=None):
        it = with_item(varan("sniper rifle"), "Sniper Rifle", **(start or {}))
        for face in faces:
            it = struck(it, 1, face).entity
        return state(it, "Sniper Rifle")

    jammed, out = nt.ItemCondition(ready=0, ammo=20, malfunctioning=1), nt.ItemCondition(ready=0, ammo=20)
    assert after(1, 1) == jammed
    assert after(1, 3) == after(3, 1) == out.updated(damaged=[1])
    assert after(3, 4, 6) == out.updated(damaged=[3])
    assert after(3, 1, start={"ready": 0, "beyond_repair": 1}) == out.updated(beyond_repair=1)


@pytest.mark.parametrize(
    ("item", "effect", "kind", "blast"),
    [
        ("chain gun", [6], "normal", E(4, 3)),
        ("chain gun", [5], "normal", None),
        ("chain gun", [4], "heat", None),
        ("chain gun", [5], "heat", E(4, 3)),
        ("chain gun", [5], "flame", E(4, 3)),
        ("chain gun", [5], "electric", None),
        ("rail gun", [6, 6], "normal", E(4, 2)),
        ("rail gun", [6, 5], "normal", None),
        ("rail gun", [6, 5], "heat", None),
        ("rail gun", [6, 5], "electric", E(4, 2)),
        ("law", [6], "normal", E(6, 4, "shaped")),
        ("law", [5], "normal", None),
        ("law", [5], "heat", E(6, 4, "shaped")),
        ("law", [5], "electric", None),
        ("missile", [5], "flame", E(5, 8)),
        ("missile", [5], "normal", None),
        ("patches", [6], "heat", None),
    ],
)
def test_what_explodes(item, effect, kind, blast):
    # The 3 is for ignition or electronics.
    extra = [3] if kind in ("flame", "electric") else []
    result = struck(varan(item), 1, *effect, *extra, *(saves(blast.damage) if blast else []), kind=kind)
    assert result.explosions == ((blast,) if blast else ())
    assert result.entity.condition.items[0].status == ("gone" if blast else "damaged")


def test_a_charged_energy_weapon_is_not_super_safe():
    assert account(varan("rail gun"), 1, 6, 1)[1] == (
        "A1 rolls 2d6 for the effect on its Rail Gun (-1 super-safe): 6 1, keeps 1 -> malfunction"
    )
    charged = with_item(varan("rail gun"), "Rail Gun", power="charged")
    assert struck(charged, 1, 6, *saves(2)).explosions == (E(4, 2),)


@pytest.mark.parametrize(
    ("ammo", "spare", "damage"), [(10, 10, 6), (5, 0, 3), (2, 0, 2), (1, 0, 1), (0, 7, 5), (0, 0, 0)]
)
def test_a_gun_explodes_with_all_its_ammo_but_no_more_than_a_full_load(ammo, spare, damage):
    it = with_item(varan("assault cannon", "assault cannon ammo"), "Assault Cannon", ammo=ammo)
    faces = [1, 6, *(saves(damage) if damage else [])]
    it = with_item(it, "Assault Cannon ammo", ammo=spare)
    result = struck(it, *faces)
    assert result.explosions == ((E(4, damage),) if damage else ())
    assert result.entity.condition.items[:2] == (nt.ItemCondition(ready=0, ammo=0),) * 2
    assert account(it, *faces)[2] == (
        "[equipment] A1 loses its " + ("Assault Cannon, which explodes" if damage else "empty Assault Cannon")
    )


def test_a_second_explosion_from_one_hit_lifts_the_cap():
    it = varan("chain gun", "chain gun ammo", "chain gun ammo")
    assert wounded(it, [EQUIPMENT] * 2, 1, 2, 6, 6, *saves(9)).explosions == (E(4, 9),)
    assert wounded(it, [EQUIPMENT] * 2, 1, 2, 6, 3, *saves(3)).explosions == (E(4, 3),)


def test_a_weapon_without_ammo_explodes_whole():
    assert struck(varan(tools=["cutting torch"]), 5, 6, *saves(2)).explosions == (E(4, 2, kind="heat"),)


def test_a_hit_on_spare_ammo_strikes_the_gun_once_even_if_it_is_spent():
    it = varan("chain gun", "chain gun ammo", "chain gun ammo")
    assert state(struck(it, 2, 3).entity, "Chain Gun").damaged == (1,)
    spent = with_item(varan("chain gun", "chain gun ammo"), "Chain Gun ammo", ammo=0)
    assert broken(struck(spent, 2, 3).entity) == ["Chain Gun"]


def test_ammo_carried_for_another_explodes_by_itself():
    assert struck(varan("chain gun ammo"), 1, 6, *saves(3)).explosions == (E(4, 3),)


def test_every_unused_warhead_rolls_and_those_that_explode_add_up():
    faces = [1, 6, 1, 6, 3, *saves(6)]
    result = struck(varan("grenades"), *faces)
    assert result.explosions == (E(5, 6),)
    assert state(result.entity, "HE Grenade") == nt.ItemCondition(ready=0, malfunctioning=1, damaged=[1])
    assert account(varan("grenades"), *faces)[1:5] == [
        "A1 rolls 4d6 for the effect on its HE Grenade: 6 1 6 3 -> explodes, malfunction, explodes, damaged",
        "[equipment] A1 has 0 of its HE Grenades still working",
        "[equipment] A1 loses 2 HE Grenades, which explode",
        "[explosion] A1 is the centre of a 5/6 explosion",
    ]
    last = with_item(varan("grenades"), "HE Grenade", ready=1)
    assert account(last, 1, 6, *saves(4))[2] == "[equipment] A1 loses 1 HE Grenade, which explodes"
    assert account(varan("missile"), 1, 3)[2] == "[equipment] A1 takes damage to its HE Missile"
    assert account(varan("patches"), 1, 3)[2] == "[equipment] A1 takes damage to its Armor Patches"


def test_spoiled_warheads_roll_after_sound_ones_and_can_still_explode():
    it = with_item(varan("grenades"), "HE Grenade", ready=1, malfunctioning=1, damaged=[2], beyond_repair=1)
    result = struck(it, 1, 1, 3, 3, 6, *saves(4))
    assert state(result.entity, "HE Grenade") == nt.ItemCondition(ready=0, malfunctioning=1, damaged=[1, 3])


def test_every_pack_in_the_slot_is_hit():
    assert broken(struck(varan("law", "patches", "charges"), 1, 1, 3, 1, 1).entity) == [
        "LAW",
        "Armor Patches",
        "HE Charge",
    ]


def test_a_launcher_rolls_for_itself_and_then_for_each_warhead():
    result = struck(varan("rocket pack"), 1, 6, *[1, 1, 1, 6], *saves(4))
    assert (state(result.entity, "Rocket Pack").status, result.explosions) == ("damaged", (E(5, 4),))
    assert state(result.entity, "HE Rocket").malfunctioning == 3


def test_electric_warheads_go_off_one_by_one_after_the_rest():
    it = varan([nt.Gear("grenades", warheads=["emp", "he"]), nt.Gear("charges", warheads=["emp"], count=1)])
    result = struck(it, 1, 6, 6, 6, *saves(4), *[6, 6, 4], *[6, 5])
    assert result.explosions == (E(5, 4), E(4, 2, "plain", "electric", 6), E(4, 1, "plain", "electric", 3))
    assert result.entity.condition.damaged_systems == ("computer", "mapper")


def test_an_explosion_is_a_direct_hit_that_can_set_off_another():
    it = varan("chain gun", "flamer")
    first, second = [*[1, 1, 6, 6], EQUIPMENT, 2, 6], [*[1, 1, 1, 6, 6], LIMB, LIMB, 1, 6, 4]
    result = struck(it, 1, 6, *first, *second)
    assert result.explosions == (E(4, 3), E(4, 4, kind="flame"))
    condition = result.entity.condition
    assert (condition.hit_points, condition.severed, condition.burning) == (3, ("left arm",), True)


def test_cover_does_not_help_against_ones_own_gun_and_each_hit_reports_its_own():
    it = varan("chain gun", "nailer")
    faces = [*[1, 1, 1], EQUIPMENT, 1, 6, *saves(3), *[1, 1, 1], EQUIPMENT, 2, 6, 6, *saves(2)]
    assert rolled(faces, nt.take_hits, it, [nt.Hit()] * 2, cover=1).explosions == (E(4, 3), E(4, 2))


def test_the_dose_comes_before_the_explosion():
    it = varan("chain gun").with_condition(hit_points=1)
    result = wounded(it, [EQUIPMENT, BODY], 1, 6, 2, *[1, 1, 6, 6], BODY)
    assert (result.entity.alive, result.entity.condition.doses) == (False, 1)


def test_a_vehicle_is_hit_in_one_of_its_weapons_and_a_smash_is_not_one():
    assert broken(struck(ED, 3, 3).entity) == ["right Chain Gun"]
    assert account(ED, 1, 1)[0] == "ED rolls 1d4 for the item hit: 1"
    stores = TANK.updated(items=[nt.Item("patches"), *TANK.items])
    assert broken(struck(stores, 2, 3).entity) == ["Tank Cannon"]
    assert broken(struck(TANK.updated(items=[nt.Item("patches")]), 3).entity) == ["Armor Patches"]


def test_a_wreck_and_its_ammunition_are_one_explosion():
    # 4/12 from the wreck, and half of the cannon's 5/8.
    assert wounded(TANK.with_condition(hit_points=1), [2, 3], 2, 6, 5).explosions == (E(4, 16),)


def test_an_electric_warhead_can_go_off_alone():
    assert struck(varan("emp missile"), 1, 6, *[6, 6], 4).explosions == (E(4, 2, kind="electric", radius=6),)


def test_an_item_struck_twice_rolls_twice():
    assert told([1, 1, 1, EQUIPMENT, EQUIPMENT, 1, 1, 6, 3, *saves(4)], nt.take_hit, varan("law"), nt.Hit(4, 2))[
        4:6
    ] == [
        "A1 rolls 2d6 for the effect on its LAW: 6 3 -> explodes, damaged",
        "[equipment] A1 loses 1 LAW, which explodes",
    ]


@pytest.mark.parametrize("spoiled", [{"malfunctioning": 1}, {"damaged": [1]}, {"beyond_repair": 1}])
def test_a_spoiled_spare_load_goes_up_with_its_gun(spoiled):
    it = with_item(varan("chain gun", "chain gun ammo"), "Chain Gun ammo", ready=0, **spoiled)
    assert state(struck(it, 1, 6, *saves(3)).entity, "Chain Gun ammo").status == "gone"


@pytest.mark.parametrize(("faces", "status"), [([1], "malfunctioning"), ([3], "damaged"), ([6, *saves(3)], "gone")])
def test_the_log_tells_programs_what_became_of_an_item(faces, status):
    dice = nt.RecordingDice(nt.ScriptedDice([1, 1, EQUIPMENT, 1, *faces]))
    nt.take_hit(varan("chain gun"), nt.Hit(), dice=dice)
    (details,) = [event.details for event in dice.log if event.kind == "equipment"]
    assert (details["item"], details["status"]) == ("Chain Gun", status)
