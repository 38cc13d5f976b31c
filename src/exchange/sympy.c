/* SymPy: what str and srepr write, and what sympify reads. */
#include "exchange/system.h"

/* clang-format off */
static const may_spelling_t signs[] = {
    {"**", '^'}, {"<=", MAY_TOKEN_AT_MOST}, {">=", MAY_TOKEN_AT_LEAST},
    /* In Python these compare by structure, or are operations on integers. */
    {"==", MAY_TOKEN_STRANGE}, {"!=", MAY_TOKEN_STRANGE}, {"!!", MAY_TOKEN_STRANGE},
    {"//", MAY_TOKEN_STRANGE}, {"<<", MAY_TOKEN_STRANGE}, {">>", MAY_TOKEN_STRANGE},
    {"%", MAY_TOKEN_STRANGE},
    {"<", MAY_TOKEN_LESS}, {">", MAY_TOKEN_GREATER}, {"&", MAY_TOKEN_AND}, {"|", MAY_TOKEN_OR},
    {"~", MAY_TOKEN_NOT}, {":", '='}, {NULL, 0}};

static const may_row_t constants[] = {
    {"pi", "pi", MAY_BOTH}, {"I", "I", MAY_BOTH}, {"E", "exp(1)", MAY_BOTH},
    {"oo", "inf", MAY_KNOWN}, {"True", "true", MAY_KNOWN}, {"False", "false", MAY_KNOWN},
    {"true", "true", MAY_READ}, {"false", "false", MAY_READ},
    {"EulerGamma", "EulerGamma", MAY_BOTH}, {"GoldenRatio", "(1 + sqrt(5))/2", MAY_READ},
    {"zoo", NULL, MAY_READ}, {"nan", NULL, MAY_READ}, {"Catalan", NULL, MAY_READ},
    {"TribonacciConstant", NULL, MAY_READ}, {"None", NULL, MAY_READ}, {"EmptySet", NULL, MAY_READ},
    {"UniversalSet", NULL, MAY_READ}, {"Naturals", NULL, MAY_READ}, {"Naturals0", NULL, MAY_READ},
    {"Integers", NULL, MAY_READ}, {"Rationals", NULL, MAY_READ}, {"Reals", NULL, MAY_READ},
    {"Complexes", NULL, MAY_READ}, {NULL, NULL, 0}};

static const may_row_t rows[] = {
    {"Abs", "abs", MAY_KNOWN}, {"ceiling", "ceil", MAY_KNOWN}, {"Mod", "mod", MAY_KNOWN},
    {"Max", "max", MAY_KNOWN}, {"Min", "min", MAY_KNOWN}, {"conjugate", "conj", MAY_KNOWN},
    {"re", "real", MAY_KNOWN}, {"im", "imag", MAY_KNOWN}, {"arg", "argument", MAY_KNOWN},
    {"LambertW", "lambertw", MAY_KNOWN}, {"ln", "log", MAY_READ}, {"abs", "abs", MAY_READ},
    {"factorial", "factorial", MAY_READ}, {"beta(a, b)", "beta(a, b)", MAY_READ},
    {"elliptic_k", "ellipk", MAY_KNOWN}, {"elliptic_e", "ellipe", MAY_KNOWN},
    {"elliptic_f", "ellipf", MAY_KNOWN}, {"elliptic_pi", "ellippi", MAY_KNOWN},
    {"chebyshevt", "chebyt", MAY_KNOWN}, {"chebyshevu", "chebyu", MAY_KNOWN},
    {"assoc_laguerre(n, a, x)", "laguerre(n, a, x)", MAY_BOTH},
    {"Heaviside", "heaviside", MAY_KNOWN}, {"Heaviside(x, 1/2)", "heaviside(x)", MAY_READ},
    {"DiracDelta", "dirac", MAY_KNOWN},
    {"log(x, b)", "log(x, b)", MAY_READ},
    {"cbrt(x)", "x^(1/3)", MAY_READ},
    {"root(x, n)", "x^(1/n)", MAY_READ},
    {"digamma(x)", "polygamma(0, x)", MAY_READ},
    {"trigamma(x)", "polygamma(1, x)", MAY_READ},
    {"frac(x)", "mod(x, 1)", MAY_READ},
    {"Subs(Derivative(zeta(xi), (xi, n)), xi, x)", "zetaderiv(n, x)", MAY_BOTH},
    {"(sign(re(x))*floor(Abs(re(x)) + S(1)/2) + I*sign(im(x))*floor(Abs(im(x)) + S(1)/2))",
     "round(x)", MAY_WRITE},

    {"Symbol", "a symbol", MAY_READ}, {"Function", "a function", MAY_READ},
    {"Add", "+", MAY_READ}, {"Mul", "*", MAY_READ},
    {"Pow(a, b)", "a^b", MAY_READ},
    {"S(i)", "i", MAY_READ},
    {"Rational(a, b)", "a/b", MAY_READ},
    {"Float(t, precision=n)", "float_bits(t, n)", MAY_BOTH},
    {"Float(t, n)", "float_digits(t, n)", MAY_READ},
    {"Float(t)", "float_digits(t)", MAY_READ},
    {"Poly(e, v, domain=t)", "e", MAY_READ},
    {"Poly(e, v, w, domain=t)", "e", MAY_READ},
    {"Poly(e, v, w, u, domain=t)", "e", MAY_READ},
    {"Matrix(l)", "l", MAY_READ},
    {"ImmutableMatrix(l)", "l", MAY_READ},
    {"MutableDenseMatrix(l)", "l", MAY_READ},
    {"ImmutableDenseMatrix(l)", "l", MAY_READ},

    {"Eq(a, b)", "a == b", MAY_BOTH},
    {"Eq(a, b)", "a = b", MAY_WRITE},
    {"Ne(a, b)", "a != b", MAY_BOTH},
    {"Equality(a, b)", "a == b", MAY_READ},
    {"Unequality(a, b)", "a != b", MAY_READ},
    {"Lt(a, b)", "a < b", MAY_READ}, {"StrictLessThan(a, b)", "a < b", MAY_READ},
    {"Le(a, b)", "a <= b", MAY_READ}, {"LessThan(a, b)", "a <= b", MAY_READ},
    {"Gt(a, b)", "a > b", MAY_READ}, {"StrictGreaterThan(a, b)", "a > b", MAY_READ},
    {"Ge(a, b)", "a >= b", MAY_READ}, {"GreaterThan(a, b)", "a >= b", MAY_READ},
    {"And", "and", MAY_READ}, {"Or", "or", MAY_READ}, {"Not(c)", "not c", MAY_READ},
    {"Piecewise", "piecewise", MAY_BOTH},

    {"Derivative(e, v)", "diff(e, v)", MAY_BOTH},
    {"Derivative(e, (v, i))", "diff(e, v, i)", MAY_BOTH},
    {"Derivative(e, v, i)", "diff(e, v, i)", MAY_READ},
    {"diff(e, v)", "diff(e, v)", MAY_READ},
    {"diff(e, (v, i))", "diff(e, v, i)", MAY_READ},
    {"diff(e, v, i)", "diff(e, v, i)", MAY_READ},
    {"Subs(e, x, a)", "subs(e, x, a, q)", MAY_WRITE},
    {"Subs(e, x, a)", "subs(e, x, a)", MAY_READ},
    {"Integral(e, v)", "integrate(e, v)", MAY_BOTH},
    {"Integral(e, (v,))", "integrate(e, v)", MAY_READ},
    {"Integral(e, (v, a, b))", "integrate(e, v, a, b)", MAY_BOTH},
    {"integrate(e, v)", "integrate(e, v)", MAY_READ},
    {"integrate(e, (v, a, b))", "integrate(e, v, a, b)", MAY_READ},
    {"Sum(e, (v, a, b))", "sum(e, v, a, b)", MAY_WRITE},
    {"Sum(e, (v, a, b))", "sum(e, v, a, last_index(a, b))", MAY_READ},
    {"summation(e, (v, a, b))", "sum(e, v, a, last_index(a, b))", MAY_READ},
    {"Product(e, (v, a, b))", "product(e, v, a, b)", MAY_WRITE},
    {"Product(e, (v, a, b))", "product(e, v, a, last_index(a, b))", MAY_READ},
    {"product(e, (v, a, b))", "product(e, v, a, last_index(a, b))", MAY_READ},
    {"Limit(e, v, a, dir='+-')", "limit(e, v, a)", MAY_BOTH},
    {"Limit(e, v, a, dir='+')", "limit_above(e, v, a)", MAY_WRITE},
    {"Limit(e, v, a, dir='-')", "limit_below(e, v, a)", MAY_WRITE},
    {"Limit(e, v, a)", "limit(e, v, a, 1)", MAY_READ},
    {"Limit(e, v, a, t)", "limit(e, v, a, side(t))", MAY_READ},
    {"Limit(e, v, a, dir=t)", "limit(e, v, a, side(t))", MAY_READ},
    {"Limit(e, v, a, Symbol(t))", "limit(e, v, a, side(t))", MAY_READ},
    {"limit(e, v, a)", "limit(e, v, a, 1)", MAY_READ},
    {"limit(e, v, a, t)", "limit(e, v, a, side(t))", MAY_READ},
    {"limit(e, v, a, dir=t)", "limit(e, v, a, side(t))", MAY_READ},
    {"O(e, (v, a))", "O(e, v, a, n)", MAY_WRITE},
    {"O(e)", "order_at_zero(e)", MAY_READ},
    {"O(e, v)", "O(e, v, 0)", MAY_READ},
    {"O(e, (v, a))", "O(e, v, a)", MAY_READ},
    {"Order(e, (v, a))", "O(e, v, a)", MAY_READ},
    {"series(e, v)", "series(e, v, 0, 6)", MAY_READ},
    {"series(e, v, a, i)", "series(e, v, a, i)", MAY_READ},
    {"CRootOf(p, k)", "root_from_zero(p, k)", MAY_WRITE},
    {"CRootOf(p, k)", "root_real_first(p, k + 1)", MAY_READ},
    {"ComplexRootOf(p, k)", "root_real_first(p, k + 1)", MAY_READ},

    {"expand", "expand", MAY_READ}, {"factor", "factor", MAY_READ},
    {"simplify", "simplify", MAY_READ}, {"cancel", "normal", MAY_READ},
    {"together", "normal", MAY_READ}, {"det", "det", MAY_READ},
    {NULL, NULL, 0}};

/* What sympify finds a meaning for: SymPy's own names, and Python's functions and keywords. */
static const char taken[] =
    "Abs AccumBounds Add Adjoint AlgebraicField AlgebraicNumber And AppliedPredicate Array "
    "AssumptionsContext Atom AtomicExpr BasePolynomialError Basic BlockDiagMatrix BlockMatrix "
    "CC CRootOf Catalan Chi Ci Circle CoercionFailed Complement ComplexField ComplexRegion "
    "ComplexRootOf Complexes ComputationFailed ConditionSet Contains CosineTransform Curve "
    "DeferredVector DenseNDimArray Derivative Determinant DiagMatrix DiagonalMatrix DiagonalOf "
    "Dict DiracDelta DisjointUnion Domain DomainError DotProduct Dummy E E1 EPath EX EXRAW Ei "
    "Eijk Ellipse EmptySequence EmptySet Eq Equality Equivalent EulerGamma EvaluationFailed "
    "ExactQuotientFailed Expr ExprCondPair ExpressionDomain ExtraneousFactors FF FF_gmpy "
    "FF_python FU FallingFactorial False FiniteField FiniteSet FlagError Float FourierTransform "
    "FractionField Function FunctionClass FunctionMatrix GF GMPYFiniteField GMPYIntegerRing "
    "GMPYRationalField Ge GeneratorsError GeneratorsNeeded GeometryError GoldenRatio "
    "GramSchmidt GreaterThan GroebnerBasis Gt HadamardPower HadamardProduct HankelTransform "
    "Heaviside HeuristicGCDFailed HomomorphismFailed I ITE Id Identity Idx ImageSet "
    "ImmutableDenseMatrix ImmutableDenseNDimArray ImmutableMatrix ImmutableSparseMatrix "
    "ImmutableSparseNDimArray Implies Indexed IndexedBase Integer IntegerRing Integers Integral "
    "Intersection Interval Inverse InverseCosineTransform InverseFourierTransform "
    "InverseHankelTransform InverseLaplaceTransform InverseMellinTransform InverseSineTransform "
    "IsomorphismFailed KroneckerDelta KroneckerProduct LC LM LT Lambda LambertW "
    "LaplaceTransform Le LessThan LeviCivita Li Limit Line Line2D Line3D Lt MatAdd MatMul "
    "MatPow Matrix MatrixBase MatrixExpr MatrixPermute MatrixSlice MatrixSymbol Max "
    "MellinTransform Min Mod Monomial Mul MultivariatePolynomialError MutableDenseMatrix "
    "MutableDenseNDimArray MutableMatrix MutableSparseMatrix MutableSparseNDimArray N NDimArray "
    "Nand Naturals Naturals0 Ne NonSquareMatrixError None Nor Not NotAlgebraic NotInvertible "
    "NotReversible Number NumberSymbol O OmegaPower OneMatrix OperationNotSupported OptionError "
    "Options Or Order Ordinal POSform Parabola Permanent PermutationMatrix Piecewise Plane "
    "Point Point2D Point3D PoleError PolificationFailed Poly Polygon PolynomialDivisionFailed "
    "PolynomialError PolynomialRing Pow PowerSet PrecisionExhausted Predicate Product "
    "ProductSet PurePoly PythonFiniteField PythonIntegerRing PythonRational Q QQ QQ_I QQ_gmpy "
    "QQ_python Quaternion RR Range Rational RationalField Rationals Ray Ray2D Ray3D RealField "
    "RealNumber Reals RefinementFailed RegularPolygon Rel Rem RisingFactorial RootOf RootSum S "
    "SOPform Segment Segment2D Segment3D SeqAdd SeqFormula SeqMul SeqPer Set ShapeError Shi Si "
    "Sieve SineTransform SingularityFunction SparseMatrix SparseNDimArray StrPrinter "
    "StrictGreaterThan StrictLessThan Subs Sum Symbol SymmetricDifference SympifyError "
    "TableForm Trace Transpose Triangle TribonacciConstant True Tuple Unequality "
    "UnevaluatedExpr UnificationFailed Union UnivariatePolynomialError UniversalSet Wild "
    "WildFunction Xor Ynm Ynm_c ZZ ZZ_I ZZ_gmpy ZZ_python ZeroMatrix Znm __build_class__ "
    "__import__ __version__ abs abundance acos acosh acot acoth acsc acsch adjoint airyai "
    "airyaiprime airybi airybiprime aiter all all_roots and andre anext any apart apart_list "
    "appellf1 apply_finite_diff approximants are_similar arg arity as ascii asec asech asin "
    "asinh ask assemble_partfrac_list assert assoc_laguerre assoc_legendre assuming async atan "
    "atan2 atanh await banded bell bernoulli besseli besselj besselk besselsimp bessely beta "
    "betainc betainc_regularized bin binomial binomial_coefficients binomial_coefficients_list "
    "block_collapse blockcut bool_map bottom_up break breakpoint bspline_basis "
    "bspline_basis_set cacheit callable cancel capture carmichael cartes casoratian catalan "
    "cbrt ccode ceiling centroid chebyshevt chebyshevt_poly chebyshevt_root chebyshevu "
    "chebyshevu_poly chebyshevu_root check_assumptions checkodesol checkpdesol checksol chr "
    "class classify_ode classify_pde closest_points cofactors collect collect_const combsimp "
    "comp compile compose composite compositepi conjugate construct_domain content continue "
    "continued_fraction continued_fraction_convergents continued_fraction_iterator "
    "continued_fraction_periodic continued_fraction_reduce convex_hull convolution cos cosh "
    "cosine_transform cot coth count_ops count_roots covering_product csc csch cse cxxcode "
    "cycle_length cyclotomic_poly decompogen decompose def default_sort_key deg degree "
    "degree_list del delattr denom derive_by_array det det_quick diag diagonalize_vector "
    "dict_merge diff difference_delta differentiate_finite digamma diophantine dir "
    "dirichlet_eta discrete_log discriminant div divisor_count divisor_sigma divisors divmod "
    "doctest dotprint dsolve egyptian_fraction elif elliptic_e elliptic_f elliptic_k "
    "elliptic_pi else epath erf erf2 erf2inv erfc erfcinv erfi erfinv euler euler_equations "
    "eval evaluate except exec exp exp_polar expand expand_complex expand_func expand_log "
    "expand_mul expand_multinomial expand_power_base expand_power_exp expand_trig expint "
    "exptrigsimp exquo eye factor factor_list factor_nc factor_system factor_terms factorial "
    "factorial2 factorint factorrat failing_assumptions false farthest_points fcode ff fft "
    "fibonacci field field_isomorphism filldedent finally finite_diff_weights flatten floor for "
    "format fourier_series fourier_transform fps frac fraction fresnelc fresnels from fu fwht "
    "galois_group gamma gammasimp gcd gcd_list gcd_terms gcdex gegenbauer genocchi "
    "get_contraction_structure get_indices getattr gff gff_list global globals glsl_code "
    "grevlex grlex groebner ground_roots group gruntz hadamard_product half_gcdex hankel1 "
    "hankel2 hankel_transform harmonic has_dups has_variety hasattr hash hermite hermite_poly "
    "hermite_prob hermite_prob_poly hessian hex hn1 hn2 homogeneous_order horner hyper "
    "hyperexpand hypersimilar hypersimp id idiff if ifft ifwht igcd igrevlex igrlex ilcm ilex "
    "im imageset import in init_printing init_session input integer_log integer_nthroot "
    "integrate interactive_traversal interpolate interpolating_poly interpolating_spline "
    "intersecting_product intersection intervals intt inv_quick inverse_cosine_transform "
    "inverse_fourier_transform inverse_hankel_transform inverse_laplace_transform "
    "inverse_mellin_transform inverse_mobius_transform inverse_sine_transform invert is "
    "is_abundant is_amicable is_carmichael is_convex is_decreasing is_deficient is_increasing "
    "is_mersenne_prime is_monotonic is_nthpow_residue is_perfect is_primitive_root "
    "is_quad_residue is_strictly_decreasing is_strictly_increasing is_zero_dimensional "
    "isinstance isolate isprime issubclass iter itermonomials jacobi jacobi_normalized "
    "jacobi_poly jacobi_symbol jn jn_zeros jordan_cell jscode julia_code kronecker_product "
    "kronecker_symbol kroneckersimp laguerre laguerre_poly lambda lambdify "
    "laplace_correspondence laplace_initial_conds laplace_transform latex lcm lcm_list legendre "
    "legendre_poly legendre_symbol len lerchphi lex li limit limit_seq line_integrate "
    "linear_eq_to_matrix linsolve list2numpy ln locals log logcombine loggamma lowergamma lucas "
    "maple_code marcumq mathematica_code mathieuc mathieucprime mathieus mathieusprime mathml "
    "matrix2numpy matrix_multiply_elementwise matrix_symbols max maximum meijerg "
    "mellin_transform memoize_property mersenne_prime_exponent min minimal_polynomial minimum "
    "minpoly mobius mobius_transform mod_inverse monic motzkin multigamma multiline_latex "
    "multinomial_coefficients multiplicity n_order nan next nextprime nfloat nonlinsolve "
    "nonlocal not not_empty_in npartitions nroots nsimplify nsolve nth_power_roots_poly "
    "nthroot_mod ntt num_digits numbered_symbols numer oct octave_code ode_order ones oo open "
    "or ord ord0 ordered pager_print parallel_poly_from_expr parse_expr partition pass "
    "pde_separate pde_separate_add pde_separate_mul pdiv pdsolve per perfect_power "
    "periodic_argument periodicity permutedims pexquo pi piecewise_exclusive piecewise_fold "
    "plot plot_backends plot_implicit plot_parametric polar_lift polarify pollard_pm1 "
    "pollard_rho poly poly_from_expr polygamma polylog posify postfixes postorder_traversal pow "
    "powdenest powsimp pprint pprint_try_use_unicode pprint_use_unicode pquo prefixes prem "
    "preorder_traversal pretty pretty_print preview prevprime prime prime_decomp "
    "prime_valuation primefactors primenu primeomega primepi primerange primitive "
    "primitive_element primitive_root primorial principal_branch print print_ccode print_fcode "
    "print_glsl print_gtk print_jscode print_latex print_maple_code print_mathml print_python "
    "print_rcode print_tree prod product proper_divisor_count proper_divisors public pycode "
    "python quadratic_congruence quadratic_residues quo rad radsimp raise randMatrix "
    "random_poly randprime rational_interpolate ratsimp ratsimpmodprime rcode rcollect re "
    "real_root real_roots reduce_abs_inequalities reduce_abs_inequality reduce_inequalities "
    "reduced reduced_totient refine refine_root register_handler rem remove_handler repr "
    "reshape residue resultant return rf riemann_xi ring root rootof roots rot_axis1 rot_axis2 "
    "rot_axis3 rot_ccw_axis1 rot_ccw_axis2 rot_ccw_axis3 rot_givens rotations round round_two "
    "rsolve rsolve_hyper rsolve_poly rsolve_ratio rust_code satisfiable sec sech separatevars "
    "sequence series setattr seterr sfield shape sieve sift sign signsimp simplify "
    "simplify_logic sin sinc sine_transform singularities singularityintegrate sinh smtlib_code "
    "solve solve_linear solve_linear_system solve_linear_system_LU solve_poly_inequality "
    "solve_poly_system solve_rational_inequalities solve_triangulated solve_undetermined_coeffs "
    "solve_univariate_inequality solveset sorted source sqf sqf_list sqf_norm sqf_part sqrt "
    "sqrt_mod sqrt_mod_iter sqrtdenest srepr sring sstr sstrrepr stationary_points stieltjes "
    "sturm subfactorial subresultants subsets substitution sum summation swinnerton_dyer_poly "
    "symarray symbols symmetric_poly symmetrize sympify take tan tanh tensorcontraction "
    "tensordiagonal tensorproduct terms_gcd test textplot threaded timed to_cnf to_dnf to_nnf "
    "to_number_field together topological_sort total_degree totient trace trailing transpose "
    "tribonacci trigamma trigsimp true trunc try unbranched_argument unflatten unpolarify "
    "uppergamma use var variations vars vectorize vfield viete vring while with wronskian "
    "xfield xring xthreaded yield yn zeros zeta zoo ";

const may_system_t may_sympy = {
    .dialect = {&may_exchange_hooks, "SymPy", .power = "**", .assigns = '=', .tuples = true},
    .signs = signs, .line_comment = "#", .quotes = "'\"", .exponents = "eE",
    .floats = MAY_FLOATS_CALLED,
    .letters = "", .underscore = '_', .variables = taken, .functions = taken,
    .escape = {"Symbol('", "')"}, .call_escape = {"Function('", "')"}, .escape_hides = true,
    .slot = "x", .undefined = "nan",
    .call = "()", .list = "[]", .sets = true, .list_calls = "ExprCondPair FiniteSet Tuple ",
    .integer_call = "Integer", .matrix = {"Matrix([", "])"}, .towers = true, .tight_logic = true,
    .cases = MAY_CASES_PAIRS,
    .iterated = "Derivative Integral Product Sum diff integrate product summation ",
    .constants = constants, .rows = rows,
    .alike =
        "Chi Ci Ei Shi Si acos acosh acot acoth acsc acsch airyai airyaiprime airybi airybiprime "
        "asec asech asin asinh atan atan2 atanh besseli besselj besselk bessely binomial cos cosh "
        "cot coth csc csch erf erfc erfi exp expint floor fresnelc fresnels gamma hermite hyper "
        "laguerre legendre li log loggamma lowergamma polygamma polylog sec sech sign sin sinh "
        "sqrt tan tanh uppergamma zeta "};
/* clang-format on */
