"""Orders as text."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skirmish.kit import ED, GUARD, GUN, begun, blue, red, varan

import neotroops as nt
from neotroops import skirmish as sk
from neotroops import testing
from neotroops.skirmish import Order

AWKWARD = [
    *("Guard", "Guard with Gun", "Man at Arms", "Smith, J.", "Tom and Jerry", 'The "Boss"', "Dr: No", "(1, 2)", "3 4"),
    *("attack", "with", "and", "at", "ROF 2", "+1", "the door lab", "a (b", "slot", "down", "Ünï Çödé", "O'Neil", '"'),
    *("unless it hurts friends", "take a dose", "to or from", "door", "5", "-x", " padded ", "two  spaces", "a\\b"),
]
YARD = begun(
    red(varan("chain gun", "rocker"), name="A1"),
    red(varan(), (1, 0), "Torch"),
    red(ED, (0, 5), "Walker"),
    blue(name="Guard 1"),
    blue(at=(30, 5), name="Guard 2"),
    blue(at=(30, 9), name="Man at Arms"),
    blue(at=(30, 19), name="Doorman"),
    blue(GUARD.updated(cloak=True), (90, 0), "Guardian"),
    zones={"main lab": sk.Zone((9, 9), 2), "ambush": sk.Zone((90, 0), 2, secret=True)},
    doors={"vault": sk.Door((0, -1), (2, -1)), "stash": sk.Door((0, -9), (2, -9), secret=True)},
)


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("a1: attack guard 2 with chain gun", Order("A1", "attack", "Chain Gun", "Guard 2")),
        ("A1 ATTACK g 2 WITH chain", Order("A1", "attack", "Chain Gun", "Guard 2")),
        ("a1: attack man at arms with chain", Order("A1", "attack", "Chain Gun", "Man at Arms")),
        (
            "a1: attack with chain on 1 and 2 to 3 -4",
            Order("A1", "attack", "Chain Gun", ["Guard 1", "Guard 2"], to=(3, -4)),
        ),
        ("a1: attack at (20, 1.5) with rocker rof 2", Order("A1", "attack", "Rocker", at=(20, 1.5), shots=2)),
        (
            "a1: aim man with chain at +1 height, -2 smoke",
            Order("A1", "aim", "Chain Gun", "Man at Arms", modifiers={"height": 1, "smoke": -2}),
        ),
        ("tor: run to lab", Order("Torch", "run", to="main lab")),
        ("torch move 3, 4 and take a dose", Order("Torch", "move", to=(3, 4), drugs=True)),
        ("torch: open vault", Order("Torch", "open", door="vault")),
        ("torch: open door vault", Order("Torch", "open", door="vault")),
        ("torch: throw at door v", Order("Torch", "throw", door="vault")),
        ("torch: throw at -9 9", Order("Torch", "throw", at=(-9, 9))),
        ("torch: hack main lab", Order("Torch", "hack")),
        ("a1: shoot chain at guard 1", Order("A1", "attack", "Chain Gun", "Guard 1")),
        (
            "a1: attack guard 1 with chain at +1 a, +2 a",
            Order("A1", "attack", "Chain Gun", "Guard 1", modifiers={"a": 3}),
        ),
        (
            "a1: attack guard 1 with chain at +1, +2",
            Order("A1", "attack", "Chain Gun", "Guard 1", modifiers={"modifier": 3}),
        ),
        ("torch: close vault", Order("Torch", "shut", door="vault")),
        ("torch: hack vault", Order("Torch", "hack", door="vault")),
        ("torch: first-aid a1", Order("Torch", "first aid", target="A1")),
        ("torch: throw at 9 9", Order("Torch", "throw", at=(9, 9))),
        ("  walker :  wait \r\n", Order("Walker")),
    ],
)
def test_what_people_type(text, order):
    assert sk.parse_order(YARD, text, side="RED") == order


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a1: attack guard with chain", "'guard' could be more than one unit: Guard 1, Guard 2"),
        ("a1: attack guardian with chain", "unknown unit 'guardian'"),
        ("a1: atack", "did you mean 'attack'"),
        ("a1: move to ambsh", "unknown place 'ambsh'"),
        ("a1: open stsh", "unknown door 'stsh'"),
        ("guard 1: wait", "unknown unit 'guard 1'"),
        ("a1: attack 1 with chain with rocker", "gives its `weapon` twice"),
        ("a1: wait a bit", "it is written as: wait"),
        ("a1: attack with chain rof many", "must be a whole number"),
        ("a1: move to (1e99, 0)", "must be a number from"),
        ("a1: move", "is needed to move"),
        ("a1: attack guard 1", "say which weapon, after `with`: Chain Gun, Rocker"),
        ("a1: move to vault and open vault", "an order has one action"),
        ("a1: open door 6", "unknown door 'door 6'"),
        ("a1: open the door", "it is written as: open the door DOOR [after"),
        ("hello", "names a unit and then an action"),
        ("", "names a unit and then an action"),
        ("a1: wait" + " " * 50_000, "50,000 characters at most"),
    ],
    ids=lambda it: it[:30],
)
def test_a_mistake_is_explained_without_a_secret(text, message):
    with pytest.raises(nt.InvalidValueError) as caught:
        sk.parse_order(YARD, text, side="red")
    assert message in str(caught.value)
    assert not any(secret in str(caught.value) for secret in ("Guardian", "ambush", "stash"))


def test_without_a_side_an_error_names_only_units_that_everybody_sees():
    assert sk.parse_order(YARD, "guardian: wait") == Order("Guardian")
    for text in ("guardain: wait", "gu: wait"):
        with pytest.raises(nt.UnknownNameError) as caught:
            sk.parse_order(YARD, text)
        assert "Guardian" not in str(caught.value)


def test_any_jumble_of_words_gives_an_order_or_a_clear_error():
    words = [
        *AWKWARD,
        *[
            "a1",
            ":",
            "aim",
            "throw",
            "move",
            "to",
            "with",
            "on",
            "(",
            ")",
            ",",
            '"',
            "1",
            "chain",
            "vault",
            "rof",
            "cover",
            "against",
            "for",
            "of",
            "in",
            "place",
        ],
    ]
    rng, read = random.Random(1), 0
    for _ in range(1_500):
        try:
            sk.parse_order(
                YARD, f"a1: {rng.choice(['aim', 'move', 'repair', 'throw'])} " + " ".join(rng.sample(words, 3))
            )
            read += 1
        except nt.InvalidValueError:
            pass
    assert 0 < read < 1_500


def read_back(battle, order):
    for text in (str(order), str(order).lower(), str(order).swapcase()):
        assert sk.parse_order(battle, text) == order, text


@pytest.mark.parametrize("name", AWKWARD)
def test_every_field_is_read_back_whatever_the_names(name):
    gun = GUN.updated(name=name, rate_of_fire=4)
    door, zone = {name: sk.Door((0, -1), (2, -1))}, {name: sk.Zone((9, 9), 2)}
    battle = begun(red(nt.Entity("x", weapons=[gun, GUN])), blue(name=name), blue(at=(9, 0)), doors=door, zones=zone)
    options = {"shots": 2, "cover": 1, "modifiers": {"x": -1}, "spare_friends": True, "drugs": True}
    for action in ("attack", "aim", "throw", "plant"):
        for aim in ({"target": name}, {"door": name}, {"at": (-0.25, 1e-7)}):
            read_back(battle, Order("R", action, [name, "Gun"], **aim))
            order = Order("R", action, name, **aim, **options)
            assert sk.parse_order(battle, str(order)) == order
    read_back(battle, Order("R", "attack", name, [name, "B"], to=name))
    for order in Order(name, "move", to=name), Order(name, "shut", door=name), Order(name, "first aid", target=name):
        read_back(battle, order)


@pytest.mark.slow
@settings(max_examples=15)
@given(battle=testing.battles(damaged=True), rng=st.randoms(use_true_random=True))
def test_every_order_that_is_offered_or_suggested_is_read_back(battle, rng):
    zones, side = battle.scenario.zones, rng.choice(battle.units).side
    spots = [it.at for it in (*battle.units, *zones.values()) if battle.field.can_stand(it.at)] or [None]
    if spots[0]:
        entities = [it.entity for it in battle.units]
        guests = [
            sk.Unit(name, rng.choice(battle.units).side, rng.choice(entities), rng.choice(spots))
            for name in rng.sample(AWKWARD, 4)
        ]
        battle = battle.with_units(*guests)
    for where in (battle, sk.declare(battle, auto=battle.scenario.sides)):
        offered = [order for unit in battle.units if unit.side == side for order in sk.legal_orders(where, unit.name)]
        for order in [*rng.sample(offered, min(len(offered), 25)), *sk.suggest(where, side)]:
            assert sk.parse_order(where, str(order).lower()) == order, str(order)
