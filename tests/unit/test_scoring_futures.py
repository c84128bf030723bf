"""The scores of simulated tasks, on keys small enough to check by hand."""

from decimal import Decimal
from itertools import product

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fiveboro.graders import pinball
from fiveboro.tasks.keys.key import Key
from fiveboro.tasks.keys.record import Baseline, Drawing, KeyRecord, Scale
from fiveboro.tasks.kinds.kind import Answer, kind_named
from fiveboro.tasks.kinds.relative import GROUPS
from fiveboro.tasks.simulated.learning import learnt
from fiveboro.tasks.simulated.search import best_choices

Z = stats.norm.ppf(pinball.LEVELS)
MENU = {"account_id": [1, 1, 2, 2, 3, 3], "action": ["none", "offer"] * 3, "cost": [0, 50] * 3}
PLAN = {
    "answer": pa.table(MENU | {"gains": [[gain] * GROUPS for gain in (0.0, 6, 0, 4, 0, -3)]}),
    "budget": pa.table({"name": ["the budget"], "most": [100], "worded": ["${:,.2f}"], "per": [100]}),
}
SERIES = {"segment": ["Soho", "Soho"], "fortnight": [1, 2]}
FORECAST = {"answer": pa.table(SERIES | {"weight": [0.5, 0.5], "outcomes": [[4] * GROUPS, [8] * GROUPS]})}
RIGHT = SERIES | dict.fromkeys(["p10", "p50", "p90"], (4, 8))


def verdict(kind, tables, answer, floor, ceiling):
    scale = Scale(reference=floor, coached=floor, ceiling=ceiling, luck=0)
    baselines = [Baseline(name="", sql="", raw=floor)]
    drawing = Drawing(story="", hint="", reference_sql="", baselines=baselines, scale=scale)
    key = Key(KeyRecord(format_version=1, stamp="", ordered=False, drawing=drawing), tables)
    return kind_named(kind).verdict(
        key, Answer({"answer": answer if isinstance(answer, pa.Table) else pa.table(answer)})
    )


@pytest.mark.parametrize("kind", ["quantiles", "intervals"])
@pytest.mark.parametrize(("shift", "width"), [(0.3, 1), (-0.3, 1), (0, 0.7), (0, 0), (0, 1.4)])
def test_shading_a_belief_or_changing_its_width_loses_on_average(kind, shift, width):
    rules, dice, rows = kind_named(kind), np.random.default_rng(1), 4_000
    means, spreads = dice.uniform(20, 90, rows), dice.uniform(1, 9, rows)
    # A forecast is unsure of each future, and an estimate of the one true effect.
    luck = dice.normal(size=(rows, GROUPS if kind == "quantiles" else 1)) * np.ones(GROUPS)
    series = {
        name: pa.array(range(rows)).cast("string" if kind == "VARCHAR" else "int64")
        for name, kind in rules.series.items()
    }
    outcomes = means[:, None] + spreads[:, None] * luck
    tables = {"answer": pa.table(series | {"weight": np.full(rows, 1 / rows), "outcomes": outcomes.tolist()})}

    def score(shift, width):
        quantiles = means[:, None] + spreads[:, None] * (shift + width * Z)
        return verdict(kind, tables, series | dict(zip(rules.bounds, quantiles.T, strict=True)), -3, 0)

    honest = score(0, 1)
    assert honest.score > score(shift, width).score > 0
    assert honest.figures.answer == pytest.approx(-pinball.NORMAL_LOSS * spreads.mean(), rel=0.03)
    assert honest.figures.coverage.answer == pytest.approx(0.8, abs=0.02)


def test_a_forecast_is_scaled_from_the_baseline_to_the_ceiling():
    # Two too high in one of two rows loses 2 * (0.9 + 0.5 + 0.1) / 3 / 2.
    off = verdict("quantiles", FORECAST, RIGHT | dict.fromkeys(["p10", "p50", "p90"], (6, 8)), -2, 0)
    assert (off.outcome, off.score, off.figures.coverage.answer) == ("partial", pytest.approx(0.75), 0.5)
    assert verdict("quantiles", FORECAST, RIGHT, -2, 0).outcome == "pass"
    assert verdict("quantiles", FORECAST, RIGHT | {"p90": [1e308, -1e308]}, -2, 0).score == 0


@pytest.mark.parametrize(
    "answer",
    [
        {name.upper(): values[::-1] for name, values in reversed(RIGHT.items())},
        RIGHT | {"segment": [" soho", "SOHO "], "fortnight": [1.0, 2.0], "p50": [Decimal("4.00"), Decimal(8)]},
        RIGHT | {"fortnight": ["1", "2"], "p10": ["4", "8.0"], "note": [None, "extra"]},
        RIGHT | {"segment": pa.array(SERIES["segment"]).dictionary_encode()},
        dict(zip("abcde", RIGHT.values(), strict=True)),
        {name: [*values, values[0]] for name, values in RIGHT.items()},
    ],
)
def test_how_an_answer_is_spelt_makes_no_difference(answer):
    assert verdict("quantiles", FORECAST, answer, -2, 0).passed


@pytest.mark.parametrize(
    ("answer", "outcome", "words"),
    [
        (RIGHT | {"p50": [4, None]}, "wrong_shape", "p50 is NULL in 1"),
        (RIGHT | {"p50": [4, float("nan")]}, "wrong_shape", "not a finite number"),
        (RIGHT | {"fortnight": [1, 2.5]}, "wrong_shape", "not a whole number"),
        (RIGHT | {"p50": [[4], [8]]}, "wrong_shape", "where a finite number is needed"),
        (RIGHT | {"fortnight": [1, 1]}, "wrong_shape", "different rows for segment soho, fortnight 1"),
        (SERIES, "wrong_shape", "has 2 columns, and needs these"),
        ({}, "wrong_shape", "has 0 columns"),
        (
            RIGHT | {"fortnight": [0, 2]},
            "partial",
            "lacks 1 of 2 rows, taken as zeros, such as segment Soho, fortnight 1",
        ),
        (RIGHT | {"fortnight": [0, 2]}, "partial", "not asked for, such as segment soho, fortnight 0"),
    ],
)
def test_a_faulty_forecast_is_told_why(answer, outcome, words):
    found = verdict("quantiles", FORECAST, answer, -2, 0)
    assert (found.outcome, words in found.reason) == (outcome, True), found.reason


@pytest.mark.parametrize(
    ("rows", "score", "words"),
    [
        ([(1, "offer"), (2, "Offer"), (3, "none"), (1, "offer")], 1, "it uses $1.00"),
        ([(1, "offer")], 0.5, "a gain of $6"),
        ([(3, "offer")], 0, "a loss of $3"),
        ([], 0, "a gain of $0"),
        (
            [(1, "offer"), (2, "offer"), (3, "offer")],
            0,
            "breaks the budget: it comes to $1.50, and the most allowed is $1.00",
        ),
        ([(1, "offer"), (9, "offer")], 0, "keep to the desk's list, which lacks account_id 9"),
        ([(1, "offer"), (1, "none")], 0, "one choice for each, and makes several for account_id 1"),
        ([(1, "bribe")], 0, "action bribe, where the choices are none, offer"),
    ],
)
def test_a_plan_gains_its_choices_sum_or_is_told_which_constraint_it_breaks(rows, score, words):
    found = verdict("plan", PLAN, pl.DataFrame(rows, ["account_id", "action"], orient="row").to_arrow(), 2, 10)
    assert (found.score, words in found.reason) == (score, True), found.reason


def test_stopping_an_honest_account_costs_its_margin():
    gains = [[gain] * GROUPS for gain in (17.0, -8, -3)]
    who = {
        "is_guilty": [True, False, False],
        "is_honest": [False, True, False],
        "saved": [20.0, 0, 0],
        "lost": [0, 5.0, 0],
    }
    tables = {"answer": pa.table({"account_id": [1, 2, 3], "cost": [0] * 3, "gains": gains} | who)}
    found = verdict("stops", tables, {"id": [1, 2, 3]}, 0, 17)
    assert found.score == pytest.approx(6 / 17)
    assert dict(found.figures.catch) == {"guilty": 1, "honest": 1, "saved": 20, "saveable": 20, "margin_lost": 5}


@given(st.integers(0, 2**32), st.integers(0, 60))
def test_the_search_finds_the_best_plan_within_the_budget(seed, budget):
    dice, units = np.random.default_rng(seed), np.arange(5)
    gains, costs = dice.normal(size=(5, 3)) * [0, 1, 1], dice.integers(0, 9, (5, 3)) * [0, 4, 4]
    best = max(gains[units, plan].sum() for plan in product(range(3), repeat=5) if costs[units, plan].sum() <= budget)
    found = best_choices(gains, costs, budget)
    assert (gains[units, found].sum(), costs[units, found].sum() <= budget) == (pytest.approx(best), True)


def test_the_learner_finds_a_pattern_and_never_a_rows_own_luck():
    dice = np.random.default_rng(2)
    traits, luck = dice.normal(size=(1_500, 4)), dice.normal(size=1_500)
    pattern = np.abs(traits[:, 0]) * 2 + traits[:, 1]
    found = learnt(pl.DataFrame(traits), np.column_stack([pattern + luck, luck]))
    assert np.corrcoef(found[:, 0], pattern)[0, 1] > 0.95
    assert abs(found[:, 1] @ luck) / (luck @ luck) < 0.01
