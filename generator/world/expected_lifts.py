"""What the company's decisions are expected to do to each day's orders, so that the year's total allows for it."""

import numpy as np
import polars as pl

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.fees import felt_fees

# Rough shares of all orders. Whatever they miss becomes part of the day's unexplained demand.
_BY_MEMBERS, _BY_THE_LAPSED, _BY_THE_ENROLLED = 0.4, 0.025, 0.85
_BY_MESSAGES, _BY_OFFERS = 0.11, 0.03


@fact
def expected_lifts(
    policies: Frame,
    zone_surcharges: Frame,
    zones: Frame,
    planted_effects: Frame,
    experiments: Frame,
    promotion_lifts: Frame,
    scenario: Scenario,
) -> Frame:
    kept = np.exp(-scenario.fee_sensitivity * felt_fees(policies, zone_surcharges, scenario))
    lift = np.average(kept @ [1 - _BY_MEMBERS, _BY_MEMBERS], axis=1, weights=zones["demand"].to_numpy())
    treated = _BY_THE_ENROLLED * pl.col.traffic_bps / 10_000 / 2
    held = pl.col.experiment.replace_strict(
        {"message_holdout": _BY_MESSAGES, "winback_holdout": _BY_OFFERS}, default=0.0
    )
    changes = (
        (planted_effects.filter(metric="orders_per_account"), treated * (pl.col.factor_bps / 10_000 - 1)),
        (experiments, -treated * held),
        (promotion_lifts, _BY_THE_LAPSED * (pl.col.comeback_factor_bps / 10_000 - 1)),
    )
    for spells, change in changes:
        for first_day, last_day, size in spells.select("first_day", "last_day", size=change).rows():
            lift[first_day - FIRST_DAY : last_day - FIRST_DAY + 1] *= 1 + size
    return counting("day", FIRST_DAY, LAST_DAY).with_columns(lift=lift)
