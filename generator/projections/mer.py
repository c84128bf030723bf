"""Merchants."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.clock import FIRST_DAY, LAST_DAY, MINUTE
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame, counting, numbered, repeated, stack
from fiveboro.generator.world.stores import with_change

_LEAD_STEPS = ["contacted", "demo_held", "terms_agreed"]


@projection
def mer_legal_entities(legal_entities: Frame) -> Frame:
    return legal_entities


@projection
def mer_brands(stores: Frame) -> Frame:
    return stores.filter(col.brand_id.is_first_distinct()).with_columns(name="brand", created_at="listed_at")


@projection
def mer_stores(stores: Frame) -> Frame:
    return stores


@projection
def mer_store_ownerships(ownerships: Frame) -> Frame:
    return ownerships


@projection
def mer_store_status_events(store_statuses: Frame) -> Frame:
    return store_statuses


@projection
def mer_store_locations(store_locations: Frame) -> Frame:
    return store_locations


@projection
def mer_store_cuisines(store_cuisines: Frame) -> Frame:
    return store_cuisines


@projection
def mer_store_hours(store_hours: Frame) -> Frame:
    def clock(minute: pl.Expr) -> pl.Expr:
        return (minute // 60 % 24).cast(str).str.zfill(2) + ":" + (minute % 60).cast(str).str.zfill(2)

    return store_hours.with_columns(opens_local=clock(col.opens_minute), closes_local=clock(col.closes_minute))


@projection
def mer_store_pauses(pauses: Frame) -> Frame:
    return pauses.rename({"started_at": "started_local", "ended_at": "ended_local"})


@projection
def mer_contracts(contracts: Frame) -> Frame:
    return contracts


@projection
def mer_contract_rates(contracts: Frame) -> Frame:
    rates = contracts.unpivot(
        pl.selectors.ends_with("_bps"),
        index=["contract_id", "recorded_at"],
        variable_name="component",
        value_name="rate_bps",
    )
    return rates.filter(col.rate_bps > 0).with_columns(col.component.str.strip_suffix("_bps"))


@projection
def mer_bank_accounts(merchant_bank_accounts: Frame) -> Frame:
    return merchant_bank_accounts


@projection
def mer_permits(permits: Frame) -> Frame:
    return permits


@projection
def mer_inspections(inspections: Frame) -> Frame:
    return inspections


@projection
def mer_pos_integrations(order_channels: Frame) -> Frame:
    return order_channels


@projection
def mer_onboarding_steps(stores: Frame, store_statuses: Frame, dice: Dice) -> Frame:
    """Every store was once a lead. Twice as many leads as became stores in the year went nowhere."""
    roll = dice.by("lead")
    launches = store_statuses.filter(reason="launch").select("store_id", launched_at="occurred_at")
    won = stores.join(launches, on="store_id").select(
        "store_id", "listed_at", "launched_at", lead="store_id", end="listed_day"
    )
    lost = counting("lead", len(stores) + 1, len(stores) + 2 * len(won.filter(col.end >= FIRST_DAY)))
    leads = stack(won, lost.with_columns(end=roll.between("lost", FIRST_DAY + 10, LAST_DAY))).with_columns(
        lead_source=roll.choice("source", {"inbound": 35, "field_sales": 50, "referral": 15}),
        pace=roll.between("pace", 2, 12),
    )
    leads = numbered(leads, "lead_id", col.end - col.pace * len(_LEAD_STEPS), "lead")
    reached = when(col.store_id.is_null()).then(roll.choice("reached", {1: 55, 2: 33, 3: 12})).otherwise(3)
    early = repeated(leads, reached, "nth").with_columns(
        step=lit(pl.Series(_LEAD_STEPS)).gather(col.nth),
        store_id=None,
        reached_at=dice.by("lead", "nth").time_on("at", col.end - col.pace * (len(_LEAD_STEPS) - col.nth)),
    )
    listed = leads.drop_nulls("store_id")
    return stack(
        early,
        listed.with_columns(step=lit("listed"), reached_at="listed_at"),
        listed.with_columns(step=lit("launched"), reached_at="launched_at"),
    )


@projection
def mer_attributes(stores: Frame, dice: Dice) -> Frame:
    roll = dice.by("store_id")
    stated = (col.prep_seconds // MINUTE + 4) // 5 * 5 + 5 * col.version
    unit = dice.by("store_id", "version").choice("unit", {"": 7, " min": 2, " minutes": 1})
    listed = stores.with_columns(recorded_at="listed_at")
    return stack(
        with_change(stores, roll, 0.2).with_columns(
            attribute=lit("stated_prep_minutes"), value=stated.cast(str) + unit
        ),
        listed.filter(col.brand_type != "virtual").with_columns(
            attribute=lit("seats"), value=roll.about("seats", 22, 0.8).cast(str)
        ),
        listed.filter(roll.chance("asked", 0.6)).with_columns(
            attribute=lit("sealed_packaging"),
            value=when(col.sloppiness < 1).then(roll.pick("yes", ["yes", "Y"])).otherwise(roll.pick("no", ["no", "N"])),
        ),
    )
