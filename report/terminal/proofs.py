"""What checking a warehouse found, and how that stands beside the published record."""

from collections.abc import Mapping

from fiveboro.report.terminal.printing import say
from fiveboro.tasks.evidence.proof import OTHER_TRUTH
from fiveboro.warehouse.storage.manifest import TRUTH
from fiveboro.warehouse.storage.store import Store, generate_command
from fiveboro.warehouse.verification.verify import FILE_CHECKS


def show_failures(failed: Mapping[str, str], store: Store) -> None:
    for name, detail in failed.items():
        say(f"FAILED {name}", "red")
        say(f"    {detail}")
    if not failed.keys().isdisjoint(FILE_CHECKS.values()):
        say(f"To mend the files: {generate_command(store.folder)}")


def show_checks_published(published: Mapping[str, bool | None], store: Store) -> None:
    if not published:
        say("No published record has this warehouse's fingerprint. The records are of seed 1, from small up.")
    elif published[FILE_CHECKS[TRUTH]] is False:
        say(OTHER_TRUTH, "red")
    elif False in published.values():
        say("These files match the published ones, but a check that passed on those has failed here.", "red")
    else:
        same = sum(map(bool, published.values()))
        say(f"This copy matches the published {store.manifest.scale}, on which {same} of these checks are on record.")


def show_keys_published(published: Mapping[str, bool | None], store: Store) -> None:
    if same := sum(map(bool, published.values())):
        say(f"The published record of {store.manifest.scale} has the same answer for {same} of these keys.")
