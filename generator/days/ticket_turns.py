"""What is said in a ticket. Nobody speaks of anything that has yet to happen."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.prose import Prose, in_manner, voice_of
from fiveboro.generator.days.talking_points import blanks_of, with_dishes
from fiveboro.generator.engine.clock import MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, stack
from fiveboro.generator.engine.plan import Chunk

_OF_THE_ORDER = (
    *("store_id", "seconds_late", "cancel_reason", "total_cents", "subtotal_cents", "tax_cents"),
    *("placed_at", "promised_at", "ready_at", "arrived_at", "picked_up_at", "delivered_at"),
)
_ABOUT_LINES = ["missing_item", "wrong_item", "food_quality"]


@fact
def ticket_matters(
    support_tickets: Frame,
    queued_tickets: Frame,
    orders: Frame,
    lines: Frame,
    substitutions: Frame,
    complained_lines: Frame,
    resolutions: Frame,
) -> Frame:
    """Each ticket with the order that prompted it, even if it is about none."""
    frame = attach(
        support_tickets.with_columns(names_order=col.order_id.is_not_null()), queued_tickets, "ticket_id", "order_id"
    )
    discount = col.store_discount_cents + col.platform_discount_cents
    frame = attach(frame, orders, "order_id", *_OF_THE_ORDER, discount_cents=discount)
    frame = joined(frame, resolutions.select("order_id", "amount_cents"), "order_id")
    frame = frame.with_columns(when(col.remedy.is_not_null()).then("amount_cents"))
    return with_dishes(frame, lines, substitutions, complained_lines)


@fact
def ticket_turns(
    ticket_matters: Frame,
    support_agents: Frame,
    stores: Frame,
    items: Frame,
    phrases: Frame,
    phrase_pieces: Frame,
    chunk: Chunk,
    dice: Dice,
) -> Frame:
    """A caller says nothing until an agent picks up. Other channels acknowledge a ticket at once."""
    roll, is_call = dice.by("ticket_id"), col.channel == "phone"
    given_names = lit(support_agents["display_name"].str.replace(r" \S+$", ""))
    blanks = blanks_of(items, stores) | {"ticket": col.ticket_id}
    blanks |= {name: given_names.gather(col(f"{name}_id") - 1) for name in ("first_agent", "agent")}
    prose = Prose(phrases, phrase_pieces, blanks)
    # A call's transcript is well spelt, however the caller types.
    tickets = ticket_matters.with_columns(**voice_of(dice, "requester_id")).with_columns(
        manner=when(is_call).then(lit("proper")).otherwise("manner"), slip_rate=col.slip_rate * ~is_call
    )
    turns = (
        ("requester", lit(None), _request(roll), when(is_call).then("assigned_at").otherwise("opened_at")),
        ("bot", lit(None), ["bot_" + col.channel], when(~is_call).then("opened_at")),
        ("agent", col.first_agent_id, _greeting(), col.assigned_at + 2),
        ("agent", col.agent_id, _answer(roll), col.settled_at + 5),
        ("requester", lit(None), [_objection()], col.reopened_at),
        ("agent", col.last_agent_id, [lit("stands")], col.reclosed_at - 10),
    )
    messages = []
    for turn, (sender, agent, topics, at) in enumerate(turns):
        frame, is_typed = tickets.with_columns(sent_at=at).drop_nulls("sent_at"), sender == "requester"
        body = prose.written(frame, dice.by(col.ticket_id * len(turns) + turn), topics, col.slip_rate * is_typed)
        body = in_manner(body, frame["manner"]) if is_typed else body
        messages.append(frame.select("ticket_id", "sent_at", turn=turn, sender=lit(sender), agent_id=agent, body=body))
    return chunk.numbered(stack(*messages), "message_id", "sent_at", "ticket_id", "turn")


def _request(roll: Dice) -> list[pl.Expr]:
    matter = (
        when((col.topic == "late") & (col.seconds_late < 2 * MINUTE))
        .then(lit("slow"))
        .when(col.cancels_order & col.cancel_reason.is_in(["changed_mind", "wrong_address"]))
        .then("cancel_reason")
        .when("cancels_order")
        .then(lit("to_cancel"))
        .otherwise("topic")
    )
    is_complaint, is_email = col.remedy.is_not_null(), col.channel == "email"
    return [
        when(is_email | roll.chance("hello", 0.4 * col.wordiness)).then("hello_" + col.channel),
        when(is_complaint & (is_email | roll.chance("which", 0.4 * col.wordiness))).then(lit("which_order")),
        "ask_" + matter,
        when(col.topic.is_in(_ABOUT_LINES) & col.second.is_not_null()).then(lit("also_faulty")),
        when(is_complaint & roll.chance("demands", 0.5 * col.wordiness))
        .then(lit("demand"))
        .when(roll.chance("thanks", 0.15 * col.wordiness))
        .then(lit("thanks")),
    ]


def _greeting() -> list[pl.Expr]:
    return [
        lit("agent_hello"),
        when(col.remedy.is_not_null()).then(lit("agent_sorry")),
        when("names_order").then(lit("agent_looks_up")).otherwise(lit("agent_looks")),
    ]


def _answer(roll: Dice) -> list[pl.Expr]:
    is_chase, is_collected = col.topic == "order_status", col.picked_up_at <= col.settled_at
    outcome = (
        when(col.remedy.is_in(["refund", "credit"]) & col.amount_cents.is_null())
        .then(lit("nothing_left"))
        .when(col.remedy.is_not_null())
        .then("remedy")
        .when(col.topic == "cancellation")
        .then(lit("cancelled"))
        .when(is_chase & (col.delivered_at <= col.settled_at))
        .then(lit("delivered"))
        .when(is_chase)
        .then(when(is_collected).then(lit("on_its_way")).otherwise(lit("not_collected")))
        .when(col.topic.is_in(["store_wait", "courier_late"]) & is_collected)
        .then(lit("collected"))
        .when((col.topic == "promotion") & (col.discount_cents > 0))
        .then(lit("discount"))
        .otherwise("topic")
    )
    return [
        when(col.transferred_at.is_not_null()).then(lit("agent_takes_over")),
        "tell_" + outcome,
        when(roll.chance("parting", 0.4)).then(lit("agent_parting")),
    ]


def _objection() -> pl.Expr:
    return (
        when(col.remedy == "denied")
        .then(lit("reopen_denied"))
        .when(col.amount_cents.is_not_null())
        .then(lit("reopen_amount"))
        .otherwise(lit("reopen"))
    )
