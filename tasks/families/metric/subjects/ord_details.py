"""What orders held, and how they were rated."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import (
    ACCOUNT_JOIN,
    ORDER_JOIN,
    ORDER_KEYS,
    SIGNUP_CHANNEL,
    STORE_HISTORIES,
    STORE_JOINS,
    STORE_TERMS,
)
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Party, dollars, mean, percent, total

_MULTIPLE = Condition("several_units", "t.quantity > 1", "that were for more than one unit", rarity=0.03)
_AMOUNT = "t.quantity * (t.unit_price_cents + coalesce(options.cents, 0))"

LINES = Subject(
    "order_lines",
    "marketplace",
    "ord_lines",
    "order lines",
    "ordered {}",
    business_day("t.created_at"),
    500_000,
    joins={
        **ORDER_JOIN,
        **ACCOUNT_JOIN,
        **STORE_JOINS,
        "item": "JOIN menu_items AS item ON item.item_id = t.item_id",
        "section": "JOIN menu_sections AS section ON section.section_id = item.section_id",
        "options": """LEFT JOIN (
    SELECT line_id, sum(unit_price_cents) AS cents FROM ord_line_options GROUP BY line_id
) AS options ON options.line_id = t.line_id""",
    },
    keys=ORDER_KEYS,
    notes={"outcome": "Take the lines as ordered, cancelled orders included."},
    terms=(
        total("units", "t.quantity", "the units ordered | the total quantity", WHOLE),
        dollars("line_amount", _AMOUNT, "the lines' total amount with their options"),
        mean("avg_unit_price", "t.unit_price_cents / 100", "the average of the lines' unit prices before options"),
        percent("several_units_pct", _MULTIPLE, "the percentage of lines with more than one unit"),
        Party("item_id", "t.item_id", "item"),
        Party("store_id", "orders.store_id", "store"),
        Dimension(
            "course",
            "section.course",
            "course",
            "whose item's course is {}",
            ("main", "side", "dessert", "drink"),
            rarity=0.03,
        ),
        *(_MULTIPLE, *STORE_TERMS, *STORE_HISTORIES),
    ),
)

_FIVE = Condition("five_stars", "t.stars = 5", "that gave five stars", about="stars", rarity=0.2)
_LOW = Condition("low_stars", "t.stars <= 2", "that gave one or two stars", about="stars", rarity=0.02)

RATINGS = Subject(
    "ratings",
    "marketplace",
    "ord_ratings",
    "ratings",
    "given {}",
    business_day("t.rated_at"),
    60_000,
    joins=ORDER_JOIN | ACCOUNT_JOIN,
    keys=ORDER_KEYS,
    notes={"rated": "Ratings of stores and of couriers both count."},
    terms=(
        mean("avg_stars", "t.stars", "the average stars | the mean number of stars", about="stars"),
        percent("five_star_pct", _FIVE, "the percentage with five stars"),
        percent("low_star_pct", _LOW, "the percentage with one or two stars"),
        Party("account_id", "orders.account_id", "account"),
        Dimension(
            "subject",
            "t.subject",
            "subject of the rating",
            "that are of a {}",
            ("store", "courier"),
            about="rated",
            rarity=0.3,
        ),
        Dimension("stars", "t.stars", "number of stars", type=WHOLE),
        *(_FIVE, _LOW, SIGNUP_CHANNEL),
    ),
)

SUBJECTS = (LINES, RATINGS)
