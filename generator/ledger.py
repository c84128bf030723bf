"""Double entry. A booking declares its posting rules as data, and `post` is the one piece of code that applies them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from polars import col, lit, when

from fiveboro.generator.clock import business_day, day_number
from fiveboro.generator.facts import Recipe
from fiveboro.generator.frames import Frame, numbered, stack
from fiveboro.generator.world.chart import ACCOUNT_NUMBERS, COST_CENTERS, PRODUCT_LINES
from fiveboro.generator.world.policies import ALWAYS

# An account number, or account numbers by the business day from which each is used.
Account = int | Mapping[str, int]


@dataclass(frozen=True)
class Rule:
    component: str
    is_debit: bool
    accounts: Mapping[str, int]


@dataclass(frozen=True, kw_only=True)
class Booking(Recipe):
    """A kind of business event, named by its function.

    Its frame has a row for each event: `source_id`, the instant `at`, and `<component>_cents` for each rule. A negative
    amount goes to the other side. It may also have `borough_id`, `cost_center` and `product_line`.
    """

    source_table: str
    rules: tuple[Rule, ...]


Bookings = Sequence[tuple[Booking, Frame]]


def booking(
    source_table: str, *, debit: Mapping[str, Account], credit: Mapping[str, Account]
) -> Callable[[Callable[..., Frame]], Booking]:
    """Declares an event that points to rows of `source_table`, with the account that each component posts to.

    One that moves cash belongs in the close, where the bank's statements are made.
    """

    def rules(side: Mapping[str, Account], is_debit: bool) -> Iterator[Rule]:
        for component, account in side.items():
            accounts = {ALWAYS: account} if isinstance(account, int) else account
            if unknown := set(accounts.values()) - ACCOUNT_NUMBERS:
                raise ValueError(f"{unknown} is not in the chart of accounts")
            yield Rule(component, is_debit, accounts)

    posting_rules = (*rules(debit, True), *rules(credit, False))
    return lambda make: Booking(make, is_booking=True, source_table=source_table, rules=posting_rules)


def post(bookings: Bookings, first_id: int) -> Frame:
    """A row for each debit or credit, in the order of `event_id`. `cents` is positive for a debit."""
    event_type = pl.Enum([entry.name for entry, _ in bookings])
    source_table = pl.Enum(sorted({entry.source_table for entry, _ in bookings}))
    component = pl.Enum(sorted({rule.component for entry, _ in bookings for rule in entry.rules}))
    events, lines, first_row = [], [], 0
    for entry, frame in bookings:
        defaults = {"borough_id": None, "cost_center": "corporate", "product_line": "shared"}
        frame = frame.with_columns(lit(value).alias(name) for name, value in defaults.items() if name not in frame)
        frame = frame.with_columns(row=pl.int_range(pl.len()) + first_row, day=business_day(col.at))
        first_row += len(frame)
        events.append(
            frame.select(
                col("row", "source_id", "at", "day", "borough_id").cast(pl.Int64),
                col.cost_center.cast(pl.Enum(list(COST_CENTERS))),
                col.product_line.cast(pl.Enum(list(PRODUCT_LINES))),
                event_type=lit(entry.name, event_type),
                source_table=lit(entry.source_table, source_table),
            )
        )
        for rule in entry.rules:
            cents = col(f"{rule.component}_cents").cast(pl.Int64) * (1 if rule.is_debit else -1)
            line = frame.select("row", component=lit(rule.component, component), account=_account(rule), cents=cents)
            lines.append(line.filter(col.cents != 0))
    posted = numbered(stack(*events), "event_id", "at", "event_type", "source_id", first=first_id)
    place = posted["row"].arg_sort()
    ordered = stack(*lines).with_columns(row=lit(place).gather(col.row)).sort("row", maintain_order=True)
    return numbered(ordered.drop("row").hstack(posted.drop("row")[ordered["row"]]), "line_id", first=first_id)


def _account(rule: Rule) -> pl.Expr:
    (_, first), *changes = rule.accounts.items()
    account = lit(first, pl.Int64)
    for since, changed in changes:
        account = when(col.day >= day_number(since)).then(changed).otherwise(account)
    return account
