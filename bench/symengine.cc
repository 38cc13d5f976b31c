/* SymEngine's calls. The mode "uncached" turns off the caches of diff and xreplace. */
#include <symengine/add.h>
#include <symengine/derivative.h>
#include <symengine/eval_double.h>
#include <symengine/expression.h>
#include <symengine/lambda_double.h>
#include <symengine/matrix.h>
#include <symengine/parser.h>
#include <symengine/subs.h>

#include "symbolic.hh"

namespace se = SymEngine;

struct Calls {
    using Expression = se::Expression;
    using List = std::vector<Expression>;
    using Evaluator = se::LambdaRealDoubleVisitor;

    static bool cached()
    {
        static const bool on = std::string(bench.mode) != "uncached";
        return on;
    }

    static Expression parse(const std::string &text)
    {
        /* The parser takes e and i for constants unless told otherwise. */
        return se::parse(text, true, {{"e", se::symbol("e")}, {"i", se::symbol("i")}});
    }

    static std::string text(const Expression &x)
    {
        return se::str(x);
    }

    static double to_double(const Expression &x)
    {
        return se::eval_double(x);
    }

    static Expression sin(const Expression &x)
    {
        return se::sin(x);
    }

    static Expression cos(const Expression &x)
    {
        return se::cos(x);
    }

    static constexpr bool has_normal = false;
    static constexpr bool has_series = false;

    static Expression expand(const Expression &x)
    {
        return se::expand(x);
    }

    static Expression sum(const List &terms)
    {
        return se::add(se::vec_basic(terms.begin(), terms.end()));
    }

    static Expression diff(const Expression &x, const Expression &symbol)
    {
        return x.diff(se::rcp_static_cast<const se::Symbol>(symbol.get_basic()), cached());
    }

    /* One visitor, so that the rows share its cache. */
    static void append_derivatives(List &out, const List &rows, const Expression &symbol)
    {
        se::DiffVisitor visitor(se::rcp_static_cast<const se::Symbol>(symbol.get_basic()),
                                cached());
        for (const Expression &row : rows) {
            out.emplace_back(visitor.apply(row.get_basic()));
        }
    }

    static Expression replace(const Expression &x,
                              const std::vector<std::pair<Expression, Expression>> &rules)
    {
        return se::xreplace(x, se::map_basic_basic(rules.begin(), rules.end()), cached());
    }

    /* With common subexpressions, without which the Jacobian's tree is exponential. */
    static void compile(Evaluator &out, const List &expressions, const List &symbols)
    {
        out.init(se::vec_basic(symbols.begin(), symbols.end()),
                 se::vec_basic(expressions.begin(), expressions.end()), true);
    }

    static Expression det(const List &entries, unsigned size)
    {
        const se::vec_basic items(entries.begin(), entries.end());
        return expand(se::det_berkowitz(se::DenseMatrix(size, size, items)));
    }

    static size_t terms(const Expression &x)
    {
        return se::is_a<se::Add>(x) ? x.get_basic()->get_args().size() : 1;
    }

    static Expression coefficient_sum(const Expression &x)
    {
        const auto &whole = se::down_cast<const se::Add &>(*x.get_basic());
        se::vec_basic coefficients(1, whole.get_coef());
        for (const auto &term : whole.get_dict()) {
            coefficients.emplace_back(term.second);
        }
        return se::add(coefficients);
    }
};

int main(int argc, char **argv)
{
    return Symbolic<Calls>::main(argc, argv, SYMENGINE_VERSION);
}
