"""A stops task is answered by the accounts to stop: a plan with one choice, which saves on the guilty alone."""

import polars as pl
import pyarrow as pa
from polars import col

from fiveboro.graders.figures import Catch
from fiveboro.tasks.keys.key import Tables
from fiveboro.tasks.kinds.plan import Plan, gains_of
from fiveboro.tasks.kinds.relative import Measured
from fiveboro.tasks.model.form import ANSWER


class Stops(Plan):
    """The menu also says of each account whether it `is_guilty` or `is_honest`, and what is `saved` and `lost`."""

    scoring = "It scores by the loss stopped less those costs, averaged over many runs of the future."

    def measured(self, key: Tables, answer: pa.Table) -> Measured:
        chosen, menu = self.chosen(key, answer), pl.DataFrame(key[ANSWER])
        guilty, honest, saved, lost = chosen.select(col("is_guilty", "is_honest", "saved", "lost").sum()).row(0)
        catch = Catch(guilty=guilty, honest=honest, saved=saved, saveable=float(menu["saved"].sum()), margin_lost=lost)
        words = (
            f"It stops {guilty:,} of the {menu['is_guilty'].sum():,} guilty accounts, which saves ${saved:,.0f} of "
            f"${catch.saveable:,.0f}, and {honest:,} honest ones, which loses ${lost:,.0f} of margin. "
            f"Its other {len(chosen) - guilty - honest:,} are cheats of another kind."
        )
        return Measured(gains_of(chosen), words, {"catch": catch})


KIND = Stops()
