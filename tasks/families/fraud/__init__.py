"""Losses of this sort are up: whom do we stop? The answer is accounts, scored by what they would have gone on to do."""

from functools import reduce
from operator import or_

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.what_if.futures import Futures
from fiveboro.generator.world.gangs import SCHEMES as CHEATS
from fiveboro.graders.pinball import Floats
from fiveboro.tasks.families.fraud import scripts
from fiveboro.tasks.families.fraud.question import LEVELS, ORDER_DOLLARS, WEEKS, Question
from fiveboro.tasks.families.fraud.schemes import Scheme
from fiveboro.tasks.generated.family import Brief, Secret
from fiveboro.tasks.keys.record import Drawing
from fiveboro.tasks.kinds.relative import GROUPS
from fiveboro.tasks.model.form import ANSWER
from fiveboro.tasks.simulated.family import FUTURES, Simulated, SimulatedFamily, baselines_of, by_group, eve_of
from fiveboro.tasks.simulated.menus import Menu
from fiveboro.tasks.simulated.study import desk_sql
from fiveboro.warehouse.sandbox.workshop import Workshop

_PANEL_SHARE, _LIKELY_GONE = 0.85, 0.1


class Fraud(SimulatedFamily):
    name, kind = "fraud", "stops"
    levels = {number: level.summary for number, level in LEVELS.items()}  # noqa: RUF012
    open_tasks = {4: 12, 5: 12}  # noqa: RUF012
    coaching = "who is guilty among those who left any trace"

    def brief(self, level: int, number: int) -> Brief:
        asked = Question.of(level, number)
        return Brief(
            asked.schemes[0].area, asked.text, {"account_id": "BIGINT"}, eve_of(asked.start), {"panel": asked.panel}
        )

    def simulated(self, level: int, number: int, secret: Secret, shop: Workshop) -> Simulated:
        question = Question.of(level, number)
        drawn = f"FROM judged WHERE {secret.uniform('account_id')} < {_PANEL_SHARE} ORDER BY account_id"
        panel = pl.DataFrame(shop.rows(scripts.judged_of(question) + drawn))
        futures, accounts = Futures.of(shop.store, question.start, 7 * WEEKS), panel["account_id"]
        # One that will be taken over only later is as honest as any.
        role = pl.when((col.role != "takeover_victim") | (col.moved_day < futures.morning.day - 1)).then("role")
        roles = futures.hidden(accounts).select(role.fill_null("ordinary")).to_series()
        is_guilty = roles.is_in([role for scheme in question.schemes for role in scheme.roles])
        is_honest = ~is_guilty & ~roles.is_in(CHEATS)
        saved = sum((_saved(scheme, futures, accounts, roles) for scheme in question.schemes), np.zeros(GROUPS))
        orders = futures.run(accounts, ["completed_orders"], FUTURES // 4)["completed_orders"]
        lost = ORDER_DOLLARS * by_group(orders[:, :, 0]) * is_honest.to_numpy()[:, None]
        gains = np.stack([0 * lost, saved - lost - question.review_dollars], axis=1)
        menu = Menu(accounts, pl.Series("is_stopped", [False, True]), gains, np.zeros((len(accounts), 2), np.int64), 0)
        key = (
            menu.frame()
            .filter("is_stopped")
            .drop("is_stopped")
            .with_columns(is_guilty=is_guilty, is_honest=is_honest, saved=saved.mean(axis=1), lost=lost.mean(axis=1))
        )
        drawing = Drawing(
            desk_sql=desk_sql("panel", question.panel, panel.to_arrow()),
            story=f"Stopping pays for {(gains[:, 1].mean(axis=1) > 0).sum():,} of the {is_guilty.sum():,} guilty.",
            hint="Follow shared devices, cards, homes and referrals from one account to the next, and set each group's "
            "habits against those of households and offices.",
            reference_sql=scripts.reference_of(question),
            baselines=baselines_of(scripts.rules_of_thumb(question)),
        )
        coached = accounts.filter(_traceable(question, panel, roles)).to_frame()
        return Simulated(drawing, {ANSWER: key.to_arrow()}, menu.ceiling(None, lost), coached.to_arrow())


def _saved(scheme: Scheme, futures: Futures, accounts: pl.Series, roles: pl.Series) -> Floats:
    """By account and group of futures. The guilty are few, so they get more futures."""
    is_guilty, times = roles.is_in(scheme.roles), np.zeros((len(accounts), GROUPS))
    if scheme.tally and is_guilty.any():
        tally = futures.run(accounts.filter(is_guilty), [scheme.tally], 4 * FUTURES)[scheme.tally]
        times[is_guilty] = by_group(tally[:, :, 0])
    else:
        times[is_guilty] = 1
    return scheme.dollars * times


def _traceable(question: Question, panel: pl.DataFrame, roles: pl.Series) -> pl.Series:
    """Whom a coached solver stops: every cheat who has left any trace, unless the tables say that it would not pay."""
    traced = (
        roles.is_in(scheme.roles) & panel[f"trace_{nth}"] & ((panel["active"] > _LIKELY_GONE) | (scheme.tally is None))
        for nth, scheme in enumerate(question.schemes)
    )
    return reduce(or_, traced)


FAMILY = Fraud()
