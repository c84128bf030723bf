"""An order at checkout: where it goes, what it costs and what the customer is promised."""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.days.quotes import with_charges, with_promise
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, in_force, joined, share, totals
from fiveboro.generator.spine.treatments import Treatments
from fiveboro.generator.world.apps import PLATFORMS, update_lag
from fiveboro.generator.world.city import road_metres

# Parts in 100,000. Each jurisdiction's tax is rounded by itself.
SALES_TAX = {"state": 4_000, "city": 4_500, "mctd": 375}


@fact
def situations(
    placements: Frame,
    accounts: Frame,
    habits: Frame,
    doors: Frame,
    link_traits: Frame,
    app_releases: Frame,
    store_locations: Frame,
    dice: Dice,
) -> Frame:
    """Each order's address, device, app version and card, and its distance from the kitchen."""
    roll = dice.by("order_key")
    frame = attach(attach(placements, accounts, "account_id", "role"), habits, "account_id", "^(first|second)_.*$")

    def usual(name: str, switched: float) -> pl.Expr:
        has_switched = (col(f"second_{name}_at") < col.placed_at) & roll.chance(name, switched)
        return when(has_switched).then(f"second_{name}").otherwise(f"first_{name}")

    frame = frame.with_columns(
        address_id=when(col.is_away).then("second_address_id").otherwise("first_address_id"),
        link_id=when(col.is_hijacked)
        .then("second_link_id")
        .when(col.role == "takeover_victim")
        .then("first_link_id")
        .otherwise(usual("link_id", 0.8)),
        method_id=usual("method_id", 0.65),
    ).drop("^(first|second)_.*$")
    frame = attach(frame, doors, "address_id", dropoff_zone_id="zone_id", latitude="latitude", longitude="longitude")
    frame = attach(frame, link_traits, "link_id", "device_id", "platform")
    updated_day = col.day - update_lag(col.platform, col.device_id, dice)
    frame = frame.with_columns(platform_id=col.platform.replace_strict(PLATFORMS), updated_day=updated_day)
    frame = in_force(frame, app_releases, "platform_id", "updated_day", "release_id")
    frame = in_force(
        frame,
        store_locations,
        "store_id",
        "day",
        store_zone_id="zone_id",
        store_latitude="latitude",
        store_longitude="longitude",
    )
    return frame.with_columns(
        distance_m=when(~col.is_pickup).then(road_metres("store_", "")),
        address_id=when(~col.is_pickup).then("address_id"),
        dropoff_zone_id=when(~col.is_pickup).then("dropoff_zone_id"),
    )


@fact
def checkouts(
    situations: Frame,
    lines: Frame,
    stores: Frame,
    accounts: Frame,
    promotions: Frame,
    sponsorships: Frame,
    planted_effects: Frame,
    account_arms: Frame,
    policies: Frame,
    zone_surcharges: Frame,
    zones: Frame,
    business_days: Frame,
    dice: Dice,
) -> Frame:
    roll = dice.by("order_key")
    baskets = totals(lines, ["order_id"], subtotal_cents=col.amount_cents.sum(), units=col.quantity.sum())
    frame = attach(joined(situations, baskets, "order_id"), stores, "store_id", "prep_seconds", "charges_for_bags")
    frame = attach(frame, accounts, "account_id", "generosity")
    frame = attach(frame, promotions, "promotion_id", "promotion_type", "promo_code", "^.*_(bps|cents)$")
    frame = joined(frame, sponsorships, "order_id").with_columns(col.is_tax_exempt.fill_null(False))
    treatments = Treatments(planted_effects, account_arms)

    def nudge(metric: str) -> pl.Expr:
        factor = treatments.factor(metric, frame["account_id"].to_numpy() - 1, frame["day"].to_numpy())
        return pl.lit(pl.Series(np.broadcast_to(factor, len(frame))))

    wants_priority = roll.chance("rush", 0.08 * nudge("priority_rate"))
    frame = with_charges(with_promise(frame, roll), policies, zone_surcharges, wants_priority)
    rate, cap = (share(term, col.offer_percent, 100) for term in (col.rate_bps, col.cap_cents))
    discount = pl.min_horizontal(share(col.subtotal_cents, rate), cap).fill_null(0)
    by_store = share(discount, col.store_share_bps.fill_null(0))
    frame = _with_tips(frame, zones, business_days, nudge("tip_rate"), roll).with_columns(
        store_discount_cents=by_store, platform_discount_cents=discount - by_store
    )
    # The store's own discount lowers the price that is taxed. Ours is a payment on the customer's behalf.
    taxable = col.subtotal_cents + col.charges_cents - col.store_discount_cents
    frame = frame.with_columns(
        share(taxable * ~col.is_tax_exempt, rate, 100_000).alias(f"{name}_tax_cents")
        for name, rate in SALES_TAX.items()
    )
    frame = frame.with_columns(tax_cents=pl.sum_horizontal(f"{name}_tax_cents" for name in SALES_TAX))
    total = taxable - col.platform_discount_cents + col.tax_cents + col.tip_cents
    rounds_up = (col.tip_cents > 0) & ~col.is_preset_tip & roll.chance("rounds up", 0.4)
    frame = frame.with_columns(col.tip_cents + rounds_up * (-total % 500))
    food = col.subtotal_cents - col.store_discount_cents - col.platform_discount_cents
    allowance = pl.min_horizontal(share(food, col.covered_bps), "allowance_cap_cents").fill_null(0)
    frame = frame.with_columns(total_cents=total, corporate_cents=allowance)
    return frame.with_columns(card_cents=col.total_cents - col.wallet_cents - col.gift_cents - col.corporate_cents)


def _with_tips(frame: Frame, zones: Frame, business_days: Frame, nudge: pl.Expr, roll: Dice) -> Frame:
    """People tip more often, and more, on a large order, a long ride or a wet day, and where they are better off."""
    frame = attach(attach(frame, zones, "dropoff_zone_id", "affluence"), business_days, "day", "roughness")
    effort = (col.subtotal_cents / 2_700).sqrt() * (0.85 + col.distance_m / 9_000) * (1 + 0.5 * col.roughness)
    frame = frame.with_columns(due=(effort * col.affluence).fill_null(0), is_preset_tip=roll.chance("preset", 0.75))
    tips = roll.chance("tips", (0.22 * col.generosity * col.due).clip(0, 0.7) * nudge)
    button = roll.about("button", 3.1 * col.due, 0.28).clip(2, 10) * 100
    custom = roll.about("custom", col.subtotal_cents * 0.0044, 0.5).clip(2) * 25
    tip = when("is_preset_tip").then(button).otherwise(custom)
    return frame.with_columns(tip_cents=tips * tip).drop("affluence", "roughness", "due")
