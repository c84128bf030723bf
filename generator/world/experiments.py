"""Randomised experiments, and the effects that are planted in their arms and in the seasonal promotions."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import BUSINESS_DAY_STARTS, HOUR, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, dated, literal, numbered, repeated

CONTROL = "control"
WINDOW_SECONDS = 4 * HOUR
WINDOWS_A_DAY = 6

# Name, unit, first day, days, the share of units enrolled, the primary metric and the guardrail.
_EXPERIMENTS = [
    ("reorder_shelf", "account", "2024-02-12", 56, 10_000, "orders_per_account", "cancellation_rate"),
    ("tip_prompt", "account", "2024-04-15", 42, 10_000, "tip_rate", "orders_per_account"),
    ("savings_recap", "account", "2024-05-06", 84, 10_000, "member_churn", "orders_per_account"),
    ("green_button", "account", "2024-06-10", 28, 5_000, "orders_per_account", "cancellation_rate"),
    ("one_tap_checkout", "account", "2024-07-29", 56, 10_000, "orders_per_account", "cancellation_rate"),
    ("pass_banner", "account", "2024-09-30", 56, 10_000, "join_rate", "tip_rate"),
    ("courier_staging", "zone_window", "2024-10-01", 28, 10_000, "late_dispatch_rate", "cancellation_rate"),
    ("priority_upsell", "account", "2024-11-25", 28, 5_000, "priority_rate", "tip_rate"),
    ("message_holdout", "account", "2024-03-06", 70, 10_000, "orders_per_account", "cancellation_rate"),
    ("winback_holdout", "account", "2024-03-14", 126, 10_000, "orders_per_account", "cancellation_rate"),
]
# The most weeks by which a seed puts off a holdout. No other experiment starts on their weekdays.
_HOLDOUT_DELAY = 18
# Each experiment's arms besides its control.
_ARMS = [
    ("reorder_shelf", "shelf", "Recent orders lead the home screen"),
    ("tip_prompt", "courier_note", "A line under the tip buttons says that couriers keep every cent"),
    ("tip_prompt", "preselected", "The lowest tip button starts selected"),
    ("savings_recap", "recap", "Members see what the pass has saved them"),
    ("savings_recap", "reminder", "Members are reminded that the pass makes delivery free"),
    ("green_button", "green", "The button that places an order is green"),
    ("one_tap_checkout", "one_tap", "An order is placed without the review screen"),
    ("pass_banner", "banner", "Checkout shows what the pass would save on this order"),
    ("courier_staging", "staged", "Idle couriers are steered towards busy kitchens"),
    ("priority_upsell", "minutes_saved", "Priority delivery is offered with the minutes that it saves"),
    ("message_holdout", "no_messages", "No lunch, dinner or onboarding messages are sent"),
    ("winback_holdout", "no_offers", "No win-back offers are sent"),
]
# An arm, a metric that it moves, and the least change. Each seed makes it up to a quarter larger.
_EFFECTS = [
    ("shelf", "orders_per_account", 0.2),
    ("courier_note", "tip_rate", 0.18),
    ("preselected", "tip_rate", 0.32),
    ("recap", "member_churn", -0.44),
    ("green", "orders_per_account", 0.0),
    ("one_tap", "orders_per_account", 0.18),
    ("one_tap", "cancellation_rate", 0.6),
    ("banner", "join_rate", 0.6),
    ("staged", "late_dispatch_rate", -0.5),
    ("minutes_saved", "priority_rate", 0.6),
]


@fact
def experiments(dice: Dice) -> Frame:
    columns = "experiment unit first_day days traffic_bps primary_metric guardrail_metric"
    roll, frame = dice.by("experiment_id"), numbered(dated(columns, _EXPERIMENTS, "first_day"), "nth")
    delay = 7 * dice.by("nth").between("weeks", 0, _HOLDOUT_DELAY) * col.experiment.str.ends_with("holdout")
    return numbered(frame.with_columns(col.first_day + delay).drop("nth"), "experiment_id", "first_day").with_columns(
        last_day=col.first_day + col.days - 1,
        starts_at=instant_at(col.first_day, BUSINESS_DAY_STARTS),
        created_at=roll.time_on("created", col.first_day - roll.between("notice", 4, 6)),
    )


@fact
def experiment_variants(experiments: Frame) -> Frame:
    """An experiment's arms have consecutive ids, from its control's, and equal shares."""
    controls = [(name, CONTROL, "Nothing changes") for name, *_ in _EXPERIMENTS]
    arms = numbered(literal("experiment variant description", controls + _ARMS), "position")
    arms = numbered(arms.join(experiments, on="experiment"), "variant_id", "experiment_id", "position")
    return arms.with_columns(is_control=col.variant == CONTROL, arms=pl.len().over("experiment_id").cast(pl.Int64))


@fact
def planted_effects(experiment_variants: Frame, dice: Dice) -> Frame:
    effects = numbered(literal("variant metric change", _EFFECTS), "effect_id")
    factor = 1 + col.change * dice.by("effect_id").uniform("size", 1, 1.25)
    effects = effects.with_columns(factor_bps=(factor * 100).round().cast(pl.Int64) * 100)
    return effects.join(experiment_variants, on="variant").sort("effect_id")


@fact
def account_arms(accounts: Frame, experiment_variants: Frame, dice: Dice) -> Frame:
    """A column for each experiment on accounts, with each account's variant id, or 0 if it is left out."""
    roll = dice.by("account_id")
    arms = {}
    for control in experiment_variants.filter("is_control", unit="account").iter_rows(named=True):
        name, first_day = control["experiment"], control["first_day"]
        is_eligible = (col.account_type == "personal") & (col.opened_day < first_day) & (col.stopped_day >= first_day)
        is_enrolled = is_eligible & roll.chance(f"{name} traffic", control["traffic_bps"] / 10_000)
        variant = control["variant_id"] + roll.between(name, 0, control["arms"] - 1)
        arms[name] = (variant * is_enrolled).cast(pl.Int8)
    return accounts.select("account_id", **arms)


@fact
def experiment_assignments(account_arms: Frame, experiment_variants: Frame) -> Frame:
    arms = account_arms.unpivot(index="account_id", value_name="variant_id").filter(col.variant_id > 0)
    arms = arms.select("account_id", col.variant_id.cast(pl.Int64))
    return attach(arms, experiment_variants, "variant_id", "experiment_id", assigned_at="starts_at")


@fact
def switchback_windows(experiment_variants: Frame, zones: Frame, dice: Dice) -> Frame:
    """In the order of day, window and zone. No clock change falls in the experiment."""
    control = experiment_variants.filter("is_control", unit="zone_window")
    frame = repeated(repeated(control, col.days * WINDOWS_A_DAY, "nth"), len(zones), "zone_row")
    frame = numbered(frame, "window_id").with_columns(
        zone_id=col.zone_row + 1,
        variant_id=col.variant_id + dice.by("window_id").between("arm", 0, col.arms - 1),
        starts_at=col.starts_at + col.nth * WINDOW_SECONDS,
    )
    return frame.select(
        "window_id", "experiment_id", "variant_id", "zone_id", "starts_at", ends_at=col.starts_at + WINDOW_SECONDS
    )


@fact
def promotion_lifts(promotions: Frame, dice: Dice) -> Frame:
    """A seasonal promotion brings lapsed accounts back, and a deeper discount brings more of them."""
    roll = dice.by("promotion_id")
    pull = when(col.cap_cents >= 800).then(lit(1.4)).otherwise(1.0) * col.rate_bps / 1_000
    factor = 1 + pull * roll.uniform("pull", 0.5, 1.1)
    return promotions.filter(promotion_type="seasonal").select(
        "promotion_id",
        "promo_code",
        "first_day",
        last_day=col.first_day + col.days - 1,
        comeback_factor_bps=(factor * 10).round().cast(pl.Int64) * 1_000,
    )
