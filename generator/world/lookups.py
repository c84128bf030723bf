"""The few columns that the days look up in the world's largest frames. The rest can leave the disk before they run."""

from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame


@fact
def homes(people: Frame) -> Frame:
    return people.select("account_id", "zone_id")


@fact
def doors(addresses: Frame) -> Frame:
    return addresses.select("address_id", "zone_id", "latitude", "longitude")


@fact
def card_traits(cards: Frame) -> Frame:
    return cards.select("method_id", "thing", "card_type")


@fact
def link_traits(device_links: Frame) -> Frame:
    days = "opened_day", "moved_day", "added_day"
    return device_links.select("link_id", "account_id", "device_id", "platform", "role", "is_second", "added_at", *days)
