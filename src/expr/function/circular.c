/* The six circular functions, and the six hyperbolic ones. */
#include "expr/function/families.h"

const may_family_t may_families[2] = {{MAY_FUNCTION_SIN, MAY_FUNCTION_COS, MAY_FUNCTION_TAN, -1},
                                      {MAY_FUNCTION_SINH, MAY_FUNCTION_COSH, MAY_FUNCTION_TANH, 1}};

const may_family_t *may_family_of(may_function_id_t id)
{
    const may_family_t *family = may_functions[id]->family;
    return family != NULL && (id == family->sine || id == family->cosine || id == family->tangent)
               ? family
               : NULL;
}

may_function_id_t may_family_member(const may_family_t *family, int sines, int cosines)
{
    may_function_id_t id = family->sine;
    while (may_functions[id]->family != family || may_functions[id]->sines != sines ||
           may_functions[id]->cosines != cosines) {
        id++;
    }
    return id;
}

may_t may_family_unit(const may_family_t *family)
{
    return family->square < 0 ? may_i() : MAY_ONE;
}

static may_t from_parts(const may_function_t *function, may_t sine, may_t cosine)
{
    return may_mul(may_pow_si(sine, function->sines), may_pow_si(cosine, function->cosines));
}

may_t may_as_quotient(may_function_id_t id, may_t x)
{
    const may_function_t *function = may_functions[id];
    const may_family_t *family = function->family;
    if (family == NULL || id == family->sine || id == family->cosine) {
        return MAY_STAYS;
    }
    return from_parts(function, function->sines != 0 ? may_apply_to(family->sine, x) : MAY_ONE,
                      function->cosines != 0 ? may_apply_to(family->cosine, x) : MAY_ONE);
}

may_t may_in_exponentials(may_function_id_t id, may_t w, may_t inverse)
{
    const may_function_t *function = may_functions[id];
    const may_t sine =
        may_div(may_sub(w, inverse), may_mul(MAY_TWO, may_family_unit(function->family)));
    return from_parts(function, sine, may_div(may_add(w, inverse), MAY_TWO));
}

may_t may_as_exponentials(may_function_id_t id, may_t x)
{
    const may_t exponent =
        x != NULL ? may_scale_terms(may_family_unit(may_functions[id]->family), x) : NULL;
    return may_in_exponentials(id, may_exp(exponent), may_exp(may_neg(exponent)));
}

/* ---- Exact values ---- */

/* The function of x, if x is the inverse of its sine, cosine or tangent, and that is short. */
static may_t of_inverse(const may_function_t *function, may_t x)
{
    if (!may_is(x, MAY_NODE_FUNCTION) || may_functions[x->tag]->inverse == NULL) {
        return MAY_STAYS;
    }
    const may_t definition = may_formula_at(x, may_functions[x->tag]->definition);
    if (definition != MAY_STAYS) {
        return definition != NULL ? of_inverse(function, definition) : NULL;
    }
    const char *inverse = may_functions[x->tag]->inverse;
    const may_function_id_t id = may_find_function(inverse, strcspn(inverse, "("));
    const may_function_t *undone = id != MAY_FUNCTION_COUNT ? may_functions[id] : NULL;
    if (undone == NULL || undone->family != function->family) {
        return MAY_STAYS;
    }
    for (int power = -1; power <= 1; power += 2) {
        if (function->sines == power * undone->sines &&
            function->cosines == power * undone->cosines) {
            return may_pow_si(x->child[0], power);
        }
    }
    const bool legs = function->family->square < 0 && function->sines + function->cosines == 1 &&
                      undone->sines + undone->cosines == 1;
    return legs ? may_sqrt(may_sub(MAY_ONE, may_pow(x->child[0], MAY_TWO))) : MAY_STAYS;
}

static may_t simplify(may_function_id_t id, may_t x)
{
    const may_function_t *function = may_functions[id];
    const may_t value = of_inverse(function, x);
    if (value != MAY_STAYS) {
        return value;
    }
    if (function->family->square < 0) {
        return may_reduce_angle(id, x);
    }
    if (x != MAY_ZERO) {
        return MAY_STAYS;
    }
    return function->sines < 0 ? may_pole(function->name) : MAY_SMALL(function->sines == 0);
}

#define SIMPLIFIER(name, id)                     \
    static may_t simplify_##name(const may_t *x) \
    {                                            \
        return simplify(MAY_FUNCTION_##id, *x);  \
    }

/* clang-format off */
SIMPLIFIER(sin, SIN)   SIMPLIFIER(cos, COS)   SIMPLIFIER(tan, TAN)
SIMPLIFIER(sec, SEC)   SIMPLIFIER(csc, CSC)   SIMPLIFIER(cot, COT)
SIMPLIFIER(sinh, SINH) SIMPLIFIER(cosh, COSH) SIMPLIFIER(tanh, TANH)
SIMPLIFIER(sech, SECH) SIMPLIFIER(csch, CSCH) SIMPLIFIER(coth, COTH)

/* A sine has the sign of an angle in (-pi, pi), and a cosine is positive in (-pi/2, pi/2). */
static uint32_t facts_of_circular(may_t call, const uint32_t *x)
/* clang-format on */
{
    if (*x & MAY_BE_UNREAL || !may_has(call, MAY_FLAG_RANGED)) {
        return MAY_ANYTHING;
    }
    const may_function_t *function = may_functions[call->tag];
    const may_t end = may_div(may_pi(), function->cosines != 0 ? MAY_TWO : MAY_ONE);
    const uint32_t past_right = may_bounded_signs(call->child[0], end);
    const uint32_t past_left = may_bounded_signs(call->child[0], may_neg(end));
    if (past_right & MAY_BE_POSITIVE || past_left & MAY_BE_NEGATIVE) {
        return MAY_ANYTHING;
    }
    const uint32_t at_ends = (past_right | past_left) & MAY_BE_ZERO;
    return at_ends | (function->sines != 0 ? *x & MAY_REAL_SIGNS : MAY_BE_POSITIVE) | MAY_ANY_SORT;
}

/* ---- Circular ---- */

const may_function_t may_sin_record = {"sin",
                                       "sin(x)",
                                       "The sine.",
                                       {"sin(pi/6)", "1/2"},
                                       "\\sin",
                                       .arity = 1,
                                       .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS,
                                       .simplify = simplify_sin,
                                       .ball = MAY_BALL(acb_sin, .wide = sinl),
                                       .facts = facts_of_circular,
                                       .bound = 1,
                                       .regularity = MAY_ENTIRE,
                                       .derivatives = {"cos(x)"},
                                       .antiderivatives = {{.formula = "-cos(x)"}},
                                       .rotated = "I*sinh(x)",
                                       .family = &may_families[0],
                                       .sines = 1};

const may_function_t may_cos_record = {"cos",
                                       "cos(x)",
                                       "The cosine.",
                                       {"cos(x + pi)", "-cos(x)"},
                                       "\\cos",
                                       .arity = 1,
                                       .traits = MAY_TRAIT_EVEN | MAY_TRAIT_MIRRORS,
                                       .simplify = simplify_cos,
                                       .ball = MAY_BALL(acb_cos, .wide = cosl),
                                       .facts = facts_of_circular,
                                       .bound = 1,
                                       .regularity = MAY_ENTIRE,
                                       .derivatives = {"-sin(x)"},
                                       .antiderivatives = {{.formula = "sin(x)"}},
                                       .rotated = "cosh(x)",
                                       .family = &may_families[0],
                                       .cosines = 1};

const may_function_t may_tan_record = {"tan",
                                       "tan(x)",
                                       "The tangent.",
                                       {"tan(pi/3)", "sqrt(3)"},
                                       "\\tan",
                                       .arity = 1,
                                       .traits =
                                           MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
                                       .simplify = simplify_tan,
                                       .ball = MAY_BALL(acb_tan, .wide = tanl),
                                       .facts = facts_of_circular,
                                       .regularity = MAY_HOLOMORPHIC,
                                       .loci = {{.zeros = "cos(x)", .severity = MAY_POLE}},
                                       .derivatives = {"tan(x)^2 + 1"},
                                       .antiderivatives = {{.formula = "-log(cos(x))"}},
                                       .rotated = "I*tanh(x)",
                                       .family = &may_families[0],
                                       .sines = 1,
                                       .cosines = -1};

const may_function_t may_sec_record = {"sec",
                                       "sec(x)",
                                       "The secant, 1/cos(x).",
                                       {"sec(pi/3)", "2"},
                                       "\\sec",
                                       .arity = 1,
                                       .traits = MAY_TRAIT_EVEN | MAY_TRAIT_MIRRORS,
                                       .simplify = simplify_sec,
                                       .ball = MAY_BALL(acb_sec),
                                       .facts = facts_of_circular,
                                       .regularity = MAY_HOLOMORPHIC,
                                       .loci = {{.zeros = "cos(x)", .severity = MAY_POLE}},
                                       .derivatives = {"sec(x)*tan(x)"},
                                       .antiderivatives = {{.formula = "log(sec(x) + tan(x))"}},
                                       .rotated = "sech(x)",
                                       .definition = "1/cos(x)",
                                       .family = &may_families[0],
                                       .cosines = -1};

const may_function_t may_csc_record = {"csc",
                                       "csc(x)",
                                       "The cosecant, 1/sin(x).",
                                       {"csc(pi/4)", "sqrt(2)"},
                                       "\\csc",
                                       .arity = 1,
                                       .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS,
                                       .simplify = simplify_csc,
                                       .ball = MAY_BALL(acb_csc),
                                       .facts = facts_of_circular,
                                       .regularity = MAY_HOLOMORPHIC,
                                       .loci = {{.zeros = "sin(x)", .severity = MAY_POLE}},
                                       .derivatives = {"-csc(x)*cot(x)"},
                                       .antiderivatives = {{.formula = "-log(csc(x) + cot(x))"}},
                                       .rotated = "-I*csch(x)",
                                       .definition = "1/sin(x)",
                                       .family = &may_families[0],
                                       .sines = -1};

const may_function_t may_cot_record = {"cot",
                                       "cot(x)",
                                       "The cotangent, cos(x)/sin(x).",
                                       {"cot(pi/6)", "sqrt(3)"},
                                       "\\cot",
                                       .arity = 1,
                                       .traits =
                                           MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
                                       .simplify = simplify_cot,
                                       .ball = MAY_BALL(acb_cot),
                                       .facts = facts_of_circular,
                                       .regularity = MAY_HOLOMORPHIC,
                                       .loci = {{.zeros = "sin(x)", .severity = MAY_POLE}},
                                       .derivatives = {"-1 - cot(x)^2"},
                                       .antiderivatives = {{.formula = "log(sin(x))"}},
                                       .rotated = "-I*coth(x)",
                                       .definition = "cos(x)/sin(x)",
                                       .family = &may_families[0],
                                       .sines = -1,
                                       .cosines = 1};

/* ---- Hyperbolic ---- */

const may_function_t may_sinh_record = {"sinh",
                                        "sinh(x)",
                                        "The hyperbolic sine.",
                                        {"sinh(I*x)", "I*sin(x)"},
                                        "\\sinh",
                                        .arity = 1,
                                        .traits =
                                            MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
                                        .simplify = simplify_sinh,
                                        .ball = MAY_BALL(acb_sinh, .wide = sinhl),
                                        .facts = may_keeps_sign,
                                        .regularity = MAY_ENTIRE,
                                        .derivatives = {"cosh(x)"},
                                        .antiderivatives = {{.formula = "cosh(x)"}},
                                        .at_infinity = "inf",
                                        .rotated = "I*sin(x)",
                                        .family = &may_families[1],
                                        .sines = 1};

const may_function_t may_cosh_record = {"cosh",
                                        "cosh(x)",
                                        "The hyperbolic cosine.",
                                        {"cosh(0)", "1"},
                                        "\\cosh",
                                        .arity = 1,
                                        .traits =
                                            MAY_TRAIT_EVEN | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
                                        .simplify = simplify_cosh,
                                        .ball = MAY_BALL(acb_cosh, .wide = coshl),
                                        .facts = may_positive_on_reals,
                                        .regularity = MAY_ENTIRE,
                                        .derivatives = {"sinh(x)"},
                                        .antiderivatives = {{.formula = "sinh(x)"}},
                                        .at_infinity = "inf",
                                        .rotated = "cos(x)",
                                        .family = &may_families[1],
                                        .cosines = 1};

const may_function_t may_tanh_record = {
    "tanh",
    "tanh(x)",
    "The hyperbolic tangent.",
    {"tanh(inf)", "1"},
    "\\tanh",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_tanh,
    .ball = MAY_BALL(acb_tanh, .wide = tanhl),
    .facts = may_keeps_sign,
    .bound = 1,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "cosh(x)", .severity = MAY_POLE, .off_axis = true}},
    .derivatives = {"1 - tanh(x)^2"},
    .antiderivatives = {{.formula = "log(cosh(x))"}},
    .at_infinity = "1",
    .rotated = "I*tan(x)",
    .family = &may_families[1],
    .sines = 1,
    .cosines = -1};

const may_function_t may_sech_record = {
    "sech",
    "sech(x)",
    "The hyperbolic secant, 1/cosh(x).",
    {"sech(0)", "1"},
    .arity = 1,
    .traits = MAY_TRAIT_EVEN | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_sech,
    .ball = MAY_BALL(acb_sech),
    .facts = may_positive_on_reals,
    .bound = 1,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "cosh(x)", .severity = MAY_POLE, .off_axis = true}},
    .derivatives = {"-sech(x)*tanh(x)"},
    .antiderivatives = {{.formula = "atan(sinh(x))"}},
    .at_infinity = "0",
    .rotated = "sec(x)",
    .definition = "1/cosh(x)",
    .family = &may_families[1],
    .cosines = -1};

const may_function_t may_csch_record = {
    "csch",
    "csch(x)",
    "The hyperbolic cosecant, 1/sinh(x).",
    {"csch(asinh(x))", "1/x"},
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_csch,
    .ball = MAY_BALL(acb_csch),
    .facts = may_keeps_sign,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "sinh(x)", .severity = MAY_POLE, .off_axis = true}},
    .derivatives = {"-csch(x)*coth(x)"},
    .antiderivatives = {{.formula = "log(tanh(x/2))"}},
    .at_infinity = "0",
    .rotated = "-I*csc(x)",
    .definition = "1/sinh(x)",
    .family = &may_families[1],
    .sines = -1};

const may_function_t may_coth_record = {
    "coth",
    "coth(x)",
    "The hyperbolic cotangent, cosh(x)/sinh(x).",
    {"coth(inf)", "1"},
    "\\coth",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_coth,
    .ball = MAY_BALL(acb_coth),
    .facts = may_keeps_sign,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "sinh(x)", .severity = MAY_POLE, .off_axis = true}},
    .derivatives = {"1 - coth(x)^2"},
    .antiderivatives = {{.formula = "log(sinh(x))"}},
    .at_infinity = "1",
    .rotated = "-I*cot(x)",
    .definition = "cosh(x)/sinh(x)",
    .family = &may_families[1],
    .sines = -1,
    .cosines = 1};
