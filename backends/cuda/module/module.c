/* The module's entry point. */
#include "backends/cuda/module/driver.h"
#include "backends/cuda/module/engine.h"
#include "backends/cuda/module/gpu.h"
#include "backends/cuda/module/sampler.h"
#include "lib/core/support/error.h"

#include <stdarg.h>
#include <stdio.h>

static void (*_Atomic set_library_error)(const char *message);

/* The message lives in the library, which exports no way to set it. */
void bgme_error_set(const char *format, ...)
{
    char message[2 * BGME_REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    set_library_error(message);
}

static void connect(void (*set_error)(const char *message))
{
    set_library_error = set_error;
}

BGME_API const bgme_cuda_module bgme_cuda = {BGME_RELEASE,
                                             BGME_CUDA_LAYOUT,
                                             connect,
                                             bgme_driver_count_devices,
                                             bgme_gpu_find_chip,
                                             bgme_gpu_engine_create,
                                             bgme_gpu_sampler_engine_create};
