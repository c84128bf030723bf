"""Login attempts: first ones on a device, routine ones, and strangers trying leaked passwords."""

from polars import col, lit, when

from fiveboro.generator.days.app_visits import arrivals, with_active_account
from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, instant_at, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, repeated, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.app_clients import CITY, FAR_CITIES, NETWORK, PLATFORM
from fiveboro.generator.world.manners import with_first_manners

_PROBES_PER_ORDER = 0.006
_MONTH_END_PROBES = 3


@fact
def sign_ins(
    link_traits: Frame,
    app_visits: Frame,
    app_clients: Frame,
    app_audience: Frame,
    manners: Frame,
    business_days: Frame,
    chunk: Chunk,
    dice: Dice,
) -> Frame:
    """Each episode is a run of `failures` before the instant `at`, when all but a probe get in."""
    firsts = with_first_manners(_first_logins(link_traits, app_clients, chunk), manners, "fumbles")
    entries = stack(firsts, _routine_logins(app_visits, app_clients, dice))
    episode = dice.by("account_id", "at")
    forgetting = when(col.is_signup).then(0.0).otherwise(col.fumbles.fill_null(0.14))
    is_thief = col.actor == "thief"
    slips = episode.choice("slips", {1: 52, 2: 24, 3: 12, 4: 7, 5: 3, 6: 2})
    tries = when(is_thief).then(episode.between("guesses", 2, 7)).otherwise(slips)
    entries = entries.with_columns(failures=episode.chance("forgot", forgetting) * tries)
    resets = (col.failures >= 2) & episode.chance("resets", when(is_thief).then(0.3).otherwise(0.55))
    uses_code = (col.failures == 0) & ~col.is_signup & ~is_thief & episode.chance("code", 0.25)
    successes = entries.with_columns(
        attempted_at="at",
        is_success=True,
        method=when(resets).then(lit("reset_link")).when(uses_code).then(lit("sms_code")).otherwise(lit("password")),
    )
    probes = _probes(business_days.filter(chunk.holds(col.day)), app_audience, dice)
    successes = stack(successes, _on_old_phones(firsts, probes, app_audience, app_clients, dice))
    failures = repeated(stack(entries, probes), col.failures, "nth")
    wait = episode.between("typing", 12, 40)
    failures = failures.with_columns(
        attempted_at=col.at - (col.nth + 1) * wait - dice.by("account_id", "at", "nth").between("pause", 0, 9),
        is_success=False,
        method=lit("password"),
        device_id=when(~col.is_new_device).then("device_id"),
    )
    attempts = ordered(stack(successes, failures), "attempted_at", "account_id")
    return chunk.numbered(attempts, "login_id")


def _first_logins(link_traits: Frame, app_clients: Frame, chunk: Chunk) -> Frame:
    links = link_traits.filter(chunk.holds(col.added_day.fill_null(col.opened_day))).select(
        "account_id",
        "device_id",
        client_id="link_id",
        at="added_at",
        is_signup=~col.is_second,
        is_moving=col.is_second & col.moved_day.is_not_null() & (col.role != "takeover_victim"),
        is_new_device=True,
        actor=when(col.is_second & (col.role == "takeover_victim")).then(lit("thief")).otherwise(lit("holder")),
    )
    return attach(links, app_clients, "client_id", "platform", "network", "ip_city")


def _routine_logins(app_visits: Frame, app_clients: Frame, dice: Dice) -> Frame:
    """Browsers forget who is signed in sooner than the apps do."""
    expired = dice.by("session_id").chance("expired", when(col.platform == "web").then(0.2).otherwise(0.04))
    frame = app_visits.filter(col.account_id.is_not_null(), expired)
    frame = attach(frame, app_clients, "client_id", "linked_at", "is_thief")
    return frame.filter(col.started_at > col.linked_at + HOUR, ~col.is_thief).select(
        "account_id",
        "device_id",
        "platform",
        "network",
        "ip_city",
        at="started_at",
        is_signup=False,
        is_new_device=False,
        actor=lit("holder"),
    )


def _on_old_phones(firsts: Frame, probes: Frame, app_audience: Frame, app_clients: Frame, dice: Dice) -> Frame:
    """Some who set up a new phone first try the old one, and some whom we warn of guessing reset their password."""
    roll = dice.by("account_id", "at")
    checks = firsts.filter("is_moving", roll.chance("checks", 0.75))
    warned = probes.filter(col.failures >= 4, col.day < LAST_DAY - 1, roll.chance("heeds", 0.2))
    warned = attach(warned, app_audience, "account_id", "stopped_day").filter(col.day + 2 < col.stopped_day)
    frame = stack(
        checks.select("account_id", attempted_at=col.at - roll.between("before", 260, 295), method=lit("password")),
        warned.select(
            "account_id", attempted_at=col.at + roll.between("after", HOUR // 2, 20 * HOUR), method=lit("reset_link")
        ),
    )
    frame = attach(frame, app_audience, "account_id", client_id="first_link_id")
    frame = attach(frame, app_clients, "client_id", "device_id", "platform", "network", "ip_city")
    return frame.with_columns(is_success=True, is_signup=False, is_new_device=False, actor=lit("holder"))


def _probes(days: Frame, app_audience: Frame, dice: Dice) -> Frame:
    """Beside those who try their luck at any hour, one script works through an old list as each business day ends.

    It tries a few more by day at a month's end, when people have been paid.
    """
    roll = dice.by("day", "nth")
    casual = with_active_account(arrivals(days, _PROBES_PER_ORDER, dice), app_audience, roll).with_columns(
        at=instant_at(col.day, roll.between("hour", 5 * HOUR, 28 * HOUR - 1)), failures=roll.between("tries", 1, 6)
    )
    old = app_audience.select("account_id", "stopped_day").filter(app_audience["opened_day"] < FIRST_DAY)
    gone = old.filter(col.stopped_day <= LAST_DAY)
    nightly = (
        days.filter(col.day < LAST_DAY)
        .select("day", nth=-1)
        .with_columns(
            account_id=when(col.day % 3 == 0)
            .then(roll.pick("gone", gone["account_id"]))
            .otherwise(roll.pick("listed", old.filter(col.stopped_day > LAST_DAY)["account_id"])),
            at=instant_at(col.day + 1, 4 * HOUR + 55),
            failures=6,
        )
    )
    paydays = repeated(days.filter(month_start(col.day + 1) == col.day + 1).select("day"), _MONTH_END_PROBES, "nth")
    paydays = paydays.with_columns(
        account_id=roll.pick("paid", old.filter(col.stopped_day > LAST_DAY)["account_id"]),
        at=roll.time_on("payday", col.day),
        failures=6,
    )
    return stack(casual, nightly, paydays).select(
        *("account_id", "day", "at", "failures"),
        platform=lit("web", PLATFORM),
        network=roll.choice("network", {"hosting": 5, "vpn": 3, "broadband": 2}).cast(NETWORK),
        ip_city=roll.choice("city", FAR_CITIES).cast(CITY),
        is_new_device=True,
        actor=lit("prober"),
    )
