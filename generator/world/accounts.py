"""Customer accounts, among them the planted schemes and the honest people who look like them."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, coded, counting, numbered, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.world.acquisition import with_channels, with_signups
from fiveboro.generator.world.care import CLUMSY
from fiveboro.generator.world.fates import with_fates
from fiveboro.generator.world.gangs import SCHEMES, SHARED, THROWAWAYS, in_groups
from fiveboro.generator.world.mealtimes import waking_instant
from fiveboro.generator.world.names import full_name
from fiveboro.generator.world.processors import MIGRATION_STARTS

_NEW_ADDRESS_AND_PHONE = ["takeover_victim", "mover"]
_ONE_STORE = ["self_dealer", "loyal_regular"]


@fact
def accounts(
    gangs: Frame,
    gang_members: Frame,
    neighborhoods: Frame,
    stores: Frame,
    names: Frame,
    ad_plan: Frame,
    replayed_days: Frame,
    scenario: Scenario,
    size: Size,
    dice: Dice,
) -> Frame:
    """Ids follow the time of opening. Members of a group have the same `<thing>_key` for each thing they share."""
    roll, group = dice.by("slot"), dice.by("group")
    frame = attach(_with_loners(gang_members, size), gangs, "gang_id", "care", "nth", "start_day")
    # Half the clumsy gangs that keep their accounts are at work all year.
    is_lasting = (col.role.is_in(SCHEMES) & (col.care <= CLUMSY) & (col.nth % 4 < 2)).fill_null(False)
    is_old = (group.chance("old", 0.42) | is_lasting) & ~col.role.is_in([*THROWAWAYS, "tourist"])
    is_old |= col.role.is_in(_NEW_ADDRESS_AND_PHONE)
    latest_start = LAST_DAY - 1 - in_groups(frame, col.wait.max(), alone=0)
    age = (group.uniform("age") ** 1.6 * 1_000).cast(pl.Int64)
    start = when(is_old).then(FIRST_DAY - 1 - age).otherwise(group.between("start", FIRST_DAY, latest_start))
    frame = frame.with_columns(opened_day=col.start_day.fill_null(start) + col.wait)
    frame = with_signups(frame, ~is_old & (col.role == "ordinary"), ad_plan, scenario, roll)
    # Whoever hides in a rush keeps to its busiest hours.
    hour = when(col.start_day.is_null()).then(roll.uniform("hour")).otherwise(roll.uniform("hour", 0.3, 0.75))
    frame = frame.with_columns(opened_at=waking_instant(col.opened_day, hour))
    frame = numbered(frame, "account_id", "opened_at", "slot")
    frame = frame.with_columns(
        group_id=in_groups(frame, col.account_id.min(), alone=col.account_id),
        account_type=when(col.role.is_in(["staff", "test"])).then("role").otherwise(lit("personal")),
        **full_name(names, dice.by("person_key"), dice.by("surname_key")),
        # The same draw as the surname's.
        heritage=dice.by("surname_key").pick("surname", coded(names, "heritage")["heritage"]),
        neighborhood_id=dice.by("home_key").choice("home", dict(neighborhoods["neighborhood_id", "demand"].rows())),
        appetite=dice.by("person_key").skewed("appetite", 1, 0.95),
        generosity=roll.skewed("generosity", 1, 0.6),
    )
    frame = with_fates(_with_referrers(_with_habits(frame, stores, replayed_days, dice), dice), gangs, dice)
    frame = with_channels(frame, ad_plan, scenario, roll)
    return frame.drop("slot", "group", "nth", "start_day", "wait", "referring_member", "surname_key", "home_key")


def _with_loners(members: Frame, size: Size) -> Frame:
    keys = (f"{thing}_key" for thing in (*SHARED, "home"))
    loners = counting("slot", len(members) + 1, size.accounts).with_columns(
        *(col.slot.alias(key) for key in keys), role=lit("ordinary"), member=lit(0), wait=lit(0)
    )
    return stack(members, loners).with_columns(group=col.slot - col.member)


def _with_habits(frame: Frame, stores: Frame, replayed_days: Frame, dice: Dice) -> Frame:
    """A thief adds an address and a phone on one day, as a mover or a tourist may. A store's owner orders from that
    store alone, as its neighbour may."""
    established = stores.filter(col.live_day < FIRST_DAY)["store_id"]
    # A few thefts are dealt to the eve of a replayed day, so that every world has one whose payments show twice.
    eves = replayed_days.filter(col.day.is_between(FIRST_DAY + 15, MIGRATION_STARTS))["day"] - 1
    frame = frame.with_columns(
        moved_day=when(col.role == "takeover_victim", col.nth < 3)
        .then(dice.by("slot").pick("eve", eves))
        .when(col.role.is_in(_NEW_ADDRESS_AND_PHONE))
        .then(dice.by("slot").between("moved", FIRST_DAY + 14, LAST_DAY - 10))
        .when(col.role == "tourist")
        .then(col.opened_day + dice.by("slot").between("moved on", 1, 5)),
        patron_store_id=when(col.role.is_in(_ONE_STORE)).then(dice.by("group").pick("patron", established)),
    )
    frame = attach(frame, stores, "patron_store_id", beside_store="neighborhood_id")
    return frame.with_columns(col.beside_store.fill_null(col.neighborhood_id).alias("neighborhood_id")).drop(
        "beside_store"
    )


def _with_referrers(frame: Frame, dice: Dice) -> Frame:
    """A ring refers itself. So do some households and offices, and anyone may be referred by an older account."""
    roll = dice.by("slot")
    mate = in_groups(frame, col.account_id.sort_by("member").gather(col.referring_member), alone=None)
    stranger = when(roll.chance("referred", 0.1) & (col.account_id > 50) & (col.account_type == "personal")).then(
        roll.between("referrer", 1, col.account_id - 1)
    )
    return frame.with_columns(referrer_id=when(mate < col.account_id).then(mate).otherwise(stranger))


@fact
def account_statuses(accounts: Frame, dice: Dice) -> Frame:
    reasons = {"suspended": "risk_review", "closed": "customer_request", "merged": "duplicate_account"}
    cleared_at = dice.by("account_id").time_on("cleared", col.resumed_day)
    events = stack(
        accounts.select("account_id", status=lit("active"), reason=lit("signup"), occurred_at="opened_at"),
        accounts.drop_nulls("fate").select(
            "account_id", status="fate", reason=col.fate.replace_strict(reasons), occurred_at="stopped_at"
        ),
        accounts.drop_nulls("resumed_day").select(
            "account_id", status=lit("active"), reason=lit("review_cleared"), occurred_at=cleared_at
        ),
    )
    return numbered(events, "event_id", "occurred_at", "account_id")
