"""The business questions that are answered by choosing accounts."""

from dataclasses import dataclass

from fiveboro.generator.what_if.interventions import Intervention, levers
from fiveboro.tasks.families.decision.actions import CHECKS, MESSAGES, MUTE, OFFER, PASS, TIGHT_GATE, TRUST, Action


@dataclass(frozen=True)
class Matter:
    """Its `setting` holds for everyone, whatever the plan, and its `purpose` says so."""

    area: str
    purpose: str
    actions: tuple[Action, ...]
    setting: tuple[Intervention, ...] = ()


MATTERS = (
    Matter(
        "growth",
        "Marketing is pausing the win-back programme, and has money for one round of offers.",
        (OFFER,),
        (levers(winback_offer=0),),
    ),
    Matter("growth", "Marketing thinks that its messages go to the wrong people.", (MESSAGES, MUTE)),
    Matter("finance", "Finance wants to know who is worth a free Pass.", (PASS,)),
    Matter("accounting", "The controller wants less booked to refunds and credits.", (CHECKS,)),
    Matter(
        "trust",
        f"Risk is lowering the checkout gate's `gate_score` to {TIGHT_GATE} points, and can vouch for some accounts.",
        (TRUST,),
        (levers(gate_score=TIGHT_GATE),),
    ),
)
