/* Loads and unloads the shared library, again and again, beside threads that have used it and that
 * end only afterwards. shared.sh builds it; it is not linked with libmay. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "may.h"

enum {
    ROUNDS = 8
};

#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))

static void *library;
static pthread_barrier_t meeting;

static void compute(void)
{
    char *text = CALL(may_get_string)(
        CALL(may_parse_str)("[nterms(expand((1 + x + y + z + t)^24)), sin(0.5) > 0]"));
    if (text == NULL || strcmp(text, "[20475, true]") != 0) {
        abort();
    }
    free(text);
}

static void *outlive(void *unused)
{
    compute();
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_barrier_init(&meeting, NULL, 2);
    for (int round = 0; argc == 2 && round < ROUNDS; round++) {
        pthread_t thread;
        library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        if (library == NULL || CALL(may_kernel_worker)(3, 0) != 3 ||
            pthread_create(&thread, NULL, outlive, NULL) != 0) {
            return EXIT_FAILURE;
        }
        compute();
        pthread_barrier_wait(&meeting);
        const bool worked = CALL(may_kernel_stats)().workers > 0;
        /* Every other time the workers are left running. */
        if (round % 2 == 1) {
            CALL(may_kernel_end)();
        }
        if (!worked || (round % 2 == 1 && CALL(may_kernel_stats)().workers > 0) ||
            dlclose(library) != 0) {
            return EXIT_FAILURE;
        }
        pthread_barrier_wait(&meeting);
        pthread_join(thread, NULL);
    }
    return argc == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
