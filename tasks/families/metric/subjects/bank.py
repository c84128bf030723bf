"""The lines of our bank's statements."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Measure, percent, total

_IN = Condition("money_in", "t.amount > 0", "that are money in", about="direction", rarity=0.02)
_OUT = Condition("money_out", "t.amount < 0", "that are money out", about="direction", rarity=0.05)
_UNRECONCILED = Condition(
    "unreconciled", "matching.line_id IS NULL", "that are unreconciled", about="direction purpose", rarity=0.002
)

LINES = Subject(
    "bank_lines",
    "accounting",
    "bank_statement_lines",
    "bank statement lines",
    "with a statement date {}",
    "statements.statement_date",
    28_000,
    joins={
        "statements": "JOIN bank_statements AS statements ON statements.statement_id = t.statement_id",
        "holder": "JOIN bank_accounts AS holder ON holder.bank_account_id = statements.bank_account_id",
        "matching": "LEFT JOIN bank_matches AS matching ON matching.line_id = t.line_id",
    },
    notes={"transfers": "Transfers between our own accounts count."},
    terms=(
        Measure("net_flow", "sum(t.amount)", "the net cash flow | the signed sum of the amounts", "net"),
        total("cash_in", "t.amount", "the total amount", needs=(_IN,)),
        total("cash_out", "-t.amount", "the total amount (as a positive number)", needs=(_OUT,)),
        percent("unreconciled_pct", _UNRECONCILED, "the percentage unreconciled"),
        Dimension(
            "purpose",
            "holder.purpose",
            "purpose of the bank account",
            "that are on the {} account",
            ("operating", "payouts"),
            rarity=0.04,
        ),
        *(_IN, _OUT, _UNRECONCILED),
    ),
)

SUBJECTS = (LINES,)
