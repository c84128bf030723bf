"""People have the city's names, and live on its streets."""

import polars as pl
import pytest
from polars import col

from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON


@pytest.fixture(scope="module")
def table(small):
    store = Store.open(small)
    return lambda name: pl.read_parquet(store.files(store.manifest.tables[name], EXTRACTED_ON), hive_partitioning=False)


@pytest.fixture(scope="module")
def places(table):
    columns = ("street", "postal_code", "zone_id", "latitude", "longitude")
    frame = pl.concat(table(name)[columns] for name in ("cust_addresses", "mer_store_locations"))
    frame = frame.join(table("geo_zones")["zone_id", "neighborhood_id"], on="zone_id")
    frame = frame.join(table("geo_neighborhoods")["neighborhood_id", "borough_id"], on="neighborhood_id")
    frame = frame.join(table("geo_boroughs").select("borough_id", borough="name"), on="borough_id")
    return frame.with_columns(road=col.street.str.replace(r"^\S+ ", ""))


def test_each_neighbourhood_has_streets_of_its_own(places, table):
    assert places["road"].n_unique() > 500
    assert places.group_by("borough", "road").agg(col.neighborhood_id.n_unique())["neighborhood_id"].max() <= 7
    assert places["zone_id"].n_unique() == len(table("geo_zones"))


def test_only_queens_hyphenates_house_numbers(places):
    assert (places["street"].str.contains(r"^\d+-\d\d ") == (places["borough"] == "Queens")).all()


def test_an_address_is_one_place_whoever_gives_it(places):
    sites = places.group_by("borough", "street").agg(
        rows=pl.len(), spots=pl.struct("postal_code", "zone_id", "latitude", "longitude").n_unique()
    )
    assert (sites["rows"] > 1).sum() > 500
    assert sites["spots"].max() == 1


@pytest.mark.parametrize("pattern", ["[áéíóñ]", "'", "-", "^[a-z]", "^[A-Z]{3}", " $", r"^[A-Z]\.?$", "^(Chen|Cohen)$"])
def test_surnames_are_of_many_kinds_and_typed_in_many_ways(table, pattern):
    assert 0.005 < table("cust_accounts")["last_name"].str.contains(pattern).mean() < 0.25


def test_a_few_customers_give_no_surname(table):
    assert 0.02 < table("cust_accounts")["last_name"].is_null().mean() < 0.1


def test_given_names_go_with_surnames(table):
    surnames = table("cust_accounts").filter(col.first_name.is_in(["Wei", "Jing", "Ying", "Yan"]))["last_name"]
    assert surnames.is_in(["Chen", "Lin", "Li", "Wang", "Zhang", "Liu", "Huang", "Wu", "Wong"]).mean() > 0.2


def test_mailboxes_made_from_names_are_plain(table):
    emails = [
        table("cust_contact_points").filter(channel="email")["value"],
        table("hr_employees")["work_email"],
        table("corp_companies")["billing_email"],
    ]
    for column in emails:
        assert column.filter(~column.str.contains(r"^[A-Za-z0-9._+-]+@[a-z0-9.-]+$")).to_list() == []
