"""Marketing's channels, and the programmes that it runs in them as a campaign each quarter."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, joined, literal, numbered, repeated
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.banking_days import banking_day_from

MESSAGE_CHANNELS = ("email", "push", "sms")
MESSAGE_THEMES = ("lunch", "dinner", "onboarding", "winback")
_CHANNELS = {
    "paid": ("paid_search", "paid_social", "partner", "display"),
    "owned": MESSAGE_CHANNELS,
    "earned": ("organic", "referral"),
}
# Channel, theme, objective, and the cents that a sign-up and a click cost.
_PROGRAMS = [
    ("paid_search", "brand", "acquisition", 1_900, 70),
    ("paid_search", "cuisines", "acquisition", 4_300, 190),
    ("paid_social", "video", "acquisition", 4_900, 150),
    ("paid_social", "lookalikes", "acquisition", 3_700, 120),
    ("partner", "affiliates", "acquisition", 2_600, 90),
    ("paid_search", "returning", "retargeting", 0, 65),
    ("paid_social", "reminders", "retargeting", 0, 85),
    ("display", "banners", "retargeting", 0, 55),
    *((channel, theme, "retention", 0, 0) for channel in MESSAGE_CHANNELS for theme in MESSAGE_THEMES),
]
# Each acquisition theme's share of its channel.
THEME_SHARES = {"brand": 0.35, "cuisines": 0.65, "video": 0.45, "lookalikes": 0.55, "affiliates": 1.0}
PROGRAM = {(channel, theme): number for number, (channel, theme, *_) in enumerate(_PROGRAMS)}
_QUARTER_STARTS = [FIRST_DAY, *(day_number(f"2024-{month:02}-01") for month in (4, 7, 10)), LAST_DAY + 1]
_ORDERS_PER_AUDIENCE = 10_000_000


def _audiences(size: Size) -> int:
    return 1 + size.orders // _ORDERS_PER_AUDIENCE


def campaign_for(program: pl.Expr, size: Size) -> pl.Expr:
    """The campaign of a programme that reaches `account_id` on `day`."""
    quarter = pl.sum_horizontal(col.day >= start for start in _QUARTER_STARTS[1:-1]).cast(pl.Int64)
    return (quarter * len(_PROGRAMS) + program) * _audiences(size) + col.account_id % _audiences(size) + 1


@fact
def marketing_channels(suppliers: Frame) -> Frame:
    rows = [(name, kind, nth) for kind, names in _CHANNELS.items() for nth, name in enumerate(names)]
    platforms = suppliers.filter(category="advertising").select("nth", "supplier_id", channel_type=pl.lit("paid"))
    return numbered(joined(literal("channel channel_type nth", rows), platforms, "channel_type", "nth"), "channel_id")


@fact
def marketing_campaigns(
    marketing_channels: Frame, lasting_staff: Frame, calendar: Frame, size: Size, dice: Dice
) -> Frame:
    roll = dice.by("campaign_id")
    programs = literal("channel theme objective signup_cents click_cents", _PROGRAMS)
    frame = counting("quarter", 0, 3).join(programs, how="cross", maintain_order="left_right")
    frame = numbered(repeated(frame, _audiences(size), "audience"), "campaign_id")
    starts = pl.lit(pl.Series(_QUARTER_STARTS))
    audience = when(col.audience > 0).then(pl.format("_{}", col.audience + 1)).otherwise(pl.lit(""))
    return (
        joined(frame, marketing_channels.select("channel", "channel_id", "supplier_id"), "channel")
        .with_columns(
            name=pl.format("24Q{}_{}_{}{}", col.quarter + 1, "channel", "theme", audience),
            first_day=starts.gather(col.quarter),
            last_day=starts.gather(col.quarter + 1) - 1,
            owner_id=roll.pick("owner", lasting_staff.filter(cost_center="marketing")["employee_id"]),
        )
        .with_columns(
            created_at=roll.time_on(
                "created", banking_day_from(calendar, col.first_day - roll.between("ahead", 18, 28))
            )
        )
    )
