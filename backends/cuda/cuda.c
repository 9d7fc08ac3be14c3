/* Opens the module, and lays a plan out for it. */
#include "backends/cuda/cuda.h"

#include "backends/cuda/interface.h"
#include "lib/core/block/block.h"
#include "lib/core/block/chips.h"
#include "lib/core/emit/emit.h"
#include "lib/core/program/schedule.h"
#include "lib/core/support/error.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Legs are spread until a lane's amplitudes have no more cells than this. */
enum { AMPLITUDE_CELLS = 512 };

/* Set once. The module is never closed, because the driver keeps threads and exit handlers. */
static const bgme_cuda_module *module;
static char why_no_module[512];

static void set_error(const char *message)
{
    bgme_error_set("%s", message);
}

static char module_path[PATH_MAX];

/* Beside the shared library, whose own path may be relative to a folder that the host leaves later.
 * A program that links bgme statically leaves it to the loader. */
__attribute__((constructor)) static void find_module(void)
{
    Dl_info self;
    char here[PATH_MAX / 2] = "";
    const char *slash = dladdr(&module, &self) ? strrchr(self.dli_fname, '/') : NULL;
    const bool shared = slash && strncmp(slash, "/libbgme", strlen("/libbgme")) == 0;
    const bool relative = shared && self.dli_fname[0] != '/' && getcwd(here, sizeof here);
    snprintf(module_path, sizeof module_path, "%s%s%.*s" BGME_CUDA_MODULE_FILE,
             relative ? here : "", relative ? "/" : "",
             shared ? (int)(slash + 1 - self.dli_fname) : 0, shared ? self.dli_fname : "");
}

static void open_module(void)
{
    void *file = dlopen(module_path, RTLD_NOW | RTLD_LOCAL);
    const bgme_cuda_module *found = file ? dlsym(file, "bgme_cuda") : NULL;
    if (!found) {
        snprintf(why_no_module, sizeof why_no_module,
                 "cannot open the CUDA module, which is built where the CUDA Toolkit is found: %s",
                 dlerror());
    } else if (strcmp(found->release, BGME_RELEASE) != 0 || found->layout != BGME_CUDA_LAYOUT) {
        snprintf(why_no_module, sizeof why_no_module,
                 "%.300s (release %.20s) is not from the same build as the library (release %s); "
                 "install them together",
                 module_path, found->release, BGME_RELEASE);
    } else {
        found->connect(set_error);
        module = found;
    }
    if (file && !module) dlclose(file);
}

static int least_spread(const bgme_plan *plan)
{
    int spread = 0;
    while (spread < plan->max_spread && bgme_plan_amplitude_cells(plan, spread) > AMPLITUDE_CELLS)
        spread++;
    return spread;
}

/* For a thread to each lane: one program for large batches, one that gives an event as many lanes
 * as it can use, and one in between. All give the same bits. Those of a gradient would
 * differ, so it has only the first. */
static bgme_status create_programs(bgme_plan *plan, bgme_cuda_request *request)
{
    const int least = least_spread(plan), most = plan->max_spread;
    const int spreads[BGME_CUDA_MAX_PROGRAMS] = {least, (least + most + 1) / 2, most};
    bgme_status status = BGME_OK;
    for (int i = 0; i < BGME_CUDA_MAX_PROGRAMS && status == BGME_OK; i++)
        if (i == 0 || (spreads[i] > spreads[i - 1] && !plan->method.differentiates))
            status =
                bgme_program_create(plan, spreads[i], &request->programs[request->n_programs++]);
    return status;
}

/* The GPUs to try: first ... end - 1. */
typedef struct device_range {
    int first, end;
} device_range;

static bgme_status find_devices(int option, device_range *range)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_module);
    if (!module) return BGME_FAIL(BGME_ERR_BACKEND, "%s", why_no_module);

    int n_devices = 0;
    const bgme_status status = module->count_devices(&n_devices);
    if (status != BGME_OK) return status;
    if (option >= n_devices)
        return BGME_FAIL(BGME_ERR_BACKEND, "device=%d, but the last GPU here is number %d", option,
                         n_devices - 1);
    *range = option == BGME_DEVICE_AUTO ? (device_range){0, n_devices}
                                        : (device_range){option, option + 1};
    return BGME_OK;
}

typedef struct first_failure {
    bgme_status status;
    char reason[512];
} first_failure;

static bool succeeded(bgme_status status, int device, first_failure *first)
{
    if (status != BGME_OK && first->status == BGME_OK) {
        first->status = status;
        snprintf(first->reason, sizeof first->reason, "GPU %d: %s", device, bgme_last_error());
    }
    return status == BGME_OK;
}

/* `auto` takes what compiles in seconds and all but fits in registers. What cannot become a kernel
 * is left to the interpreter. */
static bgme_status write_kernel(bgme_plan *plan, bgme_cuda_request *request)
{
    enum { AUTO_OPERATIONS = 100, AUTO_MULTIPLY_ADDS = 2500 };
    const bgme_program *program = request->programs[0];
    const bool small = program->n_ops <= AUTO_OPERATIONS && program->spread == 0 &&
                       program->cost.multiply_adds <= AUTO_MULTIPLY_ADDS;
    if (request->compile == BGME_COMPILE_OFF || (request->compile == BGME_COMPILE_AUTO && !small) ||
        request->colour_sum == BGME_COLOUR_SUM_CUBLAS ||
        plan->request->options->scheme == BGME_SCHEME_BLOCK)
        return BGME_OK;
    const bgme_budget before = plan->budget;
    const bgme_status status = bgme_emit_kernel(plan, &request->source);
    plan->budget = before;
    return status == BGME_ERR_LIMIT || status == BGME_ERR_OPTION ? BGME_OK : status;
}

static bgme_status create_engine(bgme_plan *plan, bgme_cuda_request request, int device,
                                 bgme_engine **out)
{
    const int target = plan->request->options->block.target;
    bgme_chip chip;
    bgme_status status = target ? bgme_chip_find(target, &chip) : module->find_chip(device, &chip);
    if (status == BGME_OK)
        status = bgme_gpu_scheme_choose(plan, request.programs[0], chip, &request.scheme);
    if (status == BGME_OK) status = module->create_engine(&request, device, out);
    bgme_block_program_destroy(request.scheme.block);
    return status;
}

static bgme_status create_engines(bgme_plan *plan, const bgme_cuda_request *request,
                                  device_range devices, int capacity, bgme_engine **engines,
                                  int *n_engines)
{
    first_failure failure = {0};
    for (int d = devices.first; d < devices.end && *n_engines < capacity; d++)
        *n_engines +=
            succeeded(create_engine(plan, *request, d, &engines[*n_engines]), d, &failure);
    return *n_engines ? BGME_OK : BGME_FAIL(failure.status, "%s", failure.reason);
}

bgme_status bgme_cuda_engines_create(bgme_plan *plan, int capacity, bgme_engine **engines,
                                     int *n_engines)
{
    const bgme_options *options = plan->request->options;
    *n_engines = 0;
    if (plan->method.double_double && plan->method.adds_orderings)
        return BGME_FAIL(
            BGME_ERR_OPTION,
            "a GPU cannot sample colours in double-double precision; use backend=cpu or colour=cd");
    device_range devices;
    bgme_status status = find_devices(options->device, &devices);
    if (status != BGME_OK) return status;

    bgme_cuda_request request = {.colour_sum = options->colour_sum,
                                 .compile = options->compile,
                                 .max_memory = options->max_memory};
    status = create_programs(plan, &request);
    if (status == BGME_OK) status = write_kernel(plan, &request);
    if (status == BGME_OK)
        status = create_engines(plan, &request, devices, capacity, engines, n_engines);
    for (int i = 0; i < request.n_programs; i++) bgme_program_destroy(request.programs[i]);
    free(request.source);
    return status;
}

bgme_status bgme_cuda_describe_target(bgme_plan *plan, bgme_facts *facts)
{
    bgme_chip chip;
    bgme_program *for_threads = NULL;
    bgme_gpu_scheme scheme = {0};
    bgme_status status = bgme_chip_find(plan->request->options->block.target, &chip);
    if (status == BGME_OK) status = bgme_program_create(plan, least_spread(plan), &for_threads);
    if (status == BGME_OK) status = bgme_gpu_scheme_choose(plan, for_threads, chip, &scheme);
    if (status == BGME_OK) bgme_gpu_scheme_describe(&scheme, facts);
    bgme_block_program_destroy(scheme.block);
    bgme_program_destroy(for_threads);
    return status;
}

bgme_status bgme_cuda_sampler_engine_create(const bgme_source *source,
                                            const bgme_sampler_settings *settings,
                                            bgme_sampler_engine **out)
{
    device_range devices;
    const bgme_status status = find_devices(settings->common.device, &devices);
    if (status != BGME_OK) return status;
    first_failure failure = {0};
    for (int d = devices.first; d < devices.end; d++)
        if (succeeded(module->create_sampler_engine(source, settings->loads, d, out), d, &failure))
            return BGME_OK;
    return BGME_FAIL(failure.status, "%s", failure.reason);
}
