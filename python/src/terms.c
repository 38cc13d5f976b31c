/* The terms of polynomials, in buffers that may/_terms.py makes. */
#include "binding.h"

typedef struct {
    may_t polynomial;
    may_t variables;
    may_terms_size_t size; /* a width of 0 stands for doubles */
    Py_buffer exponents;
    Py_buffer coefficients;
} terms_t;

static bool measure(void *data)
{
    terms_t *terms = data;
    return may_measure_terms(&terms->size, terms->polynomial, terms->variables) == MAY_OK;
}

static bool fill(void *data)
{
    const terms_t *terms = data;
    void *exponents = terms->exponents.buf;
    void *coefficients = terms->coefficients.buf;
    const may_terms_size_t size = terms->size;
    if (size.width == 0) {
        return may_get_terms_d(exponents, coefficients, size.count, terms->polynomial,
                               terms->variables) == MAY_OK;
    }
    return may_get_terms(exponents, coefficients, size.width, size.count, terms->polynomial,
                         terms->variables) == MAY_OK;
}

static bool add_up(void *data)
{
    terms_t *terms = data;
    const void *exponents = terms->exponents.buf;
    const void *coefficients = terms->coefficients.buf;
    const may_terms_size_t size = terms->size;
    terms->polynomial =
        size.width == 0
            ? may_from_terms_d(terms->variables, size.count, exponents, coefficients)
            : may_from_terms(terms->variables, size.count, exponents, coefficients, size.width);
    return terms->polynomial != NULL;
}

static bool holds_words(const Py_buffer *view, size_t rows, size_t columns)
{
    return (__uint128_t)rows * columns * sizeof(int64_t) == (size_t)view->len;
}

/* Releases the buffers too. */
static bool run_on_buffers(pymay_work_t *work, terms_t *terms)
{
    const may_terms_size_t size = terms->size;
    const bool fit = holds_words(&terms->exponents, size.count, may_nops(terms->variables)) &&
                     holds_words(&terms->coefficients, size.count, size.width + (size.width == 0));
    if (!fit) {
        PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
    }
    const bool done = fit && pymay_run(work, terms);
    PyBuffer_Release(&terms->exponents);
    PyBuffer_Release(&terms->coefficients);
    return done;
}

/* (count, width, denominator) */
PYMAY_FUNCTION(measure_terms)
{
    terms_t terms;
    if (!PyArg_ParseTuple(arguments, "O&O&", pymay_parse_value, &terms.polynomial,
                          pymay_parse_value, &terms.variables) ||
        !pymay_run(measure, &terms)) {
        return NULL;
    }
    return Py_BuildValue("kkN", terms.size.count, terms.size.width,
                         pymay_to_int(terms.size.denominator));
}

PYMAY_FUNCTION(get_terms)
{
    terms_t terms;
    const bool done =
        PyArg_ParseTuple(arguments, "O&O&kkw*w*", pymay_parse_value, &terms.polynomial,
                         pymay_parse_value, &terms.variables, &terms.size.count, &terms.size.width,
                         &terms.exponents, &terms.coefficients) &&
        run_on_buffers(fill, &terms);
    return done ? Py_NewRef(Py_None) : NULL;
}

PYMAY_FUNCTION(from_terms)
{
    terms_t terms;
    const bool done = PyArg_ParseTuple(arguments, "O&kky*y*", pymay_parse_value, &terms.variables,
                                       &terms.size.count, &terms.size.width, &terms.exponents,
                                       &terms.coefficients) &&
                      run_on_buffers(add_up, &terms);
    return done ? pymay_wrap(terms.polynomial) : NULL;
}

PyMethodDef pymay_term_functions[] = {{"measure_terms", measure_terms, METH_VARARGS, NULL},
                                      {"get_terms", get_terms, METH_VARARGS, NULL},
                                      {"from_terms", from_terms, METH_VARARGS, NULL},
                                      {NULL, NULL, 0, NULL}};
