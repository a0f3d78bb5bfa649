"""Win a duel while spending the least mana."""

import attrs

from searchcore import Problem


@attrs.frozen
class Duel:
    hp: int
    mana: int
    boss: int
    shield: int = 0
    poison: int = 0
    recharge: int = 0


def tick(duel):
    return attrs.evolve(
        duel,
        boss=duel.boss - (3 if duel.poison else 0),
        mana=duel.mana + (101 if duel.recharge else 0),
        shield=max(duel.shield - 1, 0),
        poison=max(duel.poison - 1, 0),
        recharge=max(duel.recharge - 1, 0),
    )


@attrs.define
class Wizard(Problem):
    MISSILE = 53
    DRAIN = 73
    SHIELD = 113
    POISON = 173
    RECHARGE = 229

    hp: int
    mana: int
    boss_hp: int
    boss_damage: int
    hard: bool = False

    def initial(self):
        return Duel(self.hp, self.mana, self.boss_hp)

    def is_goal(self, duel):
        return duel.boss <= 0

    def spells(self, duel):
        yield self.MISSILE, attrs.evolve(duel, boss=duel.boss - 4)
        yield self.DRAIN, attrs.evolve(duel, boss=duel.boss - 2, hp=duel.hp + 2)
        if not duel.shield:
            yield self.SHIELD, attrs.evolve(duel, shield=6)
        if not duel.poison:
            yield self.POISON, attrs.evolve(duel, poison=6)
        if not duel.recharge:
            yield self.RECHARGE, attrs.evolve(duel, recharge=5)

    def successors(self, duel):
        if self.hard:
            duel = attrs.evolve(duel, hp=duel.hp - 1)
        if duel.hp <= 0:
            return
        duel = tick(duel)
        if duel.boss <= 0:
            yield None, duel, 0
            return
        for cost, cast in self.spells(duel):
            if cost > cast.mana:
                continue
            armour = 7 if cast.shield else 0
            after = tick(cast)
            hit = max(1, self.boss_damage - armour)
            yield cost, attrs.evolve(after, mana=after.mana - cost, hp=after.hp - hit), cost
