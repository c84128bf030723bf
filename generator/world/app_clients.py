"""Who opens the app: accounts on their devices, anonymous visitors and bots."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, numbered, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.apps import PLATFORMS, update_lag
from fiveboro.generator.world.gangs import THROWAWAYS
from fiveboro.generator.world.manners import with_first_manners

PLATFORM = pl.Enum(list(PLATFORMS))
NETWORK = pl.Enum(["broadband", "mobile", "vpn", "hosting"])
NEARBY_CITIES = {"New York": 90, "Newark": 4, "Jersey City": 3, "Yonkers": 2, "Philadelphia": 1}
FAR_CITIES = {"Ashburn": 5, "Chicago": 3, "Dallas": 3, "Miami": 3, "Los Angeles": 3, "Toronto": 1, "Amsterdam": 1}
CITY = pl.Enum([*NEARBY_CITIES, *FAR_CITIES])
USUAL_ERROR_BPS = 300


@fact
def app_clients(
    device_links: Frame, habits: Frame, addresses: Frame, zones: Frame, manners: Frame, size: Size, dice: Dice
) -> Frame:
    """Device links come first, so a `link_id` is also a `client_id`."""
    links = attach(device_links, habits, "account_id", address_id="first_address_id")
    links = with_first_manners(links, manners, "masks", "travels")
    links = attach(links, addresses, "address_id", "zone_id").select(
        "account_id",
        "device_id",
        "platform",
        "zone_id",
        linked_at="added_at",
        install="device_id",
        is_bot=False,
        is_thief=col.is_second & (col.role == "takeover_victim"),
        masks=when(col.is_second).then("masks"),
        travels=when(col.is_second).then("travels"),
    )
    frame = numbered(stack(links, _strangers(zones, size, dice)), "client_id")
    roll = dice.by("install")
    # The first bot is a hobbyist's, and runs at home.
    masking = when(col.install == -1).then(0).when(col.is_bot).then(0.7).otherwise(col.masks.fill_null(0.05))
    is_masked = roll.chance("masked", masking)
    is_hosted = roll.chance("hosted", when(col.is_bot).then(0.9).when(col.is_thief).then(0.4).otherwise(0.2))
    travelling = when(col.is_bot).then(0.4).otherwise(col.travels.fill_null(0.02))
    is_far = roll.chance("far", when(is_masked).then(0.7).otherwise(travelling))
    wrong_clock = when(roll.chance("time zone", 0.3)).then(roll.choice("hours", {-5: 2, -1: 3, 1: 3, 3: 1}) * 3_600_000)
    return frame.select(
        "client_id",
        "account_id",
        "device_id",
        "zone_id",
        "linked_at",
        "is_bot",
        "is_thief",
        col.platform.cast(PLATFORM),
        platform_id=col.platform.replace_strict(PLATFORMS),
        visitor_id=_cookie(len(frame), dice),
        network=when(~is_masked)
        .then(lit("broadband", NETWORK))
        .when(is_hosted)
        .then(lit("hosting", NETWORK))
        .otherwise(lit("vpn", NETWORK)),
        ip_city=when(is_far)
        .then(roll.choice("far city", FAR_CITIES))
        .otherwise(roll.choice("near city", NEARBY_CITIES))
        .cast(CITY),
        skew_ms=when(roll.chance("wrong clock", 0.04))
        .then(wrong_clock.otherwise(roll.between("drift", -600_000, 600_000)))
        .otherwise(roll.between("offset", -900, 0)),
        update_lag=update_lag(col.platform, col.install, dice),
    )


def _cookie(clients: int, dice: Dice) -> pl.Expr:
    """Installs are shuffled within a narrow range, since every session pays for each random digit."""
    span = 1 << (2 * clients).bit_length()
    stride = dice.salt("cookies") % (span // 4) + span // 2 | 1
    return (col.install + clients) * stride % span + 10**14


def bot_count(size: Size) -> int:
    return max(12, size.orders // 16_000)


def _strangers(zones: Frame, size: Size, dice: Dice) -> Frame:
    """Bots, and then visitors."""
    roll = dice.by("nth")
    is_bot = col.nth <= bot_count(size)
    platform = roll.choice("platform", {"web": 62, "ios": 23, "android": 15})
    return counting("nth", 1, 2 * size.accounts).select(
        install=-col.nth,
        is_bot=is_bot,
        platform=when(is_bot).then(lit("web")).otherwise(platform),
        zone_id=roll.choice("zone", dict(zones["zone_id", "demand"].rows())),
        linked_at=lit(0, pl.Int64),
        is_thief=False,
    )


@fact
def app_audience(accounts: Frame, habits: Frame) -> Frame:
    """`reach` is the running total of how keenly accounts browse. A victim never holds its second device."""
    keenness = when(col.role.is_in(THROWAWAYS)).then(col.care / 2).otherwise(col.appetite.clip(0, 12))
    return attach(accounts, habits, "account_id", "^.*_link_id.*$").select(
        "account_id",
        "opened_day",
        "stopped_day",
        "resumed_day",
        "first_link_id",
        "second_link_id",
        second_link_at=when(col.role != "takeover_victim").then("second_link_id_at"),
        reach=(keenness * 1_000).cast(pl.Int64).cum_sum(),
    )


@fact
def checkout_faults(app_releases: Frame, dice: Dice) -> Frame:
    """One Android release of the summer or autumn often fails to open the checkout."""
    roll = dice.by("platform_id")
    return app_releases.filter(col.platform == "android", col.nth == roll.between("release", 12, 19)).select(
        "release_id",
        "platform",
        "version",
        "released_at",
        error_bps=roll.between("severity", 35, 45) * 100,
        usual_error_bps=USUAL_ERROR_BPS,
    )
