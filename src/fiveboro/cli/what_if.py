"""The command that runs the year again."""

from typing import Annotated

from typer import Option

from fiveboro.cli import options
from fiveboro.runtime.errors import UsageError
from fiveboro.warehouse.levers import LEVERS

# The first line keeps the list from being wrapped.
LEVERS_HELP = (
    "\b\nLevers:\n"
    + "\n".join(
        f"  {name} ({lever.unit}{', by ' * bool(lever.place)}{lever.place}): {lever.meaning}"
        for name, lever in LEVERS.items()
    )
    + (
        "\n\nA percentage is of what the company really did. A lever that goes by place can be set for one alone, as "
        "in boost_pay_queens=150, ad_spend_paid_social=0 or delivery_surcharge_bronx_north=100."
    )
)


def what_if(
    start: Annotated[str, Option("--from", metavar="DATE", help="The first business day that the changes reach.")],
    settings: Annotated[
        list[str] | None, Option("--set", metavar="LEVER=VALUE", help="A change. Repeat it for more.")
    ] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="The last day to run. By default 2024-12-31.")] = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    as_json: options.AsJson = False,
) -> None:
    """Run the year again from a date, with other levers.

    Example: fiveboro what-if --from 2024-10-01 --set service_fee_rate=1500
    """
    from fiveboro.generator.what_if.rerun import Rerun, as_rows
    from fiveboro.report.terminal.what_if import show_comparison
    from fiveboro.warehouse.storage.store import Store
    from fiveboro.warehouse.timeline import LAST_DAY, day_from

    changes: dict[str, int | str] = {}
    for setting in settings or ():
        lever, is_pair, value = setting.partition("=")
        if not is_pair or lever in changes:
            raise UsageError(f"{lever} is set twice." if is_pair else f"Write --set LEVER=VALUE, not {setting!r}.")
        changes[lever] = value
    first, last = day_from(start), day_from(until or LAST_DAY)
    months = Rerun(Store.open(warehouse), first, changes, last).months()
    if as_json:
        options.print_json(as_rows(months))
    else:
        show_comparison(months, first, last)
