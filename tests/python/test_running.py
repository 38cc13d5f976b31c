"""Budgets, signals, threads, processes, memory, and other extension modules."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import may

x, y, z = may.symbols("x y z")

# Each takes minutes: in one loop, and in tasks.
LOOP = "sum(mod(k^2, 7), k, 1, 4*10^9)"
TASKS = "sum(nterms(expand((k + x + y + z + t)^25*(k - x + y - z + t)^25)), k, 1, 10^5)"


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=120, check=True
    ).stdout


@pytest.mark.parametrize("job", [LOOP, TASKS])
def test_a_deadline_stops_a_call(job):
    with may.budget(seconds=1000):
        with pytest.raises(may.DeadlineError), may.budget(seconds=0.02):
            may.parse(job)
        assert may.expand((x + 1) ** 2) == x**2 + 2 * x + 1


def test_a_deadline_stops_small_calls_and_bounds_inner_budgets():
    with pytest.raises(TimeoutError), may.budget(seconds=0.02), may.budget(seconds=1000):
        while True:
            may.diff(may.sin(x * y), x)


def test_other_threads_run_meanwhile_and_can_cancel():
    with pytest.raises(may.CancelledError), may.budget() as budget:
        threading.Timer(0.02, budget.cancel).start()
        may.parse(LOOP)
    assert may.diff(x**2, x) == 2 * x


@pytest.fixture
def handle():
    earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGALRM)}
    yield signal.signal
    signal.setitimer(signal.ITIMER_REAL, 0)
    for number, handler in earlier.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("job", [LOOP, TASKS])
def test_ctrl_c_stops_a_call(job, handle):
    handle(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start()
        may.parse(job)
    assert may.diff(x**2, x) == 2 * x


def test_a_handler_that_returns_changes_no_result(handle):
    ticks = []
    handle(signal.SIGALRM, lambda *_: ticks.append(1))
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    assert may.parse("sum(mod(k^2, 7), k, 1, 7*10^5)") == 14 * 10**5 and ticks


def test_the_process_ends_while_gmp_and_a_thread_still_work():
    code = f"""
import may, threading
threading.Thread(target=may.parse, args=[{LOOP!r}], daemon=True).start()
try:
    with may.budget(seconds=0.05):
        may.factorial(5 * 10**7)
except may.DeadlineError:
    print(may.statistics()["left_behind"])
"""
    assert run_python(code) == "1\n"


def test_the_memory_limit_is_an_error():
    earlier = may.set_memory_limit(30 * 2**20)
    try:
        with pytest.raises((MemoryError, may.LimitError)):
            may.expand((1 + x + y + z) ** 300)
    finally:
        may.set_memory_limit(earlier)


def job(n):
    return may.factor(may.expand((x + y + n) ** 12 * (x * z - n) ** 3))


def test_threads_agree_and_their_values_outlive_them():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(job, range(1, 40)))
    may.free_unused()
    assert found == [(x + y + n) ** 12 * (x * z - n) ** 3 for n in range(1, 40)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method):
    values = [(1 + x + y + z) ** n for n in (1, 2, 40)]
    expected = [may.expand(value) for value in values]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(may.expand, values) == expected
        with pytest.raises(may.DivisionError):
            pool.apply(may.log, [0])


def test_nothing_leaks():
    def churn(first):
        for k in range(first, first + 2000):
            e = may.sin(x + k * 10**30).diff(x).subs({x: [y, 1.5][k % 2]})
            may.loads(may.dumps([e, e.args, str(e), may.Rational(k, 7) < y]))
            with pytest.raises(may.Error):
                may.expand([e, k, None])
        may.free_unused()
        return may.statistics()["live_nodes"], sys.getallocatedblocks()

    (nodes, blocks), (more_nodes, more_blocks) = churn(1), churn(5000)
    assert more_nodes - nodes < 100 and more_blocks - blocks < 1000


def test_importing_loads_no_other_package():
    assert run_python("import may, sys; print({'numpy', 'sympy'} & set(sys.modules))") == "set()\n"


PEERS = ["numpy", "scipy.linalg", "gmpy2", "flint", "symengine"]


@pytest.mark.parametrize(
    "order", [["may", *PEERS], [*reversed(PEERS), "may"]], ids=["first", "last"]
)
def test_it_works_beside_other_extension_modules(order):
    code = f"""
import {", ".join(order)}
x = may.Symbol("x")
assert len(may.factor(x**60 - 1).args) == len(flint.fmpz_poly([-1, *[0] * 59, 1]).factor()[1])
assert may.factorial(500) == gmpy2.fac(500) == int(symengine.gamma(501))
assert may.value(symengine.Rational(1, 3)) * x == flint.fmpq(1, 3) * x == x * gmpy2.mpq(1, 3)
print(may.Float(may.pi) == gmpy2.const_pi(), scipy.linalg.det(numpy.eye(2)))
"""
    assert run_python(code) == "True 1.0\n"
