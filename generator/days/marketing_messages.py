"""Emails, pushes and texts, which go out before lunch and before dinner, and what people do with them."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import HOUR, MINUTE, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, repeated, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.spine.mailings import READ_WITHIN, SENDING_TAKES
from fiveboro.generator.world.campaigns import MESSAGE_CHANNELS, MESSAGE_THEMES, PROGRAM, campaign_for
from fiveboro.generator.world.promotions import WINBACK

_ONBOARDING_DAYS = 30
_EMAIL, _PUSH, _SMS = range(len(MESSAGE_CHANNELS))
_LUNCH, _DINNER, _ONBOARDING, _OFFER = range(len(MESSAGE_THEMES))
_EVENTS = {"open": "opened_at", "click": "clicked_at", "bounce": "bounced_at", "unsubscribe": "unsubscribed_at"}
_SEND = col.account_id * 2**16 + col.day


@fact
def marketing_messages(
    sends: Frame,
    placements: Frame,
    accounts: Frame,
    business_days: Frame,
    promotions: Frame,
    chunk: Chunk,
    size: Size,
    dice: Dice,
) -> Frame:
    """`order_id` is the day's first order after a message, which it may or may not have caused."""
    frame = attach(sends.with_columns(send=_SEND), business_days, "day", "starts_at")
    frame = attach(frame, accounts, "account_id", "opened_day")
    orders = placements.select("order_id", "placed_at", "is_prompted", send=_SEND)
    followed = orders.join(frame.select("send", read_by=col.starts_at + col.seconds + READ_WITHIN), on="send")
    followed = ordered(followed.filter(col.placed_at >= col.read_by), "order_id").filter(col.send.is_first_distinct())
    theme = (
        when("is_offer")
        .then(_OFFER)
        .when(col.day - col.opened_day < _ONBOARDING_DAYS)
        .then(_ONBOARDING)
        .when(col.seconds > 12 * HOUR)
        .then(_DINNER)
        .otherwise(_LUNCH)
    )
    program = PROGRAM[MESSAGE_CHANNELS[0], MESSAGE_THEMES[0]] + col.nth * len(MESSAGE_THEMES) + theme
    seasonal = repeated(promotions.filter(promotion_type="seasonal"), col.days, "nth")
    featured = joined(business_days["day",], seasonal.select("promotion_id", day=col.first_day + col.nth), "day")
    frame = attach(joined(frame, followed, "send"), featured, "day", "promotion_id").with_columns(
        sent_at=col.starts_at + col.seconds + dice.by("send").between("queue", 0, SENDING_TAKES),
        campaign_id=campaign_for(program, size),
        channel=lit(pl.Series(MESSAGE_CHANNELS, dtype=pl.Enum(MESSAGE_CHANNELS))).gather(col.nth),
        promotion_id=when("is_offer").then(WINBACK).otherwise("promotion_id"),
    )
    return chunk.numbered(_with_responses(frame, dice), "message_id", col.sent_at * 2**31 + col.account_id)


def _with_responses(messages: Frame, dice: Dice) -> Frame:
    """One draw sets how far a reader goes, so whoever clicks has opened. A text cannot report that it was opened.

    Someone who would have ordered anyway often does so through the message.
    """
    roll, is_leaving = dice.by("send"), col.muted_until.is_not_null()
    wait = (20 + roll.about("wait", 40 * MINUTE, 1.4)).clip(
        upper_bound=when(is_leaving).then(8 * HOUR).otherwise(2**20)
    )
    frame = messages.with_columns(apathy=roll.uniform("apathy") + col.is_bounced, wait=wait)
    read_at = col.sent_at + pl.min_horizontal(col.placed_at - col.sent_at - 8 * MINUTE, col.wait)
    is_ordered = col.order_id.is_not_null()
    opens = when(is_leaving).then(1.0).when("is_prompted").then(0.85).when(is_ordered).then(0.55)
    clicks = when(is_leaving).then(0.0).when("is_prompted").then(0.3).when(is_ordered).then(0.14).otherwise(0.07)
    is_opened = col.apathy < opens.when(col.nth == _EMAIL).then(0.32).otherwise(0.11)
    return frame.select(
        *("send", "account_id", "order_id", "nth", "sent_at", "campaign_id", "channel", "promotion_id", "muted_until"),
        opened_at=when(is_opened & (col.nth != _SMS)).then(read_at),
        clicked_at=when(col.apathy < clicks).then(read_at + 4 + col.wait % 50),
        bounced_at=when("is_bounced").then(col.sent_at + 1 + col.wait % 30),
        unsubscribed_at=when(is_leaving).then(read_at + 5 + col.wait % 40),
    )


@fact
def message_responses(marketing_messages: Frame, chunk: Chunk) -> Frame:
    kinds = pl.Enum(list(_EVENTS))
    events = (
        marketing_messages.select("message_id", event_type=lit(kind, kinds), occurred_at=instant).drop_nulls()
        for kind, instant in _EVENTS.items()
    )
    return chunk.numbered(stack(*events), "event_id", "occurred_at", "message_id")


@fact
def consents_by_link(marketing_messages: Frame, chunk: Chunk, size: Size, dice: Dice) -> Frame:
    """Those withdrawn by unsubscribing, and the few that are given again. Their ids come after the world's."""
    gone = marketing_messages.drop_nulls("muted_until")
    back = gone.filter(col.muted_until < NEVER)
    choices = stack(
        gone.select("account_id", "channel", is_granted=False, recorded_at="unsubscribed_at"),
        back.select(
            "account_id", "channel", is_granted=True, recorded_at=dice.by("send").time_on("at", col.muted_until, 8, 23)
        ),
    )
    choices = chunk.numbered(choices, "consent_id", "recorded_at", "account_id")
    return choices.with_columns(col.consent_id + size.first_closing_id)
