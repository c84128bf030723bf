"""What requesters tell support: the lines at fault, and how the help was."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.world.menus import COURSES


@fact
def support_surveys(support_tickets: Frame, support_agents: Frame, dice: Dice) -> Frame:
    """The remedy counts most, then the wait. Those who were refused answer more often."""
    roll = dice.by("ticket_id")
    frame = support_tickets.filter(roll.chance("answers", when(col.remedy == "denied").then(0.4).otherwise(0.24)))
    remedy = col.remedy.replace_strict({"refund": 0.5, "redelivery": 0.3, "denied": -2.2}, default=0.0)
    patience = when(col.channel == "email").then(HOUR).otherwise(2 * MINUTE)
    mood = 4.6 + remedy + col.courtesy - 0.7 * (col.wait_seconds / patience).log1p() + roll.normal("mood", 0.9)
    return attach(frame, support_agents, "agent_id", "courtesy").select(
        "ticket_id",
        "agent_id",
        score=mood.round().clip(1, 5).cast(pl.Int64),
        answered_at=col.closed_at + 20 + roll.about("answered", 15 * MINUTE, 1.5),
    )


@fact
def complained_lines(support_tickets: Frame, lines: Frame, substitutions: Frame, dice: Dice) -> Frame:
    """One dish at least, on every line that has it, and never a line that the store had removed."""
    roll, dish = dice.by("line_id"), dice.by("order_id", "item_id")
    about_food = support_tickets.filter(col.topic.is_in(["missing_item", "wrong_item", "food_quality"]))
    frame = lines.select("line_id", "order_id", "item_id", "section_id", "quantity").join(
        about_food.select("order_id", "ticket_id", "topic", reported_at="opened_at"), on="order_id"
    )
    frame = frame.join(substitutions.filter(action="removed"), on="line_id", how="anti")
    is_drink = (col.section_id - 1) % len(COURSES) == COURSES.index("drink")
    frame = frame.filter(~is_drink | (col.topic != "food_quality"))
    frame = frame.with_columns(luck=dish.uniform("named"), quantity=roll.between("units", 1, col.quantity))
    return frame.filter((col.luck == col.luck.min().over("ticket_id")) | (col.luck < 0.25))
