"""Functions that a worker process can import."""


def pierce(defender, hit):
    return {"piercing": -1}


def knit(entity, *, dice):
    return entity


def outlast(battle):
    return battle.turn >= 2


def mechanics_seen(rules, *, dice):
    return tuple((each.name, each.save and each.save(None, None)["piercing"]) for each in rules.mechanics)
