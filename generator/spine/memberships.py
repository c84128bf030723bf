"""Subscriptions, a day at a time: the morning's billing run, then who asks to leave, then who joins at checkout."""

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, as_date, day_number, month_start
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.frames import Frame, counting
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array, stacked
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.treatments import Treatments
from fiveboro.generator.world.plans import ANNUAL, MONTHLY, TRIAL_DAYS

_STATUSES = ("ended", "trialing", "active", "past_due", "paused")
_ENDED, _TRIALING, ACTIVE, _PAST_DUE, _PAUSED = range(len(_STATUSES))
# The event that a successful bill is, by the status before it.
_PAID = {_TRIALING: "trial_converted", ACTIVE: "renewed", _PAST_DUE: "recovered", _PAUSED: "resumed"}
_MOTIVES = (None, "not_using_it", "poor_service")
_STEP = ("subscription_id", "account_id", "status", "plan_id", "due_day", "day", "event", "checkout_at", "motive")
_TRIES, _DAYS_BETWEEN_TRIES = 3, 3
# Many whose bill falls as August begins are about to leave town, and pause for the month.
_GETAWAY_DAYS = range(day_number("2024-08-01"), day_number("2024-08-04"))


def _months_on(months: int) -> pl.Expr:
    """A member who is billed on a month's last day stays on the last day."""
    same_date = as_date(col.day).dt.offset_by(f"{months}mo").cast(pl.Int64)
    is_last = month_start(col.day, 1) == col.day + 1
    return pl.when(is_last).then(month_start(col.day, months + 1) - 1).otherwise(same_date)


class Memberships:
    def __init__(self, world: World, memory: Memory, crowd: Crowd, treatments: Treatments, scenario: Scenario) -> None:
        self._memory, self._crowd, self._treatments, self._scenario = memory, crowd, treatments, scenario
        self._status, self._plan, self._due = memory.status, memory.plan_id, memory.due
        self._failures, self._is_leaving = memory.failures, memory.is_leaving
        days = counting("day", FIRST_DAY, LAST_DAY)
        self._next_term = np.stack(
            [array(days, _months_on(months)) for months in world["membership_plans"]["term_months"]]
        )
        self._subscriptions = int(memory.subscription_id.max())
        self._steps: list[dict[str, Array]] = []
        self._events: list[str] = []

    def carry_over(self, rows: Array, luck: Draws) -> None:
        """Members from before the year, each part of the way through a paid month.

        The earliest were all billed on the first of the month, and still are.
        """
        self._open(rows, MONTHLY)
        due = FIRST_DAY + (luck[rows].uniform("due") * 31).astype(int) * luck[rows].chance("later", 0.88)
        self._step(rows, FIRST_DAY - 1, "carried_over", ACTIVE, due)

    def bill(self, day: int, luck: Draws) -> None:
        stopped = np.flatnonzero(self._crowd.stopped == day - 1)
        self._step(stopped[self._status[stopped] != _ENDED], day, "account_stopped", _ENDED, NEVER)
        due = np.flatnonzero(self._due == day)
        self._step(due[self._is_leaving[due]], day, "cancelled", _ENDED, NEVER)
        self._step(due[self._failures[due] == _TRIES], day, "expired_unpaid", _ENDED, NEVER)

        due = due[self._status[due] != _ENDED]
        before, whim = self._status[due], luck[due].uniform("whim")
        pauses = (before == ACTIVE) & (whim < (0.3 if day in _GETAWAY_DAYS else 0.03))
        fails = ~pauses & luck[due].chance("declined", np.where(before == _PAST_DUE, 0.58, 0.055))
        upgrades = (before == ACTIVE) & ~fails & (whim > 0.985) & (self._plan[due] == MONTHLY)
        self._failures[due] = (self._failures[due] + 1) * fails
        self._plan[due[upgrades]] = ANNUAL
        self._step(due[pauses], day, "paused", _PAUSED, self._next_term[MONTHLY - 1, day - FIRST_DAY])
        self._step(due[fails], day, "payment_failed", _PAST_DUE, day + _DAYS_BETWEEN_TRIES)
        self._start_term(due[upgrades], day, "plan_changed")
        for status, event in _PAID.items():
            self._start_term(due[(before == status) & ~pauses & ~fails & ~upgrades], day, event)

    def reconsider(self, day: int, luck: Draws) -> None:
        """Members ask to leave sooner on a trial, when they have stopped ordering, and after a bad order.

        Staff claim the fee back, so they stay.
        """
        memory = self._memory
        rows = np.flatnonzero(memory.is_member & ~self._is_leaving)
        rows = rows[(self._crowd.stopped[rows] != day) & ~self._crowd.is_staff[rows]]
        restless = np.where(self._status[rows] == _TRIALING, 6, np.where(self._plan[rows] == ANNUAL, 0.3, 1))
        hazard = self._scenario.member_leaving * restless * self._treatments.factor("member_churn", rows, day)
        motives = np.stack([np.ones(len(rows)), 2 * memory.is_lapsed[rows], 2 * memory.grievance[rows]])
        motive = (luck[rows].uniform("motive") >= hazard * np.cumsum(motives, axis=0)).sum(axis=0)
        leaves = motive < len(_MOTIVES)
        rows = rows[leaves]
        self._is_leaving[rows] = True
        self._step(rows, day, "cancel_requested", self._status[rows], self._due[rows], motive=motive[leaves])

    def offer(self, rows: Array, day: int, placed_at: Array, urge: Array, luck: Draws) -> None:
        """Some accounts join as they check out. Only a first subscription has a trial."""
        joining = self._scenario.joining * urge * self._treatments.factor("join_rate", rows, day)
        joins = luck[rows].chance("joins", joining) & (self._status[rows] == _ENDED)
        rows, placed_at = rows[joins], placed_at[joins]
        is_first = self._memory.subscription_id[rows] == 0
        self._open(rows, np.where(luck[rows].chance("annual", 0.06), ANNUAL, MONTHLY))
        self._step(rows[is_first], day, "trial_started", _TRIALING, day + TRIAL_DAYS, placed_at[is_first])
        self._start_term(rows[~is_first], day, "started", placed_at[~is_first])

    def hand_over(self) -> Frame:
        """The steps since the last call. `due_day` is when the subscription is next billed or ended."""
        steps, events, self._steps, self._events = self._steps, self._events, [], []
        frame = stacked(steps).cast(pl.Int64) if steps else Frame(schema=dict.fromkeys(_STEP, pl.Int64))
        return frame.with_columns(
            col("due_day").replace(NEVER, None),
            col("checkout_at").replace(0, None),
            event=pl.lit(pl.Series(events, dtype=pl.String)).gather(col.event),
            status=pl.lit(pl.Series(_STATUSES)).gather(col.status),
            motive=pl.lit(pl.Series(_MOTIVES)).gather(col.motive),
        )

    def _open(self, rows: Array, plan: Array | int) -> None:
        self._memory.subscription_id[rows] = self._subscriptions + 1 + np.arange(len(rows))
        self._subscriptions += len(rows)
        self._plan[rows], self._failures[rows], self._is_leaving[rows] = plan, 0, False

    def _start_term(self, rows: Array, day: int, event: str, checkout_at: Array | int = 0) -> None:
        self._step(rows, day, event, ACTIVE, self._next_term[self._plan[rows] - 1, day - FIRST_DAY], checkout_at)

    def _step(
        self,
        rows: Array,
        day: int,
        event: str,
        status: Array | int,
        due: Array | int,
        checkout_at: Array | int = 0,
        motive: Array | int = 0,
    ) -> None:
        if not len(rows):
            return
        memory = self._memory
        self._status[rows], self._due[rows] = status, due
        memory.is_member[rows] = (status == _TRIALING) | (status == ACTIVE)
        who = (memory.subscription_id[rows], self._crowd.account_id[rows])
        terms = (self._status[rows], self._plan[rows], self._due[rows])
        what = (np.full(len(rows), value) for value in (day, len(self._events), checkout_at, motive))
        self._steps.append(dict(zip(_STEP, (*who, *terms, *what), strict=True)))
        self._events.append(event)
