"""How will these series go? The answer is quantiles, scored against many futures."""

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.spine.arrays import Array
from fiveboro.generator.spine.market import CHURNED_AFTER_DAYS
from fiveboro.generator.what_if.futures import Futures
from fiveboro.graders import pinball
from fiveboro.tasks.families.forecast import scripts
from fiveboro.tasks.families.forecast.question import LEVELS, Question
from fiveboro.tasks.generated.family import Brief, Secret
from fiveboro.tasks.keys.record import Drawing
from fiveboro.tasks.kinds.quantiles import KIND
from fiveboro.tasks.kinds.relative import GROUPS
from fiveboro.tasks.model.form import ANSWER
from fiveboro.tasks.simulated.family import FUTURES, Simulated, SimulatedFamily, baselines_of, by_group, eve_of
from fiveboro.tasks.simulated.learning import learnt
from fiveboro.tasks.simulated.study import HOMES, desk_sql, panel_sql
from fiveboro.warehouse.sandbox.workshop import Workshop


class Forecast(SimulatedFamily):
    name, kind = "forecast", "quantiles"
    levels = {number: level.summary for number, level in LEVELS.items()}  # noqa: RUF012
    open_tasks = {4: 14, 5: 14}  # noqa: RUF012

    def brief(self, level: int, number: int) -> Brief:
        asked = Question.of(level, number)
        return Brief(asked.subject.area, asked.text, KIND.columns, eve_of(asked.start), {"panel": asked.panel})

    def simulated(self, level: int, number: int, secret: Secret, shop: Workshop) -> Simulated:
        question = Question.of(level, number)
        panel = _panel(question, secret, shop)
        by_account = _futures(question, panel["account_id"], shop)
        segments = panel["segment"].to_dummies()
        rows = pl.DataFrame({"segment": [name.removeprefix("segment_") for name in segments.columns]}).join(
            pl.DataFrame({"fortnight": range(1, question.fortnights + 1)}), how="cross", maintain_order="left_right"
        )
        members = segments.to_numpy().T.astype(float)
        outcomes = (members @ by_account).reshape(len(by_account), -1).T
        weights = np.full(len(rows), 1 / max(1, outcomes.mean(axis=1).sum()))
        guessed = members @ learnt(panel.drop("account_id", "segment"), by_account.mean(axis=0))
        drawing = Drawing(
            desk_sql=desk_sql("panel", question.panel, panel.to_arrow()),
            story=f"In the average future, the panel's count comes to {outcomes.mean(axis=1).sum():,.0f} in all.",
            hint="Judge each account by its own pace and by how long it has been silent for that pace, and see how "
            "such accounts fared after an earlier date.",
            reference_sql=scripts.reference_of(question),
            baselines=baselines_of(scripts.rules_of_thumb(question)),
        )
        key = rows.with_columns(weight=weights, outcomes=pl.Series(outcomes.astype(np.int32).tolist()))
        coached = rows.hstack(pl.DataFrame(_around(guessed.ravel(), outcomes), schema=KIND.bounds))
        return Simulated(drawing, {ANSWER: key.to_arrow()}, _ceiling(outcomes, weights), coached.to_arrow())


def _panel(question: Question, secret: Secret, shop: Workshop) -> pl.DataFrame:
    """In the order of ids, with all that the reference knows of each account."""
    shop.run(scripts.estimates_of(question) + HOMES)
    fortnights = range(1, question.fortnights + 1)
    expected = ", ".join(f"round(sum(mean) FILTER (fortnight = {nth}), 3) AS expected_{nth}" for nth in fortnights)
    rows = shop.rows(f"""{panel_sql(secret.uniform("account_id"))}
        SELECT drawn.* EXCLUDE (cell), expected.* EXCLUDE (account_id), {question.segment} AS segment
        FROM drawn JOIN studied USING (account_id) JOIN homes USING (account_id)
        JOIN (SELECT account_id, {expected} FROM estimates GROUP BY ALL) AS expected USING (account_id)
        ORDER BY account_id""")
    return pl.DataFrame(rows)


def _futures(question: Question, accounts: pl.Series, shop: Workshop) -> Array:
    """The count by future, account and fortnight."""
    futures, tally = Futures.of(shop.store, question.start, 14 * question.fortnights), question.subject.tally
    changes = [each.intervention for each in question.changes]
    # A short future is quicker, and needs more company to even out its luck.
    count = FUTURES * (4 if question.fortnights < 4 else 1)
    if tally != "churns":
        return futures.run(accounts, [tally], count, changes, question.fortnights, GROUPS)[tally]
    orders = futures.run(accounts, ["orders"], count, changes, futures.days, GROUPS)["orders"]
    last = futures.hidden(accounts).select(col.last_order_day - futures.morning.day).to_numpy().T
    churns = np.zeros((*orders.shape[:2], question.fortnights), dtype=np.int16)
    for day in range(futures.days):
        last = np.where(orders[:, :, day], day, last)
        churns[:, :, day // 14] += last == day - CHURNED_AFTER_DAYS
    return churns


def _ceiling(outcomes: pinball.Floats, weights: pinball.Floats) -> pinball.Floats:
    """The futures' own quantiles flatter the ideal forecast, and the other futures' slight it by about as much."""
    own = by_group(pinball.losses(pinball.ideal(outcomes), outcomes, weights))
    groups = np.split(outcomes, GROUPS, axis=1)
    others = [
        pinball.losses(pinball.ideal(np.hstack(groups[:nth] + groups[nth + 1 :])), group, weights).mean()
        for nth, group in enumerate(groups)
    ]
    raws: pinball.Floats = -(own + others) / 2
    return raws


def _around(means: pinball.Floats, outcomes: pinball.Floats) -> pinball.Floats:
    """Quantiles about the means, as wide as luck and the means' own errors make them."""
    variance = outcomes.var(axis=1) * ((outcomes.T - means) ** 2).mean() / outcomes.var(axis=1).mean()
    quantiles: pinball.Floats = (means[:, None] + np.sqrt(variance)[:, None] * [-1.28, 0, 1.28]).round().clip(0)
    return quantiles


FAMILY = Forecast()
