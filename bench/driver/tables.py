"""Results as Markdown tables, with each target met or missed."""

from results import Measurement, Results
from suite import ENGINES, GROUPS, WORKLOADS, Workload

FULL_REPEATS = 5
# libmay's peak memory may be this many times the peer's, plus so many megabytes.
MEMORY_FACTOR = 1.25
MEMORY_ALLOWANCE = 32

Row = dict[str, str]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(measurement: Measurement) -> str:
    if measurement.exhausted:
        return "out of memory"
    if not measurement.seconds:
        return f"> {measurement.limit} s"
    time, runs = measurement.time, len(measurement.seconds)
    text = f"{figure(time)} s" if time >= 1 else f"{figure(time * 1000)} ms"
    return text if runs >= FULL_REPEATS else f"{text} ({runs})"


def cost(measurement: Measurement) -> str:
    memory = f", {measurement.megabytes:,.0f} MB" if measurement.megabytes else ""
    return duration(measurement) + memory


def verdict(target: str, met: bool) -> str:
    return f"{target} {'met' if met else '**missed**'}"


def row(results: Results, workload: Workload, own: Measurement) -> Row:
    def beside(engine: str) -> Measurement | None:
        threads = own.threads if engine in workload.threaded else 1
        return results.series(workload.name, engine).get(threads)

    cells = {"workload": workload.name, "threads": str(own.threads)}
    cells[ENGINES[own.engine].title] = cost(own)
    verdicts = []
    megabytes = workload.megabytes
    serial = results.series(workload.name, own.engine).get(1)
    speedup = serial.time / own.time if serial and own.threads > 1 else None
    cells["speed-up"] = figure(speedup) if speedup else ""
    if workload.peer:
        peer = beside(workload.peer)
        cells[ENGINES[workload.peer].title] = cost(peer) if peer else "skipped"
        if peer:
            ratio = peer.time / own.time
            cells["ratio"] = f"{'' if peer.seconds else '> '}{figure(ratio)}"
            if target := workload.target(own.threads):
                verdicts.append(verdict(f"{target:g}×", ratio >= target))
            if workload.memory_like_peer and peer.megabytes:
                megabytes = MEMORY_FACTOR * peer.megabytes + MEMORY_ALLOWANCE
    if speedup and (target := workload.speedups.get(own.threads)):
        verdicts.append(verdict(f"speed-up {target:g}", speedup >= target))
    if megabytes and own.megabytes:
        verdicts.append(verdict(f"{megabytes:,.0f} MB", own.megabytes <= megabytes))
    if workload.seconds:
        verdicts.append(verdict(f"{workload.seconds * 1000:g} ms", own.time <= workload.seconds))
    for engine, target in workload.other_ratios.items():
        if other := beside(engine):
            name = f"{target:g}× {ENGINES[engine].title}"
            verdicts.append(verdict(name, other.time >= target * own.time))
    cells["targets"] = ", ".join(verdicts)
    for engine in workload.others:
        other = results.series(workload.name, engine).get(own.threads)
        cells[ENGINES[engine].title] = duration(other) if other else ""
    return cells


def rows(results: Results, workload: Workload) -> list[Row]:
    series = results.series(workload.name, workload.own)
    return [row(results, workload, own) for own in series.values()]


def table(lines: list[Row], *, aligned: bool = True) -> str:
    """Without the columns that are empty."""
    names = dict.fromkeys(name for line in lines for name in line)
    widths = {
        name: max(len(name), *(len(line.get(name, "")) for line in lines)) if aligned else 0
        for name in names
        if any(line.get(name) for line in lines)
    }
    heading = [
        {name: name for name in widths},
        {name: "-" * max(widths[name], 3) for name in widths},
    ]
    return "\n".join(
        "| " + " | ".join(line.get(name, "").ljust(width) for name, width in widths.items()) + " |"
        for line in heading + lines
    )


def group_table(results: Results, group: str) -> str:
    lines = [line for each in WORKLOADS if each.group == group for line in rows(results, each)]
    return table(lines) if lines else ""


def summary(results: Results) -> str:
    """The machine, the versions, and the workloads that miss a target."""
    versions = ", ".join(f"{ENGINES[name].title} {text}" for name, text in results.versions.items())
    missed = [
        each.name
        for each in WORKLOADS
        if any("missed" in line["targets"] for line in rows(results, each))
    ]
    losses = (
        f"A target is missed in: {', '.join(missed)}."
        if missed
        else "No measured target is missed."
    )
    return f"**{results.machine}**: {versions}. {losses}"


def summaries(machines: list[Results]) -> str:
    return "\n".join(f"- {summary(results)}" for results in machines)


def sections(machines: list[Results]) -> dict[str, str]:
    """The whole report: the tables of each group, and the summary."""
    texts = {"summary": summaries(machines)}
    for group in GROUPS:
        texts[group] = "\n\n".join(
            f"{results.machine}:\n\n{text}"
            for results in machines
            if (text := group_table(results, group))
        )
    return texts
