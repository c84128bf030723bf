"""The firms that head office buys from, and their records in the payables system."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, literal, numbered, repeated, stack
from fiveboro.generator.engine.plan import SCALES, Size
from fiveboro.generator.world.banking_days import banking_day_from

# How a trade bills, its account and cost centre, cents an order, the least dollars a year, fewest firms, and a name.
_TRADES = [
    ("hosting", "usage", 6200, "engineering", 17, 18_000, 2, "Cloud"),
    ("software", "monthly", 6200, "engineering", 8, 12_000, 6, "Software"),
    ("licenses", "yearly", 1300, "engineering", 4, 6_000, 2, "Systems"),
    ("rent", "monthly", 6210, "corporate", 14, 42_000, 1, "Realty"),
    ("insurance", "yearly", 1300, "operations", 10, 15_000, 2, "Assurance"),
    ("cleaning", "weekly", 6250, "people", 1, 6_000, 1, "Building Services"),
    ("outsourced_support", "usage", 6240, "support", 25, 24_000, 2, "Contact Centers"),
    ("professional", "ordered", 6220, "finance", 9, 26_000, 4, "Advisors"),
    ("courier_gear", "ordered", 6250, "operations", 5, 12_000, 3, "Outfitters"),
    ("office_supplies", "ordered", 6250, "people", 2, 7_000, 3, "Office Supply"),
    ("equipment", "ordered", 1400, "engineering", 4, 20_000, 2, "Electronics"),
    ("advertising", "spend", 2330, "marketing", 0, 0, 4, "Media"),
]
_TERMS_DAYS = {"rent": 10, "advertising": 30, "cleaning": 45}
_LINKED_TERMS_DAYS = 90


@fact
def suppliers(names: Frame, size: Size, dice: Dice) -> Frame:
    """The real firms, each with its share of a year's spending. A firm's id is that of its first vendor record."""
    roll = dice.by("firm")
    trades = literal("category billing account cost_center order_cents least_dollars fewest trade_name", _TRADES)
    growth = max(1.0, size.orders / SCALES["medium"]) ** 0.4
    count = when(col.billing == "spend").then("fewest").otherwise((col.fewest * growth).cast(pl.Int64))
    frame = numbered(repeated(trades, count, "nth"), "firm").with_columns(
        weight=roll.skewed("weight", 1, 0.5),
        created_day=roll.between("known since", FIRST_DAY - 380, FIRST_DAY - 40),
        name=pl.format("{} {}", roll.pick("founder", names["last_name"]), "trade_name"),
    )
    # One firm's system sends its bill on the month's last day, straight into ours, and it gives long terms for that.
    frame = frame.with_columns(is_linked=(col.category == "outsourced_support") & (col.nth == 0))
    usual_terms = col.category.replace_strict(_TERMS_DAYS, default=roll.choice("terms", {15: 2, 30: 6, 45: 2}))
    budget = pl.max_horizontal(col.order_cents * size.orders, col.least_dollars * 100)
    frame = frame.with_columns(
        yearly_cents=(budget * col.weight / col.weight.sum().over("category")).cast(pl.Int64),
        terms_days=when(col.is_linked).then(_LINKED_TERMS_DAYS).otherwise(usual_terms),
        payment_method=roll.choice("method", {"ach": 7, "wire": 1, "check": 2}),
        # No real employer number starts with 00.
        tax_id="00-" + roll.digits("tax id", 7),
        # The handbook lets the digits tell firms apart, and a step that is coprime to 10,000 never repeats them.
        bank_last4=((pl.int_range(pl.len()) * 7_919 + dice.salt("bank") % 10_000) % 10_000).cast(str).str.zfill(4),
        created_at=roll.time_on("created", col.created_day - 2 * (iso_weekday(col.created_day) > 5)),
    )
    return numbered(frame, "supplier_id", "created_at", "firm")


@fact
def vendor_records(suppliers: Frame, calendar: Frame, dice: Dice) -> Frame:
    """A clerk who cannot find a firm sets it up again."""
    firm, record = dice.by("supplier_id"), dice.by("vendor_id")
    billers = suppliers.filter(col.billing.is_in(["weekly", "monthly", "usage"]))
    # A firm that bills every week gives the most chances for it.
    luck = firm.uniform("lost") - (col.billing == "weekly")
    again = billers.filter(luck.rank("ordinal") <= len(billers) // 2).with_columns(
        created_at=firm.time_on("again", banking_day_from(calendar, firm.between("day", FIRST_DAY, FIRST_DAY + 170)))
    )
    records = stack(suppliers, again).select("supplier_id", "created_at")
    frame = numbered(records, "vendor_id", "created_at", "supplier_id")
    frame = attach(
        frame, suppliers, "supplier_id", "name", "category", "terms_days", "payment_method", "tax_id", "bank_last4"
    )
    name = col.name + record.pick("suffix", ["", " Inc", ", Inc.", " Co."])
    tax_id = when(record.chance("no dash", 0.3)).then(col.tax_id.str.replace("-", "")).otherwise("tax_id")
    return frame.with_columns(
        firm_name="name",
        name=when(record.chance("capitals", 0.25)).then(name.str.to_uppercase()).otherwise(name),
        tax_id=when(record.chance("on file", 0.88)).then(tax_id),
    )
