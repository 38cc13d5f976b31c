/* Calls of the library: their errors, the GIL, signals and budgets.
 *
 * Most calls take less time than releasing the GIL would. So a call starts with it, and the
 * library's watcher tells when the call lasts. Only then is the GIL released and, on the main
 * thread, a handler put before Python's own that cancels the call. Python's handler runs once the
 * call has returned; if it raises nothing, the call is made again. */
#include "binding.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#define BRIEF_SECONDS 50e-6

enum {
    BRIEF_POLLS = 2 /* so many do not even read the clock */
};

typedef struct scope scope_t;

typedef struct {
    may_budget_t budget;
    scope_t *scope; /* the innermost that is entered */

    /* Of the present call: */
    bool brief; /* it is running, and holds the GIL */
    bool again; /* a signal has stopped it before */
    bool catching;
    uint32_t polls;
    double start;
    PyThreadState *released;
} thread_t;

/* An instance of may.budget. The GIL guards it, and the chain that it is on. */
struct scope {
    PyObject ob_base;
    double seconds;
    double deadline;
    bool cancelled;
    thread_t *thread; /* while it is entered */
    scope_t *outer;
};

static _Thread_local thread_t *current __attribute__((tls_model("initial-exec")));
static pthread_key_t thread_key;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* ---- Signals ---- */

/* A timer that ticks must not restart a call for ever, so a second try heeds only the first. */
static const int signals[] = {SIGINT, SIGALRM, SIGTERM};
enum {
    SIGNALS = sizeof signals / sizeof *signals
};

static struct sigaction handlers[NSIG];
static bool caught[NSIG];
static _Atomic may_budget_t main_budget;

static void cancel_and_pass_on(int number)
{
    handlers[number].sa_handler(number);
    may_cancel(atomic_load(&main_budget));
}

static void catch_signal(int number)
{
    struct sigaction action;
    sigaction(number, NULL, &action);
    caught[number] = !(action.sa_flags & SA_SIGINFO) && action.sa_handler != SIG_DFL &&
                     action.sa_handler != SIG_IGN;
    /* The child of a fork may have been left with this handler. */
    if (caught[number] && action.sa_handler != cancel_and_pass_on) {
        handlers[number] = action;
        action.sa_handler = cancel_and_pass_on;
        sigaction(number, &action, NULL);
    }
}

static void catch_signals(thread_t *thread)
{
    thread->catching = true;
    atomic_store(&main_budget, thread->budget);
    for (size_t i = 0; i < (thread->again ? 1 : SIGNALS); i++) {
        catch_signal(signals[i]);
    }
    if (PyOS_InterruptOccurred()) {
        PyErr_SetInterrupt();
        may_cancel(thread->budget);
    }
}

static void restore_signals(thread_t *thread)
{
    thread->catching = false;
    for (size_t i = 0; i < SIGNALS; i++) {
        if (caught[signals[i]]) {
            caught[signals[i]] = false;
            sigaction(signals[i], &handlers[signals[i]], NULL);
        }
    }
}

/* ---- Threads ---- */

static bool has_lasted(thread_t *thread)
{
    if (++thread->polls <= BRIEF_POLLS) {
        return false;
    }
    if (thread->polls == BRIEF_POLLS + 1) {
        thread->start = now();
        return false;
    }
    return now() > thread->start + BRIEF_SECONDS;
}

static void watch(bool waits, void *data)
{
    thread_t *thread = data;
    if (!thread->brief || !(waits || has_lasted(thread))) {
        return;
    }
    thread->brief = false;
    if (gettid() == getpid()) {
        catch_signals(thread);
    }
    thread->released = PyEval_SaveThread();
}

/* A budget that was never left still points to the thread. */
static void end_thread(void *data)
{
    thread_t *thread = data;
    current = NULL;
    may_kernel_watch(NULL, NULL);
    if (thread->scope == NULL) {
        may_budget_free(thread->budget);
        free(thread);
    }
}

static thread_t *start_thread(void)
{
    thread_t *thread = calloc(1, sizeof *thread);
    may_budget_t budget = may_budget_new();
    if (thread == NULL || budget == NULL || pthread_setspecific(thread_key, thread) != 0) {
        may_budget_free(budget);
        free(thread);
        PyErr_NoMemory();
        return NULL;
    }
    thread->budget = budget;
    may_kernel_budget(budget);
    may_kernel_watch(watch, thread);
    current = thread;
    return thread;
}

static inline thread_t *this_thread(void)
{
    return current != NULL ? current : start_thread();
}

/* Sets the thread's budget by the scopes that it is in. False if one of those is cancelled. */
static bool renew_budget(const thread_t *thread)
{
    double deadline = INFINITY;
    for (const scope_t *scope = thread->scope; scope != NULL; scope = scope->outer) {
        if (scope->cancelled) {
            may_cancel(thread->budget);
            return false;
        }
        deadline = fmin(deadline, scope->deadline);
    }
    may_budget_start(thread->budget, isinf(deadline) ? 0 : fmax(deadline - now(), 1e-9));
    return true;
}

/* ---- Calls ---- */

void *pymay_raise(void)
{
    const may_status_t code = may_error_code();
    const may_place_t place = may_error_place();
    const char *text = may_error_message();
    PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    may_error_clear();
    PyObject *errors = message != NULL ? PyImport_ImportModule("may._errors") : NULL;
    PyObject *error = errors != NULL ? PyObject_CallMethod(errors, "make_error", "iOkk", (int)code,
                                                           message, place.line, place.column)
                                     : NULL;
    if (error != NULL) {
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    }
    Py_XDECREF(error);
    Py_XDECREF(errors);
    Py_XDECREF(message);
    return NULL;
}

/* Takes the GIL back. Whether a signal may have cancelled the call, and no scope has. */
static bool come_back(thread_t *thread)
{
    PyEval_RestoreThread(thread->released);
    thread->released = NULL;
    if (!thread->catching) {
        return false;
    }
    restore_signals(thread);
    return renew_budget(thread);
}

static inline __attribute__((always_inline)) bool run(pymay_work_t *work, void *data)
{
    thread_t *thread = this_thread();
    for (bool again = false; thread != NULL; again = true) {
        thread->again = again;
        thread->polls = 0;
        thread->brief = true;
        const bool done = work(data);
        thread->brief = false;
        const bool renewed = thread->released != NULL && come_back(thread);
        if (done) {
            return true;
        }
        if (may_error_code() != MAY_ERROR_CANCELLED || !(renewed || renew_budget(thread))) {
            return pymay_raise();
        }
        may_error_clear();
        if (PyErr_CheckSignals() < 0) {
            break;
        }
    }
    return false;
}

bool pymay_run(pymay_work_t *work, void *data)
{
    return run(work, data);
}

typedef struct {
    may_t (*unary)(may_t);
    may_t (*binary)(may_t, may_t);
    may_t a;
    may_t b;
    may_t result;
} operation_t;

static bool operate(void *data)
{
    operation_t *call = data;
    call->result = call->unary != NULL ? call->unary(call->a) : call->binary(call->a, call->b);
    return call->result != NULL;
}

may_t pymay_run_unary(may_t (*function)(may_t), may_t x)
{
    operation_t call = {.unary = function, .a = x};
    return x != NULL && pymay_run(operate, &call) ? call.result : NULL;
}

may_t pymay_run_binary(may_t (*function)(may_t, may_t), may_t a, may_t b)
{
    operation_t call = {.binary = function, .a = a, .b = b};
    return a != NULL && b != NULL && run(operate, &call) ? call.result : NULL;
}

/* ---- may.budget ---- */

static PyObject *scope_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char seconds_name[] = "seconds";
    PyObject *limit = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O:budget",
                                     (char *[]){seconds_name, NULL}, &limit)) {
        return NULL;
    }
    const double seconds = limit == Py_None ? INFINITY : PyFloat_AsDouble(limit);
    if (PyErr_Occurred()) {
        return NULL;
    }
    if (!(seconds >= 0)) {
        may_error_set(MAY_ERROR_ARGUMENT, "a time limit is a number of seconds, from 0 up");
        return pymay_raise();
    }
    scope_t *scope = (scope_t *)PyType_GenericAlloc(type, 0);
    if (scope != NULL) {
        scope->seconds = seconds;
    }
    return (PyObject *)scope;
}

static PyObject *scope_enter(PyObject *self, PYMAY_UNUSED PyObject *unused)
{
    scope_t *scope = (scope_t *)self;
    if (scope->thread != NULL) {
        may_error_set(MAY_ERROR_ARGUMENT, "this budget is in use");
        return pymay_raise();
    }
    thread_t *thread = this_thread();
    if (thread == NULL) {
        return NULL;
    }
    scope->thread = thread;
    scope->deadline = now() + scope->seconds;
    scope->outer = thread->scope;
    thread->scope = (scope_t *)Py_NewRef(self);
    renew_budget(thread);
    return Py_NewRef(self);
}

/* Generators and coroutines can leave their scopes in any order. */
static PyObject *scope_exit(PyObject *self, PYMAY_UNUSED PyObject *exception)
{
    scope_t *scope = (scope_t *)self;
    if (scope->thread == NULL) {
        Py_RETURN_NONE;
    }
    scope_t **link = &scope->thread->scope;
    while (*link != scope) {
        link = &(*link)->outer;
    }
    *link = scope->outer;
    renew_budget(scope->thread);
    scope->thread = NULL;
    Py_DECREF(self);
    Py_RETURN_NONE;
}

static PyObject *scope_cancel(PyObject *self, PYMAY_UNUSED PyObject *unused)
{
    scope_t *scope = (scope_t *)self;
    scope->cancelled = true;
    if (scope->thread != NULL) {
        may_cancel(scope->thread->budget);
    }
    Py_RETURN_NONE;
}

bool pymay_add_budget(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"__enter__", scope_enter, METH_NOARGS, NULL},
        {"__exit__", scope_exit, METH_VARARGS, NULL},
        {"cancel", scope_cancel, METH_NOARGS,
         "cancel($self)\n--\n\nFrom any thread: makes the calls under this budget raise "
         "CancelledError."},
        {NULL, NULL, 0, NULL}};
    static char doc[] = "budget(seconds=None)\n--\n\n"
                        "A context in which this thread's calls raise DeadlineError once so many "
                        "seconds\nhave passed since it was entered. Budgets nest.";
    PyType_Slot slots[] = {PYMAY_SLOT(tp_new, scope_new),
                           PYMAY_SLOT(tp_dealloc, pymay_free),
                           {Py_tp_methods, methods},
                           {Py_tp_doc, doc},
                           {0, NULL}};
    PyType_Spec spec = {"may.budget", sizeof(scope_t), 0, Py_TPFLAGS_DEFAULT, slots};
    if (pthread_key_create(&thread_key, end_thread) != 0) {
        PyErr_NoMemory();
        return false;
    }
    return pymay_add_type(module, &spec, NULL) != NULL;
}
