"""When marketing may write to an account."""

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.engine.clock import NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, stack
from fiveboro.generator.world.campaigns import MESSAGE_CHANNELS


@fact
def consents(accounts: Frame, dice: Dice) -> Frame:
    """Choices made at sign-up. Some are withdrawn later in the app, and a few of those are given again."""
    channels = Frame({"channel": ["email", "push", "sms"], "nth": [0, 1, 2], "uptake": [0.72, 0.55, 0.25]})
    roll = dice.by("account_id", "nth")
    frame = accounts.select("account_id", "opened_at", "opened_day", "stopped_day").join(channels, how="cross")
    given = frame.filter(roll.chance("given", col.uptake))
    withdrawn = given.filter(roll.chance("withdrawn", 0.12)).with_columns(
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
    """For each account, the days on which each channel's consent was withdrawn and renewed, or `NEVER`.

    One that was never given counts as withdrawn from the start.
    """
    columns = []
    for nth, channel in enumerate(MESSAGE_CHANNELS):
        choices = consents.filter(nth=nth).select("is_granted", "day", row=col.account_id - 1)
        given, later = choices.filter(col.day.is_null()), choices.drop_nulls("day")
        withdrawn, renewed = later.filter(~col.is_granted), later.filter("is_granted")
        off, on = np.zeros(len(accounts), dtype=np.int16), np.full(len(accounts), NEVER, dtype=np.int16)
        off[given["row"]], off[withdrawn["row"]], on[renewed["row"]] = NEVER, withdrawn["day"], renewed["day"]
        columns += [pl.Series(f"{channel}_withdrawn", off), pl.Series(f"{channel}_renewed", on)]
    return Frame(columns)
