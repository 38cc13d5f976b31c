/* The may command. It uses the public interface alone. */
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/reader.h"

enum {
    STATUS_ERROR = 1,
    STATUS_USAGE = 2,
    OPERAND = 1, /* getopt's code for an argument that is no option */
    OPTION_STATS = 256,
    OPTION_DEVICE,
    OPTION_LIST_DEVICES,
    OPTION_VERSION
};

static const char help[] =
    "Usage: may [OPTION]... [FILE]...\n"
    "Run computer algebra statements from -e and from the files, in order. With neither, or for\n"
    "the file -, read standard input, with a prompt on a terminal.\n"
    "\n"
    "  -e TEXT             run the statements in TEXT\n"
    "  -j, --threads N     use N threads (default: the cores that the process may use)\n"
    "      --device D      run dense kernels on D: auto (default), cpu, opencl or opencl:N\n"
    "      --list-devices  list the OpenCL devices\n"
    "      --stats         report workers, steals and collections on standard error\n"
    "  -h, --help          show this help\n"
    "      --version       show the version\n"
    "\n"
    "Example: may -e 'f = expand((x+1)^3); diff(f, x)'\n"
    "Exit status: 0 for success, 1 after an error, 2 for wrong usage.\n";

typedef struct {
    char *text; /* statements, or a file's name */
    bool is_file;
} source_t;

static bool run_source(may_script_t script, source_t source)
{
    if (source.is_file && strcmp(source.text, "-") == 0) {
        return run_stream(script, stdin, "<stdin>", isatty(STDIN_FILENO));
    }
    FILE *stream =
        source.is_file ? fopen(source.text, "r") : fmemopen(source.text, strlen(source.text), "r");
    const char *name = source.is_file ? source.text : "-e";
    if (stream == NULL) {
        fprintf(stderr, "may: cannot read %s: %s\n", name, strerror(errno));
        return false;
    }
    const bool ran = run_stream(script, stream, name, false);
    fclose(stream);
    return ran;
}

static int run_sources(const source_t *sources, size_t count, bool stats)
{
    may_script_t script = may_script_new();
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        going = run_source(script, sources[i]);
    }
    if (stats) {
        const may_stats_t figures = may_kernel_stats();
        fprintf(stderr, "workers: %" PRIu64 "\nsteals: %" PRIu64 "\ncollections: %" PRIu64 "\n",
                figures.workers, figures.steals, figures.collections);
    }
    may_script_free(script);
    may_kernel_end();
    return going ? EXIT_SUCCESS : STATUS_ERROR;
}

static bool set_threads(const char *text)
{
    char *end = NULL;
    const long threads = strtol(text, &end, 10);
    if (*end != '\0' || threads < 1 || threads > INT32_MAX ||
        may_kernel_worker((int)threads, 0) == 0) {
        fprintf(stderr, "may: the number of threads is from 1 to 1024, not '%s'\n", text);
        return false;
    }
    return true;
}

static int list_devices(void)
{
    static const char *const kinds[] = {"GPU", "CPU", "accelerator"};
    puts("cpu       libmay's own threads");
    may_device_info_t info;
    for (size_t i = 0; may_device_info(&info, i) == MAY_OK; i++) {
        printf("opencl:%-2zu %s (%s): %s, %" PRIu32 " units, %.1f GB, %s\n", i, info.name,
               info.platform, kinds[info.kind], info.units, (double)info.memory_bytes / 1e9,
               info.doubles ? "doubles" : "no doubles");
    }
    if (may_device_count() == 0) {
        fprintf(stderr, "may: %s\n", may_error_message());
    }
    may_kernel_end();
    return fflush(stdout) == 0 ? EXIT_SUCCESS : STATUS_ERROR;
}

static int run(int argc, char **argv, source_t *sources)
{
    static const struct option options[] = {
        {"threads", required_argument, NULL, 'j'},
        {"device", required_argument, NULL, OPTION_DEVICE},
        {"list-devices", no_argument, NULL, OPTION_LIST_DEVICES},
        {"stats", no_argument, NULL, OPTION_STATS},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, OPTION_VERSION},
        {NULL, 0, NULL, 0}};
    static char standard_input[] = "-";
    size_t count = 0;
    bool stats = false;
    for (int option; (option = getopt_long(argc, argv, "-e:j:h", options, NULL)) != -1;) {
        if (option == 'e' || option == OPERAND) {
            sources[count++] = (source_t){optarg, option == OPERAND};
        } else if (option == OPTION_STATS) {
            stats = true;
        } else if (option == OPTION_LIST_DEVICES) {
            return list_devices();
        } else if (option == OPTION_DEVICE) {
            if (may_kernel_device(optarg) != MAY_OK) {
                fprintf(stderr, "may: %s\n", may_error_message());
                return may_error_code() == MAY_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_ERROR;
            }
        } else if (option == 'h' || option == OPTION_VERSION) {
            option == 'h' ? fputs(help, stdout) : printf("may %s\n", may_version());
            return fflush(stdout) == 0 ? EXIT_SUCCESS : STATUS_ERROR;
        } else if (option != 'j' || !set_threads(optarg)) {
            fputs("Try 'may --help'.\n", stderr);
            return STATUS_USAGE;
        }
    }
    while (optind < argc) {
        sources[count++] = (source_t){argv[optind++], true};
    }
    if (count == 0) {
        sources[count++] = (source_t){standard_input, true};
    }
    return run_sources(sources, count, stats);
}

int main(int argc, char **argv)
{
    source_t *sources = calloc((size_t)argc + 1, sizeof *sources);
    if (sources == NULL) {
        perror("may");
        return STATUS_ERROR;
    }
    const int status = run(argc, argv, sources);
    free(sources);
    return status;
}
