"""The gate at checkout, which blocks the riskiest-looking attempts. It lets a random sample of them through."""

import numpy as np
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.world.policies import daily

_MOST_CAUTION = 0.6


class Gate:
    def __init__(self, world: World, memory: Memory, crowd: Crowd, scenario: Scenario) -> None:
        self._memory, self._crowd, self._scenario, people = memory, crowd, scenario, world["people"]
        self._score, self._sample = (daily(world["policies"], name)[:, 0] for name in ("gate_score", "gate_sample"))
        self._suspicion, self._thief_tell = array(people, "suspicion"), array(people, "thief_tell")
        self._is_screened = array(people, col.account_type == "personal")
        self._gang = crowd.row_of(array(people, "group_id"))

    def screen(self, rows: Array, day: int, luck: Draws) -> tuple[Array, Array]:
        """Each attempt's score, and whether it is blocked."""
        crowd = self._crowd
        tell = crowd.tell[rows] * (1 - self._memory.caution[self._gang[rows]])
        tell += self._thief_tell[rows] * crowd.is_hijacked(rows, day)
        signs = self._scenario.gate_sharpness * tell + self._suspicion[rows] + 0.7 * (day - crowd.opened_day[rows] < 7)
        log_odds = signs - 2.3 - 4 * ~self._is_screened[rows] + 0.75 * luck.normal("gate")
        score = (1_000 / (1 + np.exp(-log_odds))).astype(np.int64)
        is_sampled = luck.chance("sampled", self._sample[day - FIRST_DAY] / 100)
        return score, (score >= self._score[day - FIRST_DAY]) & ~is_sampled

    def teach(self, blocked: Array) -> None:
        """A gang learns from each attempt of its own that fails."""
        gangs, caution = self._gang[blocked[self._crowd.tell[blocked] > 0]], self._memory.caution
        caution[gangs] += self._scenario.gang_learning * (_MOST_CAUTION - caution[gangs])
