"""Couriers' pay."""

from fiveboro.warehouse.schema.table import Cents, Code, Date, Dollars, Int, Ref, Text, Utc, table

_COURIER = Ref("cour_couriers", "The courier")
_PERIOD = Ref("earn_pay_periods", "The pay period")

PAY_PERIODS = table(
    "earn_pay_periods",
    "a weekly pay period",
    key="pay_period_id",
    recorded="scheduled_on",
    pay_period_id=Int("The period, numbered in order"),
    starts_on=Date("Its first business day, a Monday"),
    ends_on=Date("Its last business day, a Sunday"),
    pay_date=Date("When its closing balances are due to be paid"),
    minimum_hourly_cents=Cents("The city's minimum pay for an hour"),
    scheduled_on=Date("When it was set up, two weeks ahead"),
)

RATE_CARDS = table(
    "earn_rate_cards",
    "pay rates for a territory from a date",
    key="rate_card_id",
    recorded="published_at",
    rate_card_id=Int("The card"),
    territory=Text("The territory of a trip's first pickup"),
    effective_from=Date("The first business day of trips at these rates"),
    per_trip_cents=Cents("Base pay for taking a trip"),
    per_delivery_cents=Cents("Base pay for each delivery on it"),
    per_km_cents=Cents("Base pay for a kilometre, pro rata"),
    free_wait_seconds=Int("The wait at stores that earns nothing extra"),
    per_wait_minute_cents=Cents("Pay for a minute of waiting beyond that, pro rata"),
    published_at=Utc("When couriers were told"),
)

LINES = table(
    "earn_lines",
    "an amount that a courier earned on a trip",
    key="line_id",
    recorded="earned_at",
    line_id=Int("The line"),
    courier_id=_COURIER,
    pay_period_id=Ref("earn_pay_periods", "The period in which it was posted, which may be after the trip's"),
    trip_id=Ref("dsp_trips", "The trip"),
    order_id=Ref("ord_orders", "The order that was tipped on", null="unless it is a tip or a change of one"),
    rate_card_id=Ref("earn_rate_cards", "The rates applied", null="unless it is base or wait pay"),
    line_type=Code("What it is for", "base boost wait tip tip_change correction"),
    amount_cents=Cents("The amount, negative if taken back; a change or a correction holds only the difference"),
    earned_at=Utc("When it was posted"),
)

QUESTS = table(
    "earn_quests",
    "a bonus offered to a borough's couriers",
    key="quest_id",
    recorded="announced_at",
    quest_id=Int("The quest"),
    pay_period_id=_PERIOD,
    borough_id=Ref("geo_boroughs", "The borough whose couriers may enrol"),
    name=Text("Its title in the app"),
    starts_on=Date("The first business day on which trips count"),
    ends_on=Date("The last"),
    target_trips=Int("The trips to finish"),
    bonus_cents=Cents("The bonus"),
    announced_at=Utc("When enrolment opened"),
)

QUEST_ENROLLMENTS = table(
    "earn_quest_enrollments",
    "a courier in a quest",
    key="enrollment_id",
    recorded="enrolled_at",
    enrollment_id=Int("The enrolment"),
    quest_id=Ref("earn_quests", "The quest"),
    courier_id=_COURIER,
    enrolled_at=Utc("When the courier opted in"),
)

QUEST_AWARDS = table(
    "earn_quest_awards",
    "a quest bonus earned",
    key="enrollment_id",
    recorded="awarded_at",
    enrollment_id=Ref("earn_quest_enrollments", "The enrolment"),
    trips_finished=Int("The courier's trips on the quest's days"),
    amount_cents=Cents("The bonus"),
    awarded_at=Utc("When it was credited, on the morning after the quest"),
)

TIME_SUMMARIES = table(
    "earn_time_summaries",
    "a courier's time online in a pay period",
    key="courier_id pay_period_id",
    recorded="computed_at",
    courier_id=_COURIER,
    pay_period_id=_PERIOD,
    days_worked=Int("Business days with time online"),
    trip_seconds=Int("Time on trips"),
    on_call_seconds=Int("Time waiting for a trip"),
    paused_seconds=Int("Time paused, which earns nothing"),
    computed_at=Utc("When it was totalled"),
)

MINIMUM_PAY_ADJUSTMENTS = table(
    "earn_minimum_pay_adjustments",
    "a top-up under the city's minimum pay rule",
    key="adjustment_id",
    recorded="credited_at",
    links={"courier_id pay_period_id": "earn_time_summaries"},
    adjustment_id=Int("The top-up"),
    courier_id=_COURIER,
    pay_period_id=Ref("earn_pay_periods", "The period whose pay it makes up"),
    requirement=Code("The test that it meets; a courier can get one of each", "individual fleet"),
    amount_cents=Cents("The amount"),
    credited_at=Utc("When it was credited, on the Monday after the period"),
)

STATEMENTS = table(
    "earn_statements",
    "a courier's statement for a pay period in which the balance moved",
    key="statement_id",
    recorded="issued_at",
    statement_id=Int("The statement"),
    courier_id=_COURIER,
    pay_period_id=_PERIOD,
    opening_balance=Dollars("What we owed at the end of the courier's previous statement"),
    trip_pay=Dollars("Base, boost and wait pay, and corrections"),
    tips=Dollars("Tips and their changes"),
    quest_bonuses=Dollars("Awards for the period's quests"),
    top_ups=Dollars("Minimum pay top-ups for the period"),
    paid_out=Dollars("The weekly payout sent during the period, as a positive number"),
    returned=Dollars("What the bank sent back during the period, as a positive number"),
    cashed_out=Dollars("Instant cash-outs before their fees, as a positive number"),
    closing_balance=Dollars("What we then owed, negative if the courier owed us"),
    issued_at=Utc("When it was issued"),
)

PAYOUTS = table(
    "earn_payouts",
    "a weekly transfer to a courier",
    key="payout_id",
    recorded="sent_at",
    payout_id=Int("The transfer"),
    statement_id=Ref("earn_statements", "The statement whose closing balance it pays"),
    courier_id=_COURIER,
    bank_account_id=Ref("cour_bank_accounts", "The account that it was sent to"),
    amount=Dollars("The amount"),
    sent_at=Utc("When it left our bank"),
)

INSTANT_CASHOUTS = table(
    "earn_instant_cashouts",
    "an early cash-out to a courier's debit card",
    key="cashout_id",
    recorded="requested_at",
    cashout_id=Int("The cash-out"),
    courier_id=_COURIER,
    amount=Dollars("What left the courier's balance, the fee included"),
    fee=Dollars("The part that we kept"),
    requested_at=Utc("When it was asked for and received"),
    settles_on=Date("The banking day on which it is due to leave our bank"),
)

PAYOUT_RETURNS = table(
    "earn_payout_returns",
    "a weekly transfer that the bank returned in full",
    key="payout_id",
    recorded="returned_at",
    payout_id=Ref("earn_payouts", "The transfer"),
    reason=Code("The receiving bank's reason", "account_closed account_frozen name_mismatch"),
    amount=Dollars("The amount, as a positive number"),
    returned_at=Utc("When it came back"),
)
