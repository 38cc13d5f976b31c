/* Rows for tests/threads.c. */
    {"[integrate(abs(u^2 - 2)/(u^2 + 1), u, 0, nterms(c)), diff(integrate(c*f(u), u, 0, x), x)]", false},
    {"[sum(c*k^2 + k*2^k + 1/(k^2 + k), k, 1, n), product(k + nterms(c), k, 1, n)]", false},
