"""What paid campaigns cost, as the platforms report it, and what marketing had budgeted."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.order_touches import touch_counts
from fiveboro.generator.engine.clock import HOUR, instant_at, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.banking_days import banking_day_from

_KEY = ("campaign_id", "day")
_BUDGET_STEP_CENTS = 5_000
_TOUCHES_PER_ORDER = 0.3
_REFORECAST_SEES_DAYS = 8


@fact
def campaign_days(
    marketing_campaigns: Frame,
    acquisition_spend: Frame,
    campaign_signups: Frame,
    signup_touches: Frame,
    daily_order_touches: Frame,
    size: Size,
    dice: Dice,
) -> Frame:
    """The final figures. Retargeting pays by the touch, and platforms claim more conversions than they won."""
    roll = dice.by(*_KEY)
    paid = marketing_campaigns.drop_nulls("supplier_id")
    frame = repeated(paid, col.last_day - col.first_day + 1, "nth").with_columns(day=col.first_day + col.nth)
    signups = campaign_signups.group_by(_KEY).agg(signups=pl.len().cast(pl.Int64))
    touches = stack(touch_counts(signup_touches), daily_order_touches).group_by(_KEY).sum()
    frame = joined(joined(frame, signups, *_KEY), touches, *_KEY)
    frame = frame.with_columns(col("signups", "touches", "tracked_clicks").fill_null(0))
    is_acquisition = col.objective == "acquisition"
    usual_touches = size.orders / 366 * _TOUCHES_PER_ORDER / pl.len().over("objective", "day")
    frame = joined(frame, acquisition_spend, *_KEY).with_columns(
        col.planned_cents.fill_null((usual_touches + 1) * col.click_cents)
    )
    paced = 0.6 * (col.touches + 1) * col.click_cents + 0.4 * col.planned_cents
    efficiency = dice.by("campaign_id").skewed("efficiency", 1, 0.12)
    frame = frame.with_columns(col.spend_cents.fill_null(roll.about("auction", paced * efficiency, 0.1)))
    clicks = pl.max_horizontal("tracked_clicks", roll.about("clicks", col.spend_cents / col.click_cents, 0.1))
    claimable = when(is_acquisition).then("signups").otherwise("tracked_clicks")
    return frame.with_columns(
        clicks=clicks,
        impressions=col.touches
        + roll.about(
            "reach", (clicks + (col.spend_cents > 0)) * when(col.channel == "paid_search").then(22).otherwise(110), 0.2
        ),
        claimed_conversions=(claimable * roll.uniform("claimed", 1, 1.6)).round().cast(pl.Int64),
    )


@fact
def spend_reports(campaign_days: Frame, dice: Dice) -> Frame:
    """Some first reports count invalid clicks, which the platform takes out within days."""
    roll = dice.by(*_KEY)
    frame = campaign_days.with_columns(invalid=roll.chance("restated", 0.12) * roll.uniform("invalid", 0.03, 0.25))
    frame = frame.with_columns(excess_cents=(col.spend_cents * col.invalid).cast(pl.Int64))
    first = frame.with_columns(
        col.spend_cents + col.excess_cents,
        col.clicks + (col.clicks * col.invalid).ceil().cast(pl.Int64) * (col.excess_cents > 0),
        change_cents=col.spend_cents + col.excess_cents,
        version=1,
        report_day=col.day + 1,
    )
    restated = frame.filter(col.excess_cents > 0).with_columns(
        change_cents=-col.excess_cents, version=2, report_day=col.day + roll.between("restated after", 2, 5)
    )
    reports = stack(first, restated).with_columns(
        reported_at=instant_at(col.report_day, 6 * HOUR) + 300 * col.channel_id
    )
    return numbered(reports, "report_id", "reported_at", *_KEY)


@fact
def campaign_budgets(campaign_days: Frame, lasting_staff: Frame, calendar: Frame, dice: Dice) -> Frame:
    """A month's plan is often reforecast if its first days have run far off it. Neither knows what comes later."""
    roll, version = dice.by("campaign_id", "month"), dice.by("campaign_id", "month", "version")
    is_seen = col.day - month_start(col.day) < _REFORECAST_SEES_DAYS
    months = campaign_days.with_columns(is_seen=is_seen, planned_cents=col.planned_cents.cast(pl.Int64) + 1)
    months = months.group_by("campaign_id", month=month_start(col.day)).agg(
        col.planned_cents.sum(), pace=(col.spend_cents * col.is_seen).sum() / (col.planned_cents * col.is_seen).sum()
    )
    months = months.with_columns(error=roll.skewed("plan", 1.03, 0.16), pace=col.pace.clip(0.7, 1.4))
    frame = stack(
        months.with_columns(version=1, reason=lit("plan"), day=col.month - roll.between("ahead", 6, 12)),
        months.filter((col.error / col.pace - 1).abs() > 0.12, roll.chance("noticed", 0.7)).with_columns(
            version=2,
            reason=lit("reforecast"),
            day=col.month + roll.between("into", 14, 20),
            error=col.pace * roll.skewed("reforecast", 1.01, 0.04),
        ),
    )
    return frame.with_columns(
        budget_cents=(col.planned_cents * col.error / _BUDGET_STEP_CENTS).ceil().cast(pl.Int64) * _BUDGET_STEP_CENTS,
        approved_by=lasting_staff.filter(cost_center="marketing", place=0)["employee_id"].item(),
        set_at=version.time_on("set", banking_day_from(calendar, col.day)),
    )
