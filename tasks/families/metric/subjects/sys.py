"""The warehouse's own loads."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import WHOLE, Dimension, mean, total

LOADS = Subject(
    "loads",
    "trust",
    "sys_load_batches",
    "warehouse loads | file loads",
    "with a file date {}",
    "t.file_date",
    1_800,
    notes={"replays": "A replayed file counts each time."},
    terms=(
        total("rows_loaded", "t.row_count", "the rows loaded | the total row count", WHOLE),
        mean("avg_rows_loaded", "t.row_count", "the average rows per load | the mean row count"),
        Dimension("target_table", "t.target_table", "table loaded | target table"),
    ),
)

SUBJECTS = (LOADS,)
