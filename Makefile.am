# One make for the whole tree. Each folder lists its own files in a local.am.
ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla -Werror=implicit-function-declaration $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src $(MPI_CFLAGS:-I%=-isystem %)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fno-semantic-interposition $(WARNINGS)

include_HEADERS = include/may.h include/may-mpi.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = may.pc
cmakedir = $(libdir)/cmake/may
cmake_DATA = may-config.cmake may-config-version.cmake

# Tests link the convenience library, where the internal functions are still visible.
noinst_LTLIBRARIES = libengine.la
libengine_la_SOURCES =
lib_LTLIBRARIES = libmay.la
libmay_la_SOURCES =
# Both forms of libmay are made from the same objects, so compile each file once.
AM_LIBTOOLFLAGS = --tag=disable-static
libmay_la_LIBTOOLFLAGS =
libmay_la_LIBADD = libengine.la
# Threads that outlive a dlclose still run its code when they end, so it stays loaded.
libmay_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete

check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
EXTRA_DIST = quickstart $(wildcard $(srcdir)/doc/*.md $(srcdir)/doc/*.svg)
CLEANFILES = $(EXTRA_PROGRAMS)

# The layers: each uses only those above it, as .ci/layers checks.
include src/runtime/local.am
include src/cluster/local.am
include src/kernel/local.am
include src/device/local.am
include src/array/local.am
include src/poly/local.am
include src/node/local.am
include src/expr/local.am
include src/text/local.am
include src/basic/local.am
include src/terms/local.am
include src/ratfun/local.am
include src/ntheory/local.am
include src/query/local.am
include src/simplify/local.am
include src/numeric/local.am
include src/linalg/local.am
include src/ideal/local.am
include src/solve/local.am
include src/spectral/local.am
include src/calculus/local.am
include src/nsolve/local.am
include src/transform/local.am
include src/ode/local.am
include src/files/local.am
include src/banded/local.am
include src/plot/local.am
include src/exchange/local.am
include src/script/local.am
include src/cli/local.am

include python/local.am
include doc/examples/local.am
include tests/local.am
include bench/local.am
include bench/kernels/local.am
include bench/device/local.am
