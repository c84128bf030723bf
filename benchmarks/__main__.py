"""Runs the parts that are named, or all but the longest. Nothing else should be using the machine."""

import argparse
from pathlib import Path

from benchmarks import at_scale, comparing, first_run, generated, generation, grading, proxy, rewards, what_if

USUAL = {
    "compare": comparing.beside_sets,
    "tpchgen": generation.beside_tpchgen,
    "workers": generation.two_workers,
    "what-if": what_if.beside_generate,
    "large": generation.ten_times,
    "grading": grading.beside_duckdb,
    "rewards": rewards.beside_duckdb,
    "proxy": proxy.beside_execution,
    "making": generated.making,
}
PARTS = USUAL | {
    "first-run": first_run.make_grade,
    "leaks": rewards.leaks,
    "validity": generated.validity,
    "large-verify": at_scale.verify_large,
    "large-keys": at_scale.keys_of_large,
    "large-answers": at_scale.answers,
    "large-generated": at_scale.generated,
    "full": at_scale.build_full,
    "full-verify": at_scale.verify_full,
    "full-keys": at_scale.keys_of_full,
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--data", type=Path, default=Path("data/bench"), help="where to build, replacing what is there")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
arguments.data.mkdir(parents=True, exist_ok=True)
for part in arguments.parts or USUAL:
    for figure in PARTS[part](arguments.data):
        print(figure, flush=True)
