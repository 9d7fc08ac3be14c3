#include "lib/core/input/options.h"

#include "lib/core/input/card.h"
#include "lib/core/input/model_file.h"
#include "lib/core/support/file.h"
#include "lib/core/support/pairs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FIELD(name) offsetof(bgme_options, name)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct keyword_option {
    const char *key;
    size_t field;
    const char *keywords[6];
} keyword_options[] = {
    {"model", FIELD(model), {"sm", "qed", "abc", "heft"}},
    {"colour", FIELD(colour), {"co-summed", "co-sampled", "cd", "lc", "lc-sampled"}},
    {"helicity", FIELD(helicity), {"summed", "sampled", "continuous"}},
    {"backend", FIELD(backend), {"cpu", "cuda", "auto", "hybrid"}},
    {"isa", FIELD(isa), {"auto", "baseline", "avx2", "avx512"}},
    {"compile", FIELD(compile), {"auto", "on", "off"}},
    {"colour_sum", FIELD(colour_sum), {"auto", "fused", "cublas"}},
    {"gpu_scheme", FIELD(scheme), {"auto", "block", "thread"}},
    {"precision", FIELD(precision), {"double", "mixed", "float", "double-double"}},
    {"rescue", FIELD(rescue), {"on", "off", "coarse"}},
    {"average", FIELD(average), {"on", "off"}},
    {"symmetry_factor", FIELD(symmetry_factor), {"on", "off"}},
    {"momenta", FIELD(momenta), {"check", "repair", "trust"}},
    {"width_scheme", FIELD(width_scheme), {"fixed", "complex"}},
    {"widths", FIELD(widths), {"all", "decays"}},
    {"external_widths", FIELD(external_widths), {"zero", "keep"}},
    {"spacelike_widths", FIELD(spacelike_widths), {"on", "off"}},
};

static bgme_status read_keyword(const struct keyword_option *option, pair p, bgme_options *options)
{
    return pick_keyword(p, option->keywords, (int *)((char *)options + option->field));
}

static bgme_status read_threads(pair p, bgme_options *options)
{
    options->threads = BGME_THREADS_AUTO;
    if (bgme_span_is(p.value, "auto")) return BGME_OK;
    if (bgme_span_to_int(p.value, &options->threads) && options->threads >= 1 &&
        options->threads <= BGME_MAX_THREADS)
        return BGME_OK;
    return bad_value(p, "auto or a number from 1 to 1024");
}

static bgme_status read_device(pair p, bgme_options *options)
{
    options->device = BGME_DEVICE_AUTO;
    if (bgme_span_is(p.value, "auto")) return BGME_OK;
    if (bgme_span_to_int(p.value, &options->device) && options->device >= 0) return BGME_OK;
    return bad_value(p, "auto or the number of a GPU, counted from 0");
}

static bgme_status read_target(pair p, bgme_options *options)
{
    options->block.target = 0;
    if (bgme_span_is(p.value, "auto")) return BGME_OK;
    if (p.value.length > 3 && bgme_span_is((bgme_span){p.value.start, 3}, "sm_") &&
        bgme_span_to_int((bgme_span){p.value.start + 3, p.value.length - 3},
                         &options->block.target) &&
        options->block.target >= 75)
        return BGME_OK;
    return bad_value(p, "auto or a kind of GPU from sm_75 on, such as sm_90");
}

/* `auto`, which gives 0, or a number from 1 to `most`. */
static bool read_choice(pair p, int most, int *choice)
{
    *choice = 0;
    return bgme_span_is(p.value, "auto") ||
           (bgme_span_to_int(p.value, choice) && *choice >= 1 && *choice <= most);
}

static bgme_status read_block_events(pair p, bgme_options *options)
{
    return read_choice(p, 32, &options->block.events) &&
                   __builtin_popcount((unsigned)options->block.events) <= 1
               ? BGME_OK
               : bad_value(p, "auto or a power of two from 1 to 32");
}

static bgme_status read_block_warps(pair p, bgme_options *options)
{
    return read_choice(p, 16, &options->block.warps)
               ? BGME_OK
               : bad_value(p, "auto or a number from 1 to 16");
}

static bgme_status read_block_segments(pair p, bgme_options *options)
{
    return read_choice(p, 64, &options->block.segments)
               ? BGME_OK
               : bad_value(p, "auto or a number from 1 to 64");
}

static bgme_status read_block_parts(pair p, bgme_options *options)
{
    return read_choice(p, 1 << BGME_MAX_SPREAD, &options->block.parts) &&
                   __builtin_popcount((unsigned)options->block.parts) <= 1
               ? BGME_OK
               : bad_value(p, "auto or a power of two from 1 to 4096");
}

static bgme_status read_seed(pair p, bgme_options *options)
{
    return read_uint64(p, &options->seed);
}

/* Legs count from 1 here, as in MadGraph's run card. */
static bgme_status read_frame(pair p, bgme_options *options)
{
    options->frame = 0;
    if (bgme_span_is(p.value, "given")) return BGME_OK;
    for (size_t first = 0, end = 0; first <= p.value.length; first = ++end) {
        while (end < p.value.length && !strchr("+,", p.value.start[end])) end++;
        int leg = 0;
        if (!bgme_span_to_int((bgme_span){p.value.start + first, end - first}, &leg) || leg < 1 ||
            leg > BGME_MAX_LEGS)
            return bad_value(p, "given, or a sum of legs that are counted from 1, such as 3+4");
        options->frame |= 1U << (leg - 1);
    }
    return BGME_OK;
}

static bgme_status read_max_memory(pair p, bgme_options *options)
{
    static const char *const units[][3] = {{"", "B", ""},
                                           {"K", "KB", "KiB"},
                                           {"M", "MB", "MiB"},
                                           {"G", "GB", "GiB"},
                                           {"T", "TB", "TiB"}};
    bgme_span number = p.value;
    while (number.length > 0 && number.start[number.length - 1] > '9') number.length--;
    const bgme_span unit = {number.start + number.length, p.value.length - number.length};
    double bytes = 0;
    if (bgme_span_to_double(number, &bytes) && bytes > 0)
        for (size_t i = 0; i < 3 * COUNT(units); i++)
            if (bgme_span_is(unit, units[i / 3][i % 3])) {
                bytes *= (double)(1ULL << 10 * (i / 3));
                options->max_memory = bytes < (double)(SIZE_MAX / 2) ? (size_t)bytes : SIZE_MAX / 2;
                return BGME_OK;
            }
    return bad_value(p, "a positive number of bytes, with K, M or G if you like");
}

static bgme_status read_parameters(const char *text, bgme_parameters *parameters);

/* A card only sets the stage: parameters given by name win, wherever they stand. */
static bgme_status read_card(pair p, bgme_options *options)
{
    if (options->model == BGME_MODEL_ABC)
        return BGME_FAIL(BGME_ERR_OPTION,
                         "model=abc takes no param_card; give its parameters by name");
    /* It replaces an earlier card, which is all that can have given parameters so far. */
    bgme_parameters_reset(&options->parameters);
    char *card = NULL, *text = NULL;
    bgme_status status = bgme_read_text_file(p.value, 4, &card);
    if (status == BGME_OK) status = bgme_model_card_text(options->parameters.model, card, &text);
    if (status == BGME_OK) status = read_parameters(text, &options->parameters);
    free(card);
    free(text);
    if (status != BGME_OK)
        bgme_error_prepend("param_card '%.*s': ", (int)p.value.length, p.value.start);
    return status;
}

static bgme_status read_variables(pair p, bgme_options *options)
{
    bgme_parameters *all = &options->parameters;
    all->n_variables = 0;
    for (size_t first = 0, end = 0; first <= p.value.length; first = ++end) {
        while (end < p.value.length && !strchr("+, ", p.value.start[end])) end++;
        const bgme_span name = {p.value.start + first, end - first};
        if (!name.length) continue;
        const bgme_parameter parameter = bgme_parameter_find(all->model, name);
        if (parameter == BGME_ZERO)
            return BGME_FAIL(BGME_ERR_OPTION, "variables: the model has no parameter '%.*s'",
                             BGME_SPAN_ARGS(name));
        for (int k = 0; k < all->n_variables; k++)
            if (all->variables[k] == parameter)
                return BGME_FAIL(BGME_ERR_OPTION, "variables: %.*s stands twice",
                                 BGME_SPAN_ARGS(name));
        if (all->n_variables == BGME_MAX_VARIABLES)
            return BGME_FAIL(BGME_ERR_LIMIT, "there may be at most %d variables",
                             BGME_MAX_VARIABLES);
        all->variables[all->n_variables++] = parameter;
    }
    return BGME_OK;
}

/* How a value is written. The first two are an int, or "auto" for the value `automatic`. */
typedef enum form { NUMBER, GPU_KIND, SEED, BYTES, LEGS, UNWRITTEN } form;

static const struct value_option {
    const char *key;
    bgme_status (*read)(pair, bgme_options *);
    size_t field;
    form form;
    int automatic;
} value_options[] = {
    {"threads", read_threads, FIELD(threads), NUMBER, BGME_THREADS_AUTO},
    {"device", read_device, FIELD(device), NUMBER, BGME_DEVICE_AUTO},
    {"seed", read_seed, FIELD(seed), SEED, 0},
    {"max_memory", read_max_memory, FIELD(max_memory), BYTES, 0},
    {"me_frame", read_frame, FIELD(frame), LEGS, 0},
    {"param_card", read_card, 0, UNWRITTEN, 0},
    {"variables", read_variables, 0, UNWRITTEN, 0},
    {"target", read_target, FIELD(block.target), GPU_KIND, 0},
    {"block_events", read_block_events, FIELD(block.events), NUMBER, 0},
    {"block_warps", read_block_warps, FIELD(block.warps), NUMBER, 0},
    {"block_segments", read_block_segments, FIELD(block.segments), NUMBER, 0},
    {"block_parts", read_block_parts, FIELD(block.parts), NUMBER, 0},
};

static const struct keyword_option *find_keyword_option(bgme_span key)
{
    if (bgme_span_is(key, "color")) key = bgme_span_of("colour");
    if (bgme_span_is(key, "color_sum")) key = bgme_span_of("colour_sum");
    for (size_t i = 0; i < COUNT(keyword_options); i++)
        if (bgme_span_is(key, keyword_options[i].key)) return &keyword_options[i];
    return NULL;
}

static const struct value_option *find_value_option(bgme_span key)
{
    for (size_t i = 0; i < COUNT(value_options); i++)
        if (bgme_span_is(key, value_options[i].key)) return &value_options[i];
    return NULL;
}

static bgme_status read_parameters(const char *text, bgme_parameters *parameters)
{
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length) {
        const bgme_parameter parameter = bgme_parameter_find(parameters->model, p.key);
        double value = 0;
        if (parameter == BGME_ZERO || find_keyword_option(p.key) || find_value_option(p.key))
            continue;
        const bool is_width = parameters->model->parameters.items[parameter].kind == BGME_WIDTH;
        const bool automatic = is_width && bgme_span_is(p.value, "auto");
        if (!automatic && !bgme_span_to_double(p.value, &value))
            return bad_value(p, is_width ? "a number, or auto" : "a number");
        if ((status = bgme_parameters_give(parameters, parameter, value)) != BGME_OK) break;
        parameters->automatic[parameter] = automatic;
    }
    return status;
}

/* What is not the name of a built-in model is that of a file. */
static bgme_status read_model(const struct keyword_option *option, pair p, bgme_options *options)
{
    bgme_loaded_model_destroy(options->loaded);
    options->loaded = NULL;
    if (read_keyword(option, p, options) == BGME_OK) return BGME_OK;
    char path[PATH_MAX];
    struct stat file;
    const bool exists = (size_t)snprintf(path, sizeof path, "%.*s", (int)p.value.length,
                                         p.value.start) < sizeof path &&
                        stat(path, &file) == 0;
    if (!exists) bgme_error_append(", or a file from bgme-ufo; there is no file of that name");
    if (!exists) return BGME_ERR_OPTION;
    options->model = BGME_MODEL_FILE;
    const bgme_status status =
        S_ISDIR(file.st_mode)
            ? BGME_FAIL(BGME_ERR_FILE, "it is a folder; convert a UFO with bgme-ufo FOLDER -o FILE")
            : bgme_model_load(p.value, &options->loaded);
    if (status != BGME_OK) bgme_error_prepend("model '%.*s': ", (int)p.value.length, p.value.start);
    return status;
}

static bgme_status read_if_keyword(pair p, bgme_options *options)
{
    const struct keyword_option *option = find_keyword_option(p.key);
    if (option && option->field == FIELD(model)) return read_model(option, p, options);
    return option ? read_keyword(option, p, options) : BGME_OK;
}

static bgme_status read_if_value(pair p, bgme_options *options)
{
    const struct value_option *option = find_value_option(p.key);
    if (option) return option->read(p, options);
    const bgme_model *model = options->parameters.model;
    if (find_keyword_option(p.key) || bgme_parameter_find(model, p.key) != BGME_ZERO)
        return BGME_OK;

    bgme_error_set("unknown option '%.*s'; the options are", BGME_SPAN_ARGS(p.key));
    for (size_t i = 0; i < COUNT(keyword_options); i++)
        bgme_error_append(" %s", keyword_options[i].key);
    for (size_t i = 0; i < COUNT(value_options); i++)
        bgme_error_append(" %s", value_options[i].key);
    bgme_error_append(", and the parameters");
    bgme_parameters_append_names(model);
    return BGME_ERR_OPTION;
}

bgme_status bgme_options_read(pair p, bgme_options *options)
{
    const bgme_status status = read_if_keyword(p, options);
    return status == BGME_OK ? read_if_value(p, options) : status;
}

static bgme_status read_each(const char *text, bgme_status (*read)(pair, bgme_options *),
                             bgme_options *options)
{
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length)
        if ((status = read(p, options)) != BGME_OK) break;
    return status;
}

bgme_options bgme_default_options(void)
{
    return (bgme_options){.threads = 1,
                          .device = BGME_DEVICE_AUTO,
                          .max_memory = (size_t)2 << 30,
                          .parameters.model = &bgme_standard_model};
}

static bgme_status add_parameters(bgme_options *options)
{
    static const bgme_model *const built_in[] = {&bgme_standard_model, &bgme_qed_model,
                                                 &bgme_abc_model, &bgme_heft_model};
    return bgme_parameters_init(&options->parameters, options->loaded ? &options->loaded->model
                                                                      : built_in[options->model]);
}

bgme_status bgme_options_of_model(const char *model, bgme_options *options)
{
    *options = bgme_default_options();
    const bgme_status status =
        read_if_keyword((pair){bgme_span_of("model"), bgme_span_of(model)}, options);
    return status == BGME_OK ? add_parameters(options) : status;
}

bgme_status bgme_options_parse(const char *text, bgme_options *options)
{
    if (!text) text = "";
    *options = bgme_default_options();
    /* Keywords come first, because the model decides which parameters there are. */
    bgme_status status = read_each(text, read_if_keyword, options);
    if (status != BGME_OK) return status;
    if (options->loaded && options->width_scheme == BGME_WIDTHS_COMPLEX)
        return BGME_FAIL(BGME_ERR_OPTION, "a model file has no formulas for complex masses; use "
                                          "width_scheme=fixed");
    status = add_parameters(options);
    if (status == BGME_OK) status = read_each(text, read_if_value, options);
    if (status == BGME_OK) status = read_parameters(text, &options->parameters);
    if (status == BGME_OK) status = bgme_parameters_derive(&options->parameters);
    return status;
}

void bgme_options_release(bgme_options *options)
{
    bgme_parameters_release(&options->parameters);
    bgme_loaded_model_destroy(options->loaded);
    options->loaded = NULL;
}

const char *bgme_option_name(int index)
{
    for (size_t i = 0; i < COUNT(keyword_options) && index >= 0; i++)
        if (index-- == 0) return keyword_options[i].key;
    for (size_t i = 0; i < COUNT(value_options) && index >= 0; i++)
        if (value_options[i].form != UNWRITTEN && index-- == 0) return value_options[i].key;
    return NULL;
}

static int int_at(const bgme_options *options, size_t field)
{
    return *(const int *)((const char *)options + field);
}

static int write_frame(uint32_t legs, char *text, size_t capacity)
{
    char sum[3 * BGME_MAX_LEGS + 1] = "+given";
    for (size_t used = 0; legs; legs &= legs - 1)
        used += (size_t)snprintf(sum + used, sizeof sum - used, "+%d", __builtin_ctz(legs) + 1);
    return snprintf(text, capacity, "%s", sum + 1);
}

static int write_value(const struct value_option *option, const bgme_options *options, char *text,
                       size_t capacity)
{
    if (option->form == SEED) return snprintf(text, capacity, "%ju", (uintmax_t)options->seed);
    if (option->form == BYTES) return snprintf(text, capacity, "%zu", options->max_memory);
    if (option->form == LEGS) return write_frame(options->frame, text, capacity);
    const int number = int_at(options, option->field);
    if (number == option->automatic) return snprintf(text, capacity, "auto");
    return snprintf(text, capacity, option->form == GPU_KIND ? "sm_%d" : "%d", number);
}

bgme_status bgme_option_write(const bgme_options *options, const char *key, char *value,
                              size_t capacity)
{
    const struct keyword_option *keyword = find_keyword_option(bgme_span_of(key));
    const struct value_option *other = find_value_option(bgme_span_of(key));
    int length = -1;
    if (keyword && keyword->field == FIELD(model) && options->loaded)
        length = snprintf(value, capacity,
                          strpbrk(options->loaded->path, BGME_BLANKS ",") ? "\"%s\"" : "%s",
                          options->loaded->path);
    else if (keyword)
        length =
            snprintf(value, capacity, "%s", keyword->keywords[int_at(options, keyword->field)]);
    else if (other && other->form != UNWRITTEN)
        length = write_value(other, options, value, capacity);
    if (length >= 0)
        return (size_t)length < capacity
                   ? BGME_OK
                   : BGME_FAIL(BGME_ERR_ARGUMENT, "the value of %.80s does not fit in %zu bytes",
                               key, capacity);
    bgme_error_set("unknown option '%.80s'; those that can be read are", key);
    for (int i = 0; bgme_option_name(i); i++) bgme_error_append(" %s", bgme_option_name(i));
    return BGME_ERR_OPTION;
}
