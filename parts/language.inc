/* Rows for tests/threads.c. */
{"[map(t^2 + t, t, [a, b, e]), select(isprime, 1..nterms(a)), seq(c^k, k, 1, 9), sort([pi, 3])]", true},
{"H(n) = if(n < 2, c^n, expand(c*H(n - 1) - H(n - 2))); [seq(H(n), n, 0, 3), a + 1 > a]", false},
{"[latex([a, b/e]), latex(c)]", false},
