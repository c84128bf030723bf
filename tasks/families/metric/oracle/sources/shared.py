"""The lookups and dimensions of stores, couriers, accounts and zones, which several systems use."""

from fiveboro.tasks.families.metric.oracle.facts import columns
from fiveboro.tasks.families.metric.oracle.lookup import History, Lookup

STORE = (
    Lookup("stores", "store_id", {"price_tier": "price_tier", "brand_type": "brand_type", "cuisine": "cuisine"}),
    History("store_locations", "store_id", {"store_borough": "borough"}),
    History("contracts", "store_id", {"price_plan": "plan"}),
)
BY_STORE = columns("store_id", "price_tier", "brand_type", "cuisine", "store_borough", "price_plan")

COURIER = (
    Lookup("couriers", "courier_id", {"courier_borough": "borough"}),
    History("courier_vehicles", "courier_id", {"vehicle_type": "vehicle_type"}, recorded="registered_at"),
)
BY_COURIER = columns("courier_id", "courier_borough", "vehicle_type")

ACCOUNT = (Lookup("accounts", "account_id", {"is_internal": "is_internal", "signup_channel": "signup_channel"}),)
BY_ACCOUNT = columns("account_id", "signup_channel")


def borough(name: str, zone: str = "zone_id") -> Lookup:
    return Lookup("zones", "zone_id", {name: "borough"}, via=zone)
