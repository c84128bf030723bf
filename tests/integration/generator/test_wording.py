"""Reviews, support messages and searches are varied, and what they say is true."""

import re

import polars as pl
import pytest
from polars import col

from fiveboro.generator.world.city import catalog
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.truth_view import Truth

MENUS = catalog("cuisines")
DISHES = {
    entry.split("|")[0].lower()
    for cuisine in MENUS["cuisines"]
    for entry in (*cuisine["main"], *cuisine["side"], *cuisine["dessert"], *cuisine.get("drink", ()), *MENUS["drinks"])
}
ANY_DISH = rf"\b({'|'.join(map(re.escape, sorted(DISHES, key=len, reverse=True)))})\b"
MINUTES_LATE = col.text.str.extract(r"(\d+) min\w* late").cast(pl.Int64)
SECONDS_LATE = (col.completed_at - col.promised_at).dt.total_seconds()
AMOUNT = col.text.str.extract(r"\$(\d+\.\d\d)").str.replace(".", "", literal=True).cast(pl.Int64)


@pytest.fixture(scope="module")
def table(small):
    store = Store.open(small)
    return lambda name: pl.read_parquet(store.files(store.manifest.tables[name], EXTRACTED_ON), hive_partitioning=False)


@pytest.fixture(scope="module")
def truth(small):
    frames = Truth(Store.open(small), EXTRACTED_ON)
    return lambda name: frames[name].collect()


@pytest.fixture(scope="module")
def orders(table, truth):
    brands = table("mer_stores").join(table("mer_brands"), on="brand_id").select("store_id", brand="name_right")
    return truth("orders").join(brands, on="store_id").join(truth("accounts")["account_id", "role"], on="account_id")


@pytest.fixture(scope="module")
def reviews(table, truth, orders):
    frame = table("ord_reviews").select("rating_id", "body").join(truth("ratings"), on="rating_id")
    complaints = truth("support_tickets").drop_nulls("remedy")["order_id", "topic", "amount_cents", "settled_at"]
    return readable(frame.join(orders, on="order_id").join(complaints, on="order_id", how="left"))


@pytest.fixture(scope="module")
def messages(table, truth, orders):
    frame = table("sup_messages").join(truth("support_tickets"), on="ticket_id").join(orders, on="order_id")
    return readable(frame).with_columns(turn=col.message_id.rank("ordinal").over("ticket_id", "sender"))


def readable(frame):
    """In lower case, and without the store's name, which may hold a dish's."""
    parts = []
    for (brand,), rows in frame.group_by("brand"):
        name = re.escape(brand.lower()).replace("'", "'?")
        parts.append(rows.with_columns(text=col.body.str.to_lowercase().str.replace_all(name, "the store")))
    return pl.concat(parts)


def dishes_named(frame):
    return frame.with_columns(dish=col.text.str.extract_all(ANY_DISH)).explode("dish").drop_nulls("dish")


def saying(frame, pattern):
    found = frame.filter(col.text.str.contains(pattern))
    assert len(found) >= 20
    return found


def test_most_reviews_and_requests_are_unlike_any_other(reviews, messages):
    assert reviews["body"].n_unique() > 0.8 * len(reviews)
    requests = messages.filter(sender="requester", turn=1)["body"]
    assert requests.n_unique() > 0.7 * len(requests)
    lengths = reviews["body"].str.len_chars()
    assert lengths.quantile(0.95) > 4 * lengths.quantile(0.05)
    assert 0.2 < (reviews["body"] == reviews["body"].str.to_lowercase()).mean() < 0.6


def test_a_dish_that_a_review_names_was_ordered_or_sent_instead(reviews, truth, table):
    items, lines = table("menu_items").select("item_id", dish=col.name.str.to_lowercase()), truth("lines")
    had = pl.concat([lines["order_id", "item_id"], lines.select("order_id", item_id="replacement_item_id")])
    named = dishes_named(reviews)
    assert named["rating_id"].n_unique() > 0.6 * len(reviews)
    assert named.join(had.join(items, on="item_id"), on=["order_id", "dish"], how="anti")["body"].to_list() == []


def test_a_complaint_names_the_lines_on_its_ticket(messages, truth, table):
    faulty = table("sup_ticket_items").join(truth("lines"), on="line_id")
    faulty = faulty.select("ticket_id", dish=col.item.str.to_lowercase())
    requests = messages.filter(sender="requester", turn=1).join(faulty, on="ticket_id", how="semi")
    named = dishes_named(requests)
    assert named["ticket_id"].n_unique() > 0.9 * len(requests)
    assert named.join(faulty, on=["ticket_id", "dish"], how="anti")["body"].to_list() == []


def test_what_is_called_late_was_late_by_as_much(reviews, messages):
    for frame in (reviews, messages):
        assert saying(frame, r"\blate\b").select((SECONDS_LATE > 0).all()).item()
        assert saying(frame, r"\d min\w* late").select((MINUTES_LATE == SECONDS_LATE // 60).all()).item()
    assert saying(reviews, r"\d min\w* early").select((SECONDS_LATE < 0).all()).item()


def test_a_remedy_is_told_with_its_amount_and_not_before_it_is_granted(reviews, messages):
    told = saying(reviews.filter(~col.text.str.contains(r"\$.*\$")), r"refunded \$|\$\S+ (credit|refund)")
    assert told.select((AMOUNT.eq(col.amount_cents) & (col.settled_at < col.written_at)).all(ignore_nulls=False)).item()
    answers = messages.drop_nulls("amount_cents").filter(sender="agent", turn=2)
    assert len(answers) > 1_000
    assert answers.select(AMOUNT.eq(col.amount_cents).all(ignore_nulls=False)).item()


def test_reviews_tell_of_the_weather_the_way_of_collection_and_earlier_orders(reviews, orders, table):
    days = reviews.join(table("geo_weather_days"), left_on="business_date", right_on="weather_date")
    assert (saying(days, r"the rain\b|pouring|raining")["precipitation_in"] > 0).all()
    assert saying(reviews, r"pickup|picking up")["is_pickup"].all()
    assert not saying(reviews, r"courier|delivery")["is_pickup"].any()
    nth = col.order_id.rank("ordinal")
    counts = orders.select("order_id", ever=nth.over("account_id"), here=nth.over("account_id", "store_id"))
    counted = reviews.join(counts, on="order_id")
    assert (saying(counted, "here before|repeat customer")["here"] > 1).all()
    assert (saying(counted, "first order on this app|first time using")["ever"] == 1).all()


def test_stores_that_are_told_of_sloppy_packing_get_more_orders_wrong(reviews, orders, truth):
    wrong = truth("support_tickets").filter(col.topic.is_in(["missing_item", "wrong_item"]))["order_id"]

    def rate_where_reviews_say(pattern):
        served = orders.join(saying(reviews, pattern), on="store_id", how="semi")
        return served["order_id"].is_in(wrong.implode()).mean()

    assert rate_where_reviews_say("sloppy|thrown in the bag") > 2 * rate_where_reviews_say("neatly packed|tidy pack")


@pytest.mark.parametrize("topic", ["missing_item", "never_arrived"])
def test_liars_use_the_words_that_honest_people_do(messages, topic):
    requests = messages.filter(sender="requester", turn=1, topic=topic)
    words = requests.select(
        "account_id", lies=col.role.is_in(["refund_abuser", "colluder"]), word=col.text.str.extract_all("[a-z]+")
    )
    uses = words.explode("word").unique().group_by("word").agg(liars=col.lies.sum(), honest=(~col.lies).sum())
    common = uses.filter(col.liars >= 8)
    assert len(common) > 5
    assert common.filter(honest=0)["word"].to_list() == []


def test_searches_have_a_head_and_a_long_tail(table):
    queries = table("app_searches")["query"]
    counts = queries.value_counts(sort=True)["count"]
    assert len(counts) > 10_000
    assert 0.1 < counts.head(20).sum() / len(queries) < 0.5
    for pattern in ("^[A-Z]", " $", "^vegan ", " near me$", "^piz[^z]"):
        assert queries.str.contains(pattern).sum() > 20, pattern


def test_results_suit_the_search(table):
    searches = table("app_searches").with_columns(term=col.query.str.to_lowercase().str.strip_chars())
    results, items = table("app_search_results"), table("menu_items").join(table("menu_sections"), on="section_id")
    brands = table("mer_brands").select("brand_id", term=col.name.str.to_lowercase())
    tops = results.filter(rank=1).join(table("mer_stores"), on="store_id").join(brands, on="brand_id")
    by_name = searches.join(brands, on="term", how="semi").join(tops, on="search_id", how="left")
    assert len(by_name) > 0.04 * len(searches)
    assert by_name["term"].eq_missing(by_name["term_right"]).mean() > 0.995

    by_dish = searches.filter(col.term.is_in(DISHES))
    served = items.select("store_id", term=col.name.str.to_lowercase())
    found = by_dish.join(results, on="search_id").join(served, on=["store_id", "term"])
    assert found["search_id"].n_unique() > 0.8 * len(by_dish)
