"""Accounts and their wallets."""

from dataclasses import replace

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ACCOUNT_JOIN, SIGNUP_CHANNEL
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Party, dollars, mean, percent

_MERGED = Condition(
    "merged", "merge_log.merged_account_id IS NOT NULL", "that have since been merged into another", rarity=0.01
)

ACCOUNTS = Subject(
    "signups",
    "growth",
    "cust_accounts",
    "accounts | customer accounts",
    "opened {}",
    business_day("t.opened_at"),
    5_000,
    joins=ACCOUNT_JOIN
    | {"merge_log": "LEFT JOIN cust_account_merges AS merge_log ON merge_log.merged_account_id = t.account_id"},
    keys={"account_id": "t.account_id"},
    terms=(
        percent("merged_pct", _MERGED, "the percentage since merged into another account"),
        replace(
            SIGNUP_CHANNEL, sql="t.signup_channel", words="sign-up channel", picks="that came through the {} channel"
        ),
    ),
)

_CREDIT = Condition(
    "credit",
    "t.entry_type IN ('support_credit', 'referral_reward')",
    "that are support credits or referral rewards",
    about="entry_type",
    rarity=0.4,
)

WALLETS = Subject(
    "wallet_entries",
    "growth",
    "cust_wallet_entries",
    "wallet entries",
    "recorded {}",
    business_day("t.recorded_at"),
    9_000,
    joins=ACCOUNT_JOIN,
    keys={"account_id": "t.account_id"},
    terms=(
        dollars(
            "net_change", "t.amount_cents", "the net change in wallet balances | the signed sum of the amounts", "net"
        ),
        dollars("credit_given", "t.amount_cents", "the credit given", needs=(_CREDIT,)),
        mean("avg_entry", "t.amount_cents / 100", "the average signed amount"),
        Party("account_id", "t.account_id", "account"),
        Dimension(
            "entry_type",
            "t.entry_type",
            "type of entry | entry type",
            "that are of the type {}",
            ("support_credit", "spend", "referral_reward"),
            rarity=0.08,
        ),
        SIGNUP_CHANNEL,
    ),
)

SUBJECTS = (ACCOUNTS, WALLETS)
