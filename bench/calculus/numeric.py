"""Checks answers with mpmath, from their text."""

import ast
import contextlib
import operator
import re
from collections.abc import Callable
from typing import Any

from mpmath import mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

mp.dps = 60
STEP = mp.mpf(10) ** -18
TOLERANCE = mp.mpf(10) ** -12
LARGEST = 10**6
POINTS = [mp.mpf(k) / 97 for k in (7, 22, 36, 59, 81, 127, 166, 251, 359, 514)]
FEWEST_POINTS = 3

SAME = """sqrt exp log sin cos tan sec csc cot asin acos atan asec acsc acot sinh cosh tanh sech
    csch coth asinh acosh atanh acoth asech acsch atan2 erf erfi erfc gamma sign floor ceil li re
    im zeta lambertw polylog expint fresnels fresnelc hyper meijerg"""
FUNCTIONS: dict[str, Callable[..., Any]] = {name: getattr(mp, name) for name in SAME.split()}
FUNCTIONS |= {"abs": abs, "Abs": abs, "Ei": mp.ei, "Si": mp.si, "Ci": mp.ci, "Shi": mp.shi}
FUNCTIONS |= {"Chi": mp.chi, "gamma_incomplete": mp.gammainc, "polygamma": mp.psi}
FUNCTIONS |= {"Eq": operator.eq, "Ne": operator.ne, "arg": mp.arg}
CONSTANTS = {"pi": mp.pi, "E": mp.e, "I": mp.j, "inf": mp.inf, "oo": mp.inf, "EulerGamma": mp.euler}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Unreadable(Exception):
    """The text holds something that has no value here."""


def parse(text: str) -> ast.expr:
    """Numbers are quoted, so that floats keep their digits."""
    quoted = re.sub(r"\b(\d+\.?\d*(?:e[-+]?\d+)?)(?:p\d+)?", r"'\1'", text.replace("^", "**"))
    try:
        return ast.parse(quoted, mode="eval").body
    except SyntaxError as error:
        raise Unreadable from error


def evaluate(node: ast.expr, x: Any, real: bool = False) -> Any:
    """With `real`, a part that is not real or is huge is an ArithmeticError."""

    def value(child: ast.expr) -> Any:
        result = evaluate(child, x, real)
        if real and (mp.im(result) != 0 or not abs(result) < LARGEST):
            raise ArithmeticError
        return result

    match node:
        case ast.Constant(value=constant):
            return constant if isinstance(constant, bool) else mp.mpf(constant)
        case ast.Name(id=name) if name in CONSTANTS:
            return +CONSTANTS[name]
        case ast.Name(id=name) if len(name) == 1:
            return x if name == "x" else mp.mpf(ord(name) % 17) / 7 + mp.mpf(1) / 3
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](value(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](value(left), value(right))
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in OPERATORS:
            return bool(OPERATORS[type(test)](value(left), value(right)))
        case ast.Tuple(elts=items):
            return [value(item) for item in items]
        case ast.Call(func=ast.Name(id="Piecewise"), args=pieces):
            for piece in pieces:
                if isinstance(piece, ast.Tuple) and value(piece.elts[1]):
                    return value(piece.elts[0])
            raise ArithmeticError
        case ast.Call(func=ast.Name(id=name), args=arguments) if name in FUNCTIONS:
            return FUNCTIONS[name](*map(value, arguments))
    raise Unreadable


def real_values(integrand: str) -> dict[Any, Any]:
    """At positive points if there are any where all its parts are real, as the peers assume."""
    tree = parse(f"0+({integrand})")
    values = {}
    for points in (POINTS, [-x for x in POINTS]):
        for x in points:
            with contextlib.suppress(ArithmeticError, ValueError):
                values[x] = evaluate(tree, x, real=True)
        if values:
            break
    return values


def agree(a: Any, b: Any) -> bool:
    return bool(a == b or (mp.isfinite(b) and abs(a - b) <= TOLERANCE * (1 + abs(b))))


def is_antiderivative(answer: str, integrand: str) -> bool | None:
    """None if it cannot be evaluated anywhere."""
    verdicts = []
    for x, value in real_values(integrand).items():
        try:
            tree = parse(answer)
            slope = (evaluate(tree, x + STEP) - evaluate(tree, x - STEP)) / (2 * STEP)
        except (Unreadable, ArithmeticError, ValueError, TypeError):
            continue
        verdicts.append(agree(slope, value))
    return all(verdicts) if verdicts else None


def is_limit(answer: str, expected: str) -> bool | None:
    if "none" in (answer, expected):
        return answer == expected
    try:
        return agree(evaluate(parse(answer), mp.nan), evaluate(parse(expected), mp.nan))
    except (Unreadable, ArithmeticError, ValueError, TypeError):
        return None
