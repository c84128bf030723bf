"""The words that come with some ratings. Each sentence is true of the order, the day or the store."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.prose import Prose, in_manner, voice_of
from fiveboro.generator.days.talking_points import blanks_of, with_dishes
from fiveboro.generator.engine.clock import MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined
from fiveboro.generator.engine.plan import Chunk

_OF_THE_ORDER = (
    *("account_id", "day", "is_pickup", "seconds_late", "remedy", "total_cents", "bag_fee_cents"),
    *("promised_at", "ready_at", "delivered_at", "resolved_at"),
)
# What a brand's cooking is known for, which only its reviews tell.
_QUIRKS = {"big_portions": 25, "small_portions": 15, "salty": 12, "oily": 10, "extras": 13, None: 25}


@fact
def submitted_reviews(ratings: Frame, dice: Dice) -> Frame:
    roll = dice.by("rating_id")
    return ratings.filter(col.subject == "store", roll.chance("writes", 0.5)).with_columns(
        moderation=when(roll.chance("withheld", 0.12 / col.stars)).then(lit("withheld")).otherwise(lit("published")),
        written_at=col.rated_at + roll.between("typing", 15, 180),
    )


@fact
def reviewed_orders(
    submitted_reviews: Frame,
    orders: Frame,
    lines: Frame,
    substitutions: Frame,
    complained_lines: Frame,
    resolutions: Frame,
    accounts: Frame,
    chunk: Chunk,
) -> Frame:
    """What each reviewer knows. A chunk sees no earlier orders, so some who are new or back do not say so."""
    visit = when(~col.is_cancelled).then(col.account_id * 2**24 + col.store_id)
    frame = attach(
        submitted_reviews,
        orders,
        "order_id",
        *_OF_THE_ORDER,
        is_back=~visit.is_first_distinct(),
        is_first=col.account_id.is_first_distinct(),
    )
    frame = attach(frame, accounts, "account_id", "opened_day")
    frame = joined(frame, resolutions.select("order_id", "amount_cents"), "order_id").with_columns(
        is_first=col.is_first & chunk.holds(col.opened_day),
        remedy=when(col.resolved_at < col.written_at).then("remedy"),
    )
    return with_dishes(frame, lines, substitutions, complained_lines)


@fact
def reviews(
    reviewed_orders: Frame,
    stores: Frame,
    items: Frame,
    weather: Frame,
    phrases: Frame,
    phrase_pieces: Frame,
    dice: Dice,
) -> Frame:
    roll = dice.by("rating_id")
    frame = attach(reviewed_orders, stores, "store_id", "brand_id", "sloppiness", "price_tier")
    frame = attach(frame, weather, "day", "snow_in", "precipitation_in", "high_f").with_columns(
        **voice_of(dice, "account_id"),
        mood=lit(pl.Series(["poor", "poor", "fair", "good", "good"])).gather(col.stars - 1),
        saw_food=col.complaint.ne_missing("never_arrived"),
    )

    def sometimes(purpose: str, probability: pl.Expr | float, topic: pl.Expr) -> pl.Expr:
        return when(roll.chance(purpose, col.wordiness * probability)).then(topic)

    is_content = col.complaint.is_null()
    ran_out = when(col.replacement.is_not_null()).then(lit("replaced")).when(col.wanted.is_not_null())
    other = when(col.mood == "good").then(lit("other_good")).otherwise(lit("other_fair"))
    frame = frame.with_columns(
        food=when(is_content)
        .then(sometimes("dish", 0.85, "dish_" + col.mood))
        .when(col.complaint != "late")
        .then("complaint")
    )
    is_food = lit(items["course"] != "drink").gather(col.other - 1)
    has_other = is_content & col.food.is_not_null() & (col.other != col.dish) & is_food
    verdict = when(~is_content & (col.mood == "good")).then(lit("forgiving")).otherwise(pl.format("stars_{}", "stars"))
    is_owed = col.remedy.is_in(["refund", "credit"])
    topics = (
        when(col.food.is_null() | roll.chance("verdict", 0.5)).then(verdict),
        col.food,
        sometimes("other", 0.3, when(has_other).then(other)),
        sometimes("ran out", 0.8, when("saw_food").then(ran_out.then(lit("removed")))),
        _timing(roll),
        sometimes("weather", 0.25, _weather()),
        sometimes("packing", 0.3, _packing()),
        sometimes("quirk", 0.2, when("saw_food").then(dice.by("brand_id").choice("quirk", _QUIRKS))),
        sometimes("price", 0.14, _price(roll)),
        sometimes("remedy", 0.7, when(~is_owed | col.amount_cents.is_not_null()).then("remedy")),
        sometimes("parting", 0.3, _parting()),
    )
    body = Prose(phrases, phrase_pieces, blanks_of(items, stores)).written(frame, roll, topics, col.slip_rate)
    return frame.select("rating_id", "moderation", "written_at", body=in_manner(body, frame["manner"]))


def _timing(roll: Dice) -> pl.Expr:
    """The later an order, the surer that is to be mentioned."""
    minutes, complains = col.seconds_late // MINUTE, col.complaint.eq_missing("late")
    behind = (col.ready_at - col.promised_at) // MINUTE
    remarks, minds = roll.chance("timing", 0.2 * col.wordiness), complains | roll.chance("timing", minutes / 25)
    at_the_counter = when(behind >= 5).then(lit("pickup_slow")).when(remarks & (behind < 0)).then(lit("pickup_ready"))
    return (
        when("is_pickup")
        .then(at_the_counter)
        .when(~col.saw_food)
        .then(None)
        .when(minds & (minutes >= 20))
        .then(lit("very_late"))
        .when(minds & (minutes >= 5))
        .then(lit("late"))
        .when(complains)
        .then(lit("slow"))
        .when(remarks & (minutes < -3))
        .then(lit("early"))
    )


def _weather() -> pl.Expr:
    outside = (
        when(col.snow_in > 0)
        .then(lit("snow"))
        .when(col.precipitation_in >= 30)
        .then(lit("rain"))
        .when(col.high_f >= 90)
        .then(lit("heat"))
        .when(col.high_f <= 34)
        .then(lit("freeze"))
    )
    return when(~col.is_pickup & col.saw_food).then(outside)


def _packing() -> pl.Expr:
    is_tidy = (col.sloppiness < 0.7) & col.complaint.is_null()
    return when(col.saw_food & (col.sloppiness > 1.3)).then(lit("packed_badly")).when(is_tidy).then(lit("packed_well"))


def _price(roll: Dice) -> pl.Expr:
    return (
        when(col.price_tier == 3)
        .then(lit("pricey"))
        .when((col.price_tier == 1) & (col.mood == "good"))
        .then(lit("cheap"))
        .when((col.bag_fee_cents > 0) & col.saw_food & roll.chance("bag", 0.3))
        .then(lit("bag_fee"))
    )


def _parting() -> pl.Expr:
    is_glad = (col.mood == "good") & col.complaint.is_null()
    return (
        when(col.is_back & is_glad)
        .then(lit("again_good"))
        .when(col.is_back & (col.mood != "good"))
        .then(lit("again_poor"))
        .when("is_first")
        .then(lit("first_order"))
        .when(is_glad | (col.mood != "good"))
        .then("parting_" + col.mood)
    )
