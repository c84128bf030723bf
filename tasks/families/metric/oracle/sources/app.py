"""The app's logs."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    label,
    percent,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
)
from fiveboro.tasks.oracle_kit import Truth


def sessions(truth: Truth) -> Facts:
    converted, anonymous = has("order_id"), ~has("account_id")
    return Facts(
        truth["app_visits"],
        "business_date",
        measures={"conversion_pct": percent(converted), "anonymous_pct": percent(anonymous)},
        dimensions=columns("platform", "network"),
        conditions={"converted": converted, "anonymous": anonymous},
    )


def logins(truth: Truth) -> Facts:
    failed = ~pl.col("is_success")
    return Facts(
        truth["sign_ins"],
        "attempted_at",
        measures={"failed_pct": percent(failed)},
        dimensions={
            **columns("platform", "method", "ip_city", "network"),
            "result": label(failed, "wrong_password", "success"),
            **BY_ACCOUNT,
        },
        conditions={"failed": failed},
        lookups=ACCOUNT,
    )
