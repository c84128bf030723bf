"""How large a warehouse is and how its year is cut into chunks. Both depend on the number of orders alone."""

import math
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.frames import Frame, numbered
from fiveboro.runtime.errors import UsageError

# Raise this whenever a seed yields different data.
DATA_VERSION = 6
SCALES = {"tiny": 20_000, "small": 200_000, "medium": 2_000_000, "large": 20_000_000, "full": 81_000_000}
FEWEST_ORDERS, MOST_ORDERS = 1_000, 1_000_000_000
CHUNK_ORDERS = 250_000
IDS_PER_ORDER = 32


@dataclass(frozen=True)
class Size:
    orders: int

    @classmethod
    def of(cls, scale: str | None, orders: int | None) -> "Size":
        if scale is not None and orders is not None:
            raise UsageError("Give a scale or a number of orders, not both.")
        if orders is None:
            name = (scale or "small").lower()
            if name not in SCALES:
                raise UsageError(f"There is no scale {scale!r}. Choose one of {', '.join(SCALES)}.")
            orders = SCALES[name]
        if not FEWEST_ORDERS <= orders <= MOST_ORDERS:
            raise UsageError(f"A warehouse holds from {FEWEST_ORDERS:,} to {MOST_ORDERS:,} orders, not {orders:,}.")
        return cls(orders)

    @property
    def scale(self) -> str | None:
        return next((name for name, orders in SCALES.items() if orders == self.orders), None)

    @property
    def is_large(self) -> bool:
        return self.orders >= SCALES["large"]

    @property
    def accounts(self) -> int:
        return max(1_500, self.orders // 15)

    @property
    def stores(self) -> int:
        """Stores grow more slowly than orders, so that a small city still has a choice of them."""
        return max(150, round(16_000 * math.pow(self.orders / SCALES["full"], 0.6)))

    @property
    def zones_per_neighborhood(self) -> int:
        return 4 if self.is_large else 2

    @property
    def first_closing_id(self) -> int:
        """For the world's or the close's rows of a table that the chunks write to as well."""
        return self.orders * IDS_PER_ORDER + 1

    @property
    def group_rows(self) -> int:
        """A row group holds a few days of the largest tables at most. Larger ones share their dictionaries better."""
        return 122_880 * (8 if self.is_large else 2)

    @property
    def bytes_on_disk(self) -> int:
        """At the height of a build, with its scratch files. Fitted to measured builds, like `bytes_per_worker`."""
        return 40_000_000 + 400_000 * math.isqrt(self.orders) + 970 * self.orders

    @property
    def bytes_per_worker(self) -> int:
        return 1_500_000_000 + 30 * self.orders

    def chunk_days(self) -> list[range]:
        days = LAST_DAY - FIRST_DAY + 1
        longest = max(1, CHUNK_ORDERS * days // self.orders)
        # Each chunk costs a couple of seconds whatever its size, so a little warehouse has only two.
        # An even number keeps both cores of a small machine busy to the end.
        count = max(2 if self.orders < SCALES["small"] else 4, 2 * math.ceil(days / longest / 2))
        return [range(*span) for span in pairwise(FIRST_DAY + days * number // count for number in range(count + 1))]

    def spine_legs(self) -> list[range]:
        """The chunks of each of the spine's jobs. The first is short, so that other workers can start on its days."""
        chunks = len(self.chunk_days())
        return [range(*span) for span in pairwise((0, math.ceil(chunks / 10), chunks))]


@dataclass(frozen=True)
class Chunk:
    """A run of business days, with the orders that the spine placed in it."""

    number: int
    days: range
    first_order_id: int
    orders: int

    @property
    def first_id(self) -> int:
        return (self.first_order_id - 1) * IDS_PER_ORDER + 1

    def numbered(self, frame: Frame, name: str, *order: str | pl.Expr) -> Frame:
        """Gives rows ids from the range that this chunk owns."""
        if len(frame) > self.orders * IDS_PER_ORDER:
            raise OverflowError(f"{len(frame)} values of {name} do not fit the ids of chunk {self.number}")
        return numbered(frame, name, *order, first=self.first_id)

    def holds(self, day: pl.Expr) -> pl.Expr:
        return day.is_between(self.days[0], self.days[-1])
