"""Random systems have the bases, and the counts of solutions, that Singular finds."""

import random
import subprocess
import sys

ROUNDS = int(sys.argv[2]) if len(sys.argv) > 2 else 150
PRIMES = [0, 0, 0, 2, 7, 32003, 2147483647]


def polynomial(draw, names):
    def term():
        factors = [draw.choice(names) for _ in range(draw.randint(0, 2))]
        return "*".join([f"({draw.choice([-3, -2, -1, 1, 1, 2, 5])})", *factors])

    def short_sum():
        return "+".join(term() for _ in range(draw.randint(2, 4)))

    if len(names) == 2 and draw.random() < 0.4:
        return f"({short_sum()})^{draw.randint(1, 2)}*({short_sum()})"
    return short_sum()


def problem(seed):
    draw = random.Random(seed)
    names = list("xyzw")[: draw.randint(2, 4)]
    count = len(names) + draw.choice([-1, 0, 0, 0, 1])
    system = ",".join(polynomial(draw, names) for _ in range(count))
    return ",".join(names), system, draw.choice(PRIMES), draw.random() < 0.5


def run(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def ask_singular(problems):
    """For each, the basis, and the count of distinct zeros or -1."""
    lines = ["option(redSB); option(noredefine); short = 0;"]
    for k, (names, system, prime, lex) in enumerate(problems):
        lines.append(
            f"ring r{k} = {prime}, ({names}), {'lp' if lex else 'dp'}; short = 0;"
            f"ideal g = simplify(std(ideal({system})), 1);"
            'string(g); attrib(g, "isSB", 1);'
            "if (vdim(g) > 0 && char(basering) == 0) {"
            "  ideal h = g; ideal e; poly p; int v;"
            "  for (v = 1; v <= nvars(basering); v++) {"
            "    p = finduni(g)[v]; h = h, p / gcd(p, diff(p, var(v))); }"
            "  vdim(std(h)); } else { -1; }"
        )
    answers = run(["Singular", "-q", "--no-rc", "--no-warn"], "\n".join([*lines, "quit;"]))
    assert len(answers) == 2 * len(problems), [a for a in answers if "?" in a or "//" in a][:5]
    return zip(answers[::2], map(int, answers[1::2]))


def main():
    problems = [problem(seed) for seed in range(ROUNDS)]
    checks = []
    for (names, system, prime, lex), (basis, count) in zip(problems, ask_singular(problems)):
        modulus = f", modulus = {prime}" if prime else ""
        own = f'groebner([{system}], [{names}], "{"lex" if lex else "grevlex"}"{modulus})'
        theirs = "[]" if basis == "0" else f"normal([{basis}]{modulus})"
        checks.append(f"{own} == expand({theirs})")
        if count >= 0:
            checks.append(f"nops(solutions([{system}], [{names}])) == {count}")
            checks.append(f"nops(nsolve([{system}], [{names}])) == {count}")
    answers = run([sys.argv[1]], "\n".join(checks))
    wrong = [check for check, answer in zip(checks, answers, strict=True) if answer != "true"]
    assert not wrong, "\n".join(wrong)
    assert len(checks) > 1.2 * ROUNDS
    print(f"{len(checks)} answers agree with Singular")


main()
