"""Each day's totals of what a change of levers can move. A re-run makes these, and only the facts that they need."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import MINUTE
from fiveboro.generator.engine.facts import summary
from fiveboro.generator.engine.frames import Frame, attach, stack
from fiveboro.generator.world.policies import policy
from fiveboro.warehouse.timeline import EXTRACTED_ON, end_of

_EXTRACTED_AT = int(end_of(EXTRACTED_ON).timestamp())


@summary
def daily_outcomes(
    orders: Frame,
    store_sales: Frame,
    resolutions: Frame,
    priced_trips: Frame,
    disputes: Frame,
    subscription_events: Frame,
    membership_bills: Frame,
    sends: Frame,
    blocked_checkouts: Frame,
    daily_counts: Frame,
    policies: Frame,
) -> Frame:
    """Whatever follows from an order counts on the order's day. Money is in cents."""
    charged_back = disputes.filter(col.opened_at < _EXTRACTED_AT, reason="fraud")
    parts = (
        orders.select(
            "day",
            orders=1,
            cancellations="is_cancelled",
            late_orders=col.seconds_late > policy(policies, "late_grace") * MINUTE,
        ),
        store_sales.select(
            "day",
            sales="subtotal_cents",
            customer_fees="charges_cents",
            commission="commission_cents",
            discounts="platform_discount_cents",
        ),
        attach(resolutions, orders, "order_id", "day").select("day", complaints=1, remedies="amount_cents"),
        priced_trips.select("day", courier_fares=col.base_cents + col.wait_cents + col.boost_cents),
        charged_back.select("day", fraud_losses="amount_cents"),
        subscription_events.select(
            "day",
            membership_starts=col.event.is_in(["trial_started", "started"]),
            membership_cancellations=col.event == "cancel_requested",
        ),
        membership_bills.select("day", membership_fees=col.amount_cents * col.is_paid),
        sends.select("day", messages=~col.is_offer, winback_offers="is_offer", unsubscribes=col.muted_until > 0),
        blocked_checkouts.select("day", blocked_checkouts=1),
        daily_counts.select("day", "signups", "churned_accounts"),
    )
    return stack(*(part.cast(pl.Int64).group_by("day").sum() for part in parts)).group_by("day").sum()
