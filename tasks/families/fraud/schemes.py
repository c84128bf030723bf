"""The schemes that can be asked about, what stopping an account saves, and how the reference and a novice judge."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scheme:
    """Stopping one of its accounts saves `dollars`: once, or for each of its `tally` in the weeks to come.

    `chance` is the reference's view that an account is guilty, and `times` how often it then expects to save.
    A guilty account with no `trace` has left nothing that could point to it.
    """

    area: str
    trouble: str
    who: str
    roles: tuple[str, ...]
    dollars: int
    saves: str
    rule_in_words: str
    rule: str
    trace: str
    chance: str
    tally: str | None = None
    times: str = "1"


SCHEMES = (
    Scheme(
        "growth",
        "Welcome discounts are costing more than they should.",
        "one of several that one person opened to take the welcome discount again and again, unless most of them "
        "referred each other, which is another scheme",
        ("promo_farm",),
        12,
        "once, even if it is dormant",
        "share two of a device, a card and an address with three others",
        "doubly_tied >= 3",
        "tied > 0",
        """CASE
            WHEN orders > 4 OR NOT is_new::BOOLEAN THEN 0
            WHEN brief_ties >= 3 AND doubly_tied >= 5 THEN 0.95
            WHEN tied_referrals > 0 THEN 0.05
            WHEN brief_ties >= 2 AND lasting_ties = 0 AND days_silent > 14 THEN 0.75
            WHEN brief_ties >= 2 * lasting_ties + 3 THEN 0.5
            ELSE 0 END""",
    ),
    Scheme(
        "accounting",
        "Refunds and credits are over budget.",
        "one that makes false complaints, alone or with a courier or a support agent",
        ("refund_abuser", "colluder", "agent_friend"),
        30,
        "for each false complaint that would have got it a refund or credit",
        "said three times or more, and for a quarter of their orders, that food was missing or never came",
        "loss_claims >= greatest(3, orders / 4)",
        "loss_claims + quality_claims > 0",
        """CASE
            WHEN quiet_credits >= 3 OR (partner_claims >= 1 AND tied = 1) THEN 0.8
            WHEN loss_claims - wrong_claims > 3.4 + 0.03 * orders AND loss_claims > 0.15 * orders THEN 0.9
            ELSE 0 END""",
        "false_claims_paid",
        "expected * (loss_claims + quality_claims + 0.5) / (orders + 2)",
    ),
    Scheme(
        "growth",
        "Referral rewards have outgrown real referrals.",
        "one of a ring of fake accounts that refer each other for the reward",
        ("referral_ring",),
        15,
        "once, even if it is dormant",
        "share a device, a card or an address with two accounts that they referred or were referred by",
        "tied_referrals >= 2",
        "tied + brief_referrals + was_referred > 0",
        """CASE
            WHEN orders > 5 OR NOT is_new::BOOLEAN THEN 0
            WHEN brief_referrals >= 2 THEN 0.8
            WHEN brief_referrals = 1 AND brief_ties >= 2 + 2 * lasting_ties THEN 0.6
            ELSE 0 END""",
    ),
    Scheme(
        "marketplace",
        "Some stores are buying their own rank.",
        "one that a store's people use to order from their own store",
        ("self_dealer",),
        8,
        "for each order that it would have completed there",
        "collected ten orders or more from one store",
        "top_store_pickups >= 10",
        "top_store_orders > 1",
        """CASE
            WHEN fellows_fives < 3 OR top_store_fives + fellows_fives < 0.28 * (top_store_orders + fellows_orders + 2)
                THEN 0
            WHEN same_card >= 2 OR fellow_patrons >= 2 THEN 0.95
            WHEN top_store_fives + fellows_fives > 0.74 * (top_store_orders + fellows_orders + 2) THEN 0.95
            ELSE 0 END""",
        "own_store_orders",
        "expected * top_store_orders / orders",
    ),
    Scheme(
        "finance",
        "Chargebacks are up.",
        "one that was opened to pay with a stolen card",
        ("stolen_card",),
        25,
        "once, even if it is dormant",
        "are new this year and had two chargebacks for fraud",
        "is_new = 1 AND disputes >= 2",
        "disputes + tied > 0 OR gate_score > 300",
        """CASE
            WHEN NOT is_new::BOOLEAN OR days_known - days_silent > 45 THEN 0
            WHEN disputes > 0 AND gate_score > 210 THEN 0.9
            WHEN disputes > 0 AND days_silent > 35 THEN 0.4
            WHEN gate_score > 290 AND same_device > 0 AND tied <= 2 THEN 0.3
            ELSE 0 END""",
    ),
    Scheme(
        "trust",
        "Customers are reporting orders that they never placed.",
        "one that a thief has taken over at some time this year, whoever has it now",
        ("takeover_victim",),
        20,
        "once, even if it is dormant",
        "are from before this year and had two chargebacks for fraud",
        "is_new = 0 AND disputes >= 2",
        "strange_orders + new_contacts > 0",
        "if(strange_orders > 0 AND strange_days <= 20 AND disputes > 0, 0.95, 0)",
    ),
)
