"""The sales on 2024's statements, moved from the statement's owner to the owner on the order's business day."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, in_force, latest, new_york

THRESHOLD_CENTS = 500_000


def _sales(truth: Truth) -> pl.LazyFrame:
    """Sales by the owner that the statement names and the real one, complete for each owner that may gain or lose."""
    statements = (
        truth["store_statements"]
        .filter(new_york(pl.col("issued_at")).dt.year() == 2024)
        .select("store_id", "week_start", named="entity_id")
        .collect()
        .lazy()
    )
    # A sale can move only at a store that has had or named two owners.
    owners = [statements.select("store_id", "named"), truth["ownerships"].select("store_id", named="entity_id")]
    involved = pl.concat(owners).unique().filter(pl.len().over("store_id") > 1)
    stores = statements.join(involved, on="named", how="semi").select(pl.col("store_id").unique()).collect()
    days = (
        truth["store_sales"]
        .filter(pl.col("store_id").is_in(stores["store_id"].to_list()))
        .group_by("store_id", "day", week_start=pl.col("completed_day").dt.truncate("1w"))
        .agg(cents=pl.col("subtotal_cents").sum())
        .join(statements, on=["store_id", "week_start"])
        .collect(engine="streaming")
    )
    return (
        in_force(days.lazy(), truth["ownerships"], ["store_id"], "day")
        .group_by("named", "entity_id")
        .agg(pl.col("cents").sum())
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    sales, cents = _sales(truth).collect().lazy(), pl.col("cents")
    moved = sales.filter(pl.col("named") != pl.col("entity_id"))
    changes = (
        pl.concat(
            [moved.select("entity_id", gained=cents), moved.select(entity_id="named", lost=cents)], how="diagonal"
        )
        .group_by("entity_id")
        .sum()
    )
    stated = sales.group_by(entity_id="named").agg(statement_sales=cents.sum())
    forms = latest(truth["information_returns"].filter(form="1099-K"), "entity_id", "filed_at", "return_id").select(
        "entity_id", filed_amount="amount_cents"
    )
    filed, owned = pl.col("filed_amount"), pl.col("owned_sales")
    has_form, needs_form = filed.is_not_null(), owned > THRESHOLD_CENTS
    action = (
        pl.when(~has_form & needs_form)
        .then(pl.lit("file"))
        .when(has_form & ~needs_form)
        .then(pl.lit("void"))
        .when(has_form & (filed != owned))
        .then(pl.lit("correct"))
        .otherwise(pl.lit("none"))
    )
    return (
        changes.join(stated, on="entity_id", how="left")
        .join(forms, on="entity_id", how="left")
        .with_columns(pl.col("statement_sales").fill_null(0))
        .with_columns(owned_sales=pl.col("statement_sales") + pl.col("gained") - pl.col("lost"))
        .select(
            "entity_id",
            dollars(pl.col("filed_amount", "statement_sales", "gained", "lost", "owned_sales")),
            action=action,
        )
    )
