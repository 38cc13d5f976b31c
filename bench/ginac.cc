/* GiNaC's calls. */
#include <sstream>

#include <ginac/ginac.h>

#include "symbolic.hh"

struct Calls {
    using Expression = GiNaC::ex;
    using List = GiNaC::exvector;
    struct Evaluator {
    }; /* it has none that works without a compiler */

    /* One parser, so that a name is always the same symbol. */
    static Expression parse(const std::string &text)
    {
        static GiNaC::parser parser;
        return parser(text);
    }

    static std::string text(const Expression &x)
    {
        std::ostringstream stream;
        stream << x;
        return stream.str();
    }

    static double to_double(const Expression &x)
    {
        return GiNaC::ex_to<GiNaC::numeric>(x.evalf()).to_double();
    }

    static Expression sin(const Expression &x)
    {
        return GiNaC::sin(x);
    }

    static Expression cos(const Expression &x)
    {
        return GiNaC::cos(x);
    }

    static Expression expand(const Expression &x)
    {
        return x.expand();
    }

    static constexpr bool has_normal = true;

    static Expression normal(const Expression &x)
    {
        return x.normal();
    }

    static constexpr bool has_series = true;

    static Expression series(const Expression &x, const Expression &symbol, int order)
    {
        return x.series(symbol == 0, order);
    }

    static Expression truncate(const Expression &series)
    {
        return GiNaC::series_to_poly(series);
    }

    static Expression sum(const List &terms)
    {
        return GiNaC::dynallocate<GiNaC::add>(terms);
    }

    static Expression diff(const Expression &x, const Expression &symbol)
    {
        return x.diff(GiNaC::ex_to<GiNaC::symbol>(symbol));
    }

    static void append_derivatives(List &out, const List &rows, const Expression &symbol)
    {
        for (const Expression &row : rows) {
            out.push_back(diff(row, symbol));
        }
    }

    static Expression replace(const Expression &x,
                              const std::vector<std::pair<Expression, Expression>> &rules)
    {
        return x.subs(GiNaC::exmap(rules.begin(), rules.end()), GiNaC::subs_options::no_pattern);
    }

    static Expression det(const List &entries, unsigned size)
    {
        GiNaC::matrix matrix(size, size);
        for (unsigned index = 0; index < size * size; index++) {
            matrix(index / size, index % size) = entries[index];
        }
        return matrix.determinant();
    }

    static size_t terms(const Expression &x)
    {
        return GiNaC::is_a<GiNaC::add>(x) ? x.nops() : 1;
    }

    static Expression coefficient_sum(const Expression &x)
    {
        Expression total;
        for (const Expression &term : x) {
            total += term.integer_content();
        }
        return total;
    }
};

int main(int argc, char **argv)
{
    const std::string version = std::to_string(GiNaC::version_major) + '.' +
                                std::to_string(GiNaC::version_minor) + '.' +
                                std::to_string(GiNaC::version_micro);
    return Symbolic<Calls>::main(argc, argv, version.c_str());
}
