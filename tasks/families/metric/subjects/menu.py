"""Items that ran out."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import STORE_HISTORIES, STORE_JOINS, STORE_TERMS
from fiveboro.tasks.families.metric.terms import Dimension, Party

STOCKOUTS = Subject(
    "stockouts",
    "marketplace",
    "menu_stockouts",
    "stock-outs of menu items",
    "begun {}",
    business_day("t.occurred_at"),
    9_000,
    joins={
        "item": "JOIN menu_items AS item ON item.item_id = t.item_id",
        "section": "JOIN menu_sections AS section ON section.section_id = item.section_id",
        **STORE_JOINS,
    },
    keys={"store_id": "section.store_id"},
    rules={"counts an item's return to stock": "t.availability = 'out_of_stock'"},
    terms=(
        Party("item_id", "t.item_id", "item"),
        Party("store_id", "section.store_id", "store"),
        Dimension(
            "course",
            "section.course",
            "course",
            "whose item's course is {}",
            ("main", "side", "dessert", "drink"),
            rarity=0.05,
        ),
        *(*STORE_TERMS, *STORE_HISTORIES),
    ),
)

SUBJECTS = (STOCKOUTS,)
