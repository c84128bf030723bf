"""What comes of the day's orders: how each goes and is paid for, and what it leaves in its customer's memory."""

from dataclasses import dataclass

import numpy as np

from fiveboro.generator.engine.clock import HOUR
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.ordering import order_of
from fiveboro.generator.spine.arrays import Array, Columns, Today
from fiveboro.generator.spine.balances import Balances
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.fees import Fees
from fiveboro.generator.spine.memberships import Memberships
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.outcomes import Claimants, draw_outcomes
from fiveboro.generator.spine.promotions import Promotions
from fiveboro.generator.spine.storefronts import Storefronts
from fiveboro.generator.spine.supply import Supply
from fiveboro.generator.spine.treatments import Switchback, Treatments
from fiveboro.generator.spine.winback import Winback
from fiveboro.generator.world.policies import REFERRAL_REWARD_CENTS
from fiveboro.generator.world.promotions import WINBACK


@dataclass(frozen=True)
class Fulfilment:
    memory: Memory
    crowd: Crowd
    stores: Storefronts
    supply: Supply
    switchback: Switchback
    treatments: Treatments
    promotions: Promotions
    winback: Winback
    fees: Fees
    balances: Balances
    memberships: Memberships

    def of(self, today: Today, rows: Array, orders: Columns, luck: Draws, people: Draws) -> Columns:
        crowd, memory, stores, day = self.crowd, self.memory, self.stores, today["day"]
        store, seconds = orders["store"], orders["seconds"]
        zone = stores.zone[store]
        outcomes = draw_outcomes(
            luck,
            today["roughness"],
            stores.curve.rush(seconds),
            orders["is_pickup"],
            stores.slowness[store],
            stores.sloppiness[store],
            crowd.mishaps[rows],
            Claimants(crowd.false_claims[rows], crowd.is_colluder[rows], crowd.knows_an_agent[rows]),
            is_left_at_desk=crowd.is_in_tower[rows] & (today["iso_weekday"] <= 5),
            has_time=stores.closes[store] - seconds > 3 * HOUR,
            shortage_factor=self.switchback.factor(zone, day, seconds) * self.supply.shortage(zone, day, seconds),
            cancellation_factor=self.treatments.factor("cancellation_rate", rows, day) * crowd.failures[rows],
        )
        completed = ~outcomes.is_cancelled
        is_days_first, by_person = np.empty(len(rows), dtype=bool), order_of([rows])
        is_days_first[by_person] = np.diff(rows[by_person], prepend=-1) != 0
        is_debut, is_return = is_days_first & ~memory.has_ordered[rows], is_days_first & memory.is_lapsed[rows]
        offer_percent = self.winback.percent_held(rows, day) * (is_days_first & ~orders["is_hijacked"])
        promotion = self.promotions.taken(day, store, is_debut, is_return, offer_percent > 0, luck)
        # Those who keep to a quota are too timid to spend what it brings.
        may_spend = is_days_first & (promotion == 0) & ~crowd.has_quota[rows] & luck.chance("spends", 0.85)
        wallet, gift = self.balances.spend(rows, day, may_spend, completed)
        referrer = crowd.referrer[rows]
        earns_reward = is_debut & completed & (referrer >= 0) & crowd.can_order(referrer, day)
        is_asked = is_days_first & ~orders["is_hijacked"] & crowd.may_join(rows)
        asked = rows[is_asked]
        self.memberships.offer(asked, day, orders["placed_at"][is_asked], self.fees.joins(asked, day), people)
        is_member = memory.is_member[rows]

        credited = outcomes.credit_cents > 0
        self.balances.credit(rows[credited], outcomes.credit_cents[credited], day)
        self.balances.credit(referrer[earns_reward], REFERRAL_REWARD_CENTS, day)
        crowd.react(rows, day, outcomes.letdown, completed, 1 / self.fees.orders_kept(rows, day), luck)
        crowd.count_hauls(rows, store, completed, outcomes.is_false_claim)
        redeems = completed & (promotion == WINBACK)
        self.winback.redeem(rows[redeems], is_return[redeems], day, luck[redeems])
        is_pleased = is_days_first & ~orders["is_away"] & (outcomes.letdown == 0) & luck.chance("pleased", 0.4)
        memory.favorite_id[rows[(outcomes.letdown >= 0.5) & (memory.favorite_id[rows] == store + 1)]] = 0
        memory.favorite_id[rows[is_pleased]] = store[is_pleased] + 1
        return orders | {
            "closes_at": today["starts_at"] + stores.closes[store],
            "is_member": is_member,
            "subscription_id": memory.subscription_id[rows].astype(np.int64) * is_member,
            "promotion_id": promotion,
            "offer_percent": np.where(promotion == WINBACK, offer_percent, 100),
            "wallet_cents": wallet,
            "gift_cents": gift,
            "gift_card_id": self.balances.gift_card_id[rows] * (gift > 0),
            "rewarded_account_id": crowd.account_id[referrer] * earns_reward,
            **{name: values for name, values in vars(outcomes).items() if name != "letdown"},
        }
