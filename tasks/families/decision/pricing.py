"""What delivery surcharge should each zone have, under the city's caps?"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.what_if.futures import Futures
from fiveboro.generator.what_if.interventions import raised
from fiveboro.graders.pinball import Floats
from fiveboro.tasks.families.decision.levels import WEEKS
from fiveboro.tasks.families.decision.outlook import outlook_sql
from fiveboro.tasks.generated.family import Brief, Secret
from fiveboro.tasks.keys.record import Drawing
from fiveboro.tasks.kinds.plan import BUDGET
from fiveboro.tasks.model.form import ANSWER, Columns
from fiveboro.tasks.simulated.family import FUTURES, STANDING_STILL, Simulated, baselines_of, by_group, eve_of
from fiveboro.tasks.simulated.learning import learnt
from fiveboro.tasks.simulated.menus import Menu
from fiveboro.tasks.simulated.study import HOMES, SIGNALS, SIGNALS_IN_WORDS, desk_sql, panel_sql
from fiveboro.warehouse.sandbox.workshop import Workshop

_CENTS = (0, 100, 200)
_ORDER_DOLLARS = 3
_MEAN_CAP_CENTS = 50


@dataclass(frozen=True)
class Pricing:
    level: int
    start: date

    @property
    def panel(self) -> Columns:
        helps = {1: {"expected_deliveries": "DOUBLE"}, 2: SIGNALS}.get(self.level, {})
        return {"account_id": "BIGINT", "zone_id": "BIGINT", "weight": "BIGINT"} | helps

    def brief(self) -> Brief:
        helps = {1: " `expected_deliveries` is our estimate of those that would pay it.", 2: f" {SIGNALS_IN_WORDS}"}
        text = (
            f"We may raise the delivery fee for the accounts in `desk.panel` for the {WEEKS} weeks from "
            f"{self.start.day} {self.start:%B}. Set a surcharge of 0, 100 or 200 `cents` for each `zone_id` there, "
            "which its accounts pay on top of today's fees, wherever they order. The city caps the mean of this "
            f"surcharge over those accounts at "
            f"{_MEAN_CAP_CENTS} cents, when each counts by its `weight`: its deliveries so far this year. Make the "
            f"most of those weeks' total of ${_ORDER_DOLLARS} for each completed order, plus the surcharge on each "
            f"completed delivery to a non-member. A zone that you leave out has none. {STANDING_STILL}"
            f"{helps.get(self.level, '')}"
        )
        columns = {"zone_id": "BIGINT", "cents": "BIGINT"}
        return Brief("marketplace", text, columns, eve_of(self.start), {"panel": self.panel})

    def simulated(self, secret: Secret, shop: Workshop) -> Simulated:
        shop.run(self._evidence() + HOMES + panel_sql(secret.uniform("account_id")))
        panel = pl.DataFrame(
            shop.rows("""
            SELECT drawn.*, zone_id, weight, round(paying, 2) AS expected_deliveries
            FROM drawn JOIN habits USING (account_id) JOIN homes USING (account_id) ORDER BY account_id""")
        )
        places = panel.group_by("zone_id").agg(col("weight", "expected", "expected_deliveries").sum()).sort("zone_id")
        members = (places["zone_id"].to_numpy()[:, None] == panel["zone_id"].to_numpy()).astype(float)
        futures = Futures.of(shop.store, self.start, 7 * WEEKS)
        by_account = np.stack([_objective(futures, panel["account_id"], cents) for cents in _CENTS], axis=1)
        totals, weight = np.tensordot(members, by_account, 1), int(places["weight"].sum())
        costs = np.outer(places["weight"], _CENTS)
        menu = Menu(
            places["zone_id"], pl.Series("cents", _CENTS), totals - totals[:, :1], costs, _MEAN_CAP_CENTS * weight
        )
        drawing = Drawing(
            desk_sql=desk_sql("panel", self.panel, panel.to_arrow()),
            story=f"A dollar everywhere would gain ${menu.gains[:, 1].mean(axis=1).sum():,.0f}, if the cap allowed it.",
            hint="The cap goes by all the year's deliveries, and the gain by non-members' to come.",
            reference_sql=self._reference(),
            baselines=baselines_of(self._rules_of_thumb()),
        )
        cap = {"name": "the cap on the mean surcharge", "most": menu.budget, "worded": "{:.2f} cents", "per": weight}
        tables = {ANSWER: menu.frame().to_arrow(), BUDGET: pl.DataFrame(cap).to_arrow()}
        gains = (by_account[:, 1:] - by_account[:, :1]).mean(axis=2)
        coached = menu.plan(members @ learnt(panel.drop("account_id", "zone_id"), gains))
        return Simulated(drawing, tables, menu.ceiling(None, totals[:, 0]), coached.to_arrow())

    def _evidence(self) -> str:
        return f"""{outlook_sql(self.start, 7 * WEEKS)}
CREATE OR REPLACE TEMP TABLE habits AS
SELECT
    account_id, count_if(is_delivery AND is_completed)::BIGINT AS weight,
    any_value(expected * if(is_member, 0.1 + 0.5 * is_leaving::INT, 0.9)) * (count_if(is_delivery) + 9)
        / (count(*) + 10) AS paying
FROM placed JOIN now USING (account_id) GROUP BY ALL;
"""

    def _reference(self) -> str:
        """A second dollar is taken to gain two thirds of the first."""
        return f"""{self._evidence()}
WITH places AS (
    SELECT zone_id, sum(weight) AS weight, sum(paying) AS paying
    FROM desk.panel JOIN habits USING (account_id, weight) GROUP BY ALL
),
dollars AS (
    FROM places, (VALUES (100, 3), (200, 2)) AS steps (cents, worth)
    QUALIFY 100 * sum(weight) OVER (ORDER BY worth * paying / (weight + 0.5) DESC, zone_id, cents)
        <= {_MEAN_CAP_CENTS} * (SELECT sum(weight) FROM places)
)
SELECT zone_id, max(cents) AS cents FROM dollars GROUP BY ALL"""

    def _rules_of_thumb(self) -> dict[str, str]:
        orders = {
            "the busiest zones": "sum(weight)",
            "the quietest zones": "-sum(weight)",
            "zones drawn by lot": "hash(zone_id)",
        }
        return {"does nothing": "SELECT zone_id, 0 AS cents FROM desk.panel LIMIT 0"} | {
            f"charges {cents} cents in {where}": self._spending(cents, worth)
            for where, worth in orders.items()
            for cents in _CENTS[1:]
        }

    def _spending(self, cents: int, worth: str) -> str:
        return f"""
SELECT zone_id, {cents} AS cents FROM desk.panel GROUP BY zone_id
QUALIFY {cents} * sum(sum(weight)) OVER (ORDER BY {worth} DESC, zone_id) <= {_MEAN_CAP_CENTS} * sum(sum(weight))
    OVER ()"""


def _objective(futures: Futures, accounts: pl.Series, cents: int) -> Floats:
    """By account and group of futures."""
    names = ["completed_orders", "deliveries", "member_deliveries"]
    orders, deliveries, members = futures.run(
        accounts, names, 2 * FUTURES, [raised("delivery_fee_base", cents)], weathers=4
    ).values()
    return by_group((_ORDER_DOLLARS * orders + cents / 100 * (deliveries - members))[:, :, 0])
