"""The customer app's logs."""

from fiveboro.warehouse.schema.table import Cents, ClientMillis, Code, Flag, Int, Ref, Text, Utc, table

_NETWORK = Code("The kind of network that the IP address belongs to", "broadband mobile vpn hosting")
_CITY = Text("The city that the IP address maps to")

SESSIONS = table(
    "app_sessions",
    "an app or web session, signed in or not",
    key="session_id",
    recorded="started_at",
    session_id=Int("The session"),
    visitor_id=Int("The browser's cookie or the app's installation"),
    account_id=Ref("cust_accounts", "The account signed in", null="for an anonymous session"),
    device_id=Ref("cust_devices", "The device", null="for an anonymous session"),
    release_id=Ref("ref_app_releases", "The platform and app version"),
    zone_id=Ref("geo_zones", "The zone that stores were listed for"),
    network=_NETWORK,
    ip_city=_CITY,
    started_at=Utc("When it began"),
)

EVENTS = table(
    "app_events",
    "a screen or funnel event, delivered at least once",
    key="event_id",
    recorded="received_at",
    event_id=Int("The message as it was received; a repeat has an id of its own"),
    session_id=Ref("app_sessions", "The session"),
    event_name=Code(
        "What happened", "session_start search store_view checkout_started checkout_error quote_shown order_placed"
    ),
    payload=Text("A JSON object, whose keys depend on the event"),
    client_time_ms=ClientMillis("When it happened by the device's clock, which may be wrong"),
    received_at=Utc("When the message arrived, not always in order"),
)

SEARCHES = table(
    "app_searches",
    "a search",
    key="search_id",
    recorded="searched_at",
    search_id=Int("The search"),
    session_id=Ref("app_sessions", "The session"),
    query=Text("The words searched for, as typed: in any case, and perhaps unfinished, misspelt or with stray spaces"),
    searched_at=Utc("When it was made"),
)

SEARCH_RESULTS = table(
    "app_search_results",
    "an unpaid result that a search brought onto the screen",
    key="search_id rank",
    recorded="shown_at",
    search_id=Ref("app_searches", "The search"),
    rank=Int("Its place, from 1"),
    store_id=Ref("mer_stores", "The store"),
    is_open=Flag("Whether the store was within its opening hours"),
    shown_at=Utc("When the search was made"),
)

STORE_VIEWS = table(
    "app_store_views",
    "a store's page viewed",
    key="view_id",
    recorded="viewed_at",
    view_id=Int("The view"),
    session_id=Ref("app_sessions", "The session"),
    store_id=Ref("mer_stores", "The store"),
    source=Code("What was tapped to get there", "feed search ad"),
    search_id=Ref("app_searches", "The search that showed the result or the ad", null="from the home feed"),
    viewed_at=Utc("When it was opened"),
)

CARTS = table(
    "app_carts",
    "a cart, whether or not an order followed",
    key="cart_id",
    recorded="created_at",
    cart_id=Int("The cart"),
    session_id=Ref("app_sessions", "The session, which has at most one cart"),
    store_id=Ref("mer_stores", "The store"),
    created_at=Utc("When its first item was added"),
)

CART_EVENTS = table(
    "app_cart_events",
    "an item added to or removed from a cart",
    key="cart_event_id",
    recorded="occurred_at",
    cart_event_id=Int("The change"),
    cart_id=Ref("app_carts", "The cart"),
    item_id=Ref("menu_items", "The item"),
    action=Code("What was done", "add remove"),
    quantity=Int("Units added or removed, always positive"),
    unit_price_cents=Cents("The price of one unit, before options"),
    occurred_at=Utc("When it was done"),
)

LOGINS = table(
    "app_logins",
    "a login attempt",
    key="login_id",
    recorded="attempted_at",
    login_id=Int("The attempt"),
    account_id=Ref("cust_accounts", "The account tried"),
    device_id=Ref("cust_devices", "The device", null="for a failure on a device that the account had never used"),
    platform=Code("The platform", "ios android web"),
    method=Code("The proof offered", "password sms_code reset_link"),
    result=Code("The outcome", "success wrong_password"),
    network=_NETWORK,
    ip_city=_CITY,
    attempted_at=Utc("When it was tried"),
)
