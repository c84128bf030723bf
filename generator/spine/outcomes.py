"""How an order goes: its delays, whether it is cancelled, and what the customer complains of."""

from dataclasses import dataclass

import numpy as np

from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.spine.arrays import Array

COMPLAINTS = (None, "late", "missing_item", "wrong_item", "food_quality", "never_arrived")
REMEDIES = (None, "refund", "credit", "denied", "redelivery")
_LATE, _MISSING, _WRONG, _QUALITY, _NEVER_ARRIVED = range(1, 6)
_REFUND, _CREDIT, _DENIED, _REDELIVERY = range(1, 5)
_OFTEN_LET_DOWN = 6


@dataclass(frozen=True)
class Claimants:
    """How often each order's customer lies, and who helps: a courier who keeps quiet, or an agent who gives credit."""

    false_claims: Array
    is_colluder: Array
    knows_an_agent: Array


@dataclass(frozen=True)
class Outcomes:
    kitchen_delay: Array
    courier_delay: Array
    is_cancelled: Array
    complaint: Array
    is_false_claim: Array
    remedy: Array
    credit_cents: Array
    letdown: Array


def draw_outcomes(
    luck: Draws,
    roughness: float,
    rush: Array,
    is_pickup: Array,
    slowness: Array,
    sloppiness: Array,
    mishaps: Array,
    claimants: Claimants,
    is_left_at_desk: Array,
    has_time: Array,
    shortage_factor: Array,
    cancellation_factor: Array,
) -> Outcomes:
    """Slow kitchens, the rush and bad weather make orders late, and lateness brings complaints."""
    kitchen = (luck.exponential("kitchen") * slowness * (40 + 130 * rush)).clip(0, 3_000)
    is_short_staffed = ~is_pickup & luck.chance("shortage", (0.07 + 0.1 * rush + 0.4 * roughness) * shortage_factor)
    courier = (luck.exponential("courier") * is_short_staffed * (420 + 300 * roughness)).clip(0, 2_700)
    delay = kitchen + courier
    is_cancelled = luck.chance("cancelled", (0.0155 + 0.02 * roughness + 0.05 * (delay > 1_200)) * cancellation_factor)

    odds = np.stack(
        [
            ~is_pickup * np.clip((delay - 900) / 2_000, 0, 0.6),
            0.022 * sloppiness * mishaps,
            0.009 * sloppiness * mishaps,
            0.008 * sloppiness * mishaps + delay / 90_000,
            np.where(is_left_at_desk, 0.024, 0.0035) * ~is_pickup * mishaps,
        ]
    )
    complaint = ((luck.uniform("complaint") >= np.cumsum(odds, axis=0)).sum(axis=0) + 1) % len(COMPLAINTS)
    is_false_claim = ~is_cancelled & (complaint == 0) & luck.chance("lies", claimants.false_claims)
    lie = np.where(~is_pickup & (claimants.is_colluder | luck.chance("lie", 0.5)), _NEVER_ARRIVED, _MISSING)
    is_favor = is_false_claim & claimants.knows_an_agent
    lie = np.where(is_favor, _QUALITY, lie)
    complaint = np.where(is_false_claim, lie, complaint) * ~is_cancelled

    verdict = luck.uniform("verdict")
    refunded = np.where(complaint == _LATE, 0.2, np.where(complaint == _NEVER_ARRIVED, 0.85, 0.6))
    remedy = np.where(verdict < refunded, _REFUND, np.where(verdict < 0.9, _CREDIT, _DENIED)) * (complaint > 0)
    can_resend = has_time & ~is_pickup & ~is_false_claim & np.isin(complaint, [_MISSING, _WRONG])
    remedy = np.where(is_favor, _CREDIT, np.where(can_resend & (verdict < 0.15), _REDELIVERY, remedy))
    size = 0.7 * is_favor + np.where(is_favor, 0.3, 1) * luck.uniform("credit")
    # Support gives its largest credit to those who are let down again and again.
    size = np.where(mishaps > _OFTEN_LET_DOWN, 1, size)
    credit = np.array([300, 500, 800, 1_000, 1_500, 2_000])[np.digitize(size, [0.2, 0.58, 0.75, 0.9, 0.96])]
    credit *= remedy == _CREDIT
    letdown = np.clip((delay - 420) / 900, 0, 1) + is_cancelled + 0.5 * (complaint > 0) + (remedy == _DENIED)
    letdown += 1.5 * (complaint == _NEVER_ARRIVED)
    return Outcomes(
        kitchen.astype(np.int64),
        courier.astype(np.int64),
        is_cancelled,
        complaint,
        is_false_claim,
        remedy,
        credit,
        letdown * ~is_false_claim,
    )
