"""The levers that a re-run of the year can set. Each is also a parameter of the company's policies."""

import re
from typing import NamedTuple

from fiveboro.runtime.errors import UsageError


class Lever(NamedTuple):
    """One that is set by `place` also has a name for each, such as `boost_pay_queens`."""

    unit: str
    least: int
    most: int
    meaning: str
    place: str = ""

    def parsed(self, name: str, value: int | str) -> int:
        sign = "%?" if self.unit == "percent" else ""
        number = re.fullmatch(rf"\s*\+?(\d{{1,9}}|\d{{1,3}}(?:,\d{{3}}))(?:\.0*)?\s*{sign}\s*", str(value))
        if not number or not self.least <= (whole := int(number[1].replace(",", ""))) <= self.most:
            raise UsageError(
                f"{name} is in {self.unit}: a whole number from {self.least} to {self.most}, not {str(value)!r}."
            )
        return whole


LEVERS = {
    "service_fee_rate": Lever("basis points", 0, 5_000, "the service fee"),
    "member_service_fee_rate": Lever("basis points", 0, 5_000, "a member's service fee, never above the usual one"),
    "delivery_fee_base": Lever("cents", 0, 1_500, "the delivery fee up to 1 km"),
    "delivery_surcharge": Lever("cents", 0, 1_500, "added to the delivery fee", "territory"),
    "winback_offer": Lever("percent", 0, 300, "the win-back discount; 0 sends no offers"),
    "winback_silence": Lever("days", 7, 180, "how long an account is silent before it can get an offer"),
    "message_volume": Lever("percent", 0, 400, "the number of marketing messages"),
    "ad_spend": Lever("percent", 0, 400, "spend on acquisition", "channel"),
    "boost_pay": Lever("percent", 0, 400, "couriers' boosts", "borough"),
    "quest_bonus": Lever("percent", 0, 400, "the bonuses of quests", "borough"),
    "gate_score": Lever("points", 200, 1_000, "the risk score from which a checkout is blocked; 1000 blocks none"),
}
