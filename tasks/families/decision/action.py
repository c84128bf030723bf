"""What can be done for an account, and what it costs."""

from dataclasses import dataclass

from fiveboro.generator.what_if.interventions import Intervention

# The terms of an objective: dollars for each of a tally, and the words for one.
TERMS = {
    "completed_orders": (5.0, "completed order"),
    "redemptions": (-4.0, "completed order with a win-back discount"),
    "messages": (-0.5, "marketing message sent, other than a win-back offer"),
    "unsubscribes": (-3.0, "unsubscribe"),
    "member_deliveries": (-0.5, "completed delivery to a member"),
    "pass_bills": (10.0, "Pass bill paid"),
    "complaints": (-12.0, "complaint"),
    "stolen_orders": (-40.0, "completed order on a stolen card"),
}


@dataclass(frozen=True)
class Action:
    """`evidence` makes a table named for the action, with each account's `gain` before the price and its `sign`.

    It may read `now`, with each account's standing and `expected` orders, and the macros `start()` and `days()`.
    The rule of thumb goes by the `sign`.
    """

    name: str
    does: str
    cents: int
    intervention: Intervention
    terms: tuple[str, ...]
    rule: str
    evidence: str
    cents_an_order: int = 0

    @property
    def in_words(self) -> str:
        running = f", then ${self.cents_an_order / 100:.2f} for each completed order," * bool(self.cents_an_order)
        return f"'{self.name}' costs ${self.cents / 100:.2f} up front{running} and {self.does}."
