#include "lib/core/input/options.h"

#include "lib/core/input/card.h"
#include "lib/core/support/pairs.h"

#include <stdio.h>
#include <string.h>

#define FIELD(name) offsetof(bgme_options, name)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct keyword_option {
    const char *key;
    size_t field;
    const char *keywords[6];
} keyword_options[] = {
    {"model", FIELD(model), {"sm", "qed", "abc"}},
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
    bgme_parameters_init(&options->parameters, options->parameters.model);
    char text[BGME_CARD_OPTIONS_SIZE];
    bgme_status status = bgme_card_file_options(p.value, text, sizeof text);
    if (status == BGME_OK) status = read_parameters(text, &options->parameters);
    if (status != BGME_OK)
        bgme_error_prepend("param_card '%.*s': ", (int)p.value.length, p.value.start);
    return status;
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
    {"target", read_target, FIELD(block.target), GPU_KIND, 0},
    {"block_events", read_block_events, FIELD(block.events), NUMBER, 0},
    {"block_warps", read_block_warps, FIELD(block.warps), NUMBER, 0},
    {"block_segments", read_block_segments, FIELD(block.segments), NUMBER, 0},
    {"block_parts", read_block_parts, FIELD(block.parts), NUMBER, 0},
};

static bgme_status read_parameters(const char *text, bgme_parameters *parameters)
{
    pair p;
    bgme_status status;
    while ((status = next_pair(&text, &p)) == BGME_OK && p.key.length) {
        const bgme_parameter parameter = bgme_parameter_find(parameters->model, p.key);
        double value = 0;
        if (parameter == BGME_ZERO) continue;
        const bool is_width = parameter >= BGME_WZ && parameter <= BGME_WTAU;
        const bool automatic = is_width && bgme_span_is(p.value, "auto");
        if (!automatic && !bgme_span_to_double(p.value, &value))
            return bad_value(p, is_width ? "a number, or auto" : "a number");
        if ((status = bgme_parameters_give(parameters, parameter, value)) != BGME_OK) break;
        parameters->automatic[parameter] = automatic;
    }
    return status;
}

static const struct keyword_option *find_keyword_option(bgme_span key)
{
    if (bgme_span_is(key, "color")) key = bgme_span_of("colour");
    if (bgme_span_is(key, "color_sum")) key = bgme_span_of("colour_sum");
    for (size_t i = 0; i < COUNT(keyword_options); i++)
        if (bgme_span_is(key, keyword_options[i].key)) return &keyword_options[i];
    return NULL;
}

static bgme_status read_if_keyword(pair p, bgme_options *options)
{
    const struct keyword_option *option = find_keyword_option(p.key);
    return option ? read_keyword(option, p, options) : BGME_OK;
}

static bgme_status read_if_value(pair p, bgme_options *options)
{
    for (size_t i = 0; i < COUNT(value_options); i++)
        if (bgme_span_is(p.key, value_options[i].key)) return value_options[i].read(p, options);
    const bgme_model_id model = options->parameters.model;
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

bgme_status bgme_options_parse(const char *text, bgme_options *options)
{
    if (!text) text = "";
    *options =
        (bgme_options){.threads = 1, .device = BGME_DEVICE_AUTO, .max_memory = (size_t)2 << 30};
    /* Keywords come first, because the model decides which parameters there are. */
    bgme_status status = read_each(text, read_if_keyword, options);
    bgme_parameters_init(&options->parameters, (bgme_model_id)options->model);
    if (status == BGME_OK) status = read_each(text, read_if_value, options);
    if (status == BGME_OK) status = read_parameters(text, &options->parameters);
    if (status == BGME_OK) status = bgme_parameters_derive(&options->parameters);
    return status;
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
    int length = keyword ? snprintf(value, capacity, "%s",
                                    keyword->keywords[int_at(options, keyword->field)])
                         : -1;
    for (const struct value_option *o = value_options; o < value_options + COUNT(value_options);
         o++)
        if (o->form != UNWRITTEN && bgme_span_is(bgme_span_of(key), o->key))
            length = write_value(o, options, value, capacity);
    if (length >= 0)
        return (size_t)length < capacity
                   ? BGME_OK
                   : BGME_FAIL(BGME_ERR_ARGUMENT, "the value of %.80s does not fit in %zu bytes",
                               key, capacity);
    bgme_error_set("unknown option '%.80s'; those that can be read are", key);
    for (int i = 0; bgme_option_name(i); i++) bgme_error_append(" %s", bgme_option_name(i));
    return BGME_ERR_OPTION;
}
