"""What an account orders with: addresses, devices and cards. Each has a first one, and may add a second."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, joined, numbered, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.city import located
from fiveboro.generator.world.manners import with_first_manners
from fiveboro.generator.world.mealtimes import waking_instant

# Signing up takes this long, so no order comes sooner after an account is opened.
SIGNUP_SECONDS = 240
_RUSH_DAYS = 27

_MODELS = {
    "ios": ["iPhone 12", "iPhone 13", "iPhone SE", "iPad"],
    "android": ["Galaxy S21", "Galaxy A52", "Pixel 5", "Moto G"],
    "web": ["Chrome", "Safari", "Firefox", "Edge"],
}


def first_and_second(accounts: Frame, key: str, probability: pl.Expr | float, due_day: pl.Expr, dice: Dice) -> Frame:
    """Rows with the `thing` that they stand for and when it was `added_at`.

    A second one is the account's own, and is sure to come if it has a `due_day`.
    """
    roll = dice.by("account_id")
    accounts = accounts.select(
        "account_id",
        "opened_at",
        "opened_day",
        "stopped_day",
        "role",
        "group_id",
        "member",
        "neighborhood_id",
        "patron_store_id",
        key,
        "moved_day",
        due_day=due_day,
    )
    first = accounts.with_columns(
        is_second=False, thing=col(key), added_at=col.opened_at + roll.between("signup", 0, SIGNUP_SECONDS - 60)
    )
    second = accounts.with_columns(
        added_day=col.due_day.fill_null(col.opened_day + roll.between("wait", 1, 420))
    ).filter(
        roll.chance("has second", probability) | col.due_day.is_not_null(),
        col.added_day < col.stopped_day.clip(upper_bound=LAST_DAY),
    )
    second = second.with_columns(
        is_second=True, thing=-col.account_id, added_at=waking_instant(col.added_day, roll.uniform("hour"))
    )
    return stack(first, second)


def _replaced_day(dice: Dice) -> pl.Expr:
    """When a gang turns wary, many of those who are left get a clean phone or card."""
    roll = dice.by("account_id")
    replaces = col.wary_from.is_between(col.opened_day + 1, LAST_DAY) & roll.chance("replaces", 0.6)
    return when(replaces & col.resumed_day.is_null()).then(col.wary_from + roll.between("replaced", 0, 6))


@fact
def addresses(
    accounts: Frame,
    manners: Frame,
    store_locations: Frame,
    neighborhoods: Frame,
    zones: Frame,
    boroughs: Frame,
    dice: Dice,
) -> Frame:
    roll = dice.by("thing")
    frame = first_and_second(accounts, "address_key", 0.4, col.moved_day, dice)
    frame = with_first_manners(numbered(frame, "address_id", "added_at", "account_id"), manners, "upstairs", "own_door")
    offices = dict(neighborhoods.select("neighborhood_id", col.demand**2).rows())
    frame = frame.drop("opened_at", "opened_day", "stopped_day", "address_key").with_columns(
        neighborhood_id=when(col.is_second).then(roll.choice("elsewhere", offices)).otherwise("neighborhood_id"),
        label=when(col.is_second & col.moved_day.is_not_null())
        .then(lit("other"))
        .when(col.is_second)
        .then(roll.choice("label", {"work": 7, "other": 3}))
        .otherwise(lit("home")),
    )
    # People who share a lobby have a door each, and a careful gang makes some up.
    has_own_door = dice.by("account_id").chance("own door", col.own_door)
    door = dice.by(when(has_own_door).then(-col.address_id - 2**40).otherwise("thing"))
    apartment = pl.format("Apt {}{}", door.about("floor", 4, 0.7) + 1, door.pick("door", list("ABCDEFGH")))
    unit = when(col.label == "work").then(pl.format("Floor {}", door.between("floor", 2, 30))).otherwise(apartment)
    has_unit = has_own_door | roll.chance("apartment", 0.82)
    frame = located(frame, roll, zones, boroughs).with_columns(unit=when(has_unit).then(unit))
    # Owners who order from themselves give the store's address, and some true regulars do live upstairs.
    # The relatives whom an owner ropes in do not.
    is_upstairs = ~col.is_second & (col.member < 2) & roll.chance("upstairs", col.upstairs)
    site = ("street", "postal_code", "zone_id", "latitude", "longitude")
    kitchens = store_locations.filter(col.store_id.is_first_distinct()).select(col(site).name.prefix("store_"))
    frame = attach(frame.with_columns(when(is_upstairs).then("patron_store_id")), kitchens, "patron_store_id", "*")
    return frame.with_columns(pl.coalesce(f"store_{name}", name).alias(name) for name in site).drop(kitchens.columns)


@fact
def device_links(accounts: Frame, manners: Frame, dice: Dice) -> Frame:
    roll = dice.by("thing")
    own_phone = when(col.role.is_in(["flatmates", "lobby_tablet"])).then(0.8).otherwise(0.35)
    due_day = (col.moved_day - col.lurk_days.clip(0).cast(pl.Int64)).fill_null(_replaced_day(dice))
    frame = first_and_second(with_first_manners(accounts, manners, "lurk_days"), "device_key", own_phone, due_day, dice)
    frame = numbered(frame, "link_id", "added_at", "account_id")
    frame = frame.with_columns(
        device_id=col.link_id.min().over("thing").rank("dense").cast(pl.Int64),
        platform=roll.choice("platform", {"ios": 58, "android": 30, "web": 12}),
    )
    return frame.with_columns(model=col.platform.replace_strict(_MODELS).list.get(roll.between("model", 0, 3)))


@fact
def cards(accounts: Frame, manners: Frame, dice: Dice) -> Frame:
    roll = dice.by("thing")
    frame = first_and_second(accounts, "card_key", 0.55, _replaced_day(dice), dice)
    frame = with_first_manners(
        numbered(frame, "method_id", "added_at", "account_id"), manners, "prepaid", "second_card"
    )
    is_common = col.is_second & col.due_day.is_null() & dice.by("account_id").chance("common", col.second_card)
    frame = frame.with_columns(thing=when(is_common).then(-col.group_id).otherwise("thing"))
    card_type = roll.choice("type", {"credit": 42, "debit": 36, "premium": 17, "prepaid": 5})
    is_throwaway = roll.chance("throwaway", col.prepaid)
    network = roll.choice("network", {"visa": 56, "mastercard": 30, "amex": 10, "discover": 4})
    frame = frame.with_columns(card_type=when(is_throwaway).then(lit("prepaid")).otherwise(card_type))
    return frame.with_columns(
        network=when((col.card_type == "debit") & (network == "amex")).then(lit("visa")).otherwise(network),
        method_type=dice.by("method_id").choice("wallet", {"card": 66, "apple_pay": 26, "google_pay": 8}),
        last4=roll.digits("last4", 4),
        fingerprint="fp_" + roll.digits("high", 9) + roll.digits("low", 9),
    )


@fact
def habits(accounts: Frame, addresses: Frame, device_links: Frame, cards: Frame) -> Frame:
    """For each account, the ids of its first and second address, device link and card."""
    frame = accounts.select("account_id")
    for name, things in (("address_id", addresses), ("link_id", device_links), ("method_id", cards)):
        first = things.select("account_id", col(name).alias(f"first_{name}")).filter(~things["is_second"])
        second = things.select(
            "account_id", col(name).alias(f"second_{name}"), col.added_at.alias(f"second_{name}_at")
        ).filter(things["is_second"])
        frame = joined(joined(frame, first, "account_id"), second, "account_id")
    return frame


@fact
def gift_cards(accounts: Frame, size: Size, dice: Dice) -> Frame:
    """Sales peak before Christmas. Nobody is given two cards, and some cards are never claimed."""
    roll = dice.by("sale")
    sales = counting("sale", 1, max(80, size.orders // 400))
    day = when(roll.chance("holidays", 0.25)).then(roll.between("day", LAST_DAY - 30, LAST_DAY - 6))
    # Every day of the rush, from the Friday after Thanksgiving, has some sales.
    rush = when(col.sale <= min(size.orders // 2_000, 3 * _RUSH_DAYS)).then(LAST_DAY - 32 + col.sale % _RUSH_DAYS)
    sales = sales.with_columns(day=rush.fill_null(day.otherwise(roll.between("day", FIRST_DAY, LAST_DAY))))
    older_accounts = accounts["opened_day"].search_sorted(sales["day"]).cast(pl.Int64)
    sales = sales.with_columns(older=older_accounts).with_columns(
        account_id=roll.between("buyer", 1, col.older), recipient_id=roll.between("recipient", 1, col.older)
    )
    buyers = accounts.filter(col.account_type == "personal", col.stopped_day == NEVER).select("account_id")
    sales = sales.join(buyers, on="account_id", how="semi", maintain_order="left").with_columns(
        recipient_id=when(col.recipient_id.is_first_distinct() & roll.chance("claimed", 0.88)).then("recipient_id"),
        face_cents=roll.choice("value", {2_500: 40, 5_000: 38, 7_500: 7, 10_000: 15}),
        design=when(col.day > LAST_DAY - 31)
        .then(lit("holiday"))
        .otherwise(roll.pick("design", ["birthday", "thank_you", "classic"])),
        sold_at=roll.time_on("sold", col.day, 8, 23),
    )
    return numbered(sales, "gift_card_id", "sold_at", "sale")
