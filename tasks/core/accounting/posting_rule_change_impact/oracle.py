"""Each quarter's ledger figures, with the components whose rules changed moved to January's and December's accounts."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, dollars, in_force

FIRST_DAY, LAST_DAY = date(2024, 1, 1), date(2024, 12, 31)
RULE = ["event_type", "component", "is_debit"]


def _by_day(events: pl.LazyFrame) -> pl.LazyFrame:
    """The cents and events of each accounting date. Days begin on the hour, so an hour's events are dated together."""
    return (
        events.filter(pl.col("cents") != 0)
        .group_by(pl.col("at").dt.truncate("1h"))
        .agg(pl.col("cents").sum(), events=pl.len())
        .group_by(day=business_date(pl.col("at")).clip(lower_bound=FIRST_DAY))
        .agg(pl.col("cents", "events").sum())
        .filter(pl.col("day") <= LAST_DAY)
    )


def _components(truth: Truth) -> pl.LazyFrame:
    """The two components whose rules changed, by accounting date, as credits less debits."""
    fees = truth["orders"].select(at="completed_at", cents="regulatory_fee_cents").drop_nulls("at")
    rewards = truth["wallet_entries"].filter(entry_type="referral_reward")
    components = [
        _by_day(fees).with_columns(
            event_type=pl.lit("order_completed"), component=pl.lit("regulatory_fee"), is_debit=False
        ),
        _by_day(rewards.select(at="recorded_at", cents=-pl.col("amount_cents"))).with_columns(
            event_type=pl.lit("referral_rewarded"), component=pl.lit("amount"), is_debit=True
        ),
    ]
    return pl.concat(components).collect(engine="streaming").lazy()


def _with_accounts(components: pl.LazyFrame, rules: pl.LazyFrame) -> pl.LazyFrame:
    """Adds the account on each of the three bases."""
    history = rules.select(*RULE, "effective_from", "account")
    for basis, day in (("booked", pl.col("day")), ("january", pl.lit(FIRST_DAY)), ("december", pl.lit(LAST_DAY))):
        components = (
            in_force(components.with_columns(rule_day=day), history, RULE, "rule_day")
            .rename({"account": basis})
            .drop("effective_from")
        )
    return components


def _lines(rules: pl.LazyFrame) -> pl.LazyFrame:
    """Each row's label and its range of accounts."""
    changed = rules.filter(pl.col("effective_from").is_between(FIRST_DAY, LAST_DAY, closed="right"))
    accounts = (
        rules.join(changed, on=RULE, how="semi")
        .select(line=pl.col("account").cast(pl.String), lowest="account", highest="account")
        .unique()
    )
    totals = pl.LazyFrame(
        {"line": ["net revenue", "operating result"], "lowest": [4000, 4000], "highest": [4999, 6999]}
    )
    return pl.concat([accounts, totals])


def _holds(account: str) -> pl.Expr:
    return pl.col(account).is_between("lowest", "highest").cast(pl.Int64)


def oracle(truth: Truth) -> pl.LazyFrame:
    rules, cents, quarter = truth["posting_rules"], pl.col("cents"), pl.col("day").dt.quarter()
    lines = _lines(rules)
    ledger = (
        truth["journal_lines"]
        .filter(pl.col("posted_at").is_not_null(), pl.col("day").is_between(FIRST_DAY, LAST_DAY))
        .group_by("account", quarter=quarter)
        .agg(cents.sum())
        .join(lines, how="cross")
        .group_by("quarter", "line")
        .agg(as_booked=-(cents * _holds("account")).sum())
    )
    shifts = (
        _with_accounts(_components(truth), rules)
        .with_columns(quarter=quarter)
        .join(lines, how="cross")
        .group_by("quarter", "line")
        .agg(
            *((cents * (_holds(basis) - _holds("booked"))).sum().alias(basis) for basis in ("january", "december")),
            events_moved=pl.col("events").filter(_holds("december") != _holds("booked")).sum(),
        )
    )
    booked = pl.col("as_booked")
    return (
        ledger.join(shifts, on=["quarter", "line"], how="left")
        .fill_null(0)
        .select(
            "quarter",
            "line",
            dollars(booked),
            under_january_rules=dollars(booked + pl.col("january")),
            under_december_rules=dollars(booked + pl.col("december")),
            events_moved="events_moved",
        )
    )
