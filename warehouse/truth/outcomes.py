"""The seed's scenario, and the totals that a re-run of the year is compared with."""

from fiveboro.warehouse.schema.table import Code, Date, Int, Text, table

COUNTS = (
    *("orders", "cancellations", "late_orders", "complaints", "blocked_checkouts", "signups", "churned_accounts"),
    *("membership_starts", "membership_cancellations", "messages", "winback_offers", "unsubscribes"),
)
INCOME = ("customer_fees", "commission", "membership_fees")
COSTS = ("discounts", "remedies", "courier_fares", "quest_bonuses", "ad_spend", "fraud_losses")
METRICS = (*COUNTS, "sales", *INCOME, *COSTS, "margin")

OUTCOMES = table(
    "outcomes",
    "a business day's total of a metric, with all that later followed from its orders",
    key="day metric",
    recorded="day",
    day=Date("The business day"),
    metric=Code("The metric", " ".join(METRICS)),
    value=Int("A count, or cents"),
)

SCENARIO = table(
    "scenario_values",
    "a label for testing estimates: a constant of this world's behaviour",
    key="name",
    recorded=None,
    name=Text("The constant"),
    millionths=Int("Its value, in millionths"),
)
