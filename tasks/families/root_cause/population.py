"""A measure's units as arrays, with the conditions of the grammar worked out over them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fiveboro.sql.references import tables_named
from fiveboro.tasks.families.root_cause.causes import Condition
from fiveboro.tasks.families.root_cause.events import EVENTS, Event
from fiveboro.tasks.families.root_cause.evidence import Mask
from fiveboro.tasks.families.root_cause.histories import LOOK_BACKS, PATHS, History, Path, ages
from fiveboro.tasks.families.root_cause.question import Question
from fiveboro.tasks.families.root_cause.segments import Segment
from fiveboro.tasks.generated.family import Secret
from fiveboro.warehouse.sandbox.workshop import Workshop
from fiveboro.warehouse.timeline import FIRST_DAY

_NEVER = 10**12
_OTHER_LOOK_BACKS = np.geomspace(0.4, 2.5, 24)


def units_tables(question: Question, secret: Secret) -> str:
    """A unit turns out badly if its `luck` is under its `chance`: its stratum's share, until a cause raises it."""
    return (
        "DROP TABLE IF EXISTS units;\n"
        f"CREATE TABLE units AS SELECT *, {secret.about('luck').uniform('id')} AS luck FROM ({question.measure.sql});\n"
        "CREATE OR REPLACE TABLE strata AS SELECT stratum, count_if(is_bad) / count(*) AS chance FROM units GROUP BY 1"
    )


class Masks(Mapping[Condition, Mask]):
    """Each is worked out when it is wanted. A hundred that were held would take more memory than the units."""

    def __init__(self, makers: Mapping[Condition, Callable[[], Mask]]) -> None:
        self._makers = makers
        self._shares = {name: np.count_nonzero(mask) / len(mask) for name, mask in self.items()}

    def __getitem__(self, name: Condition) -> Mask:
        return self._makers[name]()

    def __iter__(self) -> Iterator[Condition]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def of_share(self, least: float, most: float) -> list[Condition]:
        return [name for name, share in self._shares.items() if least <= share <= most]


@dataclass(frozen=True)
class Histories:
    """Those of one path and event. `ages` has, for each test, the seconds since an event last passed it."""

    members: Masks
    ages: dict[str, NDArray[np.int64]]

    def near(self, history: History) -> Iterator[Mask]:
        """With another test or another look-back, and itself with one of those as well."""
        own = self.members[history]
        for other in self.members.values():
            yield from (other, other & own)
        for factor in _OTHER_LOOK_BACKS if history.hours else ():
            yield self.ages[history.test] <= 3600 * (history.hours or 0) * factor


class Population:
    def __init__(self, question: Question, secret: Secret, shop: Workshop) -> None:
        self._measure, self._shop = question.measure, shop
        shop.run(units_tables(question, secret))
        units = shop.rows(
            f"SELECT id, day - DATE '{FIRST_DAY}', chance, luck FROM units JOIN strata USING (stratum) ORDER BY id"
        )
        self.ids, self.days, self.chances, self.luck = (column.to_numpy() for column in units.columns)
        segments: dict[Condition, Callable[[], Mask]] = {}
        for dimension in (each for each in question.dimensions if self._is_untouched(each.sql)):
            values = shop.rows(f"{dimension.sql} ORDER BY u.id")["value"].combine_chunks().dictionary_encode()
            places = values.indices.fill_null(-1).cast("int16").to_numpy()
            for place, value in sorted(enumerate(values.dictionary.to_pylist()), key=lambda pair: pair[1]):
                segments[Segment(dimension, value)] = partial(np.equal, places, place)
        self.segments = Masks(segments)

    def sources(self, is_second_hand: bool) -> list[tuple[Path, Event]]:
        """Those that make a story that could be true."""
        mechanism = self._measure.mechanism
        paths = [path for path in PATHS if path.link in self._measure.links and path.party in mechanism.themes]
        paths = [
            path
            for path in paths
            if (path.link in mechanism.passed_on_by and path.hop if is_second_hand else not path.hop)
        ]
        events = [event for event in EVENTS if self._is_untouched(" ".join([event.table, *event.tests.values()]))]
        return [
            (path, event)
            for path in paths
            for event in events
            if path.party in event.parties and event.theme & mechanism.themes[path.party]
        ]

    def histories(self, path: Path, event: Event) -> Histories:
        tests = list(event.tests)
        found = self._shop.rows(f"{ages(path, event, self._shop.tables, tests)} ORDER BY u.id")
        latest = found["age"].fill_null(-1).to_numpy()
        since = {test: found[f"age_{place}"].fill_null(_NEVER).to_numpy() for place, test in enumerate(tests)}
        members: dict[Condition, Callable[[], Mask]] = {
            History(path, event, test, hours): (
                partial(np.equal, age, latest) if hours is None else partial(np.less_equal, age, 3600 * hours)
            )
            for test, age in since.items()
            for hours in (None, *LOOK_BACKS)
        }
        return Histories(Masks(members), since)

    def _is_untouched(self, sql: str) -> bool:
        """A condition cannot rest on what the task itself rewrites."""
        return not tables_named(sql, self._measure.rewrites)
