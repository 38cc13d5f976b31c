"""Times compiled evaluators beside FORM's optimiser and the C compiler; see doc/evaluators.md."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

Job = tuple[str, list[str]]  # the expressions, and their variables

FORM_PROGRAM = """\
#-
Symbols {variables};
ExtraSymbols, array, w;
Local R = {text};
.sort
Format C;
Format {level}, stats = on;
#reset timer
#optimize R
#write "seconds `timer_'e-3"
#write <body.c> "lanes_t w[`optimmaxvar_' + 1];\\n%O"
#write <body.c> "const lanes_t value = %e", R
.end
"""

MANY_POINTS = """\
#include <stddef.h>
typedef double lanes_t __attribute__((vector_size(8 * {lanes}), aligned(8)));
#define pow(x, n) ({{ lanes_t p = (x); for (int k = 1; k < (n); k++) p *= (x); p; }})
void peer(double *const *out, const double *const *in, size_t points)
{{
    for (size_t i = 0; i < points; i += {lanes}) {{
        {loads}
        {body}
        *(lanes_t *)(out[0] + i) = value;
    }}
}}
"""


def resultant(m: int, n: int) -> Job:
    """The resultant of polynomials of these degrees whose coefficients are all symbols."""
    sides = [[f"{letter}{k}" for k in range(d + 1)] for letter, d in (("a", m), ("b", n))]
    f, g = (" + ".join(f"{c}*x^{k}" for k, c in enumerate(side)) for side in sides)
    return f"expand(resultant({f}, {g}, x))", sides[0] + sides[1]


def lorenz(n: int) -> Job:
    """The right side of Lorenz's model of 1996, and below it the Jacobian."""
    x = [f"x{k}" for k in range(n)]
    f = ", ".join(f"({x[(k + 1) % n]} - {x[k - 2]})*{x[k - 1]} - {x[k]} + 8" for k in range(n))
    return f"concat([[{f}]], jacobian([{f}], [{', '.join(x)}]))", x


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


class Bench:
    def __init__(self, programs: str, folder: str) -> None:
        self.runner = Path(programs, "bench", "evaluators.bench").resolve()
        self.folder = Path(folder)

    def may(self, job: Job, *mode: str | Path) -> str:
        return output_of(self.runner, *mode, job[0], f"[{', '.join(job[1])}]")

    def figures(self, job: Job, *mode: str | Path) -> list[float]:
        return [float(word) for word in self.may(job, *mode).split()]

    def form(self, job: Job, level: str) -> tuple[int, float]:
        """FORM's count of operations and its seconds. Its code is left in body.c."""
        text = self.may(job, "text").replace(" + ", "\n  + ").replace(" - ", "\n  - ")
        program = FORM_PROGRAM.format(variables=", ".join(job[1]), text=text, level=level)
        (self.folder / "job.frm").write_text(program)
        log = output_of("form", "-q", "job.frm", folder=self.folder)
        operations = re.findall(r"optimized.*: *(\d+)", log)[0]
        return int(operations), float(re.findall(r"seconds (\S+)", log)[0])

    def library(self, name: str, source: str) -> Path:
        (self.folder / f"{name}.c").write_text(source)
        compiler = shlex.split(os.environ.get("CC", "gcc"))
        flags = ["-O2", "-march=native", "-shared", "-fPIC"]
        output_of(*compiler, *flags, f"{name}.c", "-o", f"{name}.so", folder=self.folder)
        return self.folder.resolve() / f"{name}.so"

    def operations(self, degrees: tuple[int, int]) -> None:
        job = resultant(*degrees)
        ours = self.figures(job, "count")
        for i, (name, level) in enumerate((("quick", "O2"), ("thorough", "O4"))):
            count, seconds = self.form(job, level)
            print(
                f"resultant {degrees}, {name}: {ours[2 * i]:.0f} operations in "
                f"{ours[2 * i + 1]:.3g} s; FORM {level}: {count} in {seconds:.3g} s"
            )

    def points(self, degrees: tuple[int, int]) -> None:
        job = resultant(*degrees)
        self.form(job, "O4")
        body = (self.folder / "body.c").read_text()
        loads = "".join(
            f"const lanes_t {name} = *(const lanes_t *)(in[{k}] + i);\n"
            for k, name in enumerate(job[1])
        )
        for lanes in (4, 8):
            source = MANY_POINTS.format(lanes=lanes, loads=loads, body=body)
            library = self.library(f"lanes{lanes}", source)
            quick, thorough, peer = (1e9 * t for t in self.figures(job, "run", library))
            print(
                f"resultant {degrees}, a point of many: {quick:.0f} ns, thorough {thorough:.0f} ns;"
                f" FORM O4's code in {lanes} lanes: {peer:.0f} ns"
            )

    def call(self, size: int) -> None:
        job = lorenz(size)
        library = self.library("call", self.may(job, "ccode"))
        compiling, ours, peer = self.figures(job, "call", library)
        print(
            f"Lorenz-96 in {size} variables, a call: {1e9 * ours:.0f} ns, compiled in "
            f"{1e3 * compiling:.2g} ms; ccode's function: {1e9 * peer:.0f} ns"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", default=".", help="the build folder")
    parser.add_argument("--keep", help="a folder for the peers' code")
    parser.add_argument("--operations", type=int, nargs=2, default=(7, 5), metavar="DEGREE")
    parser.add_argument("--points", type=int, nargs=2, default=(7, 4), metavar="DEGREE")
    parser.add_argument("--call", type=int, default=40, metavar="VARIABLES")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.programs, options.keep or scratch)
        bench.call(options.call)
        if shutil.which("form") is None:
            print("The other rows need FORM, as `form` on the PATH.")
            return
        bench.points(tuple(options.points))
        bench.operations(tuple(options.operations))


main()
