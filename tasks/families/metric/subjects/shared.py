"""What many subjects have: an account, a store, a courier or a zone."""

from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Party

BOROUGHS = ("Manhattan", "Brooklyn", "Queens")
PLATFORMS = ("ios", "android", "web")
_CUISINES = ("Pizza", "Chicken", "Deli", "Chinese", "Mexican", "Japanese", "Indian", "Burgers")
_ZONES = """(
    SELECT z.zone_id, b.name AS borough
    FROM geo_zones AS z
    JOIN geo_neighborhoods AS n ON n.neighborhood_id = z.neighborhood_id
    JOIN geo_boroughs AS b ON b.borough_id = n.borough_id
)"""


def zone_of(alias: str, zone_id: str) -> dict[str, str]:
    """A join that gives the zone's `borough`."""
    return {alias: f"JOIN {_ZONES} AS {alias} ON {alias}.zone_id = {zone_id}"}


def borough(name: str, alias: str, words: str, picks: str, needs: tuple[Condition, ...] = ()) -> Dimension:
    return Dimension(name, f"{alias}.borough", words, picks, BOROUGHS, about="place", rarity=0.1, needs=needs)


ORDER_JOIN = {"orders": "JOIN ord_orders AS orders ON orders.order_id = t.order_id"}
ORDER_KEYS = {"account_id": "orders.account_id", "store_id": "orders.store_id"}

ACCOUNT_JOIN = {"account": "JOIN cust_accounts AS account ON account.account_id = {account_id}"}
IS_REAL = "account.account_type = 'personal'"
SIGNUP_CHANNEL = Dimension(
    "signup_channel",
    "account.signup_channel",
    "sign-up channel of the account",
    "whose account signed up through the {} channel",
    ("organic", "paid_search", "paid_social", "referral", "partner"),
    rarity=0.05,
)

STORE_JOINS = {
    "store": "JOIN mer_stores AS store ON store.store_id = {store_id}",
    "brand": "JOIN mer_brands AS brand ON brand.brand_id = store.brand_id",
    "listing": "JOIN mer_store_cuisines AS listing ON listing.store_id = {store_id} AND listing.is_primary",
    "cuisine": "JOIN ref_cuisines AS cuisine ON cuisine.cuisine_id = listing.cuisine_id",
    "kitchen": """ASOF JOIN mer_store_locations AS kitchen
    ON kitchen.store_id = {store_id} AND {day} >= kitchen.effective_from""",
    **zone_of("kitchen_zone", "kitchen.zone_id"),
    "contract": """ASOF JOIN (
    SELECT store_id, effective_from, plan
    FROM mer_contracts
    QUALIFY row_number() OVER (PARTITION BY store_id, effective_from ORDER BY recorded_at DESC) = 1
) AS contract ON contract.store_id = {store_id} AND {day} >= contract.effective_from""",
}
STORE_TERMS = (
    Dimension(
        "price_tier",
        "store.price_tier",
        "price tier",
        "whose store is in price tier {}",
        (1, 2),
        rarity=0.2,
        type=WHOLE,
    ),
    Dimension(
        "brand_type",
        "brand.brand_type",
        "type of brand | brand type",
        "whose store's brand is of the type {}",
        ("independent", "chain"),
        rarity=0.05,
    ),
    Dimension(
        "cuisine", "cuisine.name", "primary cuisine", "whose store's primary cuisine is {}", _CUISINES, rarity=0.01
    ),
)
STORE_HISTORIES = (
    borough("store_borough", "kitchen_zone", "store borough on the day", "whose store was in {} on the day"),
    Dimension(
        "price_plan",
        "contract.plan",
        "price plan that the store had on the day | contract plan in force on the day",
        "whose store was on the {} plan that day",
        ("basic", "plus", "premier", "enterprise"),
        rarity=0.05,
    ),
)

COURIER_JOINS = {
    "courier": "JOIN cour_couriers AS courier ON courier.courier_id = t.courier_id",
    "home": "JOIN geo_boroughs AS home ON home.borough_id = courier.borough_id",
    "vehicle": """ASOF JOIN (
    SELECT courier_id, effective_from, vehicle_type
    FROM cour_vehicles
    QUALIFY row_number() OVER (PARTITION BY courier_id, effective_from ORDER BY registered_at DESC) = 1
) AS vehicle ON vehicle.courier_id = t.courier_id AND {day} >= vehicle.effective_from""",
}
COURIER_TERMS = (
    Party("courier_id", "t.courier_id", "courier"),
    Dimension(
        "courier_borough",
        "home.name",
        "borough that the courier signed up to work in",
        "whose courier signed up to work in {}",
        BOROUGHS,
        about="place",
        rarity=0.1,
    ),
)
VEHICLE = Dimension(
    "vehicle_type",
    "vehicle.vehicle_type",
    "type of vehicle that the courier had on the day",
    "whose courier's vehicle that day was of the type {}",
    ("e_bike", "moped"),
    rarity=0.1,
)
ANY_ORDERS = {"internal": "Work on internal accounts' orders counts."}
