"""Runs the programs, one process for each measurement."""

import os
import platform
import re
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from results import BenchError, Measurement, Results, require_agreement
from suite import ENGINES, PYTHON_PREFIX, Workload

# Seconds for one run of libmay, or of a peer whose time is needed.
PATIENCE = 120


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def program(folder: Path, engine: str) -> list[str]:
    if package := ENGINES[engine].package:
        return [str(folder / "venv/bin/python"), str(Path(__file__).parents[1] / "python"), package]
    return [str(folder / "bench" / f"{engine}.bench")]


def is_present(folder: Path, engine: str) -> bool:
    path = program(folder, engine)[0]
    command, package = ENGINES[engine].command, ENGINES[engine].package
    if not Path(path).exists() or (command and not shutil.which(command)):
        return False
    trial = [path, "-c", f"import {package}"]
    return not package or subprocess.run(trial, capture_output=True, check=False).returncode == 0


@dataclass
class Runner:
    """Adds measurements to `results`."""

    folder: Path
    engines: list[str]
    threads: list[int]
    repeats: int
    budget: int
    limit: int
    results: Results

    def run(self, workload: Workload) -> None:
        if workload.name == "startup":
            self.results.measurements.append(self.start_up())
            return
        if workload.own not in self.engines:
            return
        for engine in (workload.own, workload.peer, *workload.others):
            if engine is None or engine not in self.engines:
                continue
            counts = self.threads if engine in workload.threaded else [1]
            modes = workload.modes if engine == workload.peer else ("",)
            for threads in counts:
                self.results.measurements.append(self.best(workload, engine, threads, modes))

    def best(
        self, workload: Workload, engine: str, threads: int, modes: tuple[str, ...]
    ) -> Measurement:
        """Tries each mode once, and measures the fastest."""
        needed = engine in (workload.own, *workload.other_ratios) or (
            engine == workload.peer and (threads == 1 or workload.target(threads) is not None)
        )
        limit = PATIENCE if needed else self.limit

        def measure(mode: str, repeats: int) -> Measurement:
            measurement = Measurement(workload.name, engine, threads, mode, limit)
            return self.execute(measurement, repeats, workload.own)

        if len(modes) == 1:
            return measure(modes[0], self.repeats)
        trial = min((measure(mode, 1) for mode in modes), key=lambda each: each.time)
        if self.repeats == 1 or 2 * trial.time > self.budget:
            return trial
        return measure(trial.mode, self.repeats)

    def execute(self, measurement: Measurement, repeats: int, own: str) -> Measurement:
        """Fills in the measurement, and compares its findings with the earlier ones of `own`."""
        command = program(self.folder, measurement.engine)
        command += [measurement.workload.removeprefix(PYTHON_PREFIX)]
        command += [f"-j{measurement.threads}", f"-r{repeats}", f"-l{measurement.limit}"]
        command += [f"-b{min(self.budget, measurement.limit)}"]
        command += [f"-m{measurement.mode}"] if measurement.mode else []
        # FORM sorts in files, and leaves them when it is stopped.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            done = subprocess.run(
                command, stdout=subprocess.PIPE, text=True, cwd=scratch, check=False
            )
        if done.stdout.endswith("exhausted memory\n") and measurement.limit != PATIENCE:
            measurement.exhausted = True
            return measurement
        stopped = done.returncode == -signal.SIGALRM and measurement.engine != own
        if done.returncode != 0 and not stopped:
            raise BenchError(f"{' '.join(command)} ended with status {done.returncode}")
        for line in done.stdout.splitlines():
            key, _, value = line.partition(" ")
            if key == "version":
                self.results.versions[measurement.engine] = value
            elif key == "seconds":
                measurement.seconds.append(float(value))
            elif key == "megabytes":
                measurement.megabytes = float(value)
            else:
                measurement.findings[key] = value
        if stopped and measurement.seconds:
            # Only a later repeat was too slow, so the first must do.
            measurement.seconds = []
            return self.execute(measurement, 1, own)
        for earlier in self.results.series(measurement.workload, own).values():
            require_agreement(earlier, measurement)
        return measurement

    def start_up(self) -> Measurement:
        measurement = Measurement("startup", "may", 1)
        for _ in range(self.repeats):
            start = time.perf_counter()
            printed = subprocess.check_output([self.folder / "may", "-e", "x+1"])
            measurement.seconds.append(time.perf_counter() - start)
            if printed != b"x + 1\n":
                raise BenchError(f"may -e 'x+1' printed {printed!r}")
        return measurement
