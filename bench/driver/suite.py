"""The engines, and each workload's peers and targets. The inputs are in workloads.c."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Engine:
    """The program bench/NAME.bench, or bench/python with a package of Python's.

    `command` is another program that it needs on the path.
    """

    name: str
    title: str
    command: str | None = None
    package: str | None = None


ENGINES = {
    engine.name: engine
    for engine in (
        Engine("may", "libmay"),
        Engine("flint", "FLINT"),
        Engine("linked", "linked FLINT"),
        Engine("symengine", "SymEngine"),
        Engine("ginac", "GiNaC"),
        Engine("form", "FORM", command="form"),
        Engine("pari", "PARI"),
        Engine("gomp", "libgomp"),
        Engine("may.py", "may.py", package="may"),
        Engine("symengine.py", "symengine.py", package="symengine"),
        Engine("sympy", "SymPy", package="sympy"),
    )
}


@dataclass(frozen=True)
class Workload:
    """What libmay is compared with, and how it should fare. Mappings go by thread count."""

    name: str
    group: str
    peer: str | None = None
    modes: tuple[str, ...] = ("",)  # the peer's ways to do it, of which the fastest counts
    others: tuple[str, ...] = ()
    threaded: tuple[str, ...] = ("may",)  # the engines that run at each thread count
    ratios: Mapping[int, float] = field(default_factory=dict)
    ratio: float | None = None  # at the thread counts that `ratios` does not name
    speedups: Mapping[int, float] = field(default_factory=dict)
    memory_like_peer: bool = False
    megabytes: float | None = None
    seconds: float | None = None
    own: str = "may"  # the engine that the targets are for
    other_ratios: Mapping[str, float] = field(default_factory=dict)  # by engine, of the others

    def target(self, threads: int) -> float | None:
        """The least that the peer's time over libmay's should be."""
        return self.ratios.get(threads, self.ratio)


GENERAL = ("symengine", "ginac", "form")
PYTHON_PREFIX = "py-"


def product(
    name: str,
    ratio: float,
    *,
    group: str = "products",
    others: tuple[str, ...] = GENERAL,
    modes: tuple[str, ...] = ("lex", "deglex"),
    scales: bool = False,
) -> Workload:
    return Workload(
        name,
        group,
        "flint",
        modes,
        others,
        threaded=("may", "flint", "form"),
        ratio=ratio,
        speedups={2: 1.7, 16: 10} if scales else {},
        memory_like_peer=True,
    )


def variant(name: str, ratio: float) -> Workload:
    return product(name, ratio, group="variants", others=())


def symbolic(name: str, ratio: float, *, caches: bool = False, form: bool = False) -> Workload:
    return Workload(
        name,
        "symbolic",
        "symengine",
        modes=("cached", "uncached") if caches else ("",),
        others=("ginac", "form") if form else ("ginac",),
        threaded=("may", "form"),
        ratio=ratio,
    )


def algebra(name: str, ratio: float = 2) -> Workload:
    return Workload(name, "algebra", "linked", modes=("lex", "deglex"), ratio=ratio)


def python(name: str, peer: str | None = None, **more: Any) -> Workload:
    """The programs know it without the prefix."""
    return Workload(PYTHON_PREFIX + name, "python", peer, own="may.py", **{"threaded": (), **more})


def small_python(name: str) -> Workload:
    return python(name, "symengine.py", ratio=4, others=("sympy",), other_ratios={"sympy": 30})


def large_python(name: str) -> Workload:
    return python(name, "may", ratio=0.909, threaded=("may.py", "may"))


WORKLOADS = (
    product("fateman20", 1.5),
    product("fateman30", 5, modes=("lex", "deglex", "array"), scales=True),
    product("pearce12", 3),
    product("pearce16", 3, scales=True),
    product("ten", 2),
    product("bigcoeff", 1, modes=("",), others=("symengine", "ginac")),
    product("long", 1, modes=("",), others=()),
    variant("fateman20-signs", 1.5),
    variant("fateman20-rational", 1.5),
    variant("fateman20-calls", 1.5),
    variant("fateman21", 1.5),
    variant("pearce12-permuted", 3),
    variant("pearce12-rational", 3),
    variant("pearce11", 3),
    variant("spread", 2),
    variant("lopsided", 2),
    symbolic("expand2", 100, form=True),
    symbolic("power", 10),
    symbolic("kernels", 10),
    symbolic("diffpoly", 5, caches=True),
    symbolic("fliegner", 3, caches=True),
    symbolic("bigsum", 2),
    symbolic("bigsum-powers", 2),
    symbolic("running", 2),
    symbolic("running-powers", 2),
    symbolic("small", 2, caches=True),
    symbolic("jacobian", 5, caches=True),
    Workload("compile", "evaluators", "symengine"),
    Workload("evaluate", "evaluators", "symengine", ratio=5),
    Workload("root200", "rootof", "pari", ratios={1: 1}, ratio=1.5),
    Workload("root4", "rootof", "pari", ratios={1: 1}, ratio=1.5),
    Workload("root12", "rootof", "pari", modes=("inner", "outer"), ratio=10),
    Workload("vandermonde9", "determinants", "ginac", ratio=5),
    Workload("toeplitz11", "determinants", "ginac", ratio=5),
    algebra("gcd-dense"),
    algebra("gcd-sparse"),
    algebra("factor-one", 0.833),
    algebra("factor-dense"),
    algebra("factor-sparse"),
    algebra("factor-many"),
    Workload("normal", "algebra", "ginac", ratio=5),
    Workload("sincos500", "series", "ginac", ratio=5),
    Workload("tan100", "series", "ginac", ratio=5),
    Workload("expcos500", "series", "ginac", ratio=5),
    Workload("quotient300", "series", "ginac", ratio=5),
    Workload("expsin40", "series", "ginac", ratio=5),
    Workload("rule-calls", "rules", "form", threaded=("may", "form"), ratio=1),
    Workload("rule-pairs", "rules", "form", threaded=("may", "form"), ratio=2),
    Workload("rule-powers", "rules", "form", threaded=("may", "form"), ratio=2),
    Workload("coprime", "scripts", "pari", ratio=0.8),
    Workload("twins", "scripts", "pari", ratio=0.8),
    Workload("digits", "scripts", "pari", ratio=0.8),
    Workload("pendulum", "scripts", "pari", ratio=0.8),
    Workload("hermite", "scripts", "pari", ratio=0.8),
    Workload("walks", "numbers", "pari", ratio=1.5),
    Workload("gamma", "numbers", "pari", ratio=1.5),
    Workload("omega", "numbers", "pari", ratio=1.5),
    Workload(
        "fib39",
        "scheduler",
        "gomp",
        threaded=("may", "gomp"),
        ratios={1: 10},
        speedups={2: 1.7, 16: 12},
    ),
    Workload("to-arrays", "arrays", "linked", modes=("lex", "deglex"), ratio=1),
    Workload("from-arrays", "arrays", "linked", modes=("lex", "deglex"), ratio=1),
    Workload("tail-diff", "tail", "flint"),
    Workload("tail-subs", "tail", "flint"),
    Workload("tail-add", "tail", "flint"),
    Workload("tail-print", "tail", "flint"),
    Workload("tail-free", "tail", "flint"),
    small_python("operators"),
    small_python("small"),
    large_python("fateman30"),
    large_python("pearce12"),
    large_python("factor-one"),
    python("arrays", "sympy", modes=("plain", "cse"), ratio=3, others=("symengine.py",)),
    python("point", "symengine.py", modes=("plain", "unsafe"), ratio=1),
    python("import", seconds=0.05, others=("symengine.py", "sympy")),
    python("churn", megabytes=100),
    Workload("startup", "overheads", threaded=()),
    Workload("churn", "overheads", threaded=(), megabytes=100),
    Workload("churn8", "overheads", threaded=(), megabytes=100),
)

GROUPS = tuple(dict.fromkeys(workload.group for workload in WORKLOADS))
