#!/bin/sh
# Compiles what ccode prints with strict flags, and compares its values with C's own formulas.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2016
./may -e 'ccode([expand((α/3 - t0 + 1)^7), sin(in)/t0^2 - 2^α - pi], [α, t0, in], "plain")
          ccode(asin(z)^z/(z - I), z, "wavy", "complex")
          assume(v, real); ccode([piecewise(v > 0, loggamma(v), v < -1, acot(v)), v*abs(v) > 1], v, "cases")
          ccode(besselj(0, x)*bessely(1, x) - besselj(1, x)*bessely(0, x), x, "wronskian")
          ccode(-1e-7, [], "fixed"); ccode([], `*/ #error ??/`, "total")' >"$scratch/main.c"
echo "static double one(double x, double y0) { return $(./may -e '
    ccode(piecewise(0 < x and x < y0, (x - y0)^5/(x*y0) - (x - 2)/3, -max(x, y0^2)), "expression")'); }" \
    >>"$scratch/main.c"
if LC_ALL=C grep -q '[^ -~]' "$scratch/main.c"; then
    echo 'a name was not escaped' && exit 1
fi
cat >>"$scratch/main.c" <<'END'
#include <complex.h>
static int near(double complex a, double complex b) { return cabs(a - b) < 1e-12 * cabs(b); }
int main(void)
{
    const double in[] = {0.7, -1.3, 2.1};
    const double complex z = 0.7 - 1.3 * I;
    double out[12];
    plain(out, in);
    wavy(out + 2, in);
    fixed(out + 4, 0);
    cases(out + 5, in + 1);
    cases(out + 7, in + 2);
    cases(out + 9, (const double[]){0});
    wronskian(out + 11, in);
    return !(near(out[11], -2 / (acos(-1) * 0.7)) &&
             near(one(1, 3), -31.0 / 3) && one(-1, 3) == -9 && isnan(one(NAN, 3)) &&
             near(out[0], pow(0.7 / 3 + 2.3, 7)) &&
             near(out[1], sin(2.1) / 1.69 - pow(2, 0.7) - acos(-1)) &&
             near(out[2] + I * out[3], cpow(casin(z), z) / (z - I)) && out[4] == -1e-7 &&
             near(out[5], atan(1 / -1.3)) && out[6] == 0 &&
             near(out[7], log(tgamma(2.1))) && out[8] == 1 && isnan(out[9]));
}
END
${CC:-cc} -std=c99 -pedantic -Wall -Wextra -Werror -o "$scratch/main" "$scratch/main.c" -lm
"$scratch/main"
