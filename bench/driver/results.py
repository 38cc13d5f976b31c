"""Measurements, their agreement, and their JSON files."""

import json
import math
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path


class BenchError(Exception):
    """A program failed, or two results differ."""


@dataclass
class Measurement:
    """One process. With no `seconds`, its first run was stopped at `limit` or `exhausted`."""

    workload: str
    engine: str
    threads: int
    mode: str = ""
    limit: int = 0
    exhausted: bool = False  # it ran out of memory
    seconds: list[float] = field(default_factory=list)
    megabytes: float | None = None
    findings: dict[str, str] = field(default_factory=dict)

    @property
    def time(self) -> float:
        """The median, or else the limit as a lower bound."""
        return statistics.median(self.seconds) if self.seconds else self.limit


def require_agreement(first: Measurement, second: Measurement) -> None:
    """Raises unless both found the same. A stopped run found nothing."""
    if not first.seconds or not second.seconds:
        return
    for key in first.findings.keys() | second.findings.keys():
        one, two = first.findings.get(key, "nan"), second.findings.get(key, "nan")
        if not (math.isclose(float(one), float(two)) if key == "float" else one == two):
            raise BenchError(
                f"{first.workload}: {key} is {one} by {first.engine} -j{first.threads}, "
                f"but {two} by {second.engine} -j{second.threads}"
            )


@dataclass
class Results:
    """All that was measured on one machine."""

    machine: str
    versions: dict[str, str] = field(default_factory=dict)
    measurements: list[Measurement] = field(default_factory=list)

    def series(self, workload: str, engine: str) -> dict[int, Measurement]:
        """By rising thread count. A later measurement replaces an earlier one."""
        found = [m for m in self.measurements if (m.workload, m.engine) == (workload, engine)]
        return {m.threads: m for m in sorted(found, key=lambda m: m.threads)}

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")


def load(paths: list[Path]) -> list[Results]:
    """Reads saved results, and joins those of the same machine."""
    machines: dict[str, Results] = {}
    for path in paths:
        saved = json.loads(path.read_text())
        results = machines.setdefault(saved["machine"], Results(saved["machine"]))
        results.versions.update(saved["versions"])
        results.measurements += [Measurement(**each) for each in saved["measurements"]]
    return list(machines.values())
