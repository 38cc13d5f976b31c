"""Runs libmay beside its peers, or writes saved results into the benchmarks page."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import page
import plot
import tables
from results import BenchError, Results, load
from runner import Runner, describe_machine, is_present
from suite import ENGINES, GROUPS, WORKLOADS

OWN = ["may", "may.py"]
PEERS = [name for name in ENGINES if name not in OWN]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return sorted({positive(each) for each in text.split(",")})


def read_options() -> argparse.Namespace:
    cores = len(os.sched_getaffinity(0))
    names = [*GROUPS, *(workload.name for workload in WORKLOADS)]
    parser = argparse.ArgumentParser(
        prog="bench/driver", description=__doc__, epilog=f"Names: {' '.join(names)}"
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="groups and workloads (default: all)")
    add("--threads", type=counts, default=sorted({1, cores}), help="such as 1,2,4")
    add("--peers", default=",".join(PEERS), help="none, or some of %(default)s")
    add("--repeats", type=positive, default=5, help="runs for a median (%(default)s)")
    add("--budget", type=positive, default=8, help="seconds for all repeats (%(default)s)")
    add("--limit", type=positive, default=3, help="seconds for a run with no target (%(default)s)")
    add("--programs", type=Path, default=Path(), help="the folder of may and bench/*.bench")
    add("--save", type=Path, metavar="JSON", help="save the results, after each workload")
    add("--load", type=Path, metavar="JSON", nargs="+", help="take saved results, and run nothing")
    add("--page", type=Path, help="fill this page's marked places, and scaling.svg beside it")
    options = parser.parse_intermixed_args()
    options.peers = [] if options.peers == "none" else options.peers.split(",")
    if unknown := (set(options.names) - set(names)) | (set(options.peers) - set(PEERS)):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    return options


def measure(options: argparse.Namespace) -> Results:
    folder = options.programs.resolve()
    engines = [name for name in OWN + options.peers if name == "may" or is_present(folder, name)]
    for name in OWN + options.peers:
        if name not in engines:
            print(f"{ENGINES[name].title} is absent: skipped")
    results = Results(describe_machine())
    runner = Runner(
        folder, engines, options.threads, options.repeats, options.budget, options.limit, results
    )
    for workload in WORKLOADS:
        if not options.names or {workload.name, workload.group} & set(options.names):
            start = time.monotonic()
            runner.run(workload)
            print(f"{workload.name}: took {time.monotonic() - start:.0f} s", file=sys.stderr)
            if options.save:
                results.save(options.save)
    return results


def write_page(path: Path, machines: list[Results]) -> None:
    path.write_text(page.renew(path.read_text(), machines))
    if picture := plot.scaling(machines):
        path.with_name("scaling.svg").write_text(picture)


def main() -> None:
    options = read_options()
    try:
        machines = load(options.load) if options.load else [measure(options)]
        if options.page:
            write_page(options.page, machines)
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
    texts = tables.sections(machines)
    for name in (*GROUPS, "summary"):
        if texts[name]:
            print(f"\n## {name}\n\n{texts[name]}")


if __name__ == "__main__":
    main()
