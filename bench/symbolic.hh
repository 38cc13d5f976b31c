/* The jobs of workloads.c for a general-purpose engine in C++, which supplies its calls as the
 * static members of a class. */
#ifndef BENCH_SYMBOLIC_HH
#define BENCH_SYMBOLIC_HH

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sys/resource.h>

#include "harness.h"

template <class Engine> class Symbolic : Engine
{
    using Expression = typename Engine::Expression;
    using List = std::vector<Expression>;
    using Rules = std::vector<std::pair<Expression, Expression>>;
    using Engine::diff, Engine::expand, Engine::parse, Engine::replace, Engine::sum;

    Expression a, b, result;
    List inputs, symbols, results;

    static Expression numbered(char letter, long number)
    {
        return parse(letter + std::to_string(number));
    }

    void reset()
    {
        result = Expression();
        results.clear();
    }

    /* The calls go first, while the symbols inside them are still there. */
    void check_value()
    {
        Rules calls;
        Rules names;
        for (size_t index = 0; index < bench_variable_count(); index++) {
            const std::string name = bench.workload->variables[index];
            (name.back() == ')' ? calls : names)
                .emplace_back(parse(name), Expression(bench_exact_point(index)));
        }
        const Expression plain = calls.empty() ? result : replace(result, calls);
        bench_report_exact(Engine::text(replace(plain, names)).c_str());
    }

    void check_polynomial()
    {
        bench_report_terms(Engine::terms(result));
        check_value();
    }

    void check_sum()
    {
        bench_report_terms(Engine::terms(result));
        bench_report_exact(Engine::text(Engine::coefficient_sum(result)).c_str());
    }

    void check_list()
    {
        Rules point;
        for (size_t index = 0; index < symbols.size(); index++) {
            point.emplace_back(symbols[index], Expression(bench_float_point(index)));
        }
        double total = 0;
        for (size_t index = 0; index < results.size(); index++) {
            total += Engine::to_double(replace(results[index], point)) * double(index + 1);
        }
        bench_report_float(total);
    }

    void prepare_product()
    {
        a = expand(parse(bench.workload->a));
        b = expand(parse(bench.workload->b));
    }

    void run_product()
    {
        result = expand(a * b);
    }

    void prepare_expand()
    {
        a = parse(bench.workload->a);
    }

    void run_expand()
    {
        result = expand(a);
    }

    void run_series()
    {
        result = Engine::series(a, parse(bench.workload->variables[0]), int(bench.workload->size));
    }

    void check_series()
    {
        result = Engine::truncate(result);
        check_value();
    }

    void prepare_det()
    {
        const long size = bench.workload->size;
        for (long index = 0; index < size * size; index++) {
            char text[BENCH_TERM_TEXT];
            bench_entry(text, index / size, index % size);
            inputs.push_back(parse(text));
        }
    }

    void run_det()
    {
        result = Engine::det(inputs, static_cast<unsigned>(bench.workload->size));
    }

    void prepare_normal()
    {
        for (long index = 1; index <= bench.workload->size; index++) {
            inputs.push_back(replace(parse(bench.workload->a), {{parse("k"), Expression(index)}}));
        }
        a = sum(inputs);
    }

    void run_normal()
    {
        result = Engine::normal(a);
    }

    void run_diff()
    {
        result = diff(a, b);
    }

    void prepare_fliegner()
    {
        for (long index = 0; index < bench.workload->size; index++) {
            symbols.push_back(numbered('a', index));
        }
        a = sum(symbols);
        b = expand(symbols[0] + symbols[1] - a);
    }

    void run_fliegner()
    {
        result = expand(replace(expand(pow(a, Expression(2))), {{symbols[0], b}}));
    }

    void prepare_terms()
    {
        for (long index = 0; index < bench.workload->size; index++) {
            char text[BENCH_TERM_TEXT];
            bench_term(text, index);
            inputs.push_back(parse(text));
        }
    }

    void run_bigsum()
    {
        result = sum(inputs);
    }

    void run_running()
    {
        for (const Expression &term : inputs) {
            result += term;
        }
    }

    void prepare_small()
    {
        symbols = {parse("x"), parse("z")};
        a = parse("y");
        b = parse("z+1");
    }

    void run_small()
    {
        const Expression &x = symbols[0];
        const Expression one(1);
        const Expression two(2);
        const Rules rule = {{a, b}};
        for (long k = 1; k <= bench.workload->size; k++) {
            const Expression base = one + Engine::sin(pow(x, a + Expression(k) * pow(x, two)));
            const Expression value = replace(diff(x / pow(base, two), x), rule);
            if (k % BENCH_SAMPLE == 0) {
                results.push_back(value);
            }
        }
    }

    void prepare_jacobian()
    {
        inputs.resize(3);
        for (long link = 0; link < bench.workload->size; link++) {
            const Expression angle = numbered('q', link);
            const Expression length = numbered('l', link);
            symbols.insert(symbols.end(), {angle, length});
            const Expression u = inputs[0] + length;
            const Expression v = inputs[1];
            const Expression c = Engine::cos(angle);
            const Expression s = Engine::sin(angle);
            inputs = {inputs[2], c * u - s * v, s * u + c * v};
        }
    }

    void run_jacobian()
    {
        for (size_t index = 0; index < symbols.size(); index += 2) {
            Engine::append_derivatives(results, inputs, symbols[index]);
        }
    }

    /* Each point's inputs lie together, and so do its outputs. */
    typename Engine::Evaluator evaluator;
    std::vector<double> points, values;

    void prepare_compile()
    {
        prepare_jacobian();
        run_jacobian();
        inputs = results;
        points.resize(symbols.size() * size_t(bench.workload->degree));
        values.resize(inputs.size() * size_t(bench.workload->degree));
        for (size_t index = 0; index < points.size(); index++) {
            points[index] = bench_moving_point(index % symbols.size(), index / symbols.size());
        }
    }

    void run_compile()
    {
        Engine::compile(evaluator, inputs, symbols);
    }

    void prepare_evaluate()
    {
        prepare_compile();
        run_compile();
    }

    void run_evaluate()
    {
        for (size_t at = 0; at < size_t(bench.workload->degree); at++) {
            evaluator.call(&values[at * inputs.size()], &points[at * symbols.size()]);
        }
    }

    void check_evaluate()
    {
        run_evaluate();
        double total = 0;
        for (size_t index = 0; index < values.size(); index++) {
            total += values[index] * double(index % inputs.size() + 1);
        }
        bench_report_float(total);
    }

    /* Never destroyed: freeing a large result at exit only wastes time. */
    static inline Symbolic *self;
    using Step = void (Symbolic::*)();
    using S = Symbolic;

    template <Step prepare, Step run, Step check> static bench_job_t job(const char *name)
    {
        return {name, [] { (self->*prepare)(); }, [] { (self->*run)(); }, [] { self->reset(); },
                [] { (self->*check)(); }};
    }

    /* SymEngine reserves a slot for each pair of terms in a product: 17 GB for fateman30. */
    static void limit_memory()
    {
        static constexpr int gigabytes = 6;
        rlimit limit{};
        getrlimit(RLIMIT_AS, &limit);
        limit.rlim_cur = std::min(limit.rlim_cur, rlim_t{gigabytes} * 1000 * 1000 * 1000);
        bench_require(setrlimit(RLIMIT_AS, &limit) == 0, "cannot limit the memory");
        std::set_new_handler([] {
            std::puts("exhausted memory");
            std::_Exit(EXIT_FAILURE);
        });
    }

  public:
    static int main(int argc, char **argv, const char *version)
    {
        limit_memory();
        self = new Symbolic;
        std::vector<bench_job_t> jobs = {
            job<&S::prepare_product, &S::run_product, &S::check_polynomial>("product"),
            job<&S::prepare_expand, &S::run_expand, &S::check_polynomial>("expand"),
            job<&S::prepare_product, &S::run_diff, &S::check_value>("diff"),
            job<&S::prepare_fliegner, &S::run_fliegner, &S::check_polynomial>("fliegner"),
            job<&S::prepare_terms, &S::run_bigsum, &S::check_sum>("bigsum"),
            job<&S::prepare_terms, &S::run_running, &S::check_sum>("running"),
            job<&S::prepare_small, &S::run_small, &S::check_list>("small"),
            job<&S::prepare_jacobian, &S::run_jacobian, &S::check_list>("jacobian"),
            job<&S::prepare_det, &S::run_det, &S::check_polynomial>("det"),
        };
        if constexpr (!std::is_empty_v<typename Engine::Evaluator>) {
            jobs.push_back(
                job<&S::prepare_compile, &S::run_compile, &S::check_evaluate>("compile"));
            jobs.push_back(
                job<&S::prepare_evaluate, &S::run_evaluate, &S::check_evaluate>("evaluate"));
        }
        if constexpr (Engine::has_normal) {
            jobs.push_back(job<&S::prepare_normal, &S::run_normal, &S::check_value>("normal"));
        }
        if constexpr (Engine::has_series) {
            jobs.push_back(job<&S::prepare_expand, &S::run_series, &S::check_series>("series"));
        }
        jobs.push_back({});
        return bench_main(argc, argv, version, jobs.data(), nullptr);
    }
};

#endif
