"""Some honest accounts always look risky to the gate, and their past scores show it."""

from fiveboro.generator.what_if.interventions import levers
from fiveboro.tasks.families.decision.action import Action

TIGHT_GATE = 300

TRUST = Action(
    "trust",
    "lets it past the gate, whatever its score",
    25,
    levers(gate_score=1_000),
    ("stolen_orders",),
    "most often scored over the new mark",
    f"""
    WITH scores AS (
        SELECT account_id, gate_score, ln((gate_score + 0.5) / (999.5 - gate_score)) AS odds
        FROM ord_quotes SEMI JOIN studied USING (account_id) WHERE gate_score IS NOT NULL
    ),
    accounts AS (
        SELECT account_id, count(*) AS tries, avg(odds) AS own, var_samp(odds) AS within,
            count_if(gate_score >= {TIGHT_GATE}) AS over_mark
        FROM scores GROUP BY ALL
    ),
    usual AS (
        SELECT avg(own) AS mean, avg(within) AS noise, var_samp(own) - avg(within / tries) AS spread
        FROM accounts WHERE tries >= 10
    ),
    sample AS (SELECT arg_max(value, effective_from) / 100 AS share FROM ref_policy_parameters
        WHERE parameter = 'gate_sample')
    SELECT
        account_id, over_mark AS sign,
        -- A block loses its order, and is taken to lose a fifth of those to come.
        (days_known > 21)::INT * expected * 5 * (1 + expected / 10) * (1 - share) / (1 + exp(1.8 / sqrt(noise) * (
            ln({TIGHT_GATE} / (1000 - {TIGHT_GATE})) - mean - (own - mean) * spread / (spread + noise / tries)
        ))) - 0.4 * expected AS gain
    FROM now JOIN accounts USING (account_id), usual, sample""",
    cents_an_order=40,
)
