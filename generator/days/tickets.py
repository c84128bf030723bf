"""Who asks support for help, how long they wait, and which agent answers."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, HOUR, MINUTE, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, in_force, joined, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.manners import with_manners
from fiveboro.generator.world.outages import down_until
from fiveboro.generator.world.support_desk import SHIFTS, TARGETS_TIGHTEN_ON, shift_at

_FRONT_LINE = {"account": "customer_care", "courier": "courier_care", "store": "store_care"}
_ABOUT_NO_ORDER = ["account", "tablet", "menu"]
_COMPLAINT, _CANCELLATION, _CHASE, _QUESTION, _FROM_COURIER, _FROM_STORE = range(6)


@fact
def resolutions(orders: Frame, refunds: Frame, chunk: Chunk) -> Frame:
    complaints = orders.select("order_id", "complaint", "remedy", "resolved_at", "credit_cents").drop_nulls("complaint")
    refunded = refunds.filter(~col.reason.is_in(["item_removed", "tip_reduced"]))
    frame = joined(complaints, refunded.select("order_id", "amount_cents"), "order_id").with_columns(
        amount_cents=when(col.remedy == "credit").then("credit_cents").otherwise("amount_cents")
    )
    return chunk.numbered(frame, "resolution_id", "resolved_at", "order_id")


@fact
def support_contacts(orders: Frame, dice: Dice) -> Frame:
    """Each need for help, from `opened_at` until an agent has it `settled_at`. An order prompts one of a `cause`."""
    roll = dice.by("order_id")
    orders = orders.select(
        *("order_id", "account_id", "store_id", "courier_id", "day", "role", "complaint", "remedy", "promotion_id"),
        *("placed_at", "promised_at", "ready_at", "arrived_at", "picked_up_at", "delivered_at", "completed_at"),
        *("cancelled_at", "cancelled_by", "resolved_at", "seconds_late"),
    )

    def contacts(frame: Frame, cause: int, requester: str, topic: pl.Expr, opened_at: pl.Expr) -> Frame:
        return frame.with_columns(
            cause=cause,
            requester_type=lit(requester),
            requester_id=f"{requester}_id",
            topic=topic,
            opened_at=opened_at,
        )

    def early_between(start: pl.Expr, end: pl.Expr) -> pl.Expr:
        return start + ((end - start) * roll.uniform("opened", 0.1, 0.6)).cast(pl.Int64)

    we_cancelled = col.cancelled_by.eq_missing("support")
    cancelled = orders.drop_nulls("cancelled_at").filter(we_cancelled | roll.chance("asks why", 0.3))
    asked_first = when(we_cancelled).then(early_between(col.placed_at, col.cancelled_at))
    asked_at = asked_first.otherwise(col.cancelled_at + roll.about("asked", 6 * MINUTE, 1.0))
    overdue = orders.filter(col.seconds_late > 5 * MINUTE, col.delivered_at.is_not_null())
    overdue = overdue.filter(roll.chance("chases", col.seconds_late / (2 * HOUR)))
    question = roll.choice("question", {"billing": 6, "account": 4})
    question = when(col.promotion_id.is_not_null()).then(lit("promotion")).otherwise(question)
    curious = orders.filter(roll.chance("wonders", 0.024))
    is_kept_waiting = col.picked_up_at - col.arrived_at > 8 * MINUTE
    carried = orders.filter(roll.chance("courier asks", when(is_kept_waiting).then(0.07).otherwise(0.014)))
    carried = carried.drop_nulls("courier_id")
    trouble = roll.choice("trouble", {"customer_unreachable": 6, "courier_pay": 4})
    trouble = when(is_kept_waiting).then(lit("store_wait")).otherwise(trouble)
    troubled_at = when(is_kept_waiting).then(col.arrived_at + 7 * MINUTE).otherwise(col.delivered_at)
    troubled_at += when(trouble == "customer_unreachable").then(-30).otherwise(40)
    is_going_cold = (col.arrived_at - col.ready_at > 8 * MINUTE).fill_null(False)
    cooked = orders.filter(roll.chance("store asks", when(is_going_cold).then(0.05).otherwise(0.006)))
    cooked = cooked.drop_nulls("ready_at")
    snag = when(is_going_cold).then(lit("courier_late")).otherwise(roll.choice("snag", {"tablet": 1, "menu": 1}))
    complained = orders.drop_nulls("complaint")
    frame = stack(
        contacts(complained, _COMPLAINT, "account", col.complaint, early_between(col.completed_at, col.resolved_at)),
        contacts(cancelled, _CANCELLATION, "account", lit("cancellation"), asked_at),
        contacts(overdue, _CHASE, "account", lit("order_status"), early_between(col.promised_at, col.delivered_at)),
        contacts(curious, _QUESTION, "account", question, col.placed_at + roll.about("wondered", HOUR, 0.9)),
        contacts(carried, _FROM_COURIER, "courier", trouble, troubled_at),
        contacts(cooked, _FROM_STORE, "store", snag, col.ready_at + 7 * MINUTE * is_going_cold),
    )
    is_complaint, cancels_order = col.cause == _COMPLAINT, (col.cause == _CANCELLATION) & we_cancelled
    return frame.select(
        *("order_id", "cause", "day", "requester_type", "requester_id", "topic", "opened_at"),
        remedy=when(is_complaint).then("remedy"),
        settled_at=when(is_complaint).then("resolved_at").when(cancels_order).then("cancelled_at"),
        cancels_order=cancels_order,
        is_from_friend=is_complaint & (col.role == "agent_friend"),
        is_often_let_down=is_complaint & (col.role == "unlucky"),
    )


@fact
def queued_tickets(support_contacts: Frame, business_days: Frame, outages: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Queues grow in bad weather and shorten when the targets tighten. With chat down, everybody phones."""
    roll = dice.by("order_id", "cause")
    frame = attach(support_contacts, business_days, "day", "roughness").with_columns(
        allowed=col.settled_at - col.opened_at,
        is_chat_down=down_until(outages, "support_chat", col.opened_at).is_not_null(),
    )
    can_wait = col.topic.is_in(["billing", "account", "promotion", "courier_pay", "menu"])
    by_email = (col.allowed > HOUR).fill_null(can_wait & roll.chance("writes", 0.35))
    by_phone = col.is_chat_down | roll.chance("phones", when(col.requester_type == "store").then(0.6).otherwise(0.18))
    frame = frame.with_columns(
        channel=when(by_email).then(lit("email")).when(by_phone).then(lit("phone")).otherwise(lit("chat"))
    )
    staffing = when(col.day >= day_number(TARGETS_TIGHTEN_ON)).then(0.8).otherwise(1.0)
    usual = col.channel.replace_strict({"chat": 110, "phone": 85, "email": HOUR}, return_dtype=pl.Int64)
    wait = roll.about("wait", usual * staffing * (1 + col.roughness) * (1 + 2 * col.is_chat_down), 0.75)
    frame = frame.with_columns(wait_seconds=pl.min_horizontal(wait, col.allowed * 3 // 4))
    frame = frame.with_columns(assigned_at=col.opened_at + col.wait_seconds).with_columns(
        col.settled_at.fill_null(col.assigned_at + MINUTE + roll.about("handling", 5 * MINUTE, 0.6))
    )
    frame = frame.with_columns(closed_at=col.settled_at + roll.between("wrap up", 15, 2 * MINUTE))
    reopens = roll.chance("reopens", when(col.remedy == "denied").then(0.3).otherwise(0.05))
    frame = frame.with_columns(
        reopened_at=when(reopens).then(col.closed_at + MINUTE + roll.about("back", HOUR, 1.0))
    ).with_columns(reassigned_at=col.reopened_at + wait)
    frame = frame.with_columns(reclosed_at=col.reassigned_at + MINUTE + roll.about("again", 6 * MINUTE, 0.6))
    return chunk.numbered(frame, "ticket_id", "opened_at", "order_id", "cause")


@fact
def support_tickets(
    queued_tickets: Frame, support_teams: Frame, support_agents: Frame, manners: Frame, dice: Dice
) -> Frame:
    """`agent_id` settles the ticket. It changes hands when a shift ends, a specialist is needed or a friend asks."""
    roll = dice.by("ticket_id")

    def staffed(frame: Frame, name: str, team: pl.Expr, at: pl.Expr) -> Frame:
        frame = joined(frame.with_columns(team=team), support_teams, "team")
        shift = when(roll.chance("overtime", 0.04)).then(roll.between("swap", 0, len(SHIFTS) - 1))
        seat = col.first_seat + shift.otherwise(shift_at(at)) * col.per_shift
        frame = frame.with_columns(seat=seat + roll.between("seat", 0, col.per_shift - 1), on=(at - 9 * HOUR) // DAY)
        return in_force(frame, support_agents, "seat", "on", **{name: "agent_id"}).drop(support_teams.columns)

    front_line = col.requester_type.replace_strict(_FRONT_LINE, return_dtype=pl.String)
    is_hard = (col.topic == "never_arrived") | col.remedy.eq_missing("denied")
    settling_team = (
        when(col.remedy.eq_missing("credit") & roll.chance("retained", 0.4))
        .then(lit("retention"))
        .when(~col.cancels_order & roll.chance("escalated", when(is_hard).then(0.5).otherwise(0.1)))
        .then(lit("escalations"))
        .otherwise(front_line)
    )
    frame = staffed(queued_tickets, "first_agent_id", front_line, col.assigned_at)
    frame = staffed(frame, "agent_id", settling_team, col.settled_at)
    frame = staffed(frame, "last_agent_id", front_line, col.reassigned_at.fill_null(col.settled_at))
    friend = dice.by("requester_id").pick("friend", support_agents.filter("does_favors")["agent_id"])
    frame = with_manners(
        frame.with_columns(account_id=when("is_from_friend").then("requester_id")), manners, "via_friend"
    )
    is_favor = col.is_from_friend & col.remedy.eq_missing("credit") & roll.chance("favor", col.via_friend)
    # Those who are let down again and again have a retention agent of their own.
    minder = dice.by("requester_id").pick("minder", support_agents.filter(team="retention")["agent_id"])
    is_minded = col.is_often_let_down & col.remedy.eq_missing("credit") & roll.chance("minded", 0.8)
    frame = frame.with_columns(
        order_id=when(~col.topic.is_in(_ABOUT_NO_ORDER)).then("order_id"),
        is_favor=is_favor,
        agent_id=when(is_favor).then(friend).when(is_minded).then(minder).otherwise("agent_id"),
        first_agent_id=when(is_favor & roll.chance("picked up", 0.85)).then(friend).otherwise("first_agent_id"),
    )
    handed_over = roll.between("transfer", (col.assigned_at + col.settled_at) // 2, col.settled_at - 1)
    return frame.with_columns(transferred_at=when(col.agent_id != col.first_agent_id).then(handed_over))
