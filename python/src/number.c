/* Numbers, to and from Python's, exactly and in linear time; and their hashes. */
#include "binding.h"

#include <float.h>

/* sys.hash_info: a number's hash is its residue modulo 2^61 - 1. */
enum {
    HASH_BITS = 61,
    HASH_IMAGINARY = 1000003
};
#define HASH_MODULUS ((UINT64_C(1) << HASH_BITS) - 1)

/* ---- Integers ---- */

/* The stable ABI moves the digits of an integer only as bytes. */
static bool read_magnitude(mpz_t out, PyObject *integer)
{
    PyObject *magnitude = PyNumber_Absolute(integer);
    PyObject *bits = magnitude != NULL ? PyObject_CallMethod(magnitude, "bit_length", NULL) : NULL;
    const Py_ssize_t words = bits != NULL ? PyLong_AsSsize_t(bits) / 64 + 1 : 0;
    PyObject *bytes =
        bits != NULL ? PyObject_CallMethod(magnitude, "to_bytes", "ns", 8 * words, "little") : NULL;
    const bool read = bytes != NULL;
    if (read) {
        mpz_import(out, (size_t)words, -1, 8, -1, 0, PyBytes_AsString(bytes));
    }
    Py_XDECREF(bytes);
    Py_XDECREF(bits);
    Py_XDECREF(magnitude);
    return read;
}

may_t pymay_from_int(PyObject *integer)
{
    int overflow = 0;
    const long small = PyLong_AsLongAndOverflow(integer, &overflow);
    if (overflow == 0) {
        return pymay_checked(may_set_si(small));
    }
    mpz_t value;
    mpz_init(value);
    /* A subclass may have other methods. */
    PyObject *plain = PyNumber_Index(integer);
    const bool read = plain != NULL && read_magnitude(value, plain);
    Py_XDECREF(plain);
    if (overflow < 0) {
        mpz_neg(value, value);
    }
    const may_t x = read ? pymay_checked(may_set_z(value)) : NULL;
    mpz_clear(value);
    return x;
}

static PyObject *int_of(const mpz_t value)
{
    if (mpz_fits_slong_p(value)) {
        return PyLong_FromLong(mpz_get_si(value));
    }
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, 8 * (Py_ssize_t)mpz_size(value));
    if (bytes == NULL) {
        return NULL;
    }
    mpz_export(PyBytes_AsString(bytes), NULL, -1, 8, -1, 0, value);
    PyObject *magnitude =
        PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "Ns", bytes, "little");
    if (magnitude == NULL || mpz_sgn(value) > 0) {
        return magnitude;
    }
    PyObject *negative = PyNumber_Negative(magnitude);
    Py_DECREF(magnitude);
    return negative;
}

static bool get_small(long *out, may_t x)
{
    if (may_integer_p(x) && may_get_si(out, x) == MAY_OK) {
        return true;
    }
    may_error_clear();
    return false;
}

PyObject *pymay_to_int(may_t integer)
{
    long small = 0;
    if (get_small(&small, integer)) {
        return PyLong_FromLong(small);
    }
    mpz_t value;
    mpz_init(value);
    PyObject *result = may_get_z(value, integer) == MAY_OK ? int_of(value) : pymay_raise();
    mpz_clear(value);
    return result;
}

/* ---- Floats ---- */

may_t pymay_from_double(double value)
{
    const mpfr_prec_t earlier = may_kernel_prec(DBL_MANT_DIG);
    const may_t x = may_set_d(value);
    may_kernel_prec(earlier);
    return pymay_checked(x);
}

/* A real number as ratio * 2^shift, where for a float the ratio is an integer. */
static bool split_real(mpq_t ratio, mpfr_exp_t *shift, may_t x)
{
    *shift = 0;
    if (may_kind(x) != MAY_FLOAT) {
        return may_get_q(ratio, x) == MAY_OK;
    }
    mpfr_t value;
    mpfr_init2(value, may_get_prec(x));
    const bool read = may_get_fr(value, x) == MAY_OK;
    if (read && !mpfr_zero_p(value)) {
        *shift = mpfr_get_z_2exp(mpq_numref(ratio), value);
    }
    mpfr_clear(value);
    return read;
}

/* ---- Hashes ---- */

static Py_hash_t signed_hash(uint64_t residue, bool negative)
{
    const Py_hash_t hash = negative ? -(Py_hash_t)residue : (Py_hash_t)residue;
    return hash == -1 ? -2 : hash;
}

static Py_hash_t hash_real(may_t x)
{
    long small = 0;
    if (get_small(&small, x)) {
        const uint64_t size = small < 0 ? -(uint64_t)small : (uint64_t)small;
        return signed_hash(size % HASH_MODULUS, small < 0);
    }
    mpq_t ratio;
    mpq_init(ratio);
    mpfr_exp_t shift = 0;
    if (!split_real(ratio, &shift, x)) {
        mpq_clear(ratio);
        pymay_raise();
        return -1;
    }
    mpz_ptr factor = mpq_denref(ratio);
    const mp_limb_t modulus = HASH_MODULUS;
    mpz_t prime;
    uint64_t residue = PYMAY_HASH_INFINITE;
    if (mpz_invert(factor, factor, mpz_roinit_n(prime, &modulus, 1))) {
        mpz_mul_2exp(factor, factor, (mp_bitcnt_t)(shift % HASH_BITS + HASH_BITS));
        mpz_mul_ui(factor, factor, mpz_tdiv_ui(mpq_numref(ratio), modulus));
        residue = mpz_tdiv_ui(factor, modulus);
    }
    const Py_hash_t hash = signed_hash(residue, mpq_sgn(ratio) < 0);
    mpq_clear(ratio);
    return hash;
}

Py_hash_t pymay_hash_number(may_t number)
{
    if (may_kind(number) != MAY_COMPLEX) {
        return hash_real(number);
    }
    may_mark_t mark;
    may_mark(mark);
    const Py_hash_t real = hash_real(may_real(number));
    const Py_hash_t imag = real != -1 ? hash_real(may_imag(number)) : -1;
    may_release(mark);
    return imag != -1 ? signed_hash((uint64_t)real + HASH_IMAGINARY * (uint64_t)imag, false) : -1;
}

/* ---- The module's functions ---- */

/* (numerator, denominator, shift, precision), where the precision of an exact number is 0. */
PYMAY_FUNCTION(real_parts)
{
    may_t x = NULL;
    if (!PyArg_ParseTuple(arguments, "O&", pymay_parse_value, &x)) {
        return NULL;
    }
    mpq_t ratio;
    mpq_init(ratio);
    mpfr_exp_t shift = 0;
    PyObject *numerator = split_real(ratio, &shift, x) ? int_of(mpq_numref(ratio)) : pymay_raise();
    PyObject *parts =
        numerator != NULL
            ? Py_BuildValue("NNll", numerator, int_of(mpq_denref(ratio)), shift, may_get_prec(x))
            : NULL;
    mpq_clear(ratio);
    return parts;
}

static may_t scaled_float(may_t x, long shift, long precision)
{
    const mpfr_prec_t earlier = may_kernel_prec(precision);
    if (earlier == 0) {
        return NULL;
    }
    mpfr_t value;
    mpfr_init2(value, may_kernel_prec(earlier));
    may_t result = NULL;
    if (may_get_fr(value, x) == MAY_OK) {
        const bool regular = mpfr_regular_p(value);
        mpfr_mul_2si(value, value, shift, MPFR_RNDN);
        result = regular == mpfr_regular_p(value)
                     ? may_set_fr(value)
                     : may_error_set(MAY_ERROR_LIMIT, "the exponent of a float is out of range");
    }
    mpfr_clear(value);
    return result;
}

/* The nearest float to a real number times 2^shift. Precision 0 is the thread's. */
PYMAY_FUNCTION(make_float)
{
    may_t x = NULL;
    long shift = 0;
    long precision = 0;
    return PyArg_ParseTuple(arguments, "O&ll", pymay_parse_value, &x, &shift, &precision)
               ? pymay_wrap(pymay_checked(scaled_float(x, shift, precision)))
               : NULL;
}

/* None if it is no real number within their range. */
PYMAY_FUNCTION(to_double)
{
    may_t x = NULL;
    double value = 0;
    if (!PyArg_ParseTuple(arguments, "O&", pymay_parse_value, &x)) {
        return NULL;
    }
    if (may_get_d(&value, x) == MAY_OK) {
        return PyFloat_FromDouble(value);
    }
    if (may_error_code() != MAY_ERROR_ARGUMENT) {
        return pymay_raise();
    }
    may_error_clear();
    Py_RETURN_NONE;
}

PyMethodDef pymay_number_functions[] = {{"real_parts", real_parts, METH_VARARGS, NULL},
                                        {"make_float", make_float, METH_VARARGS, NULL},
                                        {"to_double", to_double, METH_VARARGS, NULL},
                                        {NULL, NULL, 0, NULL}};
