"""Healing times, staff and places."""

from datetime import timedelta

import pytest

from neotroops import aberrant as ab

# The text's example. By the formula her levels have the penalties 0 0 1 1 1 2 2 2 3 3 3.
ADA = ab.Character("Ada", strength=4, stamina=4, willpower=3)
PRINTED = ab.STANDARD.updated(wounds={"track": "printed"})
HOUR = timedelta(hours=1)


def marks(character):
    return character.condition.bashing, character.condition.lethal, character.condition.aggravated


def last_level(level, kind, character=ADA, **care):
    """The hours that the last of so many levels takes to heal."""
    whole, rest = (ab.healing_time(character.with_condition(**{kind: n}), **care) for n in (level, level - 1))
    return (whole - rest) / HOUR


@pytest.mark.parametrize(
    ("level", "bashing", "lethal"),
    [(1, 1, 12), (3, 2, 24), (5, 4, 72), (7, 8, 168), (9, 12, 336), (11, 12, 336), (12, 24, 720), (15, 24, 720)],
)
def test_each_row_of_the_healing_table(level, bashing, lethal):
    assert (last_level(level, "bashing", rules=PRINTED), last_level(level, "lethal", rules=PRINTED)) == (
        bashing,
        lethal,
    )


@pytest.mark.parametrize(
    ("staff", "place", "wounded", "incapacitated", "dying"),
    [
        (None, None, 168, 720, 3600),  # ranks 3, 5 and 7
        ("nurse", None, 84, 360, 1800),
        ("physician", None, 42, 180, 900),
        (None, "clinic", 72, 336, 720),
        (None, "hospital", 24, 168, 720),
        ("nurse", "clinic", 36, 168, 360),
        ("nurse", "hospital", 12, 84, 360),
        ("physician", "clinic", 18, 84, 180),
        ("Physician", "Hospital", 6, 42, 180),
    ],
)
def test_every_kind_of_care(staff, place, wounded, incapacitated, dying):
    assert [last_level(n, "lethal", staff=staff, place=place) for n in (11, 12, 16)] == [wounded, incapacitated, dying]


def test_the_texts_other_figure_for_a_physician_in_a_hospital():
    rules = ab.STANDARD.updated(places={"hospital": {"easing_with_expert": 4}})
    assert [last_level(n, "lethal", staff="physician", place="hospital", rules=rules) for n in (11, 12)] == [3, 6]
    assert last_level(11, "lethal", staff="nurse", place="hospital", rules=rules) == 12


@pytest.mark.parametrize(
    ("intelligence", "medicine", "hours"), [(5, 1, 12), (1, 2, 12), (2, 2, 6), (5, 3, 6), (2, 4, 6), (3, 4, 3)]
)
def test_a_carer_counts_as_the_grade_they_qualify_for(intelligence, medicine, hours):
    assert last_level(1, "lethal", staff=ab.Character("Doc", intelligence=intelligence, medicine=medicine)) == hours


def test_pain_tolerance_does_not_count_for_healing():
    for trait in "high_pain_tolerance", "low_pain_tolerance", "pain_editor":
        assert last_level(6, "lethal", ADA.updated(**{trait: True})) == 72


def test_novas_heal_faster_and_heal_aggravated_damage():
    nova = ADA.updated(quantum=1)
    assert [last_level(1, kind, nova) for kind in ("bashing", "lethal", "aggravated")] == [0.5, 6, 12]
    assert last_level(1, "aggravated", nova.updated(mega_stamina=2), staff="nurse") == 3
    assert last_level(1, "lethal", ADA.updated(psi=3)) == 12


def test_a_baseline_heals_aggravated_damage_only_with_the_best_care_and_no_bonus():
    burnt = ADA.with_condition(aggravated=3, bashing=1)
    for staff, place in (None, None), ("physician", "clinic"), ("nurse", "hospital"):
        assert ab.healing_time(burnt, staff=staff, place=place) is None
    assert marks(ab.heal(burnt, timedelta(days=999))) == (0, 0, 3)
    assert last_level(3, "aggravated", staff="physician", place="hospital") == 96


def test_the_last_level_heals_first_and_rest_adds_up_until_a_new_wound():
    hurt = ADA.with_condition(lethal=3, bashing=3)
    assert ab.healing_time(hurt) == (4 + 2 + 2 + 24 + 12 + 12) * HOUR
    rested = ab.heal(hurt, 3 * HOUR)
    assert (marks(rested), marks(ab.heal(rested, HOUR))) == ((3, 3, 0), (2, 3, 0))
    assert ab.take_damage(rested, 1, "bashing") == hurt.with_condition(bashing=4)


def test_rest_taken_alone_is_not_multiplied_by_later_care():
    rested = ab.heal(ADA.with_condition(lethal=12), 719 * HOUR)
    assert ab.heal(rested, HOUR, staff="physician", place="hospital").damage == 11


def test_the_dead_never_heal():
    assert ab.healing_time(ADA.with_condition(lethal=31)) is None


@pytest.mark.parametrize("edit", [{"lethal": 11}, {"bashing": 1}, {"lethal": 0, "aggravated": 12}])
def test_rest_does_not_outlive_an_edit_of_the_wounds(edit):
    hurt = ADA.with_condition(lethal=12)
    rested = ab.heal(hurt, 719 * HOUR)
    assert rested.with_condition(**edit) == hurt.with_condition(**edit)
    assert rested.updated(condition=rested.condition.updated(**edit)) == hurt.with_condition(**edit)
    assert rested.with_condition(actions=1).condition.rested == 719 * 3600


def test_a_shorter_track_kills_and_a_longer_one_does_not_revive():
    # The track has 3 + 2 x 4 + 4 + 2 x (4 + 4) = 31 levels, and 36 with a fifth dot of Stamina.
    tough = ADA.updated(qualities={"tough": "stamina"}).with_condition(qualities=["tough"], bashing=2, lethal=30)
    dead = tough.with_condition(qualities=[])
    assert (tough.state, dead.state, marks(dead)) == ("dying", "dead", (1, 30, 0))
    assert tough.updated(stamina=1).state == dead.with_condition(qualities=["tough"]).state == "dead"
    assert dead.with_condition(lethal=3).state == "wounded"
    assert marks(tough.with_condition(lethal=20).with_condition(qualities=[])) == (2, 20, 0)
