"""Orders."""

from fiveboro.warehouse.schema.table import Cents, Code, Dollars, Flag, Int, Local, PlannedUtc, Ref, Text, Utc, table

ORDERS = table(
    "ord_orders",
    "an order as it was placed",
    key="order_id",
    recorded="placed_at",
    order_id=Int("The order"),
    account_id=Ref("cust_accounts", "The account that placed it"),
    store_id=Ref("mer_stores", "The store"),
    quote_id=Ref("ord_quotes", "The quote that the customer accepted"),
    fulfillment=Code("How it reaches the customer", "delivery pickup"),
    address_id=Ref("cust_addresses", "Where to deliver it", null="for a pickup"),
    device_id=Ref("cust_devices", "The device that it was placed on"),
    release_id=Ref("ref_app_releases", "The app version that it was placed with"),
    placed_at=Utc("When it was placed"),
    scheduled_for=PlannedUtc("The time that the customer asked for", null="for as soon as possible"),
    subtotal=Dollars("The lines with their options"),
    tax=Dollars("Sales tax"),
    total=Dollars("Subtotal, charges, tax and the tip at checkout, less discounts"),
)

LINES = table(
    "ord_lines",
    "an item in an order",
    key="line_id",
    recorded="created_at",
    line_id=Int("The line"),
    order_id=Ref("ord_orders", "The order"),
    item_id=Ref("menu_items", "The item"),
    quantity=Int("Units ordered"),
    unit_price_cents=Cents("The price of one unit, before options"),
    created_at=Utc("When the order was placed"),
)

LINE_OPTIONS = table(
    "ord_line_options",
    "an option chosen on a line",
    key="line_id option_id",
    recorded="created_at",
    line_id=Ref("ord_lines", "The line"),
    option_id=Ref("menu_options", "The option"),
    unit_price_cents=Cents("What it added to each unit of the line"),
    created_at=Utc("When the order was placed"),
)

STATUS_EVENTS = table(
    "ord_status_events",
    "a change of an order's status, delivered at least once",
    key="event_id",
    recorded="received_at",
    event_id=Int("The message as it was received; a repeat has an id of its own"),
    order_id=Ref("ord_orders", "The order"),
    status=Code("Its status from then on", "placed confirmed ready picked_up delivered collected cancelled"),
    occurred_at=Utc("When it changed"),
    received_at=Utc("When the message arrived, not always in order"),
)

QUOTES = table(
    "ord_quotes",
    "a price and time quoted at checkout, whether or not an order followed",
    key="quote_id",
    recorded="quoted_at",
    quote_id=Int("The quote"),
    account_id=Ref("cust_accounts", "The account at checkout"),
    store_id=Ref("mer_stores", "The store"),
    fulfillment=Code("What was quoted for", "delivery pickup"),
    quoted_minutes=Int("The minutes promised from placing the order to having it"),
    quoted_fees_cents=Cents("All charges together"),
    gate_score=Int(
        "The checkout gate's view of the risk, from 0 to 999; its settings are policy parameters",
        null="unless the customer went on to place the order",
    ),
    is_blocked=Flag("Whether the gate refused the order, which then has no row anywhere else"),
    quoted_at=Utc("When it was shown"),
)

CHARGES = table(
    "ord_charges",
    "a fee charged to the customer",
    key="order_id charge_type",
    recorded="created_at",
    order_id=Ref("ord_orders", "The order"),
    charge_type=Code(
        "The fee; one that was waived or is not due has no row",
        "delivery_fee service_fee small_order_fee regulatory_fee priority_fee bag_fee",
    ),
    amount_cents=Cents("The amount"),
    created_at=Utc("When the order was placed"),
)

DISCOUNTS = table(
    "ord_discounts",
    "a discount and the party that funds it",
    key="order_id funded_by",
    recorded="created_at",
    order_id=Ref("ord_orders", "The order"),
    funded_by=Code("Who pays for this part; a shared promotion has a row for each", "platform store"),
    promotion_type=Code("The kind of promotion", "welcome winback seasonal store_offer"),
    promo_code=Text("The code applied"),
    amount_cents=Cents("The amount taken off, as a negative number"),
    created_at=Utc("When the order was placed"),
)

TIPS = table(
    "ord_tips",
    "a tip given at checkout",
    key="order_id",
    recorded="created_at",
    order_id=Ref("ord_orders", "The order"),
    amount=Dollars("The tip"),
    entry_method=Code("How the customer chose it", "preset custom"),
    created_at=Utc("When the order was placed"),
)

TIP_CHANGES = table(
    "ord_tip_changes",
    "a tip changed after delivery",
    key="tip_change_id",
    recorded="changed_at",
    tip_change_id=Int("The change"),
    order_id=Ref("ord_orders", "The order, which may have had no tip at checkout"),
    new_amount=Dollars("The whole tip from then on"),
    changed_at=Utc("When it was changed"),
)

CANCELLATIONS = table(
    "ord_cancellations",
    "a cancellation, with its party and reason",
    key="order_id",
    recorded="cancelled_at",
    order_id=Ref("ord_orders", "The order"),
    cancelled_by=Code("Who pressed the button, which is not always who was at fault", "customer store support system"),
    reason_code=Text("A code of the set 'cancellation_reason'"),
    cancelled_at=Utc("When it was cancelled"),
)

SUBSTITUTIONS = table(
    "ord_substitutions",
    "a line replaced or removed by the store",
    key="line_id",
    recorded="recorded_at",
    line_id=Ref("ord_lines", "The line"),
    action=Code("What the store did; a replacement costs the same and a removal is refunded", "replaced removed"),
    replacement_item_id=Ref("menu_items", "What it sent instead", null="for a removal"),
    recorded_at=Utc("When the store did it"),
)

KITCHEN_TICKETS = table(
    "ord_kitchen_tickets",
    "a cooked order's confirm and ready times, on the store's local clock",
    key="order_id",
    recorded="ready_local",
    order_id=Ref("ord_orders", "The order"),
    ticket_number=Int("Its number among the store's tickets of the business day"),
    confirmed_local=Local("When the kitchen accepted it"),
    ready_local=Local("When the food was ready"),
)

RATINGS = table(
    "ord_ratings",
    "a rating of a store or a courier",
    key="rating_id",
    recorded="rated_at",
    rating_id=Int("The rating"),
    order_id=Ref("ord_orders", "The order"),
    subject=Code("Who is rated; an order has at most one rating of each", "store courier"),
    stars=Int("From 1 to 5"),
    rated_at=Utc("When it was given"),
)

REVIEWS = table(
    "ord_reviews",
    "a written review",
    key="rating_id",
    recorded="written_at",
    rating_id=Ref("ord_ratings", "The store rating that it came with"),
    body=Text("What the customer wrote"),
    moderation=Code("The moderation result", "published withheld"),
    written_at=Utc("When it was submitted"),
)
