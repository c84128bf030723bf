"""All that one day hands to the next. Given this and the world, the year can go on from any day."""

from dataclasses import dataclass, fields

import numpy as np

from fiveboro.generator.engine.clock import NEVER
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.spine.arrays import Array

_FLAGS = ("has_ordered", "is_lapsed", "is_member", "is_leaving")
_LEVELS = ("activity", "grievance", "nudge", "fatigue", "caution")
_NEVER_AT_FIRST = ("due", "wallet_expires")


@dataclass
class Memory:
    """Each array has a row for each person. Days are 0 for what has not happened."""

    has_ordered: Array
    is_lapsed: Array
    last_order_day: Array
    # Recent orders a day, as marketing sees them.
    activity: Array
    favorite_id: Array
    grievance: Array

    subscription_id: Array
    status: Array
    plan_id: Array
    due: Array
    failures: Array
    is_member: Array
    is_leaving: Array

    wallet: Array
    wallet_from: Array
    wallet_expires: Array
    gift_spent: Array

    # The share that messages add to the appetite, and how many have come lately.
    nudge: Array
    fatigue: Array
    email_muted_until: Array
    push_muted_until: Array
    sms_muted_until: Array

    offered_day: Array
    offer_percent: Array
    redeemed_day: Array
    offers_redeemed: Array

    # How much of its tell a gang has learned to hide, at its first account's row.
    caution: Array
    # What counts towards an account's quota.
    haul: Array

    @classmethod
    def blank(cls, people: int) -> "Memory":
        def start(name: str) -> Array:
            dtype = bool if name in _FLAGS else np.float32 if name in _LEVELS else np.int32
            return np.full(people, NEVER * (name in _NEVER_AT_FIRST), dtype=dtype)

        return cls(*(start(each.name) for each in fields(cls)))

    @classmethod
    def from_frame(cls, frame: Frame) -> "Memory":
        return cls(**{column.name: column.to_numpy(writable=True) for column in frame})

    def as_frame(self) -> Frame:
        return Frame({name: values.copy() for name, values in vars(self).items()})
