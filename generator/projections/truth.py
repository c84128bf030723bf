"""Truth frames that resolve a fact further, so that an oracle needs no lookup. Any other is its fact as it stands."""

from polars import col, when

from fiveboro.generator.engine.clock import MINUTE, business_day
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, attach, coded, in_force, joined, literal, place_in
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.world.care import labelled
from fiveboro.generator.world.gangs import SCHEMES
from fiveboro.generator.world.policies import policy


@projection
def truth_scenario_values(scenario: Scenario) -> Frame:
    return literal("name millionths", list(scenario.in_millionths().items()))


@projection
def truth_days(business_days: Frame, calendar: Frame) -> Frame:
    return attach(business_days, calendar, "day", "holiday")


@projection
def truth_accounts(accounts: Frame) -> Frame:
    is_merged = col.merged_into_id.is_not_null()
    return labelled(accounts, [*SCHEMES, "takeover_victim"]).with_columns(
        is_internal=col.account_type != "personal", merged_at=when(is_merged).then("stopped_at")
    )


@projection
def truth_addresses(addresses: Frame, zones: Frame) -> Frame:
    return attach(addresses, zones, "zone_id", "borough", "neighborhood")


@projection
def truth_stores(stores: Frame, cuisines: Frame) -> Frame:
    return attach(stores, cuisines, "cuisine_id", cuisine="name", cuisine_family="family")


@projection
def truth_store_cuisines(store_cuisines: Frame, cuisines: Frame) -> Frame:
    return attach(store_cuisines, cuisines, "cuisine_id", cuisine="name", cuisine_family="family")


@projection
def truth_store_locations(store_locations: Frame, zones: Frame) -> Frame:
    return attach(store_locations, zones, "zone_id", "borough", "neighborhood")


@projection
def truth_ownerships(ownerships: Frame, legal_entities: Frame) -> Frame:
    return attach(ownerships, legal_entities, "entity_id", "legal_name", "entity_type")


@projection
def truth_orders(
    orders: Frame, accounts: Frame, zones: Frame, territories: Frame, contracts: Frame, policies: Frame
) -> Frame:
    frame = attach(orders, accounts, "account_id", "customer_id", is_internal=col.account_type != "personal")
    frame = in_force(frame, contracts, "store_id", "day", "contract_id")
    frame = in_force(
        frame.with_columns(zone_id="store_zone_id"), territories, "zone_id", "day", store_territory="territory"
    )
    frame = attach(frame, zones, "zone_id", store_borough="borough")
    frame = attach(
        frame.with_columns(zone_id="dropoff_zone_id"),
        zones,
        "zone_id",
        dropoff_borough="borough",
        dropoff_neighborhood="neighborhood",
    )
    return frame.with_columns(business_date="day", is_late=col.seconds_late > policy(policies, "late_grace") * MINUTE)


@projection
def truth_lines(lines: Frame, items: Frame, item_prices: Frame, substitutions: Frame) -> Frame:
    frame = attach(lines, items, "item_id", "course", item="name")
    frame = in_force(frame, item_prices, "item_id", "day", "in_store_price_cents")
    return joined(
        frame,
        substitutions.select("line_id", "replacement_item_id", substitution="action", substituted_at="recorded_at"),
        "line_id",
    )


@projection
def truth_ratings(ratings: Frame, reviews: Frame) -> Frame:
    return joined(ratings, reviews.select("rating_id", "moderation", "written_at"), "rating_id")


@projection
def truth_item_tags(item_tags: Frame, dietary_tags: Frame) -> Frame:
    return attach(item_tags, dietary_tags, "tag_id", "tag_type", tag="name")


@projection
def truth_options(options: Frame, option_groups: Frame) -> Frame:
    return attach(options, option_groups, "option_group_id", option_group="name")


@projection
def truth_card_transactions(card_transactions: Frame, intents: Frame, movements: Frame, processors: Frame) -> Frame:
    card_transactions = ordered(card_transactions, "intent_id", "transaction_id")
    fees = movements.select("source_table", "row_id", "fee_cents", "batch_id")
    frame = joined(card_transactions, fees, "source_table", "row_id")
    frame = attach(frame, coded(processors, "platform"), "processor_id", processor="platform")
    frame = attach(frame, intents, "intent_id", "source_id", "method_id").with_columns(step=place_in("intent_id"))
    return frame.with_columns(occurred_at="at", business_date=business_day(col.at), refund_reason="reason")


@projection
def truth_disputes(decided_disputes: Frame, processors: Frame) -> Frame:
    return attach(decided_disputes, processors, "processor_id", processor="platform", fee_cents="dispute_fee_cents")


@projection
def truth_fee_rates(fee_rates: Frame, processors: Frame) -> Frame:
    return attach(fee_rates, processors, "processor_id", processor="platform")


@projection
def truth_settlement_batches(settlement_batches: Frame, processors: Frame) -> Frame:
    return attach(settlement_batches, processors, "processor_id", processor="platform")
