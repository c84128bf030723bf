"""How people behave in one world. The source has only ranges, and each seed draws its own values within them."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from fiveboro.generator.engine.dice import Dice


def _between(low: float, high: float) -> Any:
    return field(metadata={"range": (low, high)})


@dataclass(frozen=True)
class Scenario:
    """A fact that names `scenario` among its parameters is given it, as it is given `dice`.

    Where people differ, the value is the median person's. A `_days` is how long an effect takes to mostly arrive.
    """

    # Demand: over the year, between its seasons, and in the worst weather.
    growth: float = _between(0.16, 0.3)
    seasons: float = _between(0.03, 0.07)
    rough_weather_demand: float = _between(0.12, 0.2)

    # Habits. Each `lapse` is a chance of losing the habit.
    member_appetite: float = _between(1.22, 1.28)
    lapsed_appetite: float = _between(0.016, 0.024)
    weekly_lapse: float = _between(0.028, 0.04)
    first_order_lapse: float = _between(0.24, 0.36)
    letdown_lapse: float = _between(0.025, 0.06)
    loyalty: float = _between(0.28, 0.42)
    joining: float = _between(0.0198, 0.021)
    member_leaving: float = _between(0.0023, 0.0025)

    # Fees: the log of orders lost for each dollar, and of how much likelier pickup and membership become.
    fee_sensitivity: float = _between(0.07, 0.11)
    fee_days: float = _between(4, 12)
    fee_to_pickup: float = _between(0.04, 0.1)
    fee_to_membership: float = _between(0.02, 0.06)

    # Win-back offers: the appetite that one adds, and the share of appetite lost for a fortnight and for good.
    offer_pull: float = _between(0.33, 0.48)
    offer_relapse: float = _between(0.35, 0.6)
    offer_pull_forward: float = _between(0.2, 0.45)
    offer_waiting: float = _between(0.04, 0.1)

    # Messages: the share that one adds to that day's appetite, what is left of it a day later, and the tiring of them.
    message_lift: float = _between(1.1, 1.7)
    message_echo: float = _between(0.2, 0.4)
    message_wear: float = _between(0.08, 0.18)
    unsubscribing: float = _between(0.0025, 0.004)

    # Advertising: sign-ups grow as spend to the power `ad_returns`. A channel `claims` a share of organic sign-ups.
    ad_returns: float = _between(0.4, 0.7)
    ad_days: float = _between(0.8, 2)
    paid_search_signups: float = _between(0.12, 0.17)
    paid_social_signups: float = _between(0.14, 0.2)
    partner_signups: float = _between(0.07, 0.11)
    paid_search_claims: float = _between(0.26, 0.36)
    paid_social_claims: float = _between(0.15, 0.23)
    partner_claims: float = _between(0.04, 0.09)
    # The appetite of the customers that each source brings.
    organic_worth: float = _between(1.05, 1.2)
    referral_worth: float = _between(1.2, 1.5)
    paid_search_worth: float = _between(0.7, 1.1)
    paid_social_worth: float = _between(0.45, 0.75)
    partner_worth: float = _between(0.4, 0.9)

    # Couriers: the log of shortages avoided for each dollar a trip, and how much of that a boost takes next door.
    boost_pull: float = _between(0.25, 0.45)
    boost_poaching: float = _between(0.25, 0.55)
    quest_pull: float = _between(0.7, 1.05)
    quest_days: float = _between(2, 5)

    # The checkout gate: how well it senses fraud, who gives up on us when blocked, and how a blocked gang adapts.
    gate_sharpness: float = _between(1.15, 1.5)
    block_lapse: float = _between(0.15, 0.35)
    gang_learning: float = _between(0.04, 0.12)

    def in_millionths(self) -> dict[str, int]:
        return {name: round(value * 1e6) for name, value in vars(self).items()}

    def of_source(self, source: str, trait: str) -> float:
        value: float = getattr(self, f"{source}_{trait}")
        return value


@cache
def scenario_of(seed: int) -> Scenario:
    dice = Dice(seed, "scenario")
    ranges = {each.name: each.metadata["range"] for each in fields(Scenario)}
    return Scenario(**{name: low + (high - low) * dice.stream(name).random() for name, (low, high) in ranges.items()})
