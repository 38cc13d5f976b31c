/* Maxima: what it writes with display2d: false, and by string and grind. */
#include "exchange/system.h"

/* clang-format off */
static const may_spelling_t signs[] = {
    {"**", '^'}, {"<=", MAY_TOKEN_AT_MOST}, {">=", MAY_TOKEN_AT_LEAST}, {":=", MAY_TOKEN_STRANGE},
    {"::", MAY_TOKEN_STRANGE}, {"^^", MAY_TOKEN_STRANGE}, {"!!", MAY_TOKEN_STRANGE},
    {"and", MAY_TOKEN_AND}, {"or", MAY_TOKEN_OR}, {"not", MAY_TOKEN_NOT}, {"=", MAY_TOKEN_EQUAL},
    {"#", MAY_TOKEN_UNEQUAL}, {"<", MAY_TOKEN_LESS}, {">", MAY_TOKEN_GREATER},
    {":", MAY_TOKEN_DEFINE}, {"$", ';'}, {"%", '%'}, {NULL, 0}};

static const may_row_t constants[] = {
    {"%pi", "pi", MAY_BOTH}, {"%i", "I", MAY_BOTH}, {"%e", "exp(1)", MAY_BOTH},
    {"inf", "inf", MAY_BOTH}, {"minf", "-inf", MAY_READ}, {"true", "true", MAY_BOTH},
    {"false", "false", MAY_BOTH}, {"%gamma", "EulerGamma", MAY_BOTH},
    {"%phi", "(1 + sqrt(5))/2", MAY_READ},
    {"infinity", NULL, MAY_READ}, {"und", NULL, MAY_READ}, {"ind", NULL, MAY_READ},
    {"zeroa", NULL, MAY_READ}, {"zerob", NULL, MAY_READ},
    {NULL, NULL, 0}};

static const may_row_t rows[] = {
    {"realpart", "real", MAY_KNOWN}, {"imagpart", "imag", MAY_KNOWN},
    {"signum", "sign", MAY_BOTH}, {"ceiling", "ceil", MAY_BOTH}, {"conjugate", "conj", MAY_BOTH},
    {"carg", "argument", MAY_BOTH}, {"log_gamma", "loggamma", MAY_BOTH},
    {"lambert_w(x)", "lambertw(x)", MAY_BOTH}, {"expintegral_ei", "Ei", MAY_BOTH},
    {"gamma_incomplete", "uppergamma", MAY_BOTH}, {"gamma_incomplete_lower", "lowergamma", MAY_BOTH},
    {"beta(a, b)", "beta(a, b)", MAY_READ}, {"expintegral_e", "expint", MAY_BOTH},
    {"expintegral_e1(x)", "expint(1, x)", MAY_READ}, {"expintegral_shi", "Shi", MAY_BOTH},
    {"expintegral_chi", "Chi", MAY_BOTH}, {"expintegral_li", "li", MAY_BOTH},
    {"fresnel_s", "fresnels", MAY_BOTH}, {"fresnel_c", "fresnelc", MAY_BOTH},
    {"bessel_j", "besselj", MAY_BOTH}, {"bessel_y", "bessely", MAY_BOTH},
    {"bessel_i", "besseli", MAY_BOTH}, {"bessel_k", "besselk", MAY_BOTH},
    {"airy_ai", "airyai", MAY_BOTH}, {"airy_bi", "airybi", MAY_BOTH},
    {"airy_dai", "airyaiprime", MAY_BOTH}, {"airy_dbi", "airybiprime", MAY_BOTH},
    {"elliptic_kc", "ellipk", MAY_BOTH}, {"elliptic_ec(m)", "ellipe(m)", MAY_BOTH},
    {"elliptic_f", "ellipf", MAY_BOTH}, {"elliptic_e(x, m)", "ellipe(x, m)", MAY_BOTH},
    {"elliptic_pi(n, x, m)", "ellippi(n, x, m)", MAY_BOTH},
    {"elliptic_pi(n, %pi/2, m)", "ellippi(n, m)", MAY_WRITE}, {"hypergeometric", "hyper", MAY_BOTH},
    {"legendre_p", "legendre", MAY_BOTH}, {"chebyshev_t", "chebyt", MAY_BOTH},
    {"chebyshev_u", "chebyu", MAY_BOTH}, {"hermite", "hermite", MAY_BOTH},
    {"laguerre(n, x)", "laguerre(n, x)", MAY_BOTH},
    {"gen_laguerre(n, a, x)", "laguerre(n, a, x)", MAY_BOTH},
    {"((signum(x) + 1)/2)", "heaviside(x)", MAY_WRITE}, {"delta(x)", "dirac(x)", MAY_BOTH},
    {"generalized_lambert_w(k, x)", "lambertw(x, k)", MAY_BOTH},
    {"expintegral_si", "Si", MAY_BOTH}, {"expintegral_ci", "Ci", MAY_BOTH},
    {"cabs", "abs", MAY_READ}, {"entier", "floor", MAY_READ}, {"plog", "log", MAY_READ},
    {"factorial", "factorial", MAY_READ},
    {"binomial", "binomial", MAY_WRITE},
    {"binomial(n, k)", "agreed_binomial(n, k)", MAY_READ},
    /* Maxima 5.46 simplifies asech as if it were even. */
    {"acosh(1/x)", "asech(x)", MAY_WRITE},
    {"psi[n](x)", "polygamma(n, x)", MAY_BOTH},
    {"li[s](x)", "polylog(s, x)", MAY_BOTH},
    {"unit_step(x)", "piecewise(x > 0, 1, 0)", MAY_READ},
    {"zeta(s)", "zeta(s)", MAY_BOTH},
    {"at('diff(zeta(xi), xi, n), xi = x)", "zetaderiv(n, x)", MAY_BOTH},
    {"(signum(realpart(x))*floor(abs(realpart(x)) + 1/2) + "
     "%i*signum(imagpart(x))*floor(abs(imagpart(x)) + 1/2))", "round(x)", MAY_WRITE},
    {"exp(%i*%pi*q)", "negative_power(1, q)", MAY_WRITE},
    {"(b^q*exp(%i*%pi*q))", "negative_power(b, q)", MAY_WRITE},

    {"equal(a, b)", "a == b", MAY_BOTH},
    {"notequal(a, b)", "a != b", MAY_BOTH},
    {"if", "piecewise", MAY_BOTH},
    {"charfun(c)", "piecewise(c, 1, 0)", MAY_READ},

    {"'diff(e, v)", "diff(e, v)", MAY_WRITE},
    {"'diff(e, v, i)", "diff(e, v, i)", MAY_WRITE},
    {"'diff(e, v)", "noun_diff(e, v, 1)", MAY_READ},
    {"'diff(e, v, i)", "noun_diff(e, v, i)", MAY_READ},
    {"diff(e, v)", "diff(e, v)", MAY_READ},
    {"diff(e, v, i)", "diff(e, v, i)", MAY_READ},
    {"at(e, q)", "subs(e, x, a, q)", MAY_WRITE},
    {"at(e, v = a)", "subs(e, v, a)", MAY_READ}, {"at(e, l)", "subs(e, l)", MAY_READ},
    {"%at(e, v = a)", "subs(e, v, a)", MAY_READ}, {"%at(e, l)", "subs(e, l)", MAY_READ},
    {"'integrate(e, v)", "integrate(e, v)", MAY_WRITE},
    {"'integrate(e, v, a, b)", "integrate(e, v, a, b)", MAY_WRITE},
    {"integrate(e, v)", "integrate(e, v)", MAY_READ},
    {"integrate(e, v, a, b)", "integrate(e, v, a, b)", MAY_READ},
    {"'sum(e, v, a, b)", "sum(e, v, a, b)", MAY_WRITE},
    {"'product(e, v, a, b)", "product(e, v, a, b)", MAY_WRITE},
    {"sum(e, v, a, b)", "sum(e, v, a, b)", MAY_READ},
    {"product(e, v, a, b)", "product(e, v, a, b)", MAY_READ},
    {"'limit(e, v, a)", "limit(e, v, a)", MAY_WRITE},
    {"'limit(e, v, a, plus)", "limit_above(e, v, a)", MAY_WRITE},
    {"'limit(e, v, a, minus)", "limit_below(e, v, a)", MAY_WRITE},
    {"limit(e, v, a)", "limit(e, v, a)", MAY_READ},
    {"limit(e, v, a, plus)", "limit(e, v, a, 1)", MAY_READ},
    {"limit(e, v, a, minus)", "limit(e, v, a, -1)", MAY_READ},

    {"expand", "expand", MAY_READ}, {"factor", "factor", MAY_READ}, {"ratsimp", "normal", MAY_READ},
    {"determinant", "det", MAY_READ},
    {NULL, NULL, 0}};

/* Those that have a value when it starts. */
static const char variables[] =
    "_ __ abconvtest absboxchar activecontexts algdelta algebraic algepsilon algexact aliases "
    "alt_format_prompt announce_rules_firing appendfile arrays assume_pos assume_pos_pred "
    "assumescalar backsubst berlefact bessel_reduce besselexpand beta_args_sum_to_integer "
    "beta_expand bftorat bftrunc boxchar breakup cauchysum cflength combineflag compgrind "
    "context contexts current_let_rule_package debugmode default_format_prompt define_variable "
    "demoivre dependencies derivabbrev derivsubst detout dispflag display2d "
    "display_format_internal disptime distribute_over doallmxops domain domxexpt domxmxops "
    "domxnctimes domxplus domxtimes dontfactor doscmxops doscmxplus dot0nscsimp dot0simp "
    "dot1simp dotassoc dotconstrules dotdistrib dotexptsimp dotident dotscrules ecm_limit "
    "ecm_limit_delta ecm_max_limit ecm_number_of_curves ef_coeff_add ef_coeff_exp ef_coeff_inv "
    "ef_coeff_mult erf_representation erfflag error error_size error_syms errormsg "
    "expand_polynomials expintexpand expintrep expon exponentialize expop exptdispflag "
    "exptisolate exptsubst facexpand factlim factor_max_degree factor_max_degree_print_warning "
    "factorflag factorial_expand factors_only fast_bfloat_conversion fast_bfloat_threshold "
    "features file_output_append file_search_demo file_search_lisp file_search_maxima "
    "file_search_tests file_search_usage file_type_lisp file_type_maxima find_root_abs "
    "find_root_error find_root_rel float float2bf float_approx_equal_tolerance fortfloat "
    "fortindent fortspaces fpprec fpprintprec functions gamma_expand gammalim gcd genindex "
    "gensumnum geomview_command gf_balanced gf_cantor_zassenhaus gf_coeff_limit gf_logs "
    "gf_powers gf_rat gf_symmetric gf_zech_logs globalsolve gnuplot_command gnuplot_file_args "
    "gnuplot_view_args gradefs grind grindswitch halfangles help homog_hack "
    "hypergeometric_representation ifactor_verbose in_netmath inchar infeval inflag infolists "
    "intanalysis integrate_use_rootsof integration_constant integration_constant_counter "
    "intfaclim invert_by_adjoint_size_limit invert_method isolate_wrt_times keepfloat "
    "known_index_properties labels leftjust let_rule_packages letrat letvarsimp lhospitallim "
    "liflag limitdomain limsubst linechar linel linenum linsolve_params linsolvewarn lispdisp "
    "listarith listconstvars listdummyvars lmxchar load_pathname loadprint logabs logarc "
    "logconcoeffp logexpand lognegint logsimp m1pbranch macroexpansion macros manual_demo "
    "maperror mapprint matrix_element_add matrix_element_mult matrix_element_transpose "
    "maxapplydepth maxapplyheight maxfpprintprec maxima_frontend maxima_frontend_version "
    "maxima_objdir maxima_tempdir maxima_userdir maxmin_effort maxnegex maxposex "
    "maxpsifracdenom maxpsifracnum maxpsinegint maxpsiposint maxtaydiff maxtayorder "
    "mdebug_print_length mgnuplot_command mode_check_errorp mode_check_warnp mode_checkp "
    "multiplicities mx0simp myoptions nalgfac negdistrib negsumdispflag niceindicespref "
    "nointegrate nolabels norepeat noundisp numer numer_pbranch off on opproperties opsubst "
    "optimprefix optimwarn optionset outchar packagefile parsewindow partswitch pfeformat "
    "plot_options pointbound pois1 poislim poisz pollard_pm1_limit pollard_pm1_limit_step "
    "pollard_pm1_tests pollard_rho_limit pollard_rho_limit_step pollard_rho_tests polyfactor "
    "powerdisp prederror prefer_d prefer_gamma_incomplete prefer_whittaker "
    "primep_number_of_tests programmode prompt props psexpand pstream radexpand radsubstflag "
    "ratalgdenom ratdenomdivide ratepsilon ratexpand ratfac ratmx ratprint ratsimpexpons "
    "ratvars ratvarswitch ratweights ratwtlvl realonly refcheck report_synerr_info "
    "report_synerr_line resultant rmxchar rootsconmode rootsepsilon rot rules save_primes "
    "savedef savefactors scalarmatrixp setcheck setcheckbreak share_testsuite_files "
    "show_openplot showtime signbfloat simp simpproduct simpsum solvedecomposes solveexplicit "
    "solvefactors solvenullwarn solveradcan solvetrigwarn sparse sqrtdispflag stardisp strdisp "
    "stringdisp structures sublis_apply_lambda subnumsimp sumexpand sumsplitfact "
    "taylor_logexpand taylor_order_coefficients taylor_simplifier taylor_truncate_polynomials "
    "taylordepth testsuite_files timer timer_devalue tlimswitch tr_array_as_ref "
    "tr_bind_mode_hook tr_bound_function_applyp tr_exponent tr_file_tty_messagesp "
    "tr_float_can_branch_complex tr_function_call_default tr_numer tr_optimize_max_loop "
    "tr_state_vars tr_true_name_of_file_being_translated tr_warn_bad_function_calls "
    "tr_warn_fexpr tr_warn_meval tr_warn_mode tr_warn_undeclared tr_warn_undefined_variable "
    "trace trace2f1 trace_max_indent trace_safety translate translate_fast_arrays transrun "
    "trigexpand trigexpandplus trigexpandtimes triginverses trigsign ttyoff use_fast_arrays "
    "useminmax values vect_cross verbose xmaxima_plot_command zerobern zn_primroot_limit "
    "zn_primroot_pretest zn_primroot_verbose ";

static const char functions[] =
    "abs absolute_real_time acos acosh acot acoth acsc acsch activate addcol addmatrices addrow "
    "adjoin adjoint adjust_external_format airy_ai airy_bi airy_dai airy_dbi algfac algnorm "
    "algsys algtrace alias allbut allroots aload_mac alphacharp alphanumericp append appendfile "
    "apply apply1 apply2 applyb1 applyb2 apropos args arite array array_dimension_n arrayapply "
    "arrayinfo arraymake arraysetapply ascii asec asech asin asinh askequal askinteger asksign "
    "assoc assoc_legendre_p assoc_legendre_q assume assume_external_byte_order at atan atan2 "
    "atanh atom atvalue augcoefmatrix auto_mexpr backtrace base64 base64_decode bashindices "
    "batch batchload bdiscr belln bern bernpoly bessel_i bessel_j bessel_k bessel_y beta "
    "beta_incomplete beta_incomplete_generalized beta_incomplete_regularized bezout "
    "bf_find_root bfallroots bfloat bfloat_approx_equal bfloatp binomial bit_and bit_length "
    "bit_lsh bit_not bit_onep bit_or bit_rsh bit_xor block blockmatrixp bothcoef box break "
    "bug_report build_info buildq cabs card_orbit card_stab cardinality carg carlson_rc "
    "carlson_rd carlson_rf carlson_rj cartesian_product cartesian_product_list catch "
    "cauchy_matrix ceiling cequal cequalignore cf cfdisrep cfexpand cgreaterp cgreaterpignore "
    "changevar charat charfun charlist charp charpoly chebyshev_t chebyshev_u chinese cholesky "
    "cint circulant cl_eval clear_rules clessp clesspignore close closefile coeff coefmatrix "
    "col collapse combine common_lisp comp2ele comp2pui compare compfile compile compile_file "
    "concat concat_polygons conjugate cons constantp constituent cont2part content contour_plot "
    "contract copy copy_pts copylist copymatrix cos cosh cot coth crc24sum create_list csc csch "
    "csign ctranspose cunlisp deactivate debugmode declare declare_index_properties "
    "declare_translated decode_time define define_opproperty define_variable defint defmatch "
    "defrule defstruct deftaylor del delete demo demoivre denom dependencies depends derivative "
    "derivdegree describe desolve determinant determinant_by_lu diagmatrix diff digitcharp "
    "direct directory disjoin disjointp disp dispform dispfun display disprule dispterms "
    "distrib divide divisors divsum double_factorial dpart draw draw2d draw3d echelon ed ef_add "
    "ef_add_table ef_at ef_cardinality ef_compose ef_degree ef_determinant ef_div ef_eval "
    "ef_exp ef_exponent ef_factor ef_gcd ef_gcdex ef_get_data ef_index ef_info ef_infolist "
    "ef_inv ef_invert_by_lu ef_irreducible ef_irreducible_p ef_jacobi ef_l2n ef_l2p ef_log "
    "ef_matadd ef_matmult ef_matneg ef_minimal_poly ef_minimal_set ef_mult ef_mult_table ef_n2l "
    "ef_n2p ef_neg ef_norm ef_normal ef_normal_basis ef_normal_basis_rep ef_normal_p "
    "ef_nth_root ef_order ef_p2l ef_p2n ef_power_table ef_primitive ef_primitive_p "
    "ef_primitive_poly ef_primitive_poly_p ef_random ef_random_normal ef_reduce ef_reduction "
    "ef_set_again ef_set_data ef_sub ef_trace ef_unit_p ef_unset eigens_by_jacobi eighth "
    "elapsed_real_time elapsed_run_time ele2comp ele2polynome ele2pui elem elementp eliminate "
    "elliptic_e elliptic_ec elliptic_eu elliptic_f elliptic_kc elliptic_pi ematrix emptyp "
    "encode_time endcons entermatrix entier equiv_classes erf erf_generalized erfc erfi "
    "errcatch error errormsg euler eulerpoly ev eval_string eval_string_lisp eval_when evenp "
    "every example exp expand expint expintegral_chi expintegral_ci expintegral_e "
    "expintegral_e1 expintegral_ei expintegral_li expintegral_shi expintegral_si explose "
    "exponentialize extremal_subset ezgcd facout factcomb factor factorout factorsum facts "
    "fasttimes featurep fib fibtophi fifth file_search file_search1 file_type filename_merge "
    "fillarray find_root first firstn fix flatten flength float float_approx_equal floatnump "
    "floor flush_output forget fortmx fortran fourth fposition freeof freshline fresnel_c "
    "fresnel_s full_listify fullmap fullmapl fullratsimp fullsetify fundef funmake gamma "
    "gamma_incomplete gamma_incomplete_generalized gamma_incomplete_lower "
    "gamma_incomplete_regularized garbage_collect gauss gcd gcfactor gen_laguerre "
    "generalized_lambert_w genfact genmatrix gensym get get_index_properties get_lu_factors "
    "get_output_stream_string get_pixel get_plot_option get_range get_tex_environment "
    "get_tex_environment_default gf_add gf_add_table gf_at gf_cardinality gf_characteristic "
    "gf_compose gf_degree gf_determinant gf_div gf_eval gf_exp gf_exponent gf_factor gf_gcd "
    "gf_gcdex gf_get_data gf_index gf_info gf_infolist gf_inv gf_invert_by_lu gf_irreducible "
    "gf_irreducible_p gf_jacobi gf_l2n gf_l2p gf_log gf_make_arrays gf_make_logs gf_matadd "
    "gf_matinv gf_matmult gf_matneg gf_minimal_poly gf_minimal_set gf_mult gf_mult_table gf_n2l "
    "gf_n2p gf_neg gf_norm gf_normal gf_normal_basis gf_normal_basis_rep gf_normal_p "
    "gf_nth_root gf_order gf_p2l gf_p2n gf_power_table gf_primitive gf_primitive_p "
    "gf_primitive_poly gf_primitive_poly_p gf_random gf_random_normal gf_reduce gf_reduction "
    "gf_set gf_set_again gf_set_data gf_sub gf_trace gf_unit_p gf_unset gfactor gfactorsum "
    "gnuplot_close gnuplot_replot gnuplot_reset gnuplot_restart gnuplot_send gnuplot_start "
    "gradef grind gruntz hankel_1 hankel_2 help hermite hessian hgfpoly hgfred hipow horner "
    "hstep hypergeometric ident identfor identity ifactors ilt imagpart in_exactly_one "
    "inferred_encoding infix inpart inrt integer_partitions integerp integrate interpolate "
    "intersect intersection intervalp intopois intosum inv_mod inverse_erf inverse_erfc "
    "inverse_jacobi_cd inverse_jacobi_cn inverse_jacobi_cs inverse_jacobi_dc inverse_jacobi_dn "
    "inverse_jacobi_ds inverse_jacobi_nc inverse_jacobi_nd inverse_jacobi_ns inverse_jacobi_sc "
    "inverse_jacobi_sd inverse_jacobi_sn invert invert_by_adjoint invert_by_gausselim "
    "invert_by_lu is isolate isqrt jacobi jacobi_am jacobi_cd jacobi_cn jacobi_cs jacobi_dc "
    "jacobi_dn jacobi_ds jacobi_nc jacobi_nd jacobi_ns jacobi_p jacobi_sc jacobi_sd jacobi_sn "
    "jacobian join julia kill killcontext kostka kron_delta krylov_matrix labels laguerre "
    "lambda lambert_w laplace last lastn lcharp ldefint ldisp ldisplay legendre_p legendre_q "
    "length let letrules letsimp lfreeof lgtreillis lhs limit linsolve linsolve_by_lu "
    "list_matrix_entries listarray listify listofvars listp lmax lmin load loadfile local log "
    "log_gamma logarc logcontract lopow lowercasep lpart lreduce lsum ltreillis lu_backsub "
    "lu_factor lucas macroexpand macroexpand1 make_array make_elliptic_e make_elliptic_f "
    "make_level_picture make_random_state make_rgb_picture make_string_input_stream "
    "make_string_output_stream make_transform makefact makegamma makelist makeset mandelbrot "
    "map mapatom maplist mat_cond matchdeclare matchfix matrix matrix_sign matrix_size "
    "matrixexp matrixfun matrixmap matrixp max maybe md5sum member mgf1_sha1 min minfactorial "
    "minor mkey mod mode_identity modedeclare moebius mon2schur multi_elem multi_orbit "
    "multi_pui multinomial multinomial_coeff multiplot_mode multsym multthru nary new "
    "newcontext newdet newline next_prime niceindices ninth nofix nonnegintegerp nonscalarp "
    "nounify nroots nterms nthroot num num_distinct_partitions num_partitions number_to_octets "
    "numberp numerval numfactor nzeta nzetai nzetar octets_to_number octets_to_oid "
    "octets_to_string oddp oid_to_octets op opena opena_binary openr openr_binary openw "
    "openw_binary operatorp optimize options orbit ordergreat ordergreatp orderless orderlessp "
    "ordermagnitudep orthopoly_recur orthopoly_weight outermap outofpois pade parse_string "
    "parse_timedate part part2cont partfrac partition partition_set partpol pathname_directory "
    "pathname_name pathname_type permanent permut permutations pfactoralg pfet pickapart "
    "playback plog plot2d plot3d plotdf ploteq pochhammer poisctimes poisdiff poisexpt poisint "
    "poismap poisplus poissimp poissquare poissubst poistimes polar_to_xy polarform "
    "poly_discriminant polydecomp polymod polynome2ele polynomialp polysign pop postfix "
    "power_mod powerseries powerset prefix prev_prime primep primes print printf printfile "
    "printpois printprops printvarlist prodrac product properties propvars psubstitute pui "
    "pui2comp pui2ele pui2polynome pui_direct puireduc push put pwilt qput quad_control "
    "quad_qag quad_qagi quad_qagp quad_qags quad_qawc quad_qawf quad_qawo quad_qaws quit qunit "
    "quotient radcan random random_permutation rank rat ratcoef ratdenom ratdiff ratdisrep "
    "ratexpand rationalize ratnumer ratnump ratp ratsimp ratsubst ratvars ratweight read "
    "read_array read_binary_array read_binary_list read_binary_matrix read_hashed_array "
    "read_lisp_array read_list read_matrix read_maxima_array read_nested_list readbyte readchar "
    "readline readonly realpart realroots rearray recognized_encoding_p rectform regex_compile "
    "regex_match regex_match_pos regex_split regex_subst regex_subst_first rem remainder "
    "remarray rembox remfunction remlet remove remove_index_properties remove_plot_option "
    "remrule remvalue require_list require_matrix require_nonempty_matrix require_posinteger "
    "require_real_symmetric_matrix require_ring require_selfadjoint_matrix "
    "require_square_matrix require_symmetric_matrix require_unblockedmatrix reset "
    "reset_verbosely residue resolvante resolvante_alternee1 resolvante_bipartite "
    "resolvante_diedrale resolvante_klein resolvante_klein3 resolvante_produit_sym "
    "resolvante_unitaire resolvante_vierer rest resultant reveal reverse rhs risch rk romberg "
    "room rootscontract rotate_list rotate_pts rotation1 round row rreduce run_testsuite save "
    "scalarp scaled_bessel_i scaled_bessel_i0 scaled_bessel_i1 scanmap scene schur2comp sconcat "
    "scopy scsimp sdowncase sec sech second sequal sequalignore set set_draw_defaults "
    "set_partitions set_plot_option set_random_state set_tex_environment "
    "set_tex_environment_default setdifference setelmx setequalp setify setp setup_autoload "
    "seventh sexplode sha1sum sha256sum show_hash_array showratvars sign signum simplode sin "
    "sinh sinsert sinvertcase sixth slength smake smismatch solve some somrac sort specint "
    "spectral_rep spherical_bessel_j spherical_bessel_y spherical_hankel1 spherical_hankel2 "
    "spherical_harmonic spherical_to_xyz split splitfield sposition sprint sqfr sqrt sqrtdenest "
    "sremove sremovefirst sreverse ssearch ssort sstatus ssubst ssubstfirst status stderr stdin "
    "stdout stirling1 stirling2 strim striml strimr string string_to_octets string_to_regex "
    "stringout stringp struve_h struve_l sublis sublist sublist_indices submatrix subset "
    "subsetp subst substinpart substitute substpart substring subvar subvarp sum sumcontract "
    "supcase supcontext sylvester_matrix symbolp symmdifference system tab take_channel tan "
    "tanh taylor taylorinfo taylorp taytorat tcl_output tcontract tellrat tellsimp "
    "tellsimpafter tenth tex tex1 texend texinit texput third throw time timedate timer "
    "timer_info tldefint tlimit tminverse tmlin tmlinsolve tmnewdet to_cl to_lisp todd_coxeter "
    "tokens totaldisrep totient tpartpol tr_warnings_get trace trace_it trace_options translate "
    "translate_file transpose tree_reduce treillis treinat triangularize trigexpand trigreduce "
    "trunc truncate ultraspherical unicode unicode_to_utf8 union unique unit_step unknown "
    "unorder untellrat untimer untrace untrace_it uppercasep utf8_to_unicode vandermonde_matrix "
    "verbify warning with_default_2d_display with_stdout write_binary_data write_data writebyte "
    "writefile xreduce xthru zero_fun zeroequiv zerofor zeromatrix zeromatrixp zeta "
    "zn_add_table zn_carmichael_lambda zn_characteristic_factors zn_determinant "
    "zn_factor_generators zn_invert_by_lu zn_log zn_mult_table zn_nth_root zn_order "
    "zn_power_table zn_primroot zn_primroot_p ";

const may_system_t may_maxima = {
    .dialect = {&may_exchange_hooks, "Maxima", .power = "^", .assigns = MAY_TOKEN_DEFINE,
                .terminated = true},
    .signs = signs, .comment = {"/*", "*/"}, .quotes = "\"", .exponents = "eEbBdDfFsSlL",
    .floats = MAY_FLOATS_BIG,
    .letters = "%'", .underscore = '_', .variables = variables, .functions = functions,
    .keywords = "do else elseif for from if in next step then thru unless while ",
    .escape = {"'", ""}, .undefined = "und",
    .call = "()", .list = "[]", .sets = true, .list_calls = "matrix ", .matrix = {"matrix(", ")"},
    .towers = true, .real_roots = true, .cases = MAY_CASES_IF, .iterated = "diff ",
    .ordered_variables = true,
    .constants = constants, .rows = rows,
    .alike =
        "abs acos acosh acot acoth acsc acsch asec asech asin asinh atan atan2 atanh cos cosh "
        "cot coth csc csch erf erfc erfi exp floor gamma log max min mod sec sech sin sinh sqrt "
        "tan tanh "};
/* clang-format on */
