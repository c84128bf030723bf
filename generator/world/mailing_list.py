"""When marketing may write to an account."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, stack
from fiveboro.generator.world.campaigns import MESSAGE_CHANNELS

# An account's row for the `nth` channel.
LIST_ROW = (col.account_id - 1) * len(MESSAGE_CHANNELS) + col.nth + 1


@fact
def consents(accounts: Frame, dice: Dice) -> Frame:
    """Choices made at sign-up. Some are withdrawn later, and a few of those are given again."""
    channels = Frame({"channel": ["email", "push", "sms"], "nth": [0, 1, 2], "uptake": [0.72, 0.55, 0.25]})
    roll = dice.by("account_id", "nth")
    frame = accounts.select("account_id", "opened_at", "opened_day", "stopped_day").join(channels, how="cross")
    given = frame.filter(roll.chance("given", col.uptake))
    withdrawn = given.filter(roll.chance("withdrawn", 0.3)).with_columns(
        day=col.opened_day + roll.between("out", 2, 400)
    )
    renewed = withdrawn.filter(roll.chance("renewed", 0.2)).with_columns(day=col.day + roll.between("back", 5, 200))
    later = stack(withdrawn.with_columns(is_granted=False), renewed.with_columns(is_granted=True))
    choices = stack(
        given.with_columns(is_granted=True, recorded_at=col.opened_at + 20 + col.nth * 4),
        later.filter(col.day < col.stopped_day).with_columns(recorded_at=roll.time_on("at", col.day, 8, 23)),
    )
    return numbered(
        choices.drop("opened_at", "opened_day", "stopped_day", "uptake"),
        "consent_id",
        "recorded_at",
        "account_id",
        "nth",
    )


@fact
def mailing_list(accounts: Frame, consents: Frame) -> Frame:
    """A row for each account and channel. What never happened is dated in the far future."""
    choices = consents.select("is_granted", "recorded_at", row=LIST_ROW).with_columns(
        is_first=col.row.is_first_distinct()
    )
    steps = {"given_at": col.is_first, "withdrawn_at": ~col.is_granted, "renewed_at": col.is_granted & ~col.is_first}
    rows = len(accounts) * len(MESSAGE_CHANNELS)

    def instants(name: str, step: pl.Expr) -> pl.Series:
        taken = choices.filter(step)
        never = pl.repeat(NEVER * DAY, rows, dtype=pl.Int32, eager=True).alias(name)
        return never.scatter(taken["row"] - 1, taken["recorded_at"].cast(pl.Int32))

    return Frame([instants(name, step) for name, step in steps.items()])
