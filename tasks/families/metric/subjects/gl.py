"""The ledger's posted lines."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Measure, total

_POSTED = "t.journal_id IN (SELECT journal_id FROM gl_journal_status_events WHERE status = 'posted')"
_DEBITS = "coalesce(t.debit, 0) - coalesce(t.credit, 0)"
_CREDITS = "sum(coalesce(t.credit, 0) - coalesce(t.debit, 0))"


def _on_accounts(name: str, first: int, last: int, rarity: float) -> Condition:
    sql = f"combination.account_number BETWEEN {first} AND {last}"
    return Condition(name, sql, f"that are on the accounts {first} to {last}", about="account_type", rarity=rarity)


LINES = Subject(
    "journal_lines",
    "accounting",
    "gl_journal_lines",
    "lines of posted journals",
    "with an accounting date {}",
    "journal.accounting_date",
    40_000,
    joins={
        "journal": "JOIN gl_journals AS journal ON journal.journal_id = t.journal_id",
        "combination": "JOIN gl_account_combinations AS combination ON combination.combination_id = t.combination_id",
        "ledger": "JOIN gl_accounts AS ledger ON ledger.account_number = combination.account_number",
    },
    least_level=2,
    rules={"counts journals that never posted": _POSTED},
    terms=(
        total(
            "debits", "coalesce(t.debit, 0)", "total debits | the sum of the debits", about="account_type", rarity=0.1
        ),
        Measure("net_revenue", _CREDITS, "net revenue", "net", needs=(_on_accounts("revenue", 4000, 4999, 0.1),)),
        Measure("contribution", _CREDITS, "contribution", "net", needs=(_on_accounts("margin", 4000, 5999, 0.1),)),
        Measure(
            "operating_result",
            _CREDITS,
            "the operating result",
            "net",
            needs=(_on_accounts("income", 4000, 6999, 0.1),),
        ),
        Measure(
            "operating_expenses",
            f"sum({_DEBITS})",
            "debits less credits",
            "net",
            about="product_line",
            needs=(_on_accounts("overheads", 6000, 6999, 0.01),),
        ),
        Dimension("account_number", "combination.account_number", "ledger account", type=WHOLE),
        Dimension(
            "account_type",
            "ledger.account_type",
            "type of account",
            "whose account is of the type {}",
            ("asset", "liability", "revenue", "expense"),
            about="product_line",
            rarity=0.05,
        ),
        Dimension(
            "product_line",
            "combination.product_line",
            "product line",
            "whose product line is {}",
            ("delivery", "pickup"),
            rarity=0.1,
        ),
        Dimension("journal_type", "journal.journal_type", "type of journal"),
    ),
)

SUBJECTS = (LINES,)
