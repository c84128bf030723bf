"""Spelling does not change a normal form, and meaning does. DuckDB confirms each case."""

import random
import tomllib
from pathlib import Path

import duckdb
import pytest
from sqlglot import exp

import fiveboro
from fiveboro.sql.canonical.lineage import source_node, sources_of, terms
from fiveboro.sql.canonical.spelling import qualified, script_of
from fiveboro.sql.columns import pair_columns
from fiveboro.sql.likeness.deeds import deeds_of
from fiveboro.sql.likeness.normal_form import normal_form, read
from fiveboro.sql.likeness.requirements import Requirements

CASES = tomllib.loads((Path(__file__).parents[1] / "cases" / "normal_form.toml").read_text())
SCHEMA = {
    "orders": {"id": "INT", "store": "INT", "total": "INT", "kind": "TEXT", "day": "DATE"},
    "stores": {"store": "INT", "name": "TEXT"},
    "lines": {"id": "INT", "item": "INT"},
}
ROWS = """
CREATE TABLE orders(id, store, total, kind, day) AS
VALUES (1, 7, 4, 'A', DATE '2024-01-05'), (2, 7, 9, 'A', '2024-02-01'), (3, 8, 2, 'B', '2024-01-01');
CREATE TABLE stores(store, name) AS VALUES (7, 'x'), (9, 'y');
CREATE TABLE lines(id, item) AS VALUES (1, 1), (1, 2), (2, 3), (5, 1);
"""
SAMPLE = fiveboro.load_tasks()[3::21]


def form(sql):
    return normal_form(read(sql, SCHEMA), SCHEMA, ["a", "b"], ordered=False)


def answer(sql):
    with duckdb.connect() as database:
        rows = database.execute(ROWS + sql).fetchall()
        names = [column[0] for column in database.description]
    places = pair_columns(["a", "b"], names) if len(names) == 2 else range(len(names))
    return sorted(repr([row[place] for place in places]) for row in rows)


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in CASES for name in CASES[kind]])
def test_a_pair(kind, name):
    first, second = CASES[kind][name]
    assert (answer(first) == answer(second)) == (kind == "alike")
    assert (form(first) == form(second)) == (kind == "alike")


GOLD = "SELECT name, sum(total) FROM orders JOIN stores USING (store) WHERE kind = 'A' AND id > 1 GROUP BY 1"


def assessed(sql, *traps):
    gold, given, *wrong = (deeds_of(read(each, SCHEMA), SCHEMA) for each in (GOLD, sql, *traps))
    return Requirements(gold, tuple(wrong)).assess(given)


def test_requirements_are_met_however_the_steps_are_arranged():
    stepped = """
        CREATE TEMP TABLE kept AS SELECT store AS seller, total, kind = 'A' AS is_a FROM orders WHERE id >= 2;
        WITH sums AS (SELECT seller, sum(total) AS amount FROM kept WHERE is_a GROUP BY ALL)
        SELECT name, sum(amount) FROM sums JOIN stores ON store = seller GROUP BY name"""
    assert assessed(stepped).score == assessed(GOLD).score
    for old, new in (("WHERE is_a", ""), (">= 2", ">= 3"), ("sum(total)", "max(total)"), ("'A'", "'B'")):
        assert assessed(stepped.replace(old, new)).score < assessed(stepped).score


def test_choosing_the_tables_is_scored_apart_from_building_the_query():
    found = assessed("SELECT 1, 2 FROM orders, stores")
    assert (found.tables, found.construction) == (1, 0)
    assert assessed("SELECT item, item FROM lines").score == 0


def test_a_slip_costs_more_if_it_is_a_known_trap():
    slip = GOLD.replace("kind = 'A' AND", "")
    assert assessed(slip, slip).score < assessed(slip).score / 2
    assert assessed(GOLD, slip) == assessed(GOLD)


def disguised(sql, schema, rng):
    """With other aliases and names of steps, and the terms of each WHERE shuffled."""
    statements = qualified(sql, schema)
    for statement in statements:
        sources = [source for node in statement.walk() for source in sources_of(node)]
        aliases = {
            id(source): f"Z{number}"
            for number, source in zip(rng.sample(range(999), len(sources)), sources, strict=True)
        }
        for column, source in [(column, source_node(column)) for column in statement.find_all(exp.Column)]:
            column.set("table", exp.to_identifier(aliases[id(source)]) if source else column.args.get("table"))
        for source in sources:
            source.set(
                "alias",
                exp.TableAlias(
                    this=exp.to_identifier(aliases[id(source)]),
                    columns=(source.args.get("alias") or exp.TableAlias()).columns,
                ),
            )
        steps = {step.alias for step in statement.find_all(exp.CTE)}
        for node in statement.find_all(exp.Table, exp.CTE):
            named = node.args["alias"] if isinstance(node, exp.CTE) else node
            if named.name in steps and not node.args.get("db"):
                named.set("this", exp.to_identifier(f"My {named.name}", quoted=True))
        for where in reversed(list(statement.find_all(exp.Where))):
            parts = terms(where.this)
            where.set("this", exp.and_(*rng.sample(parts, len(parts))))
    return script_of(statements)


@pytest.mark.parametrize("task", SAMPLE, ids=lambda task: task.id)
def test_a_gold_query_in_disguise_has_its_form_and_its_deeds_and_a_trap_has_not(task):
    schema = task.schema_on(None)
    scripts = task.gold_sql, disguised(task.gold_sql, schema, random.Random(task.id)), task.trap_scripts[0]
    gold, disguise, _ = (deeds_of(read(sql, schema), schema) for sql in scripts)
    forms = [normal_form(read(sql, schema), schema, list(task.columns), task.ordered) for sql in scripts]
    assert (gold == disguise, forms[0] == forms[1] != forms[2]) == (True, True)
