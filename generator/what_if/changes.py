"""A change of levers, as it is typed, and what it does to the company's policies and to who signs up."""

import difflib
import re
from collections.abc import Mapping

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, attach, repeated, share, stack
from fiveboro.generator.engine.scenario import scenario_of
from fiveboro.generator.world.levers import PAID_CHANNELS
from fiveboro.generator.world.policies import policy
from fiveboro.runtime.errors import UsageError
from fiveboro.warehouse.levers import LEVERS

# Those whom more spend would have won are doubles of those whom it did, with draws of their own.
_DOUBLE_KEYS = 2**32


def changed_policies(policies: Frame, changes: Mapping[str, int | str], day: int) -> Frame:
    """From `day`, a lever has the value given or, if it is a percentage, that share of what it would have had.

    A change for one place overrides a change for all of them.
    """
    settable = policies.filter(col.lever.is_in(list(LEVERS)))
    levers = dict(settable.select("lever", col.lever.alias("own")).rows()) | dict(settable["parameter", "lever"].rows())
    named: dict[str, int] = {}
    for typed, value in changes.items():
        if (name := re.sub(r"\W+", "_", typed.strip().lower())) not in levers:
            near = difflib.get_close_matches(name, levers, 3)
            hint = f"Did you mean {' or '.join(near)}?" if near else f"Choose from {', '.join(LEVERS)}."
            raise UsageError(f"There is no lever {typed!r}. {hint}")
        if name in named:
            raise UsageError(f"{name} is set twice.")
        named[name] = LEVERS[levers[name]].parsed(name, value)
    if not named:
        return policies
    setting = pl.coalesce(col(of).replace_strict(named, default=None) for of in ("parameter", "lever"))
    frame = policies.with_columns(setting=setting)
    in_force = frame.filter(col.effective_from <= day).filter(col.parameter.is_last_distinct())
    ahead = stack(in_force.with_columns(effective_from=day), frame.filter(col.effective_from > day))
    is_relative = col.unit == "percent"
    changed = when(is_relative).then(share(col.value, col.setting, 100)).otherwise("setting")
    ahead = ahead.with_columns(value=changed.fill_null(col.value))
    return stack(frame.filter(col.effective_from < day), ahead).sort("lever", "scope_id", "effective_from")


def people_won(people: Frame, before: Frame, after: Frame, seed: int) -> Frame:
    """The people, less or more those whom a change of advertising loses or wins. `row` is each one's, or a double's.

    Nobody is referred by someone who never came.
    """
    frame = people.with_row_index("row")
    channel = col.source.replace_strict({name: nth for nth, name in enumerate(PAID_CHANNELS, 1)}, default=1)
    was, now = (policy(each, "ad_spend", col.won_day.fill_null(FIRST_DAY), channel) for each in (before, after))
    reach = when(col.won_day.is_null()).then(1.0).otherwise((now / was) ** scenario_of(seed).ad_returns)
    copies = (reach + Dice(seed, "reach").by("account_id").uniform("reach")).floor().cast(pl.Int64)
    counts = frame.select("account_id", "referrer_id", copies=copies)
    while True:
        counts = attach(counts, counts.select("copies"), "referrer_id", referrers="copies")
        is_lost = (counts["referrers"] == 0).fill_null(False) & (counts["copies"] > 0)
        if not is_lost.any():
            break
        counts = counts.with_columns(col.copies * ~is_lost)
    if (counts["copies"] == 1).all():
        return frame
    frame = repeated(frame.with_columns(counts["copies"]), col.copies, "double")
    return frame.with_columns(col.key + col.double * _DOUBLE_KEYS)
