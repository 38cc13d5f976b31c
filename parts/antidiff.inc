{"integrate(expand(c*(x + y + 1)^6), y)", true},
{"integrate([sum(k*sin(k*x)*x + y/(x^2 + k), k, 1, 4) + nterms(a)*x^x, sqrt(x^2 + nterms(b))], x)", true},
