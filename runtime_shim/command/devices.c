/* clmigrate devices: try both ways of loading the shim, then probe and print every device. */
#include "command/command.h"

#include "command/findings.h"
#include "command/json.h"
#include "command/probe.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 256, WORDS_SIZE = 64 };

static const char usage[] = "usage: clmigrate devices [--format text|json]\n"
                            "Shows what each OpenCL device does with sub-buffers, maps and SVM.\n";

static const char advice[] =
    "no OpenCL device was found. Install a driver:\n"
    "  any CPU   pocl-opencl-icd\n"
    "  NVIDIA    the GPU driver; if /etc/OpenCL/vendors has no nvidia.icd, set OCL_ICD_VENDORS (ocl-icd)\n"
    "            or OCL_ICD_FILENAMES (the CUDA toolkit's loader) to libnvidia-opencl.so.1\n"
    "  AMD       rocm-opencl-icd or mesa-opencl-icd\n"
    "  Intel     intel-opencl-icd";

static const struct option options[] = {
    {"format", required_argument, NULL, 'F'}, {"help", no_argument, NULL, 'h'}, {0}};

static const struct {
    cl_device_svm_capabilities bit;
    const char *name;
} svm_modes[] = {{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse"},
                 {CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine"},
                 {CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "system"},
                 {CL_DEVICE_SVM_ATOMICS, "atomics"}};

typedef struct {
    cl_platform_id platform;
    cl_device_id device;
} Device;

static size_t list_devices(Device *list)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    size_t count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MOST_PLATFORMS; p++) {
        cl_device_id devices[MOST_DEVICES];
        cl_uint found = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &found);
        for (cl_uint d = 0; d < found && count < MOST_DEVICES; d++)
            list[count++] = (Device){platforms[p], devices[d]};
    }
    return count;
}

int touch_command(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    Device devices[MOST_DEVICES];
    cl_context context = list_devices(devices) ? clCreateContext(NULL, 1, &devices->device, NULL, NULL, NULL) : NULL;
    return context && clReleaseContext(context) == CL_SUCCESS ? EXIT_CLEAN : EXIT_TROUBLE;
}

static unsigned try_loading(Loading way)
{
    char *command[] = {"/proc/self/exe", "touch", NULL};
    Setup setup = {.command = command, .loading = way, .output = OUTPUT_LOGGED};
    Session session;
    Findings findings = {0};
    if (session_run(&session, &setup))
        findings_read(&findings, &session);
    session_close(&session);
    free(findings.items);
    return findings.loading & way;
}

/* Valid until the next call. */
static const char *trial_words(cl_int result, const char *success)
{
    static char words[WORDS_SIZE];
    snprintf(words, sizeof words, "error %d", result);
    if (result == CL_SUCCESS)
        return success;
    if (result == CL_MISALIGNED_SUB_BUFFER_OFFSET)
        return "refused";
    return result == TRIAL_WRONG_DATA ? "wrong data" : result == TRIAL_NOT_MADE ? "not supported" : words;
}

static void write_svm(cl_device_svm_capabilities svm, const char *format)
{
    for (size_t i = 0, written = 0; i < sizeof svm_modes / sizeof *svm_modes; i++)
        if (svm & svm_modes[i].bit)
            printf(format, written++ ? ", " : "", svm_modes[i].name);
}

static void write_text(const DeviceFacts *facts, unsigned loading)
{
    static const char *const ways[] = {"not at all", "as a layer only", "by LD_PRELOAD only",
                                       "as a layer or by LD_PRELOAD"};
    printf("%s\n  platform             %s\n", facts->name, facts->platform);
    printf("  version              %s, driver %s\n", facts->version, facts->driver);
    printf("  base alignment       %u bytes\n", facts->alignment);
    printf("  misaligned origins   %s\n", trial_words(facts->misaligned_origin, "accepted"));
    printf("  unified memory       %s\n", facts->unified_memory ? "yes" : "no");
    printf("  SVM                  %s", facts->svm ? "" : "none");
    write_svm(facts->svm, "%s%s");
    printf("\n  64-bit integers      %s\n", facts->long_integers ? "yes" : "no: migrated kernels will not build");
    printf("  the shim loads       %s\n", ways[loading]);
    printf("  map round trip       %s\n", trial_words(facts->map_trip, "ok"));
    printf("  SVM round trip       %s\n", trial_words(facts->svm_trip, "ok"));
}

static void write_json(const DeviceFacts *facts, unsigned loading)
{
    fputs("    {\"name\": ", stdout);
    json_write_string(stdout, facts->name);
    json_write_member(stdout, "platform", facts->platform);
    json_write_member(stdout, "version", facts->version);
    json_write_member(stdout, "driver", facts->driver);
    printf(",\n     \"base_alignment\": %u", facts->alignment);
    json_write_member(stdout, "misaligned_origins", trial_words(facts->misaligned_origin, "accepted"));
    printf(", \"unified_memory\": %s, \"int64\": %s, \"svm\": [", facts->unified_memory ? "true" : "false",
           facts->long_integers ? "true" : "false");
    write_svm(facts->svm, "%s\"%s\"");
    printf("],\n     \"layer\": %s, \"preload\": %s", loading & LOADED_AS_LAYER ? "true" : "false",
           loading & LOADED_BY_PRELOAD ? "true" : "false");
    json_write_member(stdout, "map_round_trip", trial_words(facts->map_trip, "ok"));
    json_write_member(stdout, "svm_round_trip", trial_words(facts->svm_trip, "ok"));
    fputc('}', stdout);
}

static int write_devices(const Device *devices, size_t count, unsigned loading, bool json)
{
    bool sound = true;
    fputs(json ? "{\n  \"version\": 1,\n  \"devices\": [\n" : "", stdout);
    for (size_t i = 0; i < count; i++) {
        fputs(!i ? "" : json ? ",\n" : "\n", stdout);
        fflush(stdout); /* in case the next driver crashes */
        DeviceFacts facts = probe_device(devices[i].platform, devices[i].device);
        (json ? write_json : write_text)(&facts, loading);
        sound &= facts.map_trip == CL_SUCCESS && (facts.svm_trip == CL_SUCCESS || facts.svm_trip == TRIAL_NOT_MADE);
    }
    fputs(json ? "\n  ]\n}\n" : "", stdout);
    return sound ? EXIT_CLEAN : EXIT_FINDINGS;
}

int devices_command(int argc, char **argv)
{
    bool json = false;
    while (next_option(argc, argv, options, usage) != -1)
        if (!read_choice("--format", optarg, "text", "json", &json))
            return EXIT_TROUBLE;
    if (optind < argc) {
        complain("devices takes no operand, but was given '%s'", argv[optind]);
        return EXIT_TROUBLE;
    }
    /* This forks, so it comes before any driver has started its threads. */
    unsigned loading = try_loading(LOADED_AS_LAYER) | try_loading(LOADED_BY_PRELOAD);
    Device devices[MOST_DEVICES];
    size_t count = list_devices(devices);
    if (count)
        return write_devices(devices, count, loading, json);
    complain("%s", advice);
    return EXIT_TROUBLE;
}
