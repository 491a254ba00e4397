"""The numbers that the shipped tactics weigh things by. data/tactics.toml explains each one."""

from typing import NamedTuple

from neotroops.files.reading import shipped_data


class Weights(NamedTuple):
    origin: str
    size: float
    firepower: float
    harmless: float
    quarry: float
    vital: float
    bystander: float
    claimed: float
    surest: float
    ammo: float
    friendly_fire: float
    scatter: float
    delayed: float
    unsteady: float
    elusive: float
    caution: float
    closing: float
    lead: float
    cover: float
    crowd: float
    rash: float
    mission: float
    escort: float
    advance: float
    post: float
    urgency: float
    latest: float
    last_step: float
    squeeze: float
    spare_time: float
    keepers: int
    leash: float
    defended: float
    spell: int
    alarm: float
    surprise: float
    spotted: float
    exposed: float
    patience: float
    lurking: float
    prepared: float
    ready: float
    alert: float
    parry: float
    fire: float
    upkeep: float


WEIGHTS = Weights(**shipped_data("tactics.toml"))
