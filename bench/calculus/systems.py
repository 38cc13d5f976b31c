"""The systems, as processes that answer one line at a time, within a limit of CPU time."""

import os
import re
import select
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from problems import Problem

WARM_UP = [Problem("x*sin(3*x)/7+1/(x^2+11)"), Problem("sin(7*x)/x", "0", 0, "7")]
START_SECONDS = 60.0
MAXIMA_NAMES = {
    "pi": "%pi",
    "I": "%i",
    "sign": "signum",
    "ceil": "ceiling",
    "lambertw": "lambert_w",
    "expint": "expintegral_e",
    "Ei": "expintegral_ei",
    "Si": "expintegral_si",
    "Ci": "expintegral_ci",
}


@dataclass
class Answer:
    """`text` is "failed" if there is none, and "none" for a limit that does not exist."""

    text: str
    seconds: float
    stopped: bool = False


class System:
    """A program that prints its version, and then talks as runner.c does."""

    def __init__(self, name: str, command: list[str]) -> None:
        self.name = name
        self.command = command
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.pending = b""
        self.version = self.greet()
        for problem in WARM_UP:
            self.exchange(problem, START_SECONDS)

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def greet(self) -> str:
        return self.read_line(START_SECONDS) or "?"

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def write_line(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())

    def read_line(self, deadline: float) -> str | None:
        """None if the process ends, or its CPU time passes the deadline."""
        assert self.process.stdout
        while b"\n" not in self.pending:
            if select.select([self.process.stdout], [], [], 0.05)[0]:
                chunk = os.read(self.process.stdout.fileno(), 1 << 16)
                if not chunk:
                    return None
                self.pending += chunk
            elif self.cpu_seconds() > deadline:
                return None
        line, _, self.pending = self.pending.partition(b"\n")
        return line.decode()

    def exchange(self, problem: Problem, limit: float) -> Answer | None:
        place = f"\t{problem.point}\t{problem.side}" if problem.point else ""
        deadline = self.cpu_seconds() + limit
        self.write_line(problem.expression + place)
        line = self.read_line(deadline)
        if line is None:
            return None
        seconds, text = line.split("\t")
        return Answer("failed" if re.search(r"integrate\(|limit\(", text) else text, float(seconds))

    def solve(self, problem: Problem, limit: float) -> Answer:
        answer = self.exchange(problem, limit)
        if answer is None:
            self.stop()
            self.start()
        return answer or Answer("failed", limit, stopped=True)


class Maxima(System):
    """Its own clock is too coarse, so its times include reading and printing."""

    def spell(self, text: str) -> str:
        return re.sub(r"[A-Za-z]+", lambda word: MAXIMA_NAMES.get(word[0], word[0]), text)

    def evaluate(self, text: str, deadline: float) -> str | None:
        self.write_line(f'printf(true, "~%@~a~%", string(errcatch({text})))$ ?finish\\-output()$')
        while (line := self.read_line(deadline)) is not None and not line.startswith("@"):
            pass
        return line and line[2:-1]

    def greet(self) -> str:
        # A question to the user becomes an error.
        self.write_line(':lisp (defun retrieve (message flag) (merror "question"))')
        self.write_line("assume(a > 0, b > 0, c > 0, n > 0, p > 0, q > 0, k > 0)$")
        return (self.evaluate("build_info()@version", START_SECONDS) or "?").strip('"')

    def exchange(self, problem: Problem, limit: float) -> Answer | None:
        call = f"integrate({self.spell(problem.expression)}, x)"
        if problem.point:
            point = "minf" if problem.point == "-inf" else self.spell(problem.point)
            side = ("", ", plus", ", minus")[problem.side]
            call = f"limit({self.spell(problem.expression)}, x, {point}{side})"
        start = self.cpu_seconds()
        text = self.evaluate(call, start + limit)
        if text is None:
            return None
        if text in ("und", "ind", "infinity"):
            text = "none"
        elif not text or "'" in text:
            text = "failed"
        for ours, theirs in {**MAXIMA_NAMES, "E": "%e", "(-inf)": "minf"}.items():
            text = re.sub(f"{theirs}\\b", ours, text)
        return Answer(text.replace("%gamma", "EulerGamma"), self.cpu_seconds() - start)


def sympy_command() -> list[str]:
    return [sys.executable, "-B", str(Path(__file__).with_name("sympy_runner.py"))]
