"""What each store sells."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, literal, numbered, repeated
from fiveboro.generator.world.city import catalog

COURSES = ("main", "side", "dessert", "drink")
_HEADINGS = [
    ["Mains", "Entrees", "House Favorites"],
    ["Sides", "Starters", "Small Plates"],
    ["Desserts", "Sweets", "Something Sweet"],
    ["Drinks", "Beverages", "To Drink"],
]
OPTION_GROUPS = ("Size", "Add-ons", "Preparation")
OPTIONS_PER_GROUP = 3


@fact
def sections(stores: Frame, dice: Dice) -> Frame:
    frame = repeated(stores.select("store_id", "brand_id", created_at="listed_at"), len(COURSES), "place")
    return numbered(frame, "section_id").with_columns(
        course=lit(pl.Series(COURSES)).gather(col.place),
        name=lit(pl.Series(_HEADINGS)).gather(col.place).list.get(dice.by("brand_id").between("style", 0, 2)),
        position=col.place + 1,
    )


@fact
def items(stores: Frame, sections: Frame, dice: Dice) -> Frame:
    """A section's first two dishes are on the menu from the start. A chain's stores share one menu."""
    frame = attach(sections.drop("name"), stores, "store_id", "cuisine_id", "price_tier", "brand_type", "closed_day")
    frame = attach(frame, stores, "store_id", "live_day", "listed_day").join(_dishes(), on=["cuisine_id", "course"])
    brand, roll = dice.by("brand_id", "place", "dish"), dice.by("section_id", "dish")
    frame = frame.filter((col.dish < 2) | brand.chance("offered", 0.85))
    added = roll.between("added", FIRST_DAY, LAST_DAY - 20)
    is_late = (col.dish >= 2) & roll.chance("late", 0.12) & added.is_between(col.live_day + 2, col.closed_day - 7)
    level = col.price_tier.replace_strict({1: 0.8, 2: 0.9, 3: 1.07}) * brand.skewed("price", 1, 0.06)
    calories = col.calories.fill_null(brand.about("calories", col.base_cents * 0.06, 0.2) * 10)
    frame = frame.with_columns(
        first_day=when(is_late).then(added).otherwise("listed_day"),
        created_at=when(is_late).then(roll.time_on("entered", added - 1)).otherwise("created_at"),
        base_cents=col.base_cents * level,
        appeal=roll.skewed("appeal", 1 / (1 + col.dish * 0.35), 0.45),
        calories=when(col.brand_type == "chain").then(calories),
    )
    return numbered(frame, "item_id", "section_id", "dish").drop("closed_day", "live_day", "listed_day")


def _dishes() -> Frame:
    menu = catalog("cuisines")
    rows = [
        (cuisine_id, course, dish, name, int(cents), tags, int(calories[0]) if calories else None)
        for cuisine_id, cuisine in enumerate(menu["cuisines"], 1)
        for course in COURSES
        for dish, entry in enumerate(cuisine.get(course, []) + menu["drinks"] * (course == "drink"))
        for name, cents, tags, *calories in [entry.split("|")]
    ]
    return literal("cuisine_id course dish name base_cents tags calories", rows)


@fact
def option_groups(stores: Frame) -> Frame:
    frame = repeated(stores.select("store_id", "cuisine_id", created_at="listed_at"), len(OPTION_GROUPS), "kind")
    return numbered(frame, "option_group_id").with_columns(
        name=lit(pl.Series(OPTION_GROUPS)).gather(col.kind), is_required=col.kind == 0
    )


@fact
def options(option_groups: Frame, cuisines: Frame, dice: Dice) -> Frame:
    frame = numbered(repeated(option_groups, OPTIONS_PER_GROUP, "choice"), "option_id")
    fixed = literal(
        "kind choice fixed_name fixed_cents",
        [
            (0, 0, "Regular", 0),
            (0, 1, "Large", 200),
            (0, 2, "Extra Large", 400),
            (2, 0, "Mild", 0),
            (2, 1, "Spicy", 0),
            (2, 2, "Sauce on the Side", 0),
        ],
    )
    frame = joined(attach(frame, cuisines, "cuisine_id", "extras"), fixed, "kind", "choice")
    return frame.select(
        "option_id",
        "option_group_id",
        "created_at",
        name=col.fixed_name.fill_null(col.extras.list.get(col.choice)),
        price_cents=col.fixed_cents.fill_null(dice.by("option_id").between("price", 3, 11) * 25),
    )


@fact
def item_option_groups(items: Frame, dice: Dice) -> Frame:
    frame = repeated(items.select("item_id", "store_id", "course", "created_at"), len(OPTION_GROUPS), "kind")
    likelihood = when(col.course == "main").then(0.65).when((col.course == "side") & (col.kind == 0)).then(0.3)
    return frame.filter(dice.by("item_id", "kind").chance("offers", likelihood.otherwise(0))).with_columns(
        option_group_id=(col.store_id - 1) * len(OPTION_GROUPS) + col.kind + 1
    )


@fact
def dietary_tags() -> Frame:
    rows = [
        ("V", "vegetarian", "diet"),
        ("X", "vegan", "diet"),
        ("G", "gluten-free", "diet"),
        ("D", "dairy", "allergen"),
        ("N", "nuts", "allergen"),
        ("S", "shellfish", "allergen"),
    ]
    return numbered(literal("letter name tag_type", rows), "tag_id")


@fact
def item_tags(items: Frame, dietary_tags: Frame, dice: Dice) -> Frame:
    """Stores leave many items untagged. What is vegan is tagged vegetarian too."""
    tagged = items.filter(dice.by("item_id").chance("tagged", 0.75))
    letters = tagged.select(
        "item_id", tagged_at="created_at", letter=col.tags.str.replace("X", "XV").str.extract_all(".")
    )
    return letters.explode("letter").join(dietary_tags.select("letter", "tag_id", tag="name"), on="letter")


@fact
def dish_ladder(items: Frame) -> Frame:
    """Each section is a `flight` at breakfast and another later. A `rung` adds the share of appeal up to an item."""
    frame = repeated(items, 2, "is_breakfast").with_columns(flight=col.section_id * 2 + col.is_breakfast)
    timely = when(col.tags.str.contains("B")).then(0.4 + 6.6 * col.is_breakfast).otherwise(1)
    frame = frame.sort("flight", "item_id").with_columns(col.appeal * timely)
    passed = (col.appeal.cum_sum() / col.appeal.sum()).over("flight")
    return frame.select(
        "item_id", "first_day", staple_id=col.item_id.first().over("flight"), rung=col.flight + passed * 0.999
    )
