"""Which accounts should get which action, within a budget?"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from fiveboro.generator.what_if.futures import Futures
from fiveboro.graders.pinball import Floats
from fiveboro.tasks.families.decision.action import TERMS, Action
from fiveboro.tasks.families.decision.levels import WEEKS
from fiveboro.tasks.families.decision.matters import Matter
from fiveboro.tasks.families.decision.outlook import outlook_sql
from fiveboro.tasks.generated.family import Brief, Secret
from fiveboro.tasks.keys.record import Drawing
from fiveboro.tasks.kinds.plan import BUDGET
from fiveboro.tasks.model.form import ANSWER, Columns
from fiveboro.tasks.simulated.family import FUTURES, STANDING_STILL, Simulated, baselines_of, by_group, eve_of
from fiveboro.tasks.simulated.menus import Menu
from fiveboro.tasks.simulated.study import SIGNALS, SIGNALS_IN_WORDS, desk_sql, panel_sql
from fiveboro.warehouse.sandbox.workshop import Workshop

# The budget pays for about so many accounts.
_REACHED = 1_200


@dataclass(frozen=True)
class Targeting:
    level: int
    start: date
    matters: tuple[Matter, ...]

    @property
    def actions(self) -> list[Action]:
        return [action for matter in self.matters for action in matter.actions]

    @property
    def budget(self) -> int:
        return _REACHED * sum(action.cents for action in self.actions) // len(self.actions) // 5_000 * 5_000

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(["completed_orders", *(term for each in self.actions for term in each.terms)]))

    @property
    def panel(self) -> Columns:
        return {"account_id": "BIGINT"} | {1: {f"gain_{each.name}": "DOUBLE" for each in self.actions}, 2: SIGNALS}.get(
            self.level, {}
        )

    def brief(self) -> Brief:
        leads = [each.purpose for each in self.matters]
        actions = "".join(f"- {each.in_words}\n" for each in self.actions)
        terms = ", ".join(
            f"{'plus' if dollars > 0 else 'less'} ${abs(dollars):.2f} for each {words}"
            for dollars, words in map(TERMS.__getitem__, self.terms)
        ).removeprefix("plus ")
        helps = {1: " The panel has our estimate of each action's gain, after its costs.", 2: f" {SIGNALS_IN_WORDS}"}
        text = (
            f"{' '.join(leads)} For the {WEEKS} weeks from {self.start.day} {self.start:%B}, each account in "
            f"`desk.panel` may get one action, or none:\n\n{actions}\nPay at most ${self.budget // 100:,} up "
            f"front. Make the most of those weeks' total of {terms}, less the actions' costs. List only the accounts "
            f"that get an action. {STANDING_STILL}{helps.get(self.level, '')}"
        )
        columns = {"account_id": "BIGINT", "action": "VARCHAR"}
        return Brief(self.matters[0].area, text, columns, eve_of(self.start), {"panel": self.panel})

    def simulated(self, secret: Secret, shop: Workshop) -> Simulated:
        shop.run(self._evidence() + panel_sql(secret.uniform("account_id")))
        signals = "".join(
            f" JOIN (SELECT account_id, sign AS sign_{each.name}, "
            f"round(gain - {each.cents / 100}, 2) AS gain_{each.name} FROM {each.name}) USING (account_id)"
            for each in self.actions
        )
        panel = pl.DataFrame(shop.rows(f"FROM drawn{signals} ORDER BY account_id"))
        futures, accounts = Futures.of(shop.store, self.start, 7 * WEEKS), panel["account_id"]
        usual, *acted = (self._objective(futures, accounts, action) for action in (None, *self.actions))
        cents = np.array([0, *(action.cents for action in self.actions)])
        menu = Menu(
            accounts,
            pl.Series("action", ["none", *(action.name for action in self.actions)]),
            np.stack([usual, *acted], axis=1) - usual[:, None] - cents[:, None] / 100,
            np.tile(cents, (len(accounts), 1)),
            self.budget,
        )
        worth = (menu.gains.mean(axis=2).argmax(axis=1) > 0).sum()
        drawing = Drawing(
            desk_sql=desk_sql("panel", self.panel, panel.to_arrow()),
            story=f"Some action pays for itself on about {worth:,} of the {len(accounts):,} accounts.",
            hint="Estimate each account's orders to come, and what each action did to such accounts when it fell "
            "to them by chance.",
            reference_sql=self._evidence() + self._spending(self.actions, "gain - cents / 100"),
            baselines=baselines_of(self._rules_of_thumb()),
        )
        budget = pl.DataFrame({"name": "the budget", "most": self.budget, "worded": "${:,.2f}", "per": 100})
        tables = {ANSWER: menu.frame().to_arrow(), BUDGET: budget.to_arrow()}
        coached = menu.coached(panel.drop("account_id"))
        return Simulated(drawing, tables, menu.ceiling(futures.hidden(accounts), usual), coached.to_arrow())

    def _objective(self, futures: Futures, accounts: pl.Series, action: Action | None) -> Floats:
        """By account and group of futures."""
        interventions = [setting for each in self.matters for setting in each.setting]
        dollars = {name: TERMS[name][0] for name in self.terms}
        if action:
            interventions.append(action.intervention)
            dollars["completed_orders"] -= action.cents_an_order / 100
        tallies = futures.run(accounts, self.terms, 2 * FUTURES, interventions, weathers=4)
        return by_group(np.sum([dollars[name] * tally[:, :, 0] for name, tally in tallies.items()], axis=0))

    def _evidence(self, *only: Action) -> str:
        tables = (f"\nCREATE OR REPLACE TEMP TABLE {each.name} AS{each.evidence};\n" for each in only or self.actions)
        return outlook_sql(self.start, 7 * WEEKS) + "".join(tables)

    def _rules_of_thumb(self) -> dict[str, str]:
        scripts = {"does nothing": "SELECT account_id, 'none' AS action FROM desk.panel LIMIT 0"}
        for action in self.actions:
            orders = {
                "ordered most lately": "recent_orders",
                action.rule: "sign",
                "are drawn by lot": "hash(account_id) % 997 + 1",
            }
            scripts |= {
                f"gives '{action.name}' to those who {who}": self._evidence(action) + self._spending([action], worth)
                for who, worth in orders.items()
            }
        if len(self.actions) > 1:
            ranked = "if(sign > 0, cents / rank() OVER (PARTITION BY action ORDER BY sign DESC), 0)"
            scripts["takes turns between those rules"] = self._evidence() + self._spending(self.actions, ranked)
        return scripts

    def _spending(self, actions: list[Action], worth: str) -> str:
        """Gives each account its worthiest action, and takes those of most worth for their cost first."""
        options = " UNION ALL ".join(
            f"SELECT *, '{each.name}' AS action, {each.cents} AS cents FROM {each.name}" for each in actions
        )
        return f"""
SELECT account_id, action FROM (
    FROM (
        SELECT account_id, action, cents, {worth} AS worth
        FROM ({options}) JOIN now USING (account_id) SEMI JOIN desk.panel USING (account_id)
    )
    WHERE worth > 0 QUALIFY row_number() OVER (PARTITION BY account_id ORDER BY worth DESC, action) = 1
)
QUALIFY sum(cents) OVER (ORDER BY worth / cents DESC, account_id) <= {self.budget}"""
