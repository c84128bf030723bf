"""Login attempts: first ones on a device, routine ones, and strangers trying leaked passwords."""

from polars import col, lit, when

from fiveboro.generator.days.app_visits import arrivals, with_active_account
from fiveboro.generator.engine.clock import HOUR, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, repeated, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.app_clients import CITY, FAR_CITIES, NETWORK, PLATFORM
from fiveboro.generator.world.manners import with_first_manners

_PROBES_PER_ORDER = 0.006


@fact
def sign_ins(
    device_links: Frame,
    app_visits: Frame,
    app_clients: Frame,
    app_audience: Frame,
    manners: Frame,
    business_days: Frame,
    chunk: Chunk,
    dice: Dice,
) -> Frame:
    """Each episode is a run of `failures` before the instant `at`, when all but a probe get in."""
    firsts = with_first_manners(_first_logins(device_links, app_clients, chunk), manners, "fumbles")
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


def _first_logins(device_links: Frame, app_clients: Frame, chunk: Chunk) -> Frame:
    links = device_links.filter(chunk.holds(col.added_day.fill_null(col.opened_day))).select(
        "account_id",
        "device_id",
        client_id="link_id",
        at="added_at",
        is_signup=~col.is_second,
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


def _probes(days: Frame, app_audience: Frame, dice: Dice) -> Frame:
    roll = dice.by("day", "nth")
    return with_active_account(arrivals(days, _PROBES_PER_ORDER, dice), app_audience, roll).select(
        "account_id",
        platform=lit("web", PLATFORM),
        network=roll.choice("network", {"hosting": 5, "vpn": 3, "broadband": 2}).cast(NETWORK),
        ip_city=roll.choice("city", FAR_CITIES).cast(CITY),
        at=instant_at(col.day, roll.between("hour", 5 * HOUR, 28 * HOUR - 1)),
        failures=roll.between("tries", 1, 6),
        is_new_device=True,
        actor=lit("prober"),
    )
