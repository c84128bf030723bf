"""The SQL of a drawn task: its overlay, its reference answer and its baselines."""

from collections.abc import Mapping, Sequence

from fiveboro.tasks.families.root_cause.causes import Cause
from fiveboro.tasks.families.root_cause.population import units_tables
from fiveboro.tasks.families.root_cause.question import Question
from fiveboro.tasks.generated.family import Secret
from fiveboro.tasks.keys.record import Baseline
from fiveboro.warehouse.sandbox.messages import Overlay
from fiveboro.warehouse.schema.table import Table

# Every unit gets a fresh outcome, and the details of a unit that really had it. So no other table, and no copy of the
# original, tells the exposed from the rest. Each table goes once it has served, to spare memory.
_REDRAW = """
CREATE OR REPLACE TABLE donors AS
SELECT id, stratum, is_bad, row_number() OVER (PARTITION BY stratum, is_bad ORDER BY id) - 1 AS place FROM units;
CREATE OR REPLACE TABLE wanted AS
SELECT id, stratum, is_bad, floor({pick} * pool)::BIGINT % pool AS place
FROM (SELECT id, stratum, luck < 1 - {spared} AS is_bad FROM units JOIN strata USING (stratum))
JOIN (SELECT stratum, is_bad, count(*) AS pool FROM donors GROUP BY ALL) USING (stratum, is_bad);
DROP TABLE units;
CREATE OR REPLACE TABLE redrawn AS
SELECT wanted.id, donors.id AS donor FROM wanted JOIN donors USING (stratum, is_bad, place);
DROP TABLE donors;
DROP TABLE wanted"""


def overlay_of(question: Question, causes: Sequence[Cause], secret: Secret, tables: Mapping[str, Table]) -> Overlay:
    factors = "".join(f" * if(id IN ({cause.sql(tables)}), '{1 - cause.lift!r}'::DOUBLE, 1)" for cause in causes)
    redraw = _REDRAW.format(pick=secret.about("donor").uniform("id"), spared=f"(1 - chance){factors}")
    return Overlay(f"{units_tables(question, secret)};{redraw}", tuple(question.measure.rewrites.items()))


def reference_of(question: Question, causes: Sequence[Cause], tables: Mapping[str, Table]) -> str:
    exposed = "\nUNION\n".join(cause.sql(tables) for cause in causes) or "SELECT id FROM units WHERE false"
    return _over_units(question, f"FROM (\n{exposed}\n)")


def baselines_of(question: Question, has_cause: bool) -> tuple[Baseline, ...]:
    """Where nothing happened, listing nothing is the right answer."""
    period = f"day BETWEEN '{question.first}' AND '{question.last}'"
    month = "date_trunc('month', day)"
    ranked = f"SELECT {month} AS m FROM units WHERE {period} GROUP BY m ORDER BY avg(is_bad::INT) DESC, m"
    worst = f"{month} = ({ranked} LIMIT 1)"
    conditions = {
        "lists nothing": "false" if has_cause else None,
        "lists everything in the period": period,
        "guesses one in ten": f"{period} AND hash(id) % 10 = 0",
        "lists all that turned out badly in the period": f"{period} AND is_bad",
        "lists the worst month": None if question.level.pointer == "month" else worst,
    }
    return tuple(
        Baseline(name=name, sql=_over_units(question, f"FROM units WHERE {condition}"))
        for name, condition in conditions.items()
        if condition
    )


def _over_units(question: Question, rest: str) -> str:
    return f"WITH units AS (\n{question.measure.sql}\n)\nSELECT id AS {question.measure.key} {rest}"
