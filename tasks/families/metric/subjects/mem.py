"""Bills for memberships."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ACCOUNT_JOIN, SIGNUP_CHANNEL
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Party, dollars, mean, percent

_PAID = Condition("paid", "t.outcome = 'paid'", "that were paid | that went through", about="outcome", rarity=0.8)
_DECLINED = Condition("declined", "t.outcome = 'declined'", "that were declined", about="outcome", rarity=0.06)

BILLS = Subject(
    "billing_attempts",
    "growth",
    "mem_billing_attempts",
    "membership billing attempts | attempts to bill a membership",
    "finished {}",
    business_day("t.finished_at"),
    8_000,
    joins={
        "subscription": "JOIN mem_subscriptions AS subscription ON subscription.subscription_id = t.subscription_id",
        "plans": "JOIN mem_plans AS plans ON plans.plan_id = t.plan_id",
        **ACCOUNT_JOIN,
    },
    keys={"account_id": "subscription.account_id"},
    terms=(
        dollars("collected", "t.amount_cents", "the amount collected | what we collected", needs=(_PAID,)),
        dollars("attempted", "t.amount_cents", "the total amount that we tried to bill"),
        mean("avg_bill", "t.amount_cents / 100", "the average amount of an attempt"),
        percent("declined_pct", _DECLINED, "the decline rate | the percentage declined"),
        Party("subscription_id", "t.subscription_id", "subscription"),
        Dimension("outcome", "t.outcome", "outcome"),
        Dimension("plan_name", "plans.name", "plan billed"),
        *(_PAID, _DECLINED, SIGNUP_CHANNEL),
    ),
)

SUBJECTS = (BILLS,)
