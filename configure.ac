AC_PREREQ([2.69])
AC_INIT([libmay], [0.2.0])
AC_CONFIG_SRCDIR([include/may.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

AC_CHECK_SIZEOF([long])
AS_IF([test "$ac_cv_sizeof_long" != 8], [AC_MSG_ERROR([libmay needs a 64-bit system])])

AC_SEARCH_LIBS([log2], [m])
dnl glibc has vector forms of all the functions that evaluators call from 2.35 on, for x86-64.
AC_SEARCH_LIBS([_ZGVeN8vv_atan2], [mvec],
  [AC_DEFINE([MAY_LIBMVEC], [1], [glibc's vector functions are there.])])

dnl MAY_REQUIRE(NAME, LEAST VERSION, HEADER, CONDITION ON ITS MACROS, LIBRARIES, FUNCTION, PACKAGE)
AC_DEFUN([MAY_REQUIRE],
  [AC_CHECK_HEADER([$3], [], [AC_MSG_ERROR([$1 is missing (Debian: $7)])])
   AC_MSG_CHECKING([for $1 $2 or later])
   AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <$3>
#if !($4)
#error too old
#endif]])],
     [AC_MSG_RESULT([yes])],
     [AC_MSG_RESULT([no])
      AC_MSG_ERROR([$1 is too old: libmay needs $2 or later (Debian 12 and later: $7).
For one under another prefix, pass CPPFLAGS=-IPREFIX/include LDFLAGS=-LPREFIX/lib])])
   AC_SEARCH_LIBS([$6], [$5], [],
     [AC_MSG_ERROR([cannot link with $1 (Debian: $7); config.log says why])])])

dnl mpz_roinit_n came with GMP 6.0, and mpfr_get_str_ndigits with MPFR 4.1.
MAY_REQUIRE([GMP], [6.0], [gmp.h], [__GNU_MP_VERSION >= 6], [gmp], [__gmpz_roinit_n], [libgmp-dev])
MAY_REQUIRE([MPFR], [4.1], [mpfr.h], [MPFR_VERSION >= MPFR_VERSION_NUM(4, 1, 0)],
  [mpfr], [mpfr_get_str_ndigits], [libmpfr-dev])
MAY_REQUIRE([FLINT], [2.9], [flint/flint.h], [__FLINT_RELEASE >= 20900],
  [flint], [fmpz_mpoly_factor], [libflint-dev])

dnl Arb is part of FLINT 3, and a library of its own beside FLINT 2.
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <flint/flint.h>
#if __FLINT_RELEASE < 30000
#error no Arb
#endif]])],
  [AC_CHECK_FUNC([acb_gamma], [],
     [AC_MSG_ERROR([the headers are FLINT 3's, and the library FLINT 2's; check LDFLAGS])])],
  [MAY_REQUIRE([Arb], [2.23], [arb.h], [__ARB_RELEASE >= 22300],
     [flint-arb arb], [acb_gamma], [libflint-arb-dev])])

AC_ARG_WITH([opencl],
  [AS_HELP_STRING([--without-opencl], [leave out OpenCL devices (default: use OpenCL if found)])])
have_opencl=no
AS_IF([test "$with_opencl" != no],
  [AC_CHECK_HEADER([CL/cl.h], [AC_SEARCH_LIBS([dlopen], [dl], [have_opencl=yes])])])
AS_IF([test "$have_opencl" = yes], [AC_DEFINE([MAY_OPENCL], [1], [OpenCL is built in.])],
  [test "$with_opencl" = yes], [AC_MSG_ERROR([OpenCL is missing (Debian: ocl-icd-opencl-dev)])])
AM_CONDITIONAL([HAVE_OPENCL], [test "$have_opencl" = yes])

AC_ARG_WITH([libedit],
  [AS_HELP_STRING([--without-libedit], [build the library alone, without the may program])])
AS_IF([test "$with_libedit" != no],
  [PKG_CHECK_MODULES([LIBEDIT], [libedit], [],
     [AC_MSG_ERROR([libedit is missing (Debian: libedit-dev); --without-libedit builds the library alone])])])
AM_CONDITIONAL([HAVE_LIBEDIT], [test "$with_libedit" != no])

dnl Only the program may-mpi links it. Debian names the chosen MPI mpi-c.
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [leave out may --mpi (default: use MPI if found)])])
have_mpi=no
AS_IF([test "$with_mpi" != no],
  [for package in mpi-c ompi-c mpich; do
     PKG_CHECK_MODULES([MPI], [$package], [have_mpi=yes; break], [:])
   done])
AS_IF([test "$with_mpi:$have_mpi" = yes:no],
  [AC_MSG_ERROR([MPI is missing (Debian: libopenmpi-dev openmpi-bin); or pass MPI_CFLAGS and MPI_LIBS])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes && test "$with_libedit" != no])

dnl may.h includes these. GMP has a file for pkg-config from 6.2 on.
for library in mpfr gmp; do
  PKG_CHECK_EXISTS([$library], [PC_REQUIRES="$PC_REQUIRES $library"], [PC_LIBS="$PC_LIBS -l$library"])
done
AC_SUBST([PC_REQUIRES])
AC_SUBST([PC_LIBS])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([assertions],
  [AS_HELP_STRING([--enable-assertions], [check the engine's invariants as it runs, which is slow])])
AS_IF([test "$enable_assertions" = yes],
  [AC_DEFINE([MAY_ASSERTIONS], [1], [The engine checks its invariants.])])

AC_CONFIG_FILES([Makefile may.pc:src/may.pc.in may-config.cmake:src/may-config.cmake.in
  may-config-version.cmake:src/may-config-version.cmake.in])
AC_OUTPUT
