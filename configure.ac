AC_PREREQ([2.69])
AC_INIT([libmay], [0.1.0])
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
AC_CHECK_HEADER([gmp.h], [], [AC_MSG_ERROR([GMP is missing (Debian: libgmp-dev)])])
AC_CHECK_HEADER([mpfr.h], [], [AC_MSG_ERROR([MPFR is missing (Debian: libmpfr-dev)])])
LIBS="-lmpfr -lgmp $LIBS"

dnl Arb is part of FLINT 3, and a library of its own beside FLINT 2.
AC_CHECK_HEADER([flint/acb.h],
  [LIBS="-lflint $LIBS"],
  [AC_CHECK_HEADER([acb.h], [],
     [AC_MSG_ERROR([FLINT with Arb is missing (Debian: libflint-dev libflint-arb-dev)])])
   LIBS="-lflint $LIBS"
   AC_SEARCH_LIBS([acb_gamma], [flint-arb arb], [], [AC_MSG_ERROR([cannot link with Arb])])])

AC_ARG_WITH([opencl],
  [AS_HELP_STRING([--without-opencl], [leave out OpenCL devices (default: use OpenCL if found)])])
have_opencl=no
AS_IF([test "$with_opencl" != no],
  [AC_CHECK_HEADER([CL/cl.h], [AC_SEARCH_LIBS([clGetPlatformIDs], [OpenCL], [have_opencl=yes])])])
AS_IF([test "$have_opencl" = yes], [AC_DEFINE([MAY_OPENCL], [1], [OpenCL is built in.])],
  [test "$with_opencl" = yes], [AC_MSG_ERROR([OpenCL is missing (Debian: ocl-icd-opencl-dev)])])
AM_CONDITIONAL([HAVE_OPENCL], [test "$have_opencl" = yes])

dnl For the program alone.
PKG_CHECK_MODULES([LIBEDIT], [libedit], [],
  [AC_MSG_ERROR([libedit is missing (Debian: libedit-dev)])])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile may.pc:src/may.pc.in])
AC_OUTPUT
