"""What account holders tell us about themselves."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, numbered, stack
from fiveboro.generator.world.mailboxes import plain_letters
from fiveboro.generator.world.manners import with_first_manners

_LANGUAGES = {"hispanic": "es", "chinese": "zh", "slavic": "ru", "bengali and arab": "bn", "korean": "ko"}
_MAIL_DOMAINS = ["example.com", "example.net", "example.org", "mail.example", "inbox.example"]


@fact
def contact_points(accounts: Frame, device_links: Frame, manners: Frame, names: Frame, dice: Dice) -> Frame:
    """Mail domains are reserved ones, and an exchange that starts with 1 cannot be dialled."""
    account, roll = dice.by("account_id"), dice.by("account_id", "version")
    accounts = accounts.select(
        "account_id", "account_type", "person_key", "^.*_name$", "^opened_.*$", "stopped_day", "moved_day"
    )
    first = accounts.with_columns(version=0, recorded_at="opened_at", has_email=True, has_phone=True)
    day = col.opened_day + account.between("changed", 20, 700)
    is_email = account.chance("which", 0.5)
    changed = accounts.filter(
        account.chance("changes", 0.12), day < col.stopped_day, col.moved_day.is_null()
    ).with_columns(version=1, recorded_at=account.time_on("at", day, 8, 23), has_email=is_email, has_phone=~is_email)
    history = stack(first, changed, _on_new_phones(accounts, device_links, manners, names, dice))
    domain = (
        when(col.account_type == "personal").then(roll.pick("domain", _MAIL_DOMAINS)).otherwise(lit("fiveboro.example"))
    )
    given, surname = plain_letters("first_name"), plain_letters("last_name")
    joint = when((given != "") & (surname != "")).then(roll.pick("joint", [".", "_", ""])).otherwise(lit(""))
    local = pl.format("{}{}{}{}", given, joint, surname, (col.account_id * 7 + 1_201 * col.version) % 9_973)
    email = pl.format(
        "{}@{}", when(roll.chance("capitals", 0.1)).then(local).otherwise(local.str.to_lowercase()), domain
    )
    line = dice.by("person_key", "version")
    parts = (
        line.pick("area", ["212", "347", "646", "718", "917", "929"]),
        line.digits("exchange", 2),
        line.digits("line", 4),
    )
    phone = (
        when(roll.chance("typed", 0.3)).then(pl.format("({}) 1{}-{}", *parts)).otherwise(pl.format("+1{}1{}{}", *parts))
    )
    points = stack(
        history.filter("has_email").select("account_id", "recorded_at", channel=lit("email"), value=email),
        history.filter("has_phone").select("account_id", "recorded_at", channel=lit("phone"), value=phone),
    )
    return numbered(points, "contact_point_id", "recorded_at", "account_id", "channel")


def _on_new_phones(accounts: Frame, device_links: Frame, manners: Frame, names: Frame, dice: Dice) -> Frame:
    """A thief locks the holder out soon after getting in, and most holders later put their own details back.

    Some who move also give new details from their new phone, and a few think better of it.
    """
    roll = dice.by("account_id")
    links = device_links.filter("is_second", col.moved_day.is_not_null()).select("account_id", "role", "added_at")
    links = with_first_manners(links, manners, "new_contact").filter(roll.chance("new details", col.new_contact))
    is_thief, which = col.role == "takeover_victim", roll.choice("details", {"email": 5, "phone": 2, "both": 3})
    frame = attach(links, accounts, "account_id", *accounts.drop("account_id").columns).with_columns(
        has_email=which != "phone", has_phone=which != "email"
    )
    is_renamed = roll.chance("other name", when(is_thief).then(0.8).otherwise(0.25))
    changed = frame.with_columns(
        *(
            when(is_renamed).then(roll.pick(name, names[name])).otherwise(name).alias(name)
            for name in ("first_name", "last_name")
        ),
        version=1,
        recorded_at=col.added_at
        + MINUTE
        + roll.about("soon", when(is_thief).then(9 * MINUTE).otherwise(HOUR // 2), 1.2),
    )
    restored = frame.filter(roll.chance("restored", when(is_thief).then(0.7).otherwise(0.12))).with_columns(
        version=0, recorded_at=roll.time_on("restored at", col.moved_day + roll.between("noticed", 10, 25), 8, 23)
    )
    return stack(changed, restored)


@fact
def account_attributes(accounts: Frame, dice: Dice) -> Frame:
    """The apps and the website spell a yes and a no differently."""
    roll = dice.by("account_id")
    opened = accounts.select("account_id", "opened_day", "stopped_day", "heritage", recorded_at=col.opened_at + 45)
    native = col.heritage.replace_strict(_LANGUAGES, default=None, return_dtype=pl.String)
    language = when(roll.chance("language", 0.5)).then(native).fill_null("en")
    door = opened.filter(roll.chance("door", 0.45)).with_columns(attribute=lit("leave_at_door"))
    day = col.opened_day + roll.between("door changed", 5, 400)
    changed = door.filter(roll.chance("door changes", 0.25), day < col.stopped_day)
    switch_day = col.opened_day + roll.between("language changed", 1, 200)
    switched = opened.filter(
        native.is_not_null(), roll.chance("language changes", 0.1), switch_day < col.stopped_day
    ).with_columns(
        value=when(language == "en").then(native).otherwise(lit("en")),
        recorded_at=roll.time_on("language at", switch_day),
    )
    return stack(
        opened.with_columns(attribute=lit("language"), value=language),
        switched.with_columns(attribute=lit("language")),
        opened.filter(roll.chance("birthday", 0.3)).with_columns(
            attribute=lit("birth_year"), value=(2003 - roll.about("age", 11, 0.6).clip(0, 60)).cast(str)
        ),
        door.with_columns(value=roll.choice("yes", {"true": 6, "1": 3, "Y": 1})),
        changed.with_columns(
            value=roll.choice("no", {"false": 6, "0": 3, "N": 1}), recorded_at=roll.time_on("at", day)
        ),
    )
