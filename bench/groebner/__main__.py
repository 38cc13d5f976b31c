"""Times groebner beside msolve. Each time is that of a whole process, which prints the basis."""

import argparse
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

PRIME = 2**30 + 3
JOBS = [
    ("cyclic", 8, PRIME),
    ("katsura", 10, PRIME),
    ("noon", 8, PRIME),
    ("katsura", 9, 0),
    ("cyclic", 7, 0),
]


def equations(family: str, n: int) -> tuple[list[str], list[str]]:
    """The unknowns, and the polynomials in may's language."""
    x = [f"x{i}" for i in range(n + (family == "katsura"))]
    if family == "cyclic":
        sums = [
            "+".join("*".join(x[(i + j) % n] for j in range(k)) for i in range(n))
            for k in range(1, n)
        ]
        return x, [*sums, "*".join(x) + "-1"]
    if family == "noon":
        return x, [f"10*{a}*({'+'.join(f'{b}^2' for b in x if b != a)})-11*{a}+10" for a in x]
    sums = [
        "+".join(f"{x[abs(k)]}*{x[abs(m - k)]}" for k in range(m - n, n + 1)) + f"-{x[m]}"
        for m in range(n)
    ]
    return x, [*sums, f"{x[0]}+2*({'+'.join(x[1:])})-1"]


def seconds(command: list[str], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def row(may: str, job: tuple[str, int, int], threads: list[str], runs: int) -> list[str]:
    family, n, prime = job
    names, system = equations(family, n)
    expand = [may, "-e", f"expand([{','.join(system)}])"]
    listed = subprocess.check_output(expand, text=True).strip()
    call = f"groebner({listed}, [{','.join(names)}]{f', modulus = {prime}' if prime else ''})"
    cells = [f"{family} {n} {'modulo p' if prime else 'over Q'}"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "system")
        polynomials = listed[1:-1].replace(" ", "").replace(",", ",\n")
        path.write_text(f"{','.join(names)}\n{prime}\n{polynomials}\n")
        for count in threads:
            cells.append(f"{seconds([may, '-j', count, '-e', call], runs):.3g}")
            peer = ["msolve", "-g", "2", "-t", count, "-f", str(path)]
            cells.append(f"{seconds(peer, runs):.3g}" if shutil.which("msolve") else "skipped")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("may", help="the program")
    parser.add_argument("--threads", default="1", help="counts, as 1,16")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts")
    options = parser.parse_args()
    threads = options.threads.split(",")
    heads = [f"{name}, {count}" for count in threads for name in ("libmay", "msolve")]
    print("| job |", " | ".join(heads), "|\n|" + " --- |" * (len(heads) + 1))
    for job in JOBS:
        print("|", " | ".join(row(options.may, job, threads, options.runs)), "|", flush=True)


main()
