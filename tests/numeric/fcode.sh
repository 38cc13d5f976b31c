#!/bin/sh
# Compiles what fcode prints as standard Fortran, and compares its values with Fortran's own.
set -eu
command -v gfortran >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

./may -e 'fcode([[expand((α/3 - t0 + 1)^7), sin(in)/t0^2 - 2^α - pi*1e-30],
                 [floor(1e20*t0) + ceil(t0), gamma(α)*erf(in) + round(t0)]], [α, t0, in], "plain")
          fcode(asin(z)^z/(z - I) + log(z/1.4), z, "wavy", "complex", "thorough")
          assume(v, positive); fcode(piecewise(v > 1, loggamma(v), min(v, 1/2)), v, "cases")' \
    >"$scratch/main.f90"
cat >>"$scratch/main.f90" <<END
program main
    implicit none
    double precision :: out(9), x = 0.7d0, y = -1.3d0, w = 2.1d0, one
    complex(kind(1d0)) :: z, expected
    z = cmplx(x, y, kind(1d0))
    call plain(out, [x, y, w])
    call wavy(out(5), [x, y])
    call cases(out(7), [w])
    call cases(out(8), [x])
    call cases(out(9), [y])
    one = $(./may -e 'fcode(expand((x - y/3 + w)^6) - y^(-5) + max(x, -y)*(-x), "expression")')
    expected = asin(z)**z / (z - (0, 1)) + log(z / 1.4d0)
    call near(out(1), (x / 3 - y + 1)**7)
    call near(out(2), sin(w) / y**2 - 2**x)
    call near(out(3), 1d20 * y)
    call near(out(4), gamma(x) * erf(w) - 1)
    call near(out(5), real(expected))
    call near(out(6), aimag(expected))
    call near(out(7), log(gamma(w)))
    call near(out(8), 0.5d0)
    call near(one, (x - y / 3 + w)**6 - y**(-5) + x * y)
    one = $(./may -e 'fcode(besselj(0, x)*bessely(1, x) - besselj(1, x)*bessely(0, x), "expression")')
    call near(one, -2 / (acos(-1d0) * x))
    if (out(9) == out(9)) error stop 'an assumption was not guarded'
contains
    subroutine near(a, b)
        double precision, intent(in) :: a, b
        if (.not. abs(a - b) < 1d-12 * abs(b)) print *, a, 'is not', b
        if (.not. abs(a - b) < 1d-12 * abs(b)) error stop
    end subroutine
end program
END
gfortran -std=f2008 -pedantic -Wall -Werror -o "$scratch/main" "$scratch/main.f90"
"$scratch/main"
