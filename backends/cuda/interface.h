/* What passes between the library and its CUDA module. Both must come from one build. */
#ifndef BGME_BACKENDS_CUDA_INTERFACE_H
#define BGME_BACKENDS_CUDA_INTERFACE_H

#include "backends/sampler.h"
#include "lib/core/block/scheme.h"

#define BGME_CUDA_MODULE_FILE "libbgme-cuda.so"

enum { BGME_CUDA_MAX_PROGRAMS = 3 };

/* The engine copies what it needs of this. */
typedef struct bgme_cuda_request {
    int n_programs;
    bgme_program *programs[BGME_CUDA_MAX_PROGRAMS]; /* Of one plan, ever more spread. */
    bgme_gpu_scheme scheme;                         /* For the device at hand. */
    char *source;                                   /* Of a kernel for that plan, or NULL. */
    int colour_sum, compile;                        /* The options. */
    size_t max_memory;
} bgme_cuda_request;

/* The module's one symbol, `bgme_cuda`. The first two fields stay as they are in every release. */
typedef struct bgme_cuda_module {
    const char *release;
    uint64_t layout;
    /* Comes first. The module reports its failures through the function that it is given. */
    void (*connect)(void (*set_error)(const char *message));
    /* Fails if there is none. */
    bgme_status (*count_devices)(int *count);
    bgme_status (*find_chip)(int device, bgme_chip *chip);
    bgme_status (*create_engine)(const bgme_cuda_request *request, int device, bgme_engine **out);
    bgme_status (*create_sampler_engine)(const bgme_source *source, int loads, int device,
                                         bgme_sampler_engine **out);
} bgme_cuda_module;

/* Tells most builds between two releases apart. */
#define BGME_CUDA_LAYOUT                                                                           \
    ((uint64_t)sizeof(bgme_program) << 48 ^ (uint64_t)sizeof(bgme_events) << 36 ^                  \
     sizeof(bgme_op) << 24 ^ sizeof(bgme_engine) << 16 ^ sizeof(bgme_cuda_request) << 8 ^          \
     sizeof(bgme_source) << 54 ^ sizeof(bgme_draws) << 28 ^ sizeof(bgme_block_program) << 4 ^      \
     BGME_STEP_TILE_STORE << 12 ^ BGME_OP_SQUARE)

#endif
