"""Money that customers hold with us: wallet credit and gift cards."""

import numpy as np
from polars import col

from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.world.policies import CREDIT_LIFE_DAYS, STORED_VALUE_LIMIT_CENTS


class Balances:
    def __init__(self, world: World, memory: Memory) -> None:
        self._memory, people = memory, world["people"]
        self._account_id, self.gift_card_id = array(people, "account_id"), array(people, "gift_card_id")
        self._gift, self._gift_from = array(people, "face_cents"), array(people, col.gift_day + 1)
        self._recipients = np.flatnonzero((self._gift > 0) & array(people, col.quitting.is_null()))

    def newly_gifted(self, known: slice, day: int) -> Array:
        """Those whose gift card can first be spent on the day. A scheme's accounts take no notice."""
        rows: Array = self._recipients[(self._gift_from[self._recipients] == day) & (self._recipients < known.stop)]
        return rows

    def spend(self, rows: Array, day: int, may_spend: Array, completed: Array) -> tuple[Array, Array]:
        """Wallet and gift card cents for each order. An account must appear once at most in `may_spend`."""
        memory = self._memory
        may_use_wallet = may_spend & (memory.wallet_from[rows] <= day)
        wallet = np.minimum(memory.wallet[rows].astype(np.int64), STORED_VALUE_LIMIT_CENTS) * may_use_wallet
        may_use_gift = may_spend & (wallet == 0) & (self._gift_from[rows] <= day)
        gift = np.minimum(self._gift[rows] - memory.gift_spent[rows], STORED_VALUE_LIMIT_CENTS) * may_use_gift
        # A cancelled order gives the money straight back.
        paid = may_spend & completed
        memory.wallet[rows[paid]] -= wallet[paid]
        memory.gift_spent[rows[paid]] += gift[paid]
        return wallet, gift

    def credit(self, rows: Array, cents: Array | int, day: int) -> None:
        """The credit may be booked hours after its order, so the wallet rests for a day."""
        np.add.at(self._memory.wallet, rows, cents)
        self._memory.wallet_from[rows] = day + 2
        self._memory.wallet_expires[rows] = day + CREDIT_LIFE_DAYS + 1

    def expire(self, up_to: int) -> dict[str, Array]:
        wallet, expires = self._memory.wallet, self._memory.wallet_expires
        rows = np.flatnonzero((expires <= up_to) & (wallet > 0))
        day, cents = expires[rows].astype(np.int64), wallet[rows].astype(np.int64)
        wallet[rows] = 0
        return {"account_id": self._account_id[rows], "day": day, "cents": cents}
