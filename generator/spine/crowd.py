"""Who orders. Appetite, membership and past experience all carry from one day to the next."""

import numpy as np
from polars import col, when

from fiveboro.generator.clock import FIRST_DAY, NEVER
from fiveboro.generator.facts import Facts
from fiveboro.generator.frames import attach
from fiveboro.generator.spine.arrays import Array, array, chance, exponential, weighted_rows

MEMBERSHIP_TERM_DAYS = 30
_LAPSED_APPETITE = 0.025
_MEMBER_APPETITE = 1.5

# How keenly each kind of account orders, how likely it is to stop after an order, and how often it complains.
_APPETITE = {
    "self_dealer": 3.5,
    "colluder": 2.2,
    "agent_friend": 2.2,
    "loyal_regular": 2.5,
    "promo_farm": 5.0,
    "referral_ring": 4.0,
    "stolen_card": 9.0,
    "refund_abuser": 2.2,
    "test": 1.8,
}
_QUITTING = {
    "self_dealer": 0.01,
    "colluder": 0.02,
    "agent_friend": 0.02,
    "promo_farm": 0.93,
    "referral_ring": 0.7,
    "stolen_card": 0.22,
    "test": 0.0,
    "staff": 0.0,
}
_FALSE_CLAIMS = {"refund_abuser": 0.42, "colluder": 0.5, "agent_friend": 0.45}
_THIEF_APPETITE = 28.0
_THIEF_DAYS = 2


class Crowd:
    def __init__(self, world: Facts, rng: np.random.Generator) -> None:
        accounts, habits = world["accounts"], world["habits"]
        count = len(accounts)
        self.opened_day, self.opened_at = array(accounts, "opened_day"), array(accounts, "opened_at")
        self.home = array(accounts, col.neighborhood_id - 1)
        second = attach(
            habits.select(address_id="second_address_id"), world["addresses"], "address_id", "neighborhood_id"
        )
        self.elsewhere = array(second, col.neighborhood_id - 1)
        self.elsewhere_from = array(habits, "second_address_id_at", 2**40)
        self.referrer = array(accounts, col.referrer_id - 1, -1)
        self.false_claims = array(accounts, col.role.replace_strict(_FALSE_CLAIMS, default=0.0))
        self.patron_store = array(accounts, col.patron_store_id - 1, -1)
        self.moved_day = array(accounts, "moved_day", NEVER)
        self.is_victim, self.is_self_dealer, self.is_colluder, self.knows_an_agent = (
            array(accounts, col.role == role) for role in ("takeover_victim", "self_dealer", "colluder", "agent_friend")
        )
        self._victims = np.flatnonzero(self.is_victim)
        self._stopped, self._resumed = array(accounts, "stopped_day"), array(accounts, "resumed_day", NEVER)
        self._appetite = array(accounts, col.role.replace_strict(_APPETITE, default=col.appetite.clip(0, 12)))
        self._quitting = array(accounts, col.role.replace_strict(_QUITTING, default=-1.0))
        # A throwaway account never comes back.
        self._comeback = array(accounts, when(col.role.is_in(list(_QUITTING))).then(0.0).otherwise(_LAPSED_APPETITE))

        is_old = self.opened_day < FIRST_DAY
        self.has_ordered = is_old.copy()
        self.is_lapsed = is_old & (self._quitting < 0) & chance(rng, 0.42 / (1 + 0.3 * self._appetite))
        self.favorite = np.full(count, -1)
        self._member_until = np.zeros(count, dtype=np.int64)
        members = np.flatnonzero(is_old & ~self.is_lapsed & chance(rng, 0.1 * self._appetite))
        self._enroll(members, FIRST_DAY - (rng.random(len(members)) * MEMBERSHIP_TERM_DAYS).astype(np.int64), rng)

    def can_order(self, rows: Array | slice, day: int) -> Array:
        allowed: Array = (day < self._stopped[rows]) | (day > self._resumed[rows])
        return allowed

    def is_member(self, rows: Array | slice, day: int) -> Array:
        return self._member_until[rows] > day

    def is_hijacked(self, rows: Array, day: int) -> Array:
        since = day - self.moved_day[rows]
        hijacked: Array = self.is_victim[rows] & (since > 0) & (since <= _THIEF_DAYS)
        return hijacked

    def opened_on(self, day: int) -> Array:
        return np.arange(*np.searchsorted(self.opened_day, [day, day + 1]))

    def choose(self, day: int, count: int, rng: np.random.Generator) -> Array:
        """Accounts opened before today, one for each order."""
        known = slice(0, np.searchsorted(self.opened_day, day))
        keenness = np.where(self.is_member(known, day), _MEMBER_APPETITE, 1.0)
        keenness = np.where(self.is_lapsed[known], self._comeback[known], keenness)
        weights = self._appetite[known] * keenness * self.can_order(known, day)
        weights[self._victims[self.is_hijacked(self._victims, day)]] = _THIEF_APPETITE
        return weighted_rows(weights, np.sort(rng.random(count)))

    def react(self, rows: Array, day: int, letdown: Array, completed: Array, rng: np.random.Generator) -> None:
        """After their orders some accounts lapse, more so when let down, and some of the rest become members."""
        usual = np.where(self.has_ordered[rows], 0.03 / (0.3 + self._appetite[rows]), 0.24)
        quitting = np.where(self._quitting[rows] < 0, usual * (1 + 2 * letdown) + 0.04 * letdown, self._quitting[rows])
        quits = chance(rng, np.where(self.is_member(rows, day), 0.3, 1) * quitting)
        self.is_lapsed[rows] = False
        self.is_lapsed[rows[quits]] = True
        self.has_ordered[rows[completed]] = True
        joins = ~quits & ~self.is_member(rows, day) & chance(rng, 0.028 * (self._quitting[rows] < 0))
        self._enroll(np.unique(rows[joins]), day + 1, rng)

    def _enroll(self, rows: Array, first_day: Array | int, rng: np.random.Generator) -> None:
        terms = 1 + exponential(rng, np.full(len(rows), 6.0)).astype(np.int64)
        self._member_until[rows] = first_day + terms * MEMBERSHIP_TERM_DAYS
