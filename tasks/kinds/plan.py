"""A plan task is answered by a choice for each unit, which scores by what it gains over changing nothing.

Units do not affect each other. So the key holds what each choice gains when it is run, and a plan gains their sum.
"""

import numpy as np
import polars as pl
import pyarrow as pa
from polars import col

from fiveboro.graders.pinball import Floats
from fiveboro.graders.rows import named, rows_of
from fiveboro.tasks.keys.key import Tables
from fiveboro.tasks.kinds.relative import GROUPS, BrokenRuleError, Measured, Relative
from fiveboro.tasks.model.form import ANSWER

BUDGET = "budget"
_DECLARED = {pl.Int64: "BIGINT", pl.String: "VARCHAR"}


class Plan(Relative):
    """The key's menu starts with the answer's columns, and has each choice's `cost` and `gains`.

    Its budget has the constraint's `name`, the `most` that may be spent, and how an amount is `worded`.
    """

    unit = "dollars"
    scoring = "It scores by what it gains over changing nothing, averaged over many runs of the future."

    def measured(self, key: Tables, answer: pa.Table) -> Measured:
        chosen = self.chosen(key, answer)
        ((name, most, worded, per),) = pl.DataFrame(key[BUDGET]).rows()
        spent, allowed = (worded.format(amount / per) for amount in (chosen["cost"].sum(), most))
        if chosen["cost"].sum() > most:
            raise BrokenRuleError(f"The plan breaks {name}: it comes to {spent}, and the most allowed is {allowed}.")
        return Measured(gains_of(chosen), f"Of {name}, {allowed}, it uses {spent}.")

    def chosen(self, key: Tables, answer: pa.Table) -> pl.DataFrame:
        """The rows of the menu that an answer picks."""
        menu = pl.DataFrame(key[ANSWER])
        unit, *choice = columns = menu.columns[: menu.columns.index("cost")]
        given = rows_of(answer, {name: _DECLARED[type(menu.schema[name])] for name in columns}).unique().sort(columns)
        if len(unknown := given.join(menu, on=unit, how="anti").select(unit)):
            raise BrokenRuleError(f"The plan must keep to the desk's list, which lacks {named(unknown)}.")
        if len(twice := given.filter(col(unit).is_duplicated()).select(unit)):
            raise BrokenRuleError(f"The plan may make one choice for each, and makes several for {named(twice)}.")
        if len(barred := given.join(menu, on=columns, how="anti")):
            allowed = menu.filter(col(unit) == barred[unit][0])[choice[0]].cast(pl.String)
            raise BrokenRuleError(f"The plan has {named(barred)}, where the choices are {', '.join(allowed)}.")
        return menu.join(given, on=columns, how="semi")


def gains_of(chosen: pl.DataFrame) -> Floats:
    gains: Floats = np.array(chosen["gains"].to_list(), dtype=float).reshape(-1, GROUPS).sum(axis=0)
    return gains


KIND = Plan()
