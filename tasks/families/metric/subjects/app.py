"""Sessions and logins."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ACCOUNT_JOIN, PLATFORMS, SIGNUP_CHANNEL
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Party, percent

_NETWORK = Dimension(
    "network",
    "t.network",
    "kind of network | network type",
    "that came over a {} network",
    ("broadband", "mobile", "vpn"),
    rarity=0.03,
)
_CONVERTED = Condition("converted", "bought.session_id IS NOT NULL", "that had an order", about="visitor", rarity=0.2)
_ANONYMOUS = Condition(
    "anonymous", "t.account_id IS NULL", "that were anonymous | that had nobody signed in", about="visitor", rarity=0.05
)

SESSIONS = Subject(
    "sessions",
    "growth",
    "app_sessions",
    "sessions | app and web sessions",
    "started {}",
    business_day("t.started_at"),
    500_000,
    joins={
        "releases": "JOIN ref_app_releases AS releases ON releases.release_id = t.release_id",
        "bought": """LEFT JOIN (
    SELECT DISTINCT session_id FROM app_events WHERE event_name = 'order_placed'
) AS bought ON bought.session_id = t.session_id""",
    },
    notes={"internal": "Leave no session out for being a crawler's or an internal account's."},
    terms=(
        percent("conversion_pct", _CONVERTED, "conversion | the conversion rate"),
        percent("anonymous_pct", _ANONYMOUS, "the percentage anonymous | the share with nobody signed in"),
        Dimension("platform", "releases.platform", "platform", "that were on the {} platform", PLATFORMS, rarity=0.05),
        *(_NETWORK, _CONVERTED, _ANONYMOUS),
    ),
)

_FAILED = Condition("failed", "t.result = 'wrong_password'", "that failed", about="result method", rarity=0.1)

LOGINS = Subject(
    "logins",
    "trust",
    "app_logins",
    "login attempts",
    "made {}",
    business_day("t.attempted_at"),
    50_000,
    joins=ACCOUNT_JOIN,
    keys={"account_id": "t.account_id"},
    terms=(
        percent("failed_pct", _FAILED, "the failure rate | the percentage with a wrong password"),
        Party("account_id", "t.account_id", "account"),
        Dimension("platform", "t.platform", "platform", "that were on the {} platform", PLATFORMS, rarity=0.03),
        Dimension(
            "method",
            "t.method",
            "login method | method",
            "that used the {} method",
            ("password", "sms_code"),
            rarity=0.03,
        ),
        Dimension("result", "t.result", "result"),
        Dimension("ip_city", "t.ip_city", "city of the IP address"),
        *(_NETWORK, _FAILED, SIGNUP_CHANNEL),
    ),
)

SUBJECTS = (SESSIONS, LOGINS)
