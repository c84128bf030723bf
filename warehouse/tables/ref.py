"""Reference data."""

from fiveboro.warehouse.schema.table import Code, Date, Flag, Int, Ref, Text, Utc, table

FISCAL_PERIODS = table(
    "ref_fiscal_periods",
    "an accounting period",
    key="period_id",
    recorded=None,
    period_id=Int("The period, as YYYYMM"),
    period_name=Text("Its name in the ledger, such as 'MAR-24'"),
    fiscal_year=Int("The fiscal year, which is the calendar year"),
    fiscal_quarter=Int("The quarter, from 1 to 4"),
    starts_on=Date("Its first day"),
    ends_on=Date("Its last day"),
)

CALENDAR_DAYS = table(
    "ref_calendar_days",
    "a calendar day, with its fiscal period and week",
    key="calendar_date",
    recorded=None,
    calendar_date=Date("The day"),
    period_id=Ref("ref_fiscal_periods", "Its accounting period"),
    week_starts_on=Date("The Monday of its week"),
    iso_weekday=Int("1 for Monday to 7 for Sunday"),
    day_name=Text("The weekday in English"),
    is_banking_day=Flag("Whether banks settle on it"),
)

HOLIDAYS = table(
    "ref_holidays",
    "a holiday",
    key="holiday_date",
    recorded=None,
    links={"holiday_date": "ref_calendar_days"},
    holiday_date=Date("The day"),
    name=Text("The holiday's name"),
    is_bank_holiday=Flag("Whether banks close"),
)

CODE_SETS = table(
    "ref_code_sets",
    "a family of status or reason codes",
    key="code_set",
    recorded=None,
    code_set=Text("The family's name"),
    description=Text("What its codes record"),
    owner=Text("The team that maintains it"),
)

CODES = table(
    "ref_codes",
    "a code and its meaning, from a date",
    key="code_set code effective_from",
    recorded="effective_from",
    links={"code_set": "ref_code_sets"},
    code_set=Text("The code's family"),
    code=Text("The code as source systems record it"),
    effective_from=Date("The first business day on which the code has this meaning"),
    meaning=Text("The stable name of what the code stands for"),
    category=Text("The group that the meaning is reported under"),
)

CUISINES = table(
    "ref_cuisines",
    "a cuisine, in a two-level tree",
    key="cuisine_id",
    recorded=None,
    cuisine_id=Int("The cuisine"),
    name=Text("Its name"),
    parent_cuisine_id=Ref("ref_cuisines", "The family that it belongs to", null="for a family"),
)

DIETARY_TAGS = table(
    "ref_dietary_tags",
    "a dietary or allergen tag",
    key="tag_id",
    recorded=None,
    tag_id=Int("The tag"),
    name=Text("Its name"),
    tag_type=Code("Whether it names a diet that the item suits or an allergen that it holds", "diet allergen"),
)

BANKS = table(
    "ref_banks",
    "a bank, by routing number",
    key="routing_number",
    recorded=None,
    routing_number=Text("The nine-digit routing number"),
    name=Text("The bank's name"),
    bank_type=Code("The kind of institution", "national regional credit_union online"),
    state=Text("The state of its head office"),
)

APP_RELEASES = table(
    "ref_app_releases",
    "an app version on a platform",
    key="release_id",
    recorded="released_at",
    release_id=Int("The release"),
    platform=Code("The platform", "ios android web"),
    version=Text("The version, as major.minor.patch"),
    released_at=Utc("When it shipped"),
)

POLICY_PARAMETERS = table(
    "ref_policy_parameters",
    "a business parameter's value from a date",
    key="parameter effective_from",
    recorded="effective_from",
    parameter=Text("The parameter's name"),
    effective_from=Date("The first business day on which the value holds"),
    value=Int("The value, in its unit"),
    unit=Code("The value's unit", "cents basis_points percent points minutes days"),
    description=Text("What the parameter governs"),
)
