"""The general ledger: every journal, its lines, and the balances at each close."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, HOUR, LAST_DAY, MINUTE, instant_at, month_start, period_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, numbered, stack
from fiveboro.generator.world.banking_days import banking_day_after

_FORGOTTEN_REVERSALS = 4


@fact
def journals(subledger_totals: Frame, manual_journals: Frame, calendar: Frame, dice: Dice) -> Frame:
    """A nightly run sums each event type's day. An accrual reverses as it posts, unless nobody ticked the box."""
    roll = dice.by("run_id")
    nightly = numbered(subledger_totals.select("day", "event_type").unique(), "run_id", "day", "event_type")
    nightly = nightly.with_columns(
        journal_type=lit("subledger"),
        description=col.event_type.str.replace_all("_", " ").str.to_titlecase(),
        created_at=instant_at(col.day + 1, 5 * HOUR) + pl.int_range(pl.len()).over("day") * 20,
    )
    held = roll.chance("held", 0.02) * roll.between("hold", 4 * HOUR, 3 * DAY)
    queued = col.created_at + roll.between("queue", MINUTE, 20 * MINUTE) + held
    # The sales that are summed on a month's last morning wait for a review of the cut-off.
    is_reviewed = (col.event_type == "order_completed") & (month_start(col.day, 1) == col.day + 2)
    reviewed = roll.time_on("reviewed", banking_day_after(calendar, col.day + 1))
    nightly = nightly.with_columns(posted_at=when(is_reviewed).then(reviewed).otherwise(queued))
    accruals = manual_journals.filter(journal_type="accrual").drop_nulls("posted_at")
    reversals = _remembered(accruals, dice).select(
        "cents",
        reversed_draft_id="draft_id",
        journal_type=lit("reversal"),
        description=col.description.str.replace("Accrual", "Reversal"),
        day=col.day + 1,
        debit_id="credit_id",
        credit_id="debit_id",
        created_at=col.posted_at + 1,
        posted_at=col.posted_at + 2,
    )
    frame = stack(nightly, manual_journals, reversals)
    frame = numbered(frame, "journal_id", "created_at", "run_id", "draft_id", "reversed_draft_id")
    originals = frame.drop_nulls("draft_id").select(reversed_draft_id="draft_id", reverses_journal_id="journal_id")
    return joined(frame, originals, "reversed_draft_id").with_columns(
        col.is_self_approved.fill_null(False), period_id=period_of(col.day)
    )


def _remembered(accruals: Frame, dice: Dice) -> Frame:
    """One of those that are forgotten is copied for a later month, with its box still unticked."""
    frame = accruals.with_columns(luck=dice.by("draft_id").uniform("forgotten"))
    # The year's end is checked with more care.
    frame = frame.sort(col.day == LAST_DAY, "luck")
    copied = frame.filter(col.day < LAST_DAY).filter(pl.len().over("debit_id") > 1)
    copied = copied.filter(col.debit_id == col.debit_id.first()).head(2)
    frame = frame.sort(~col.draft_id.is_in(copied["draft_id"].implode()), maintain_order=True)
    return frame.slice(min(_FORGOTTEN_REVERSALS, len(frame) // 4))


@fact
def journal_lines(journals: Frame, subledger_totals: Frame) -> Frame:
    """`cents` is positive for a debit, and `first_at` is when the line first needed its combination."""
    headers = journals.select("journal_id", "day", "period_id", "event_type", "journal_type", "created_at", "posted_at")
    written = journals.drop_nulls("debit_id").select(
        *headers.columns, "^.*(debit|credit)_id$", "cents", col.second_cents.fill_null(0), first_at="created_at"
    )
    lines = stack(
        subledger_totals.join(headers, on=["day", "event_type"]),
        written.with_columns(col.cents - col.second_cents, combination_id="debit_id"),
        written.drop_nulls("second_debit_id").with_columns(cents="second_cents", combination_id="second_debit_id"),
        written.with_columns(-col.cents, combination_id="credit_id"),
    ).drop("debit_id", "second_debit_id", "credit_id", "second_cents", "is_debit")
    lines = lines.sort("journal_id", col.cents < 0, "combination_id")
    return lines.with_columns(line_number=pl.int_range(pl.len()).over("journal_id") + 1)


@fact
def period_balances(journal_lines: Frame, period_closes: Frame) -> Frame:
    """What had been posted, up to each period, when it closed. A period that closes twice has two sets."""
    closes = period_closes.filter(action="closed").select("close_id", "period_id", closed_at="occurred_at")
    # Closes come in the order of their periods, so a line counts in every close from its first.
    first = pl.max_horizontal(
        lit(closes["period_id"]).search_sorted(col.period_id), lit(closes["closed_at"]).search_sorted(col.posted_at)
    )
    posted = journal_lines.drop_nulls("posted_at").group_by("combination_id", first=first, posted_in="period_id")
    totals = posted.agg(debits=col.cents.clip(0).sum(), credits=-col.cents.clip(upper_bound=0).sum())
    counted = closes.with_row_index("nth").join(totals, how="cross").filter(col.nth >= col("first"))
    in_period = col.posted_in == col.period_id
    return counted.group_by("close_id", "period_id", "closed_at", "combination_id").agg(
        debit_cents=when(in_period).then("debits").sum(),
        credit_cents=when(in_period).then("credits").sum(),
        closing_cents=(col.debits - col.credits).sum(),
    )
