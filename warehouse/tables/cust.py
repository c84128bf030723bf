"""Customers."""

from fiveboro.warehouse.schema.table import Cents, Code, Date, Degrees, Dollars, Flag, Int, Ref, Text, Utc, table

ACCOUNTS = table(
    "cust_accounts",
    "a customer account as it was opened",
    key="account_id",
    recorded="opened_at",
    account_id=Int("The account"),
    account_type=Code("Whose account it is", "personal staff test"),
    first_name=Text("The holder's first name as typed: in any case, perhaps with a stray space, an initial or in full"),
    last_name=Text("The holder's last name as typed, or its initial", null="if they left it blank"),
    signup_channel=Code("How the holder found us", "organic paid_search paid_social referral partner"),
    opened_at=Utc("When it was opened"),
)

ACCOUNT_EVENTS = table(
    "cust_account_events",
    "a change of an account's status",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The event"),
    account_id=Ref("cust_accounts", "The account"),
    status=Code("Its status from then on", "active suspended closed merged"),
    reason=Code("Why", "signup risk_review review_cleared customer_request duplicate_account"),
    occurred_at=Utc("When it changed"),
)

ACCOUNT_MERGES = table(
    "cust_account_merges",
    "an account merged into another",
    key="merged_account_id",
    recorded="merged_at",
    merged_account_id=Ref("cust_accounts", "The account that was retired"),
    into_account_id=Ref("cust_accounts", "The account that took it over, which may be merged later in turn"),
    matched_on=Code("What showed them to be one person", "phone customer_request"),
    merged_at=Utc("When they were merged"),
)

ADDRESSES = table(
    "cust_addresses",
    "a saved address",
    key="address_id",
    recorded="created_at",
    address_id=Int("The saved address"),
    account_id=Ref("cust_accounts", "The account that saved it"),
    label=Code("What the customer calls it", "home work other"),
    street=Text("The house number and street"),
    unit=Text("The apartment or floor", null="for a house"),
    postal_code=Text("The ZIP code"),
    zone_id=Ref("geo_zones", "Its delivery zone"),
    latitude=Degrees("Its latitude"),
    longitude=Degrees("Its longitude"),
    created_at=Utc("When it was saved"),
)

CONTACT_POINTS = table(
    "cust_contact_points",
    "an email address or phone number from a date",
    key="contact_point_id",
    recorded="recorded_at",
    contact_point_id=Int("The contact point"),
    account_id=Ref("cust_accounts", "The account"),
    channel=Code("Its kind; the latest of each kind is current", "email phone"),
    value=Text("The address or number, as typed"),
    recorded_at=Utc("When it was given"),
)

DEVICES = table(
    "cust_devices",
    "a device",
    key="device_id",
    recorded="first_seen_at",
    device_id=Int("The device"),
    platform=Code("Its platform", "ios android web"),
    model=Text("The handset or browser"),
    first_seen_at=Utc("When any account first used it"),
)

DEVICE_LINKS = table(
    "cust_device_links",
    "an account first seen on a device",
    key="account_id device_id",
    recorded="linked_at",
    account_id=Ref("cust_accounts", "The account"),
    device_id=Ref("cust_devices", "The device"),
    linked_at=Utc("When the account first signed in on it"),
)

CONSENTS = table(
    "cust_consents",
    "a marketing consent given or withdrawn",
    key="consent_id",
    recorded="recorded_at",
    consent_id=Int("The record"),
    account_id=Ref("cust_accounts", "The account"),
    channel=Code("The channel; with no record there is no consent", "email push sms"),
    is_granted=Flag("True if given, false if withdrawn"),
    recorded_at=Utc("When the customer chose"),
)

REFERRALS = table(
    "cust_referrals",
    "an account referred by another",
    key="referred_account_id",
    recorded="referred_at",
    referred_account_id=Ref("cust_accounts", "The new account"),
    referrer_account_id=Ref("cust_accounts", "The account whose link it used"),
    share_method=Code("How the link was passed on", "link sms email"),
    referred_at=Utc("When the new account signed up with the link"),
)

WALLET_ENTRIES = table(
    "cust_wallet_entries",
    "a credit issued, spent, returned or expired",
    key="entry_id",
    recorded="recorded_at",
    entry_id=Int("The entry"),
    account_id=Ref("cust_accounts", "The wallet's account"),
    entry_type=Code("What happened", "support_credit referral_reward spend return expiry"),
    amount_cents=Cents("The change in the balance; spends and expiries are negative"),
    order_id=Ref("ord_orders", "The order complained about, rewarded or paid for", null="for an expiry"),
    recorded_at=Utc("When the balance changed"),
)

GIFT_CARDS = table(
    "cust_gift_cards",
    "a gift card sold",
    key="gift_card_id",
    recorded="sold_at",
    gift_card_id=Int("The gift card"),
    purchaser_account_id=Ref("cust_accounts", "Who bought it"),
    face_value=Dollars("Its value when sold"),
    design=Code("Its artwork", "birthday holiday thank_you classic"),
    sold_at=Utc("When it was sold"),
)

GIFT_CARD_ENTRIES = table(
    "cust_gift_card_entries",
    "a gift card's load or redemption",
    key="entry_id",
    recorded="recorded_at",
    entry_id=Int("The entry"),
    gift_card_id=Ref("cust_gift_cards", "The gift card"),
    entry_type=Code("What happened; a redemption lowers the balance, the others raise it", "load redemption return"),
    amount=Dollars("The amount, always positive"),
    order_id=Ref("ord_orders", "The order paid for", null="for a load"),
    recorded_at=Utc("When the balance changed"),
)

SEGMENT_SNAPSHOTS = table(
    "cust_segment_snapshots",
    "an account's marketing segment in a month in which it ordered",
    key="account_id month_start",
    recorded="computed_at",
    account_id=Ref("cust_accounts", "The account, with no regard to merges"),
    month_start=Date("The month's first day"),
    segment=Code("Its segment", "new returning occasional regular power"),
    orders_placed=Int("Orders placed on the month's business days, cancelled ones included"),
    computed_at=Utc("When the snapshot was taken, early in the next month"),
)

ATTRIBUTES = table(
    "cust_attributes",
    "an account's named attribute from a date, its value as text",
    key="account_id attribute recorded_at",
    recorded="recorded_at",
    account_id=Ref("cust_accounts", "The account"),
    attribute=Code("The attribute", "language birth_year leave_at_door"),
    value=Text("Its value, as the client sent it"),
    recorded_at=Utc("When it was set"),
)
