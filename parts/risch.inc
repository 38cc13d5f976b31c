/* Rows for tests/threads.c. */
    {"integrate((y + x^5)/((x + 1)^3*(x^2 + 2)^2*(x^3 - 2)*(x^5 - x + 1)), x)", false},
    {"integrate((x^7 + y)/((x + y)^2*(x^2 + z)*(x^4 + 1)*(x - 3)), x)", true},
    {"integrate(diff(exp(y*x)*atan(x + log(x))/(sqrt(x^2 + z) + sin(x)), x), x)", false},
    {"integrate((2*log(x)^2 - log(x) - x^2)/(log(x)^3 - x^2*log(x)), x)", false},
