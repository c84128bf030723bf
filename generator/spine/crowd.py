"""People's habits. Appetite, membership and past experience all carry from one day to the next."""

from datetime import date, timedelta

import numpy as np
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, NEVER
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.spine.memory import Memory

_HABITS = ("appetite", "false_claims", "tell", "patronage", "pickups")
_ACTIVITY_DAYS = 45
_ORDERS_A_DAY = 0.07
_MONTH_END_GREED = 6
_LAST_HAUL_APPETITE = 1.0


class Crowd:
    def __init__(self, world: World, memory: Memory, scenario: Scenario) -> None:
        self._memory, self._scenario, people = memory, scenario, world["people"]
        self.account_id, self.key = array(people, "account_id"), array(people, "key")
        self.opened_day, self.opened_at = array(people, "opened_day"), array(people, "opened_at")
        self.home, self.elsewhere = array(people, col.home_id - 1), array(people, col.elsewhere_id - 1)
        self.elsewhere_from = array(people, "second_address_id_at", 2**40)
        self.referrer = self.row_of(array(people, "referrer_id"))
        self.patron_store = array(people, col.patron_store_id - 1, -1)
        self.moved_day, self._thief_days = array(people, "moved_day", NEVER), array(people, "thief_days")
        self.is_victim, self.is_colluder, self.knows_an_agent, self.is_staff = (
            array(people, col.role == role) for role in ("takeover_victim", "colluder", "agent_friend", "staff")
        )
        self._victims, self._thief_appetite = np.flatnonzero(self.is_victim), array(people, "thief_appetite")
        self.stopped, self._resumed = array(people, "stopped_day"), array(people, "resumed_day")
        self._stoppers = np.flatnonzero(self.stopped < NEVER)
        self._racketeers = np.flatnonzero(array(people, col.role.is_in(["self_dealer", "colluder"])))
        self._quota = array(people, "quota", 0)
        self.has_quota = self._quota > 0
        self._modest = np.flatnonzero(self.has_quota)
        self.mishaps, self.failures = array(people, "mishaps"), array(people, "failures")
        self.is_in_tower = array(people, "is_in_tower")
        self._quitting = array(people, "quitting", -1)
        # A throwaway account never comes back.
        self._is_free = self._quitting < 0
        habits = [array(people, col(name).cast(float)) for name in _HABITS]
        self._appetite, self.false_claims, self.tell, self.patronage, self.pickups = habits
        self._turners = np.flatnonzero(array(people, "wary_from", NEVER) < NEVER)
        turners = people[self._turners]
        self._wary_from = array(turners, "wary_from")
        self._turns = [(habit, array(turners, f"wary_{name}")) for habit, name in zip(habits, _HABITS, strict=True)]

    def row_of(self, account_id: Array) -> Array:
        """-1 for an account that is nobody's here."""
        rows = np.searchsorted(self.account_id, account_id).clip(0, len(self.account_id) - 1)
        return np.where(self.account_id[rows] == account_id, rows, -1)

    def settle_in(self, luck: Draws) -> Array:
        """Sets how things stand as the year begins, and returns those who are members already."""
        memory, is_old = self._memory, self.opened_day < FIRST_DAY
        memory.has_ordered[:] = is_old
        memory.is_lapsed[:] = is_old & self._is_free & luck.chance("lapsed", 0.62 / (1 + 0.3 * self._appetite))
        memory.activity[:] = _ORDERS_A_DAY * self._appetite * (is_old & ~memory.is_lapsed)
        is_settled = (self.opened_day < FIRST_DAY - 31) & (~memory.is_lapsed | self.is_staff)
        return np.flatnonzero(is_settled & luck.chance("member", np.where(self.is_staff, 1, 0.095 * self._appetite)))

    def wake(self, day: int, iso_weekday: int, luck: Draws) -> None:
        """Gangs turn wary. Each week some people just lose the habit, the lighter users first."""
        memory, is_wary = self._memory, self._wary_from <= day
        for habit, wary in self._turns:
            habit[self._turners[is_wary]] = wary[is_wary]
        memory.activity[self.known_on(day)] *= 1 - 1 / _ACTIVITY_DAYS
        if iso_weekday == 1:
            known = self.known_on(day - 7)
            drift = (self._is_free[known] & ~memory.is_member[known]) / (0.4 + self._appetite[known])
            memory.is_lapsed[known] |= luck[known].chance("drifts", drift * self._scenario.weekly_lapse)

    def known_on(self, day: int) -> slice:
        """Those who signed up before the day."""
        return slice(0, int(self.opened_day.searchsorted(day)))

    def opened_on(self, day: int) -> Array:
        return np.arange(*self.opened_day.searchsorted([day, day + 1]))

    def can_order(self, rows: Array, day: int) -> Array:
        allowed: Array = (day < self.stopped[rows]) | (day > self._resumed[rows])
        return allowed

    def may_join(self, rows: Array) -> Array:
        """The membership is offered from the second order on, and throwaway accounts never take it."""
        allowed: Array = self._memory.has_ordered[rows] & self._is_free[rows]
        return allowed

    def is_hijacked(self, rows: Array, day: int) -> Array:
        since = day - self.moved_day[rows]
        hijacked: Array = (since > 0) & (since <= self._thief_days[rows])
        return hijacked

    def appetite(self, known: slice, lure: float) -> Array:
        """`lure` multiplies that of the lapsed."""
        memory, scenario = self._memory, self._scenario
        lapsed = scenario.lapsed_appetite * lure
        by_state = np.array([1, scenario.member_appetite, 0, 0, 1, scenario.member_appetite, lapsed, lapsed])
        member, gone, free = (flag[known].view(np.int8) for flag in (memory.is_member, memory.is_lapsed, self._is_free))
        appetite: Array = self._appetite[known] * by_state.take(member + 2 * gone + 4 * free)
        return appetite

    def overrule(self, rates: Array, day: int) -> None:
        """A thief orders as he likes, and a stopped account cannot.

        Rackets are worked hardest on a month's last day. Whoever nears a quota slows down, and stops there.
        """
        if (date(1970, 1, 1) + timedelta(day + 1)).day == 1:
            rates[self._racketeers[self._racketeers < len(rates)]] *= _MONTH_END_GREED
        modest = self._modest[self._modest < len(rates)]
        left = self._quota[modest] - self._memory.haul[modest]
        rates[modest] = np.minimum(rates[modest], np.select([left > 1, left == 1], [np.inf, _LAST_HAUL_APPETITE]))
        hijacked = self._victims[self.is_hijacked(self._victims, day)]
        rates[hijacked] = self._thief_appetite[hijacked]
        rates[self._stoppers[~self.can_order(self._stoppers, day)]] = 0

    def react(self, rows: Array, day: int, letdown: Array, completed: Array, restless: Array, luck: Draws) -> None:
        """After their orders some accounts lapse, more so when let down. `restless` multiplies the usual chance."""
        memory, scenario = self._memory, self._scenario
        usual = np.where(memory.has_ordered[rows], 0.03 / (0.3 + self._appetite[rows]), scenario.first_order_lapse)
        honest = usual * restless * (1 + 2 * letdown) + scenario.letdown_lapse * letdown
        quitting = np.where(self._is_free[rows], honest, self._quitting[rows])
        quits = luck.chance("quits", np.where(memory.is_member[rows], 0.3, 1) * quitting)
        memory.is_lapsed[rows] = False
        memory.is_lapsed[rows[quits]] = True
        memory.has_ordered[rows[completed]] = True
        memory.grievance[rows], memory.last_order_day[rows] = letdown, day
        np.add.at(memory.activity, rows, np.float32(1 / _ACTIVITY_DAYS))

    def count_hauls(self, rows: Array, store: Array, completed: Array, is_false_claim: Array) -> None:
        """An agent's friend counts favours, and an owner the orders at the store."""
        is_haul = np.where(self.knows_an_agent[rows], is_false_claim, completed & (store == self.patron_store[rows]))
        np.add.at(self._memory.haul, rows[is_haul & self.has_quota[rows]], 1)

    def rebuff(self, rows: Array, luck: Draws) -> None:
        """Some of those who were blocked give up on us. A throwaway account is dropped as soon as after an order."""
        quitting = np.where(self._is_free[rows], self._scenario.block_lapse, self._quitting[rows])
        self._memory.is_lapsed[rows[luck.chance("quits", quitting)]] = True
