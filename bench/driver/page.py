"""The figures of the benchmarks page, which chooses the workloads that it shows.

A table between the marks has a row for each, which starts with its name and its description. The
other cells are written here, from the first machine that has measured all those rows.
"""

import re

import tables
from results import BenchError, Results
from suite import ENGINES, WORKLOADS, Workload

MARKED = re.compile(r"<!-- begin (figures|summary) -->(.*?)<!-- end \1 -->", re.DOTALL)
BY_NAME = {workload.name: workload for workload in WORKLOADS}


def figures(results: Results, workload: Workload) -> tables.Row:
    """Time, memory and target on one thread, and the times on the most threads."""
    rows = tables.rows(results, workload)
    engines = [ENGINES[name].title for name in (workload.own, workload.peer) if name]
    cells = {name: rows[0].get(name, "") for name in (*engines, "ratio")}
    target = workload.target(1)
    cells["target"] = f"{target:g}" if target else ""
    cells |= {ENGINES[name].title: rows[0][ENGINES[name].title] for name in workload.others}
    if len(rows) > 1:
        most = rows[-1]
        for name in (*engines, "ratio"):
            cells[f"{name} on {most['threads']}"] = most.get(name, "").split(", ")[0]
    return cells


def fill(text: str, machines: list[Results]) -> str:
    heading, _, *rows = [
        [cell.strip() for cell in line.split("|")[1:3]]
        for line in text.splitlines()
        if line.startswith("|")
    ]
    names = [name for name, _ in rows]
    for results in machines:
        if all(name in BY_NAME and results.series(name, BY_NAME[name].own) for name in names):
            lines = [dict(zip(heading, row)) | figures(results, BY_NAME[row[0]]) for row in rows]
            return f"{results.machine}:\n\n{tables.table(lines, aligned=False)}"
    raise BenchError(f"no one machine has measured {', '.join(names)}")


def renew(content: str, machines: list[Results]) -> str:
    def place(found: re.Match[str]) -> str:
        text = tables.summaries(machines) if found[1] == "summary" else fill(found[2], machines)
        return f"<!-- begin {found[1]} -->\n\n{text}\n\n<!-- end {found[1]} -->"

    return MARKED.sub(place, content)
