"""The business questions that are answered by choosing accounts."""

from dataclasses import dataclass

from fiveboro.generator.what_if.interventions import Intervention, levers
from fiveboro.tasks.families.decision.action import Action
from fiveboro.tasks.families.decision.actions.checks import CHECKS
from fiveboro.tasks.families.decision.actions.free_pass import PASS
from fiveboro.tasks.families.decision.actions.messages import MESSAGES, MUTE
from fiveboro.tasks.families.decision.actions.offer import OFFER
from fiveboro.tasks.families.decision.actions.trust import TIGHT_GATE, TRUST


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
        "Marketing is pausing the win-back programme, whose live offers stay valid, and has money for one more round.",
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
