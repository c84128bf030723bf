"""One day of trade: who is written to, who tries to order, and who gets past the gate."""

import math
from dataclasses import dataclass

import numpy as np

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.dice import Dice, Draws
from fiveboro.generator.engine.ordering import order_of
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, Columns, Today, World
from fiveboro.generator.spine.balances import Balances
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.demand import ON_SIGNING_UP, Attempts, attempts_under, threshold_for
from fiveboro.generator.spine.fees import Fees
from fiveboro.generator.spine.fulfilment import Fulfilment
from fiveboro.generator.spine.gate import Gate
from fiveboro.generator.spine.mailings import Mailings
from fiveboro.generator.spine.memberships import Memberships
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.promotions import Promotions
from fiveboro.generator.spine.storefronts import Storefronts
from fiveboro.generator.spine.supply import Supply
from fiveboro.generator.spine.treatments import Switchback, Treatments
from fiveboro.generator.spine.whereabouts import Whereabouts
from fiveboro.generator.spine.winback import Winback

CHURNED_AFTER_DAYS = 28
# Nobody eats more than a few meals a day, however keen.
_MOST_APPETITE = 30
_GIFT_APPETITE = 12


@dataclass(frozen=True)
class Trade:
    """`counts` has the day's `threshold`, and the `fair_threshold` that would give as many orders with average luck."""

    placements: Columns
    blocked: Columns
    counts: dict[str, float]


class Market:
    def __init__(self, world: World, memory: Memory, scenario: Scenario, size: Size, dice: Dice) -> None:
        self._memory, self._scenario = memory, scenario
        self._treatments = Treatments(world["planted_effects"], world["people"])
        crowd = self._crowd = Crowd(world, memory, scenario)
        self._people = dice.draws(crowd.key)
        self._stores, self._promotions = Storefronts(world), Promotions(world)
        self._fees, self._winback = Fees(world, memory, scenario), Winback(world, memory, scenario)
        self._gate = Gate(world, memory, crowd, scenario)
        self._whereabouts = Whereabouts(memory, crowd, self._stores, scenario)
        self.mailings = Mailings(world, memory, crowd, scenario)
        self.memberships = Memberships(world, memory, crowd, self._treatments, scenario)
        self.balances = Balances(world, memory)
        self._fulfilment = Fulfilment(
            *(memory, crowd, self._stores, Supply(world, scenario), Switchback(world), self._treatments),
            *(self._promotions, self._winback, self._fees, self.balances, self.memberships),
        )
        # The very smallest warehouses have fewer orders than accounts.
        self._eagerness = min(0.88, size.orders / size.accounts)

    def open_year(self) -> None:
        self.memberships.carry_over(self._crowd.settle_in(self._people), self._people)

    def trade(self, today: Today, dice: Dice) -> Trade:
        """With no `threshold` in `today`, one is fitted to its `orders`."""
        crowd, memory, day, people = self._crowd, self._memory, today["day"], self._people.afresh(dice)
        self._stores.open_for(day, today["iso_weekday"])
        crowd.wake(day, today["iso_weekday"], people)
        self.memberships.bill(day, people)
        self.memberships.reconsider(day, people)
        offered = self._winback.pick(day, today["iso_weekday"], people)
        self._winback.grant(self.mailings.send(day, offered, people), day)

        rates, signups = self._rates(day), crowd.opened_on(day)
        is_eager = people[signups].chance("eager", self._eagerness * self._fees.orders_kept(signups, day))
        newcomers = signups[is_eager & self._whereabouts.finds_store_open(signups, today, people)]
        threshold, attempts, score, is_blocked = self._attempts(today, rates, newcomers, people)
        rows, luck = attempts.rows, attempts.luck(people)
        prompted_at = self.mailings.prompted_at(rows, luck)
        tried = self._whereabouts.of(attempts, today, prompted_at, luck)
        picks_up = 0.11 * (1 - 0.6 * today["roughness"]) * self._fees.pickups(rows, day)
        picks_up = np.where(tried["store"] == crowd.patron_store[rows], crowd.pickups[rows], picks_up)
        tried |= {
            "order_key": (crowd.key[rows] * 512 + day - FIRST_DAY) * (ON_SIGNING_UP + 1) + attempts.nth,
            "day": np.full(len(rows), day),
            "placed_at": today["starts_at"] + tried["seconds"],
            "account_id": crowd.account_id[rows],
            "store_id": tried["store"] + 1,
            "is_pickup": ~tried["is_hijacked"] & luck.chance("pickup", picks_up),
            "is_prompted": prompted_at > 0,
            "is_member": memory.is_member[rows],
            "gate_score": score,
        }
        by_time = order_of([tried["seconds"]])
        passed, blocked = by_time[~is_blocked[by_time]], by_time[is_blocked[by_time]]
        placed = self._fulfilment.of(today, rows[passed], _rows(tried, passed), luck[passed], people)
        crowd.rebuff(rows[blocked], luck[blocked])
        self._gate.teach(rows[blocked])
        counts: dict[str, float] = {
            "threshold": threshold,
            "fair_threshold": min(threshold, 0) or np.count_nonzero(attempts.nth != ON_SIGNING_UP) / rates.sum(),
            "signups": len(signups),
            "churned_accounts": int(np.count_nonzero(memory.last_order_day == day - CHURNED_AFTER_DAYS)),
        }
        return Trade(placed, _rows(tried, blocked), counts)

    def _rates(self, day: int) -> Array:
        known = self._crowd.known_on(day)
        rates = self._crowd.appetite(known, self._promotions.lure(day))
        rates *= 1 + self._memory.nudge[known]
        takers, restraint = self._winback.restraint(known, day)
        rates[takers] *= restraint
        holders, temptation = self._winback.temptation(known, day)
        rates[holders] += temptation
        rates[self.balances.newly_gifted(known, day)] += _GIFT_APPETITE
        rates /= 1 + rates / _MOST_APPETITE
        rates *= self._fees.orders_kept(known, day)
        rates *= self._treatments.factor("orders_per_account", known, day)
        self._crowd.overrule(rates, day)
        return rates

    def _attempts(
        self, today: Today, rates: Array, newcomers: Array, people: Draws
    ) -> tuple[float, Attempts, Array, Array]:
        """The threshold, and the attempts under it with their scores and whether they are blocked."""
        threshold, wanted = today.get("threshold"), today["orders"]
        bound = (1.01 * wanted + 4 * math.sqrt(wanted) + 4) / rates.sum() if threshold is None else threshold
        while True:
            attempts = attempts_under(bound, rates, newcomers, people)
            score, is_blocked = self._gate.screen(attempts.rows, today["day"], attempts.luck(people))
            if threshold is not None:
                return threshold, attempts, score, is_blocked
            if np.count_nonzero(~is_blocked) > wanted:
                fitted = threshold_for(wanted, attempts.arrival[~is_blocked])
                is_made = attempts.arrival < fitted
                return fitted, attempts[is_made], score[is_made], is_blocked[is_made]
            bound *= 2


def _rows(columns: Columns, rows: Array) -> Columns:
    return {name: values[rows] for name, values in columns.items()}
