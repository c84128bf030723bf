"""Working agents' limits: none for abusers, and the 75th percentile of their peers' weeks for the others."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, dollars

FIRST_MONDAY, LAST_SUNDAY = date(2024, 4, 1), date(2024, 6, 23)
FLAT_CENTS = 10_000


def _peer_limits(weeks: pl.LazyFrame) -> pl.LazyFrame:
    """For each agent with a week and a peer's week. Equal weeks are counted together to keep the join small."""
    team_values = weeks.group_by("team", "cents").agg(in_team=pl.len().cast(pl.Int64))
    own_values = weeks.group_by("agent_id", "cents").agg(own=pl.len().cast(pl.Int64))
    return (
        weeks.select("agent_id", "team")
        .unique()
        .join(team_values, on="team")
        .join(own_values, on=["agent_id", "cents"], how="left")
        .with_columns(peers=pl.col("in_team") - pl.col("own").fill_null(0))
        .filter(pl.col("peers") > 0)
        .sort("cents")
        .filter(4 * pl.col("peers").cum_sum().over("agent_id") >= 3 * pl.col("peers").sum().over("agent_id"))
        .group_by("agent_id")
        .agg(peer_cents=pl.col("cents").min())
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    tickets = truth["support_tickets"]
    agents = truth["support_agents"].filter(pl.col("started_on") <= date(2024, 6, 30)).select("agent_id", "team")
    closers = tickets.filter(business_date(pl.col("closed_at")).is_between(date(2024, 6, 10), date(2024, 6, 29)))
    resolutions = (
        tickets.filter(pl.col("remedy").is_not_null())
        .select("agent_id", "requester_id", "remedy", "amount_cents", day=business_date(pl.col("settled_at")))
        .filter(pl.col("day").is_between(date(2024, 1, 1), LAST_SUNDAY))
        .join(agents, on="agent_id")
    )
    is_credit = pl.col("remedy") == "credit"
    abusers = (
        resolutions.filter(is_credit, pl.col("team") != "retention")
        .group_by("agent_id", "requester_id")
        .len()
        .filter(pl.col("len") >= 4)
        .select("agent_id")
        .unique()
        .with_columns(is_abuser=True)
    )
    weeks = (
        resolutions.filter(pl.col("day") >= FIRST_MONDAY)
        .join(abusers, on="agent_id", how="anti")
        .group_by("agent_id", "team", week=pl.col("day").dt.truncate("1w"))
        .agg(cents=pl.col("amount_cents").filter(is_credit).sum())
    )
    limits = (
        agents.join(closers, on="agent_id", how="semi")
        .join(abusers, on="agent_id", how="left")
        .join(_peer_limits(weeks), on="agent_id", how="left")
        .select(
            "agent_id",
            weekly_limit=dollars(pl.when("is_abuser").then(0).otherwise(pl.col("peer_cents").fill_null(FLAT_CENTS))),
            basis=pl.when("is_abuser")
            .then(pl.lit("revoked"))
            .when(pl.col("peer_cents").is_not_null())
            .then(pl.lit("peers"))
            .otherwise(pl.lit("flat")),
        )
    )
    return {"credit_limits": limits}
