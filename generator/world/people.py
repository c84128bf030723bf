"""Everything that the spine knows of each account, and how each responds to the company's levers."""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, NEVER, business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined

# Sensitivity to price, against the median person's. A few classes make the day's effect of fees a small table.
THRIFTS = np.append(0, np.geomspace(0.25, 4, 15))


@fact
def people(
    accounts: Frame,
    conduct: Frame,
    habits: Frame,
    addresses: Frame,
    mailing_list: Frame,
    account_arms: Frame,
    gift_cards: Frame,
    companies: Frame,
    company_staff: Frame,
    contact_points: Frame,
    territories: Frame,
    territory_demand: Frame,
    dice: Dice,
) -> Frame:
    """In the order of opening. `key` is what an account's draws go by, and `thrift` is a place in `THRIFTS`.

    A scheme's accounts care nothing for fees, offers or messages.
    """
    roll = dice.by("account_id")
    frame = accounts.select(
        *("account_id", "role", "account_type", "source", "won_day", "referrer_id", "patron_store_id"),
        *("opened_day", "opened_at", "stopped_day", "resumed_day", "moved_day"),
        home_id="neighborhood_id",
    )
    frame = pl.concat(
        [frame, mailing_list, account_arms.drop("account_id"), conduct.drop("account_id")], how="horizontal"
    )
    frame = attach(frame, habits, "account_id", "first_address_id", "second_address_id", "second_address_id_at")
    frame = attach(frame, addresses, "first_address_id", "zone_id")
    frame = attach(frame, addresses, "second_address_id", elsewhere_id="neighborhood_id")
    first_map = joined(territories.filter(col.effective_from < FIRST_DAY), territory_demand, "territory")
    frame = attach(frame, first_map, "zone_id", "strength")
    gifts = gift_cards.drop_nulls("recipient_id")
    frame = joined(
        frame, gifts.select("gift_card_id", "face_cents", account_id="recipient_id", gift_day="day"), "account_id"
    )
    emails = contact_points.filter(channel="email").filter(~col.account_id.is_first_distinct())
    mended = emails.unique("account_id", keep="first").select("account_id", mended_day=business_day(col.recorded_at))
    frame = joined(frame, mended, "account_id")
    # The largest employers are in towers, where couriers must leave the food at a desk.
    towers = companies.filter(col.created_day < FIRST_DAY).sort("heft", "company_id")["company_id"]
    in_tower = company_staff["company_id"].is_in(towers.tail(max(1, len(companies) // 16)).implode()).fill_null(False)
    is_free = col.quitting.is_null()
    thrift = (roll.normal("thrift", 0.55) - 1.2 * col.strength.log()) / np.log(THRIFTS[2] / THRIFTS[1])
    return frame.with_columns(
        col("appetite", "wary_appetite") * when(is_free).then("strength").otherwise(1),
        col.resumed_day.fill_null(NEVER),
        key="account_id",
        is_in_tower=in_tower,
        bad_email_until=col.mended_day.fill_null(NEVER) * roll.chance("bad email", 0.03),
        thrift=((thrift.round().clip(-7, 7) + 8) * is_free).cast(pl.Int8),
        attention=(roll.skewed("attention", 1, 0.5) * is_free).cast(pl.Float32),
        irritability=roll.skewed("irritability", 1, 0.7).cast(pl.Float32),
        suspicion=roll.normal("suspicion", 0.45).cast(pl.Float32),
    ).drop("first_address_id", "second_address_id", "strength", "mended_day")
