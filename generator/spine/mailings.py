"""Messages. They go most to the keenest, bring orders for a few days, and tire people into unsubscribing."""

import numpy as np
import polars as pl

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, MINUTE, NEVER
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array, stacked
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.treatments import Holdout
from fiveboro.generator.world.campaigns import MESSAGE_CHANNELS
from fiveboro.generator.world.policies import daily

# Seconds into the business day.
_LUNCH_SEND, _DINNER_SEND = 7 * HOUR, 13 * HOUR
SENDING_TAKES, READ_WITHIN = 20 * MINUTE, 30 * MINUTE
_CHANNEL_BOUNDS = (0.52, 0.92)
_CHANNEL_LIFTS = np.array([0.85, 1.1, 1.5])
_FATIGUE_KEPT = 0.93


class Mailings:
    def __init__(self, world: World, memory: Memory, crowd: Crowd, scenario: Scenario) -> None:
        self._memory, self._crowd, self._scenario, people = memory, crowd, scenario, world["people"]
        self._volume = daily(world["policies"], "message_volume")[:, 0] / 100
        self._holdout = Holdout(world, "message_holdout")
        self._attention, self._irritability = array(people, "attention"), array(people, "irritability")
        self._withdrawn, self._renewed = (
            np.stack([array(people, f"{channel}_{step}") for channel in MESSAGE_CHANNELS], axis=1)
            for step in ("withdrawn", "renewed")
        )
        self._bad_email_until = array(people, "bad_email_until")
        self._muted = [memory.email_muted_until, memory.push_muted_until, memory.sms_muted_until]
        # When the day's message went to each person, or 0.
        self._sent_at = np.zeros(len(people), dtype=np.int32)
        self._sends: list[dict[str, Array]] = []

    def consents(self, rows: Array, day: int) -> Array:
        """A row for each person and a column for each channel."""
        is_muted = np.stack([muted[rows] for muted in self._muted], axis=1) >= day
        is_given = (day < self._withdrawn[rows]) | (day > self._renewed[rows])
        allowed: Array = is_given & ~is_muted & self._crowd.can_order(rows, day)[:, None]
        return allowed

    def send(self, day: int, offered: Array, luck: Draws) -> Array:
        """Sends the day's messages, at most one each, and the offers. Returns those whom an offer reached."""
        memory, scenario, known = self._memory, self._scenario, self._crowd.known_on(day)
        memory.nudge[known] *= scenario.message_echo
        memory.fatigue[known] *= _FATIGUE_KEPT
        self._sent_at[known] = 0
        keenness = np.minimum(0.06 + 0.8 * memory.activity[known], 0.45) * self._volume[day - FIRST_DAY]
        is_picked = luck[known].chance("picked", keenness)
        is_picked[offered] = False
        picked = self._holdout.without_held(np.flatnonzero(is_picked), day)
        rows, is_offer = np.concatenate([picked, offered]), np.repeat([False, True], [len(picked), len(offered)])
        consents = self.consents(rows, day)
        drawn = np.digitize(luck[rows].uniform("channel"), _CHANNEL_BOUNDS)
        channel = np.where(is_offer, consents.argmax(axis=1), drawn)
        goes = consents[np.arange(len(rows)), channel]
        rows, is_offer, channel = rows[goes], is_offer[goes], channel[goes]

        luck = luck[rows]
        seconds = np.where(luck.chance("dinner", 0.42), _DINNER_SEND, _LUNCH_SEND)
        arrives = ~luck.chance("bounces", np.where((channel == 0) & (day <= self._bad_email_until[rows]), 0.6, 0.005))
        fatigue = memory.fatigue[rows].astype(np.float64)
        lift = scenario.message_lift * _CHANNEL_LIFTS[channel] * np.exp(-scenario.message_wear * fatigue)
        memory.nudge[rows] += lift * self._attention[rows] * (arrives & ~is_offer)
        memory.fatigue[rows] += arrives
        self._sent_at[rows] = seconds * arrives
        # Whoever will withdraw in the app has no other plans.
        may_leave = arrives & (self._withdrawn[rows, channel] == NEVER)
        leaves = may_leave & luck.chance("leaves", scenario.unsubscribing * self._irritability[rows] * (0.4 + fatigue))
        back = luck.uniform("back")
        back_on = day + 5 + (back * 1_000).astype(np.int64)
        muted_until = np.where((back < 0.2) & (back_on < self._crowd.stopped[rows]), back_on, NEVER) * leaves
        for nth, muted in enumerate(self._muted):
            gone = leaves & (channel == nth)
            muted[rows[gone]] = muted_until[gone]
        self._sends.append(
            {
                "account_id": self._crowd.account_id[rows],
                "day": np.full(len(rows), day),
                "nth": channel,
                "seconds": seconds,
                "is_offer": is_offer,
                "is_bounced": ~arrives,
                "muted_until": muted_until,
            }
        )
        reached: Array = rows[is_offer & arrives]
        return reached

    def prompted_at(self, rows: Array, luck: Draws) -> Array:
        """For each attempt that today's message is the cause of, the earliest that it can be. Otherwise 0."""
        nudge = self._memory.nudge[rows]
        is_prompted = (self._sent_at[rows] > 0) & luck.chance("prompted", nudge / (1 + nudge))
        seconds: Array = (self._sent_at[rows] + READ_WITHIN) * is_prompted
        return seconds

    def hand_over(self) -> Frame:
        """The messages since the last call. `muted_until` is NULL unless the reader unsubscribed."""
        sends, self._sends = self._sends, []
        return stacked(sends).with_columns(pl.col.muted_until.replace(0, None))
