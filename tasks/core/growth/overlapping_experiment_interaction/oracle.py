"""Two-by-two interactions on money, for each pair of experiments over the days and accounts that they share."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars, ratio

YEAR = (date(2024, 1, 1), date(2024, 12, 31))
SIDES = ["first", "second"]
PAIR = ["first_experiment", "second_experiment"]
MEASURES = ["sales", "customer_fees", "final_tips"]


def _pairs(truth: Truth) -> pl.DataFrame:
    """Each pair with the first and last of its shared days in 2024."""
    experiments = truth["experiment_variants"].filter("is_control", unit="account")
    return (
        experiments.join(experiments, how="cross", suffix="_second")
        .filter(pl.col("first_day") < pl.col("first_day_second"), pl.col("first_day_second") <= pl.col("last_day"))
        .select(
            "experiment",
            "experiment_second",
            pl.max_horizontal("first_day_second", YEAR[0]),
            pl.min_horizontal("last_day", "last_day_second", YEAR[1]),
        )
        .collect()
    )


def _assigned(truth: Truth, experiment: str, side: str) -> pl.LazyFrame:
    variants = truth["experiment_variants"].filter(experiment=experiment).collect()["variant_id"]
    assignments = truth["experiment_assignments"].filter(pl.col("variant_id").is_in(variants.implode()))
    return assignments.select("account_id", pl.col("variant_id").alias(side))


def _pair_cells(truth: Truth, tips: pl.DataFrame, first: str, second: str, *days: date) -> pl.DataFrame:
    """Each combination of two arms' ids and a measure, with its mean in dollars and that mean's variance."""
    totals = (
        completed_orders(truth, *days)
        .set_sorted("order_id")
        .join(tips.lazy(), on="order_id", how="left")
        .group_by("account_id")
        .agg(
            sales=pl.col("subtotal_cents").sum(),
            customer_fees=pl.col("charges_cents").sum(),
            final_tips=(pl.col("tip_cents") + pl.col("change_cents").fill_null(0)).sum(),
        )
    )
    accounts = (
        _assigned(truth, first, "first")
        .join(_assigned(truth, second, "second"), on="account_id")
        .join(totals, on="account_id", how="left")
        .select(*SIDES, dollars(pl.col(MEASURES).fill_null(0)))
        .collect(engine="streaming")
    )
    return pl.concat(
        accounts.group_by(SIDES).agg(
            measure=pl.lit(name), accounts=pl.len(), mean=pl.mean(name), variance=pl.var(name) / pl.len()
        )
        for name in MEASURES
    )


def _cells(truth: Truth) -> pl.LazyFrame:
    """Every pair's cells, with their experiments and arms by name."""
    tips = truth["tip_changes"].group_by("order_id").agg(pl.col("change_cents").sum()).sort("order_id").collect()
    pairs = _pairs(truth).rows() or [("", "", *YEAR)]  # A pair with no accounts gives the columns and no rows.
    cells = pl.concat(_pair_cells(truth, tips, *pair) for pair in pairs).lazy()
    for side in SIDES:
        arms = truth["experiment_variants"].select("variant_id", "experiment", "is_control", arm="variant")
        cells = cells.join(arms.select(pl.all().name.prefix(f"{side}_")), left_on=side, right_on=f"{side}_variant_id")
    return cells


def oracle(truth: Truth) -> pl.LazyFrame:
    cells = _cells(truth)
    first_is_control, second_is_control = pl.col("first_is_control"), pl.col("second_is_control")
    contrasts = cells.filter(~first_is_control, ~second_is_control).select(*PAIR, "first_arm", "second_arm", "measure")
    interaction = pl.when(first_is_control == second_is_control).then("mean").otherwise(-pl.col("mean")).sum()
    return (
        contrasts.join(cells, on=[*PAIR, "measure"], suffix="_of_cell")
        .filter(
            first_is_control | (pl.col("first_arm") == pl.col("first_arm_of_cell")),
            second_is_control | (pl.col("second_arm") == pl.col("second_arm_of_cell")),
        )
        .group_by("first_experiment", "first_arm", "second_experiment", "second_arm", "measure")
        .agg(
            accounts=pl.col("accounts").sum(),
            control_mean=pl.col("mean").filter(first_is_control, second_is_control).first(),
            interaction=interaction,
            z=ratio(interaction, pl.col("variance").sum().sqrt()),
        )
    )
