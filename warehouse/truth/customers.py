"""Accounts, what they order with and what they hold."""

from fiveboro.warehouse.schema.table import Cents, Code, Date, Flag, Int, Text, Utc, table

ACCOUNTS = table(
    "accounts",
    "an account",
    key="account_id",
    recorded="opened_at",
    account_id=Int("The account"),
    opened_at=Utc("When it was opened"),
    opened_day=Date("The business day on which it was opened"),
    is_internal=Flag("Whether it is a staff or test account"),
    signup_channel=Text("How its holder found us"),
    referrer_id=Int("The account that referred it", null="if none did"),
    merged_into_id=Int("The account that it was merged straight into", null="if it was not", known_at="merged_at"),
    merged_at=Utc("When it was merged", null="if it was not", known_at="merged_at"),
    customer_id=Int("The account at the end of its chain of merges, with every merge up to the extract"),
    role=Text("A label for testing rules, never for applying them: the scheme or look-alike that it is part of"),
    group_id=Int("A label, like `role`: the first account of its group"),
    care_pct=Int(
        "A label, like `role`: how careful its gang or its thief is, from 0 for clumsy to 100 for clean",
        null="outside a scheme",
    ),
    wary_from=Date(
        "A label, like `role`: the day on which its gang changed habits after an enforcement", null="if it never did"
    ),
)

ACCOUNT_STATUSES = table(
    "account_statuses",
    "a change of an account's status",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The change"),
    account_id=Int("The account"),
    status=Code("Its status from then on", "active suspended closed merged"),
    occurred_at=Utc("When it changed"),
)

ADDRESSES = table(
    "addresses",
    "a saved address",
    key="address_id",
    recorded="added_at",
    address_id=Int("The address"),
    account_id=Int("The account"),
    label=Code("Its label", "home work other"),
    street=Text("The house number and street"),
    unit=Text("The apartment or floor", null="for a house"),
    postal_code=Text("The ZIP code"),
    zone_id=Int("Its zone"),
    neighborhood=Text("Its neighbourhood"),
    borough=Text("Its borough"),
    added_at=Utc("When it was saved"),
)

DEVICE_LINKS = table(
    "device_links",
    "an account on a device",
    key="account_id device_id",
    recorded="added_at",
    account_id=Int("The account"),
    device_id=Int("The device"),
    platform=Code("The device's platform", "ios android web"),
    added_at=Utc("When the account first signed in on it"),
)

CARDS = table(
    "cards",
    "a card saved on an account",
    key="method_id",
    recorded="added_at",
    method_id=Int("The saved method"),
    account_id=Int("The account"),
    fingerprint=Text("The physical card, on whichever account"),
    card_type=Code("Its type", "credit debit prepaid premium"),
    network=Text("Its network"),
    added_at=Utc("When it was saved"),
)

CONSENTS = table(
    "consents",
    "a marketing consent given or withdrawn",
    key="consent_id",
    recorded="recorded_at",
    consent_id=Int("The choice"),
    account_id=Int("The account"),
    channel=Code("The channel", "email push sms"),
    is_granted=Flag("True if given"),
    recorded_at=Utc("When it was made"),
)

WALLET_ENTRIES = table(
    "wallet_entries",
    "a change in a wallet's balance",
    key="entry_id",
    recorded="recorded_at",
    entry_id=Int("The entry"),
    account_id=Int("The wallet's account"),
    entry_type=Code("What happened", "support_credit referral_reward spend return expiry"),
    amount_cents=Cents("The signed change"),
    order_id=Int("The order; for a reward it is the referred account's", null="for an expiry"),
    recorded_at=Utc("When it was booked"),
)

GIFT_CARD_ENTRIES = table(
    "gift_card_entries",
    "a change in a gift card's balance; a card has one load, at its sale",
    key="entry_id",
    recorded="recorded_at",
    entry_id=Int("The entry"),
    gift_card_id=Int("The card"),
    entry_type=Code("What happened", "load redemption return"),
    amount_cents=Cents("The amount, always positive"),
    order_id=Int("The order", null="for a load"),
    recorded_at=Utc("When it was booked"),
)

CONTACT_POINTS = table(
    "contact_points",
    "an email address or phone number given",
    key="contact_point_id",
    recorded="recorded_at",
    contact_point_id=Int("The contact point"),
    account_id=Int("The account"),
    channel=Code("Its kind", "email phone"),
    recorded_at=Utc("When it was given; the first two come with the account"),
)

ATTRIBUTES = table(
    "account_attributes",
    "an account's attribute from an instant",
    key="account_id attribute recorded_at",
    recorded="recorded_at",
    account_id=Int("The account"),
    attribute=Code("The attribute", "language birth_year leave_at_door"),
    value=Text("Its value, as the client sent it"),
    recorded_at=Utc("When it was set"),
)

GIFT_CARDS = table(
    "gift_cards",
    "a gift card sold",
    key="gift_card_id",
    recorded="sold_at",
    gift_card_id=Int("The card"),
    account_id=Int("The buyer"),
    face_cents=Cents("Its value"),
    sold_at=Utc("When it was sold"),
)
