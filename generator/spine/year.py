"""Runs the year a day at a time, and yields each chunk's placements."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, numbered
from fiveboro.generator.engine.ordering import order_of
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.spine.balances import Balances
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.outcomes import COMPLAINTS, REMEDIES, Claimants, draw_outcomes
from fiveboro.generator.spine.storefronts import Storefronts
from fiveboro.generator.spine.treatments import Switchback, Treatments
from fiveboro.generator.world.belongings import SIGNUP_SECONDS
from fiveboro.generator.world.mealtimes import WEEKDAY, WEEKEND, DemandCurve
from fiveboro.generator.world.policies import REFERRAL_REWARD_CENTS
from fiveboro.generator.world.promotions import STORE_OFFER, WELCOME, WINBACK

WORLD_FACTS = (
    *("accounts", "account_arms", "addresses", "habits", "gift_cards", "membership_plans"),
    *("neighborhoods", "stores", "store_hours", "store_locations", "store_offers"),
    *("business_days", "planted_effects", "promotion_lifts", "switchback_windows"),
)
Today = dict[str, Any]
_OFFICES_EMPTY = 15 * HOUR
_OFF_SEASON = (0, 1.0)


def run_year(world: World, size: Size, dice: Dice) -> Iterator[dict[str, Frame]]:
    market = _Market(world, dice)
    first_order_id = 1
    for days in size.chunk_days():
        placed, expired = [], []
        for day in days:
            expired.append(market.balances.expire(up_to=day))
            placed.append(market.trade(world["business_days"].row(day - FIRST_DAY, named=True)))
        if days[-1] == LAST_DAY:
            expired.append(market.balances.expire(up_to=NEVER))
        placements = numbered(_readable(pl.concat(placed)), "order_id", first=first_order_id)
        first_order_id += len(placements)
        steps = market.memberships.hand_over()
        yield {"placements": placements, "credit_expiries": pl.concat(expired), "membership_steps": steps}


def _readable(placements: Frame) -> Frame:
    return placements.with_columns(
        pl.int_range(pl.len()).over("day").add(col.day * 2**32).alias("order_key"),
        col("promotion_id", "gift_card_id", "rewarded_account_id", "subscription_id").replace(0, None),
        complaint=pl.lit(pl.Series(COMPLAINTS)).gather(col.complaint),
        remedy=pl.lit(pl.Series(REMEDIES)).gather(col.remedy),
    )


class _Market:
    def __init__(self, world: World, dice: Dice) -> None:
        self._dice = dice
        self._treatments = Treatments(world["planted_effects"], world["account_arms"])
        self._switchback = Switchback(world)
        self._crowd = Crowd(world, self._treatments, dice.stream("crowd"))
        self.memberships = self._crowd.memberships
        self._stores = Storefronts(world)
        self.balances = Balances(world)
        self._offer_days = [array(world["store_offers"], bound, NEVER) for bound in ("first_day", "last_day")]
        self._seasonal = {
            day: (promotion["promotion_id"], promotion["comeback_factor_bps"] / 10_000)
            for promotion in world["promotion_lifts"].iter_rows(named=True)
            for day in range(promotion["first_day"], promotion["last_day"] + 1)
        }

    def trade(self, today: Today) -> Frame:
        """The day's orders, in the order of time."""
        crowd, stores, day = self._crowd, self._stores, today["day"]
        rng = self._dice.stream(f"day {day}")
        curve = WEEKEND if today["iso_weekday"] >= 6 else WEEKDAY
        stores.open_for(day, today["iso_weekday"], curve)
        if today["iso_weekday"] == 1:
            crowd.drift(day, rng)
        self.memberships.bill(day, rng)
        self.memberships.reconsider(day, crowd.is_lapsed, rng)
        newcomers = self._first_orders(today, rng)
        regulars = self._repeat_orders(today, today["orders"] - len(newcomers[0]), curve, rng)
        account, store, seconds, is_away = (np.concatenate(pair) for pair in zip(newcomers, regulars, strict=True))
        by_time = order_of([seconds])
        account, store, seconds, is_away = account[by_time], store[by_time], seconds[by_time], is_away[by_time]

        is_hijacked = crowd.is_hijacked(account, day)
        picks_up = np.where(store == crowd.patron_store[account], 0.55, 0.12 * (1 - 0.6 * today["roughness"]))
        is_pickup = ~is_hijacked & (rng.random(len(account)) < picks_up + 0.4 * crowd.is_self_dealer[account])
        outcomes = draw_outcomes(
            rng,
            today["roughness"],
            curve.rush(seconds),
            is_pickup,
            stores.slowness[store],
            stores.sloppiness[store],
            Claimants(crowd.false_claims[account], crowd.is_colluder[account], crowd.knows_an_agent[account]),
            has_time=stores.closes[store] - seconds > 3 * HOUR,
            shortage_factor=self._switchback.factor(store, day, seconds),
            cancellation_factor=self._treatments.factor("cancellation_rate", account, day),
        )
        completed = ~outcomes.is_cancelled
        is_days_first = np.empty(len(account), dtype=bool)
        by_account = order_of([account])
        is_days_first[by_account] = np.diff(account[by_account], prepend=-1) != 0
        is_debut = is_days_first & ~crowd.has_ordered[account]
        promotion = self._promotions(day, store, is_debut, is_days_first & crowd.is_lapsed[account], rng)
        may_spend = is_days_first & (promotion == 0) & (rng.random(len(account)) < 0.85)
        wallet, gift = self.balances.spend(account, day, may_spend, completed)
        referrer = crowd.referrer[account]
        earns_reward = is_debut & completed & (referrer >= 0) & crowd.can_order(referrer, day)
        is_offered = is_days_first & ~is_hijacked & crowd.may_join(account)
        self.memberships.offer(account[is_offered], day, today["starts_at"] + seconds[is_offered], rng)
        is_member = self.memberships.is_member[account]

        credited = outcomes.credit_cents > 0
        self.balances.credit(account[credited], outcomes.credit_cents[credited], day)
        self.balances.credit(referrer[earns_reward], REFERRAL_REWARD_CENTS, day)
        crowd.react(account, outcomes.letdown, completed, rng)
        pleased = ~is_away & (outcomes.letdown == 0) & (rng.random(len(account)) < 0.4)
        crowd.favorite[account[pleased & is_days_first]] = store[pleased & is_days_first]
        return Frame(
            {
                "day": np.full(len(account), day),
                "placed_at": today["starts_at"] + seconds,
                "account_id": account + 1,
                "store_id": store + 1,
                "closes_at": today["starts_at"] + stores.closes[store],
                "is_away": is_away,
                "is_hijacked": is_hijacked,
                "is_pickup": is_pickup,
                "is_member": is_member,
                "subscription_id": self.memberships.subscription_id[account] * is_member,
                "promotion_id": promotion,
                "wallet_cents": wallet,
                "gift_cents": gift,
                "gift_card_id": self.balances.gift_card_id[account] * (gift > 0),
                "rewarded_account_id": (referrer + 1) * earns_reward,
                **{name: values for name, values in vars(outcomes).items() if name != "letdown"},
            }
        )

    def _first_orders(self, today: Today, rng: np.random.Generator) -> tuple[Array, ...]:
        """Most people order within minutes of signing up, if the store that they fancy is open."""
        crowd, stores = self._crowd, self._stores
        account = crowd.opened_on(today["day"])
        store = stores.choose(crowd.home[account], rng.random(len(account)))
        browsing = SIGNUP_SECONDS + (rng.random(len(account)) * 900).astype(np.int64)
        seconds = crowd.opened_at[account] - today["starts_at"] + browsing
        is_open = (stores.opens[store] <= seconds) & (seconds < stores.closes[store])
        keep = np.flatnonzero(is_open & (rng.random(len(account)) < 0.8))[: today["orders"] // 2]
        return account[keep], store[keep], seconds[keep], np.zeros(len(keep), dtype=bool)

    def _repeat_orders(
        self, today: Today, count: int, curve: DemandCurve, rng: np.random.Generator
    ) -> tuple[Array, ...]:
        crowd, stores = self._crowd, self._stores
        _, lure = self._seasonal.get(today["day"], _OFF_SEASON)
        account = crowd.choose(today["day"], count, lure, rng)
        away = np.where(crowd.moved_day[account] < today["day"], 0.9, 0.38 if curve is WEEKDAY else 0.08)
        away = np.where(crowd.is_victim[account], crowd.is_hijacked(account, today["day"]), away)
        is_away = (crowd.elsewhere_from[account] < today["starts_at"]) & (rng.random(count) < away)
        store = stores.choose(np.where(is_away, crowd.elsewhere[account], crowd.home[account]), rng.random(count))
        has_one_store = crowd.patron_store[account] >= 0
        favorite = np.where(has_one_store, crowd.patron_store[account], crowd.favorite[account])
        is_loyal = rng.random(count) < np.where(has_one_store, 0.92, 0.35)
        store = np.where(~is_away & (favorite >= 0) & stores.trading[favorite] & is_loyal, favorite, store)
        opens, closes = stores.opens[store], stores.closes[store]
        last = np.where(is_away & (opens < _OFFICES_EMPTY - 4 * HOUR), np.minimum(closes, _OFFICES_EMPTY), closes)
        earliest, latest = curve.share_by(opens), curve.share_by(last)
        seconds = curve.time_of(earliest + rng.random(count) * (latest - earliest)).astype(np.int64)
        return account, store, seconds.clip(opens, last - 1), is_away

    def _promotions(self, day: int, store: Array, is_debut: Array, is_return: Array, rng: np.random.Generator) -> Array:
        """At most one for each order, and the most generous first. Whoever a seasonal one lured back uses it."""
        luck = rng.random((3, len(store)))
        seasonal, lure = self._seasonal.get(day, _OFF_SEASON)
        has_offer = (self._offer_days[0][store] <= day) & (day <= self._offer_days[1][store])
        return np.select(
            [
                is_debut & (luck[0] < 0.88),
                is_return & (luck[2] * lure > 1),
                is_return & (luck[0] < 0.55),
                has_offer & (luck[1] < 0.7),
                luck[0] < 0.4,
            ],
            [WELCOME, seasonal, WINBACK, STORE_OFFER, seasonal],
        )
