/* The options string. */
#ifndef BGME_INPUT_OPTIONS_H
#define BGME_INPUT_OPTIONS_H

#include "lib/core/format/program.h"
#include "lib/core/model/parameters.h"

/* Each keyword's value is its place in the option's list, so 0 is the default. */
enum { BGME_BACKEND_CPU, BGME_BACKEND_CUDA, BGME_BACKEND_AUTO, BGME_BACKEND_HYBRID };
enum { BGME_ISA_AUTO, BGME_ISA_BASELINE, BGME_ISA_AVX2, BGME_ISA_AVX512 };
enum { BGME_COLOUR_SUM_AUTO, BGME_COLOUR_SUM_FUSED, BGME_COLOUR_SUM_CUBLAS };
enum { BGME_SCHEME_AUTO, BGME_SCHEME_BLOCK, BGME_SCHEME_THREAD };

enum { BGME_COMPILE_AUTO, BGME_COMPILE_ON, BGME_COMPILE_OFF };
enum {
    BGME_PRECISION_DOUBLE,
    BGME_PRECISION_MIXED,
    BGME_PRECISION_FLOAT,
    BGME_PRECISION_DOUBLE_DOUBLE
};
enum { BGME_ON, BGME_OFF, BGME_RESCUE_COARSE };
enum { BGME_MODEL_SM, BGME_MODEL_QED, BGME_MODEL_ABC, BGME_MODEL_HEFT, BGME_MODEL_FILE };
/* Those of `colour`, `helicity` and `momenta` are where they are used. */
enum { BGME_WIDTHS_FIXED, BGME_WIDTHS_COMPLEX };
enum { BGME_WIDTHS_EVERYWHERE, BGME_WIDTHS_IN_DECAYS };
enum { BGME_EXTERNAL_WIDTHS_ZERO, BGME_EXTERNAL_WIDTHS_KEEP };

enum { BGME_THREADS_AUTO = 0, BGME_MAX_THREADS = 1024 };
enum { BGME_DEVICE_AUTO = -1 };

/* How the CUDA back end lays a plan out in blocks of threads. 0 leaves a choice to the planner. */
typedef struct bgme_block_options {
    int target; /* The GPU's compute capability, as 90 for sm_90. */
    int events, warps, segments, parts;
} bgme_block_options;

typedef struct bgme_options {
    int model, colour, helicity, backend, isa, precision, rescue, momenta;
    int average, symmetry_factor, width_scheme, widths, external_widths, spacelike_widths;
    uint32_t frame; /* The legs in whose rest frame helicities are taken, or 0. */
    int threads, device, colour_sum, compile, scheme;
    bgme_block_options block;
    uint64_t seed;
    size_t max_memory;
    /* The options that were parsed own these two, and copies borrow them. */
    bgme_parameters parameters;
    struct bgme_loaded_model *loaded;
} bgme_options;

/* Without parameters, so there is nothing to release. */
bgme_options bgme_default_options(void);

/* Chooses the model of default options, and gives them its parameters. */
bgme_status bgme_options_of_model(const char *model, bgme_options *options);

/* `text` may be NULL. Release the options whatever the status. */
bgme_status bgme_options_parse(const char *text, bgme_options *options);
void bgme_options_release(bgme_options *options);

/* Counts through the options that have a value to read back; NULL after the last. */
const char *bgme_option_name(int index);

/* Writes an option's value as bgme_options_parse() would take it. */
bgme_status bgme_option_write(const bgme_options *options, const char *key, char *value,
                              size_t capacity);

/* Whether the strategies draw random numbers for each event. */
static inline bool bgme_options_draw(const bgme_options *options)
{
    return BGME_SAMPLES_COLOURS(options->colour) || options->helicity != BGME_HELICITY_SUMMED;
}

/* Reads one pair that is not a parameter, for handles that share only some of these options. */
struct pair;
bgme_status bgme_options_read(struct pair p, bgme_options *options);

#endif
