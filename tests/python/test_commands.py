"""The functions that come from the command table, what a notebook shows, and the manual."""

import ast
import builtins
import doctest
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import may
from may._table import ADAPTED, ENTRIES

ROOT = Path(__file__).parents[2]
x, y = may.symbols("x y")


def as_call(entry):
    """The arguments of an example that is one call, if they have values of their own."""
    found = re.fullmatch(rf"{entry.command.name}\((.*)\)", entry.example)
    try:
        return may.parse(f"[{found[1]}]") if found and entry.value else None
    except may.Error:
        return None


def test_the_examples_of_the_table_hold():
    others = (*ADAPTED, "save", "load")
    calls = {name: as_call(entry) for name, entry in ENTRIES.items() if name not in others}
    calls = {
        name: call for name, call in calls.items() if call and ".." not in ENTRIES[name].example
    }
    assert len(calls) > 0.8 * len(ENTRIES)
    for name, arguments in calls.items():
        expected = may.parse(ENTRIES[name].example)
        assert getattr(may, name)(*arguments) == expected, name
        if ENTRIES[name].is_method and isinstance(arguments[0], may.Expr):
            assert getattr(arguments[0], name)(*arguments[1:]) == expected, name


def test_each_function_has_help_and_a_stub():
    stubs = ast.parse(Path(may.__file__).with_name("_commands.pyi").read_text())
    stubbed = {node.name for node in stubs.body if isinstance(node, ast.FunctionDef)}
    assert stubbed == ENTRIES.keys() - ADAPTED
    assert all(ENTRIES[name].help in getattr(may, name).__doc__ for name in stubbed)


def test_a_star_import_leaves_pythons_names_alone():
    assert {"expand", "sin", "Symbol", "lambdify"} <= set(may.__all__)
    assert not set(may.__all__) & set(dir(builtins))


def test_keywords_and_dicts_are_equations():
    assert may.factor(x**2 + 1, modulus=2) == (x + 1) ** 2
    assert (x - y).subs({x: y, y: x}) == y - x and (x * y).subs(x=2) == 2 * y
    assert may.map(may.factor, (x**k - 1 for k in (1, 2))) == [x - 1, (x - 1) * (x + 1)]


def test_files(tmp_path):
    may.save(tmp_path / "a.mayb", x + 1)
    assert may.load(tmp_path / "a.mayb") == may.loads((tmp_path / "a.mayb").read_bytes()) == x + 1


def test_a_huge_value_is_shown_briefly():
    assert (x / 2)._repr_latex_() == r"$\displaystyle \frac{x}{2}$"
    p = may.expand((1 + x + y) ** 150)
    assert "11,476 terms" in p._repr_latex_() and may.parse(str(p)) == p
    deep = x
    for _ in range(3000):
        deep = may.sin(deep) + may.cos(deep)
    for value in p, deep, 1 / p, x * p, may.Eq(p, p + 1), may.List([p] * 99), may.identity(300):
        latex = value._repr_latex_()
        assert len(latex) < 10000 and len(repr(value)) < 100000
        assert latex.count(r"\left") == latex.count(r"\right")


@pytest.mark.parametrize(
    "draw, arguments",
    [
        (may.plot, (may.sin(x), x, 0, 7)),
        (may.paramplot, ([may.cos(x), may.sin(x)], x, 0, 7)),
        (may.implicitplot, (may.Eq(x**2, 1 - y**2), x, -2, 2, y, -2, 2)),
        (may.dataplot, ([1.5, 2, 0],)),
    ],
)
def test_plots_are_text_and_svg(draw, arguments, tmp_path):
    plot = draw(*arguments, tmp_path / "a.svg", title="<b> & c")
    assert "<b> & c" in str(plot)
    assert "<b> & c" in ElementTree.fromstring(plot._repr_svg_()).itertext()
    assert (tmp_path / "a.svg").read_text() == plot.svg
    with pytest.raises(may.ArgumentError):
        draw(*arguments, colour="red")


@pytest.mark.parametrize("page", ["README", "doc/python.md", "doc/migrating.md"])
def test_the_manual(page):
    text = (ROOT / page).read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0 < tried


def test_the_notebook_runs():
    cells = json.loads((ROOT / "python/tour.ipynb").read_text())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert may.nterms(names["product"]) == 135751


def test_systems_inequalities_and_spectra():
    solutions = may.solve([x * y - 6, x + y - 5], [x, y])
    assert [(x * y).subs(solution) for solution in solutions] == [6, 6]
    assert str(may.solve(x**2 < 4, x)) == "x > -2 and x < 2"
    assert str(may.nsolve(may.cos(x) - x, x, 1, digits=20)) == "0.73908513321516064166"
    assert may.groebner([x**2 + 3 * y, 2 * x * y - 1], [x, y], "lex", modulus=7)[0] == y**3 + 3
    matrix = may.Matrix([[2, 1], [1, 2]])
    assert list(matrix.eigenvalues()) == [1, 3]
    assert (matrix**x).subs(x, 2) == matrix @ matrix
    assert may.exp(matrix).trace() == may.exp(1) + may.exp(3)
    assert may.from_sympy(may.to_sympy(may.lambertw(x, -1))) == may.lambertw(x, -1)
