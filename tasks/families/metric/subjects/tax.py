"""Sales tax, line by line."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Measure, dollars

_SALE = Condition("sale", "t.line_type = 'sale'", "that are for a sale", about="line_type", rarity=0.9)

TAX_LINES = Subject(
    "tax_lines",
    "accounting",
    "tax_order_lines",
    "sales tax lines",
    "recorded {}",
    business_day("t.recorded_at"),
    600_000,
    joins={"authority": "JOIN tax_jurisdictions AS authority ON authority.jurisdiction_id = t.jurisdiction_id"},
    notes={"internal": "Those of internal accounts' orders count, and so do those with no tax."},
    terms=(
        dollars("net_tax", "t.tax_cents", "the signed sum of the tax | the net tax", "net"),
        dollars("tax_charged", "t.tax_cents", "the tax charged", needs=(_SALE,)),
        Measure("taxed_orders", "count(DISTINCT t.order_id)", "the number of different orders", "distinct", WHOLE),
        Dimension("line_type", "t.line_type", "type of line", "that are for a {}", ("sale", "refund"), rarity=0.03),
        Dimension(
            "jurisdiction",
            "authority.code",
            "jurisdiction's code",
            "that are for the jurisdiction {}",
            ("NYS", "NYC", "MCTD"),
            rarity=0.3,
        ),
    ),
)

SUBJECTS = (TAX_LINES,)
