"""Customers."""

from polars import col

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.world.names import as_typed


@projection
def cust_accounts(accounts: Frame, dice: Dice) -> Frame:
    return as_typed(accounts, dice.by("account_id"))


@projection
def cust_account_events(account_statuses: Frame) -> Frame:
    return account_statuses


@projection
def cust_account_merges(accounts: Frame, dice: Dice) -> Frame:
    return accounts.drop_nulls("merged_into_id").select(
        merged_account_id="account_id",
        into_account_id="merged_into_id",
        matched_on=dice.by("account_id").choice("match", {"phone": 7, "customer_request": 3}),
        merged_at="stopped_at",
    )


@projection
def cust_addresses(addresses: Frame) -> Frame:
    return addresses.rename({"added_at": "created_at"})


@projection
def cust_devices(device_links: Frame) -> Frame:
    return device_links.filter(col.device_id.is_first_distinct()).rename({"added_at": "first_seen_at"})


@projection
def cust_device_links(device_links: Frame) -> Frame:
    return device_links.rename({"added_at": "linked_at"})


@projection
def cust_consents__world(consents: Frame) -> Frame:
    return consents


@projection
def cust_consents__days(consents_by_link: Frame) -> Frame:
    return consents_by_link


@projection
def cust_referrals(accounts: Frame, dice: Dice) -> Frame:
    return accounts.drop_nulls("referrer_id").select(
        referred_account_id="account_id",
        referrer_account_id="referrer_id",
        share_method=dice.by("account_id").choice("method", {"link": 5, "sms": 4, "email": 1}),
        referred_at="opened_at",
    )


@projection
def cust_wallet_entries(wallet_entries: Frame) -> Frame:
    return wallet_entries


@projection
def cust_gift_cards(gift_cards: Frame) -> Frame:
    return gift_cards.rename({"account_id": "purchaser_account_id", "face_cents": "face_value"})


@projection
def cust_gift_card_entries(gift_card_entries: Frame) -> Frame:
    return gift_card_entries.rename({"amount_cents": "amount"})


@projection
def cust_segment_snapshots(segments: Frame) -> Frame:
    return segments.rename({"month": "month_start", "orders": "orders_placed"})


@projection
def cust_contact_points(contact_points: Frame) -> Frame:
    return contact_points


@projection
def cust_attributes(account_attributes: Frame) -> Frame:
    return account_attributes
