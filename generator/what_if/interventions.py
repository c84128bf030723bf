"""Things that can be done, from one morning on, to everyone in a re-run."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, NEVER
from fiveboro.generator.spine.memberships import ACTIVE
from fiveboro.generator.what_if.changes import changed_policies
from fiveboro.generator.what_if.morning import BY_POLICIES, Morning
from fiveboro.generator.world.policies import daily

Intervention = Callable[[Morning], Morning]


def levers(**changes: int) -> Intervention:
    def set_levers(morning: Morning) -> Morning:
        policies = changed_policies(morning.world["policies"], changes, morning.day)
        return morning.having(policies=policies).remade(*BY_POLICIES)

    return set_levers


def raised(lever: str, by: int) -> Intervention:
    """For a lever that the whole city shares."""

    def raise_lever(morning: Morning) -> Morning:
        now = daily(morning.world["policies"], lever)[morning.day - 1 - FIRST_DAY, 0]
        return levers(**{lever: int(now) + by})(morning)

    return raise_lever


def winback_offer(morning: Morning) -> Morning:
    """The usual one, as if it had arrived the day before."""
    return _remembering(morning, offered_day=morning.day - 1, offer_percent=100)


def free_pass(morning: Morning) -> Morning:
    """A membership that is never billed and cannot end."""
    return _remembering(morning, is_member=True, status=ACTIVE, due=NEVER, is_leaving=True, plan_id=1)


def no_joining(morning: Morning) -> Morning:
    return replace(morning, scenario=replace(morning.scenario, joining=0))


def no_cancellations(morning: Morning) -> Morning:
    return morning.having(people=morning.world["people"].with_columns(col.failures * 0))


def no_mishaps(morning: Morning) -> Morning:
    """No food is missing, wrong, poor or lost, except for being late."""
    return morning.having(people=morning.world["people"].with_columns(col.mishaps * 0))


def _remembering(morning: Morning, **values: int) -> Morning:
    typed = {name: pl.lit(value, morning.memory.schema[name]) for name, value in values.items()}
    return replace(morning, memory=morning.memory.with_columns(**typed))
