"""The subledger and the general ledger."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, attach, coded, numbered, stack
from fiveboro.generator.world.chart import CONTROL_ACCOUNTS, COST_CENTERS, PRODUCT_LINES, with_segments


@projection
def gl_accounts(chart: Frame) -> Frame:
    return chart.with_columns(account_number="account", is_control=col.account.is_in(CONTROL_ACCOUNTS))


@projection
def gl_account_combinations(journal_lines: Frame, budget_lines: Frame) -> Frame:
    uses = stack(
        journal_lines.select("combination_id", "first_at"),
        budget_lines.select("combination_id", first_at="approved_at"),
    )
    frame = with_segments(uses.group_by("combination_id").agg(created_at=col.first_at.min()))
    frame = frame.with_columns(account_number="account", cost_center_id=col.cost_center.replace_strict(COST_CENTERS))
    product = col.product_line.replace_strict(PRODUCT_LINES)
    return frame.with_columns(
        code=pl.format("{}-{}-0{}-0{}", "account", "cost_center_id", col.borough_id.fill_null(0), product)
    )


@projection
def gl_posting_rules(posting_rules: Frame) -> Frame:
    side = when(col.is_debit).then(lit("debit")).otherwise(lit("credit"))
    return posting_rules.with_columns(side=side, account_number="account")


@projection
def gl_subledger_events__days(day_postings: Frame, posting_rules: Frame) -> Frame:
    return _events(day_postings, posting_rules)


@projection
def gl_subledger_events__close(close_postings: Frame, posting_rules: Frame) -> Frame:
    return _events(close_postings, posting_rules)


def _events(postings: Frame, posting_rules: Frame) -> Frame:
    kind = "event_type", "source_table"
    firsts = postings.select("event_id", "source_id", "rule_id", "nth", accounting_date="day", occurred_at="at")
    return attach(firsts.filter(nth=0), coded(posting_rules, *kind), "rule_id", *kind)


@projection
def gl_subledger_lines__days(day_postings: Frame) -> Frame:
    return _lines(day_postings)


@projection
def gl_subledger_lines__close(close_postings: Frame) -> Frame:
    return _lines(close_postings)


def _lines(postings: Frame) -> Frame:
    return postings.with_columns(debit_cents=col.cents.clip(0), credit_cents=(-col.cents).clip(0), occurred_at="at")


@projection
def gl_journals(journals: Frame) -> Frame:
    return journals.with_columns(accounting_date="day")


@projection
def gl_journal_lines(journal_lines: Frame) -> Frame:
    return journal_lines.with_columns(
        debit=when(col.cents > 0).then("cents"), credit=when(col.cents < 0).then(-col.cents)
    )


@projection
def gl_journal_status_events(journals: Frame) -> Frame:
    reviews = (
        journals.select("journal_id", "on_behalf_of", status=lit(status), occurred_at=at, employee_id="reviewed_by")
        for status, at in (("rejected", "rejected_at"), ("approved", "approved_at"))
    )
    postings = journals.select("journal_id", status=lit("posted"), occurred_at="posted_at", employee_id="posted_by")
    return numbered(stack(*reviews, postings).drop_nulls("occurred_at"), "event_id", "occurred_at", "journal_id")


@projection
def gl_period_closes(period_closes: Frame) -> Frame:
    return period_closes


@projection
def gl_balances(period_balances: Frame) -> Frame:
    return period_balances.with_columns(
        opening_balance=col.closing_cents - col.debit_cents + col.credit_cents,
        period_debits="debit_cents",
        period_credits="credit_cents",
        closing_balance="closing_cents",
    )


@projection
def gl_budget_versions(budget_versions: Frame) -> Frame:
    return budget_versions


@projection
def gl_budget_lines(budget_lines: Frame) -> Frame:
    return budget_lines.with_columns(amount="cents")


@projection
def truth_ledger_accounts(chart: Frame) -> Frame:
    return chart


@projection
def truth_journal_lines(journal_lines: Frame, boroughs: Frame) -> Frame:
    return attach(with_segments(journal_lines), boroughs, "borough_id", borough="name")


@projection
def truth_budget_lines(budget_lines: Frame, boroughs: Frame) -> Frame:
    return attach(with_segments(budget_lines), boroughs, "borough_id", borough="name")


@projection
def gl_account_hierarchy(reporting_tree: Frame) -> Frame:
    return reporting_tree


@projection
def gl_cost_centers(cost_centers: Frame) -> Frame:
    return cost_centers
