"""What an account orders with: addresses, devices and cards. Each has a first one, and may add a second."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.world.city import located
from fiveboro.generator.world.handsets import with_models
from fiveboro.generator.world.manners import with_first_manners
from fiveboro.generator.world.mealtimes import waking_instant

# Signing up takes this long, so no order comes sooner after an account is opened.
SIGNUP_SECONDS = 240
# The share of cards that are added through a phone's wallet.
_WALLETS = {"ios": ("apple_pay", 0.5), "android": ("google_pay", 0.32)}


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
    frame = frame.drop("opened_at", "opened_day", "stopped_day", "address_key").with_columns(
        label=when(col.is_second & col.moved_day.is_not_null())
        .then(lit("other"))
        .when(col.is_second)
        .then(roll.choice("label", {"work": 7, "other": 3}))
        .otherwise(lit("home")),
    )
    office, elsewhere = (
        roll.choice(by, dict(neighborhoods["neighborhood_id", by].rows())) for by in ("offices", "demand")
    )
    frame = frame.with_columns(
        neighborhood_id=when(col.label == "work")
        .then(office)
        .when("is_second")
        .then(elsewhere)
        .otherwise("neighborhood_id")
    )
    # Towers stand where the offices are, and blocks of flats are tallest in Manhattan.
    frame = attach(
        frame,
        neighborhoods,
        "neighborhood_id",
        top_floor=4 + (40 * col.offices / col.offices.max()).cast(pl.Int64),
        usual_floor=when(col.borough_id == 1).then(4.5).otherwise(2.2),
    )
    # People who share a lobby have a door each, and a careful gang makes some up.
    has_own_door = dice.by("account_id").chance("own door", col.own_door)
    door = dice.by(when(has_own_door).then(-col.address_id - 2**40).otherwise("thing"))
    apartment = pl.format(
        "Apt {}{}", door.about("floor", col.usual_floor, 0.6) + 1, door.pick("door", list("ABCDEFGH"))
    )
    unit = (
        when(col.label == "work")
        .then(pl.format("Floor {}", door.between("floor", 2, col.top_floor)))
        .otherwise(apartment)
    )
    has_unit = has_own_door | roll.chance("apartment", 0.82)
    frame = (
        located(frame, roll, zones, boroughs)
        .with_columns(unit=when(has_unit).then(unit))
        .drop("top_floor", "usual_floor")
    )
    # Owners who order from themselves give the store's address, and some true regulars do live upstairs.
    # The relatives whom an owner ropes in do not.
    is_upstairs = ~col.is_second & (col.member < 2) & roll.chance("upstairs", col.upstairs)
    site = ("street", "postal_code", "zone_id", "latitude", "longitude")
    is_outdated = (col.effective_from.shift(-1).over("store_id") < FIRST_DAY).fill_null(False)
    kitchens = store_locations.filter(~is_outdated).filter(col.store_id.is_first_distinct())
    kitchens = kitchens.select(col(site).name.prefix("store_"))
    frame = attach(frame.with_columns(when(is_upstairs).then("patron_store_id")), kitchens, "patron_store_id", "*")
    return frame.with_columns(pl.coalesce(f"store_{name}", name).alias(name) for name in site).drop(kitchens.columns)


@fact
def device_links(accounts: Frame, manners: Frame, dice: Dice) -> Frame:
    roll = dice.by("thing")
    own_phone = when(col.role.is_in(["flatmates", "lobby_tablet"])).then(0.8).otherwise(0.35)
    due_day = (col.moved_day - col.lurk_days.clip(0).cast(pl.Int64)).fill_null(_replaced_day(dice))
    frame = first_and_second(with_first_manners(accounts, manners, "lurk_days"), "device_key", own_phone, due_day, dice)
    frame = attach(
        numbered(frame, "link_id", "added_at", "account_id"), accounts, "account_id", first_thing="device_key"
    )
    # Most people's next device is of the same kind as their first.
    is_loyal = col.is_second & (col.role != "takeover_victim") & roll.chance("loyal", 0.65)
    kind = dice.by(when(is_loyal).then("first_thing").otherwise("thing"))
    frame = frame.with_columns(
        device_id=col.link_id.min().over("thing").rank("dense").cast(pl.Int64),
        platform=kind.choice("platform", {"ios": 58, "android": 30, "web": 12}),
    )
    return with_models(frame.drop("first_thing"), roll)


@fact
def cards(accounts: Frame, device_links: Frame, manners: Frame, dice: Dice) -> Frame:
    """Only an account that keeps to one kind of phone uses its wallet, so every card works on all its devices."""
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
    phones = device_links.select("account_id", "is_second", "platform")
    firsts, seconds = (phones.filter(is_second=is_second).drop("is_second") for is_second in (False, True))
    phones = joined(firsts, seconds.rename({"platform": "next"}), "account_id").filter(
        col.next.fill_null(col.platform) == col.platform
    )
    frame = joined(frame, phones.select("account_id", phone="platform"), "account_id")
    wallet = pl.coalesce(
        when(col.phone == phone, dice.by("method_id").chance("wallet", share)).then(lit(name))
        for phone, (name, share) in _WALLETS.items()
    )
    return frame.with_columns(
        network=when((col.card_type == "debit") & (network == "amex")).then(lit("visa")).otherwise(network),
        method_type=wallet.fill_null("card"),
        last4=roll.digits("last4", 4),
        fingerprint="fp_" + roll.digits("high", 9) + roll.digits("low", 9),
    ).drop("phone")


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
