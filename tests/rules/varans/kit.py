"""Shorthand for the tests of a varan's life."""

import neotroops as nt


def varan(name="A1", *, slots=(), **choices):
    """An uncloaked varan with one of each boost-up."""
    built = nt.build_varan(name, slots=slots, **{"boost_ups": ["body", "mobility", "biotech"], **choices})
    return built.with_condition(cloak_off=True)


def with_item(entity, name, **state):
    """The entity with one item's condition changed."""
    states = [its.updated(**state) if other == name else its for other, (_, its) in entity.equipment.items()]
    assert name in entity.equipment
    return entity.with_condition(items=states)


def state_of(entity, name):
    return entity.equipment[name][1]


def layout(entity):
    """What is in the slots, by slot."""
    return sorted((item.slot, item.name) for item in entity.items if item.slot)
