/* UMAMI on the CPU: |M|^2 for one subprocess, with per-event alpha_s, flavour and choices. */
#include "umami.h"

#include "card.h"
#include "slice.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct umami_handle {
    bgme_process *group; /* Its subprocesses are the flavours. */
    umami_flows *flows;  /* One for each flavour */
    umami_scratch scratch;
} umami_handle;

/* umami_get_meta() takes no handle, so all live handles must have the same legs. */
static pthread_mutex_t meta_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    int handles, legs, helicities, colours;
    double masses[BGME_MAX_LEGS];
} meta;

/* The diagram, its random number and the channel only select outputs that are not offered. */
static const bool supported_inputs[UMAMI_N_INPUTS] = {
    [UMAMI_IN_MOMENTA] = true,         [UMAMI_IN_ALPHA_S] = true,
    [UMAMI_IN_FLAVOUR] = true,         [UMAMI_IN_RANDOM_COLOUR] = true,
    [UMAMI_IN_RANDOM_HELICITY] = true, [UMAMI_IN_RANDOM_DIAGRAM] = true,
    [UMAMI_IN_DIAGRAM] = true,         [UMAMI_IN_CHANNEL] = true,
};
static const bool required_inputs[UMAMI_N_INPUTS] = {[UMAMI_IN_MOMENTA] = true};
static const bool supported_outputs[UMAMI_N_OUTPUTS] = {
    [UMAMI_OUT_ME2] = true, [UMAMI_OUT_COLOUR] = true, [UMAMI_OUT_HELICITY] = true};

static umami_status fail(const char *message)
{
    fprintf(stderr, "bgme: %s\n", message);
    return UMAMI_FAILED;
}

umami_status umami_supported_inputs(const bool **flags, int *count)
{
    *flags = supported_inputs;
    *count = UMAMI_N_INPUTS;
    return UMAMI_OK;
}

umami_status umami_required_inputs(const bool **flags, int *count)
{
    *flags = required_inputs;
    *count = UMAMI_N_INPUTS;
    return UMAMI_OK;
}

umami_status umami_supported_outputs(const bool **flags, int *count)
{
    *flags = supported_outputs;
    *count = UMAMI_N_OUTPUTS;
    return UMAMI_OK;
}

umami_status umami_get_meta(int key, void *result)
{
    if (key == UMAMI_META_DEVICE) {
        *(int *)result = UMAMI_CPU;
        return UMAMI_OK;
    }
    const int *count = key == UMAMI_META_LEGS         ? &meta.legs
                       : key == UMAMI_META_HELICITIES ? &meta.helicities
                       : key == UMAMI_META_COLOURS    ? &meta.colours
                                                      : NULL;
    if (!count && key != UMAMI_META_MASSES) return UMAMI_NO_SUCH_META;
    pthread_mutex_lock(&meta_lock);
    const bool ready = meta.handles > 0;
    if (ready && count) *(int *)result = *count;
    if (ready && key == UMAMI_META_MASSES)
        memcpy(result, meta.masses, (size_t)meta.legs * sizeof(double));
    pthread_mutex_unlock(&meta_lock);
    return ready ? UMAMI_OK : UMAMI_META_NOT_READY;
}

static void raise_count(int *count, uint64_t least)
{
    if (least > (uint64_t)*count) *count = least < INT_MAX ? (int)least : INT_MAX;
}

/* Let the meta data describe a handle, unless other handles have a different number of legs. */
static bool publish_meta(const umami_handle *self, int new_handles)
{
    const bgme_process *process = bgme_process_subprocess(self->group, 0);
    pthread_mutex_lock(&meta_lock);
    const bool fits = meta.handles == 0 || meta.legs == bgme_process_legs(process);
    if (fits) {
        meta.handles += new_handles;
        meta.legs = bgme_process_legs(process);
        for (int leg = 0; leg < meta.legs; leg++)
            meta.masses[leg] = bgme_process_mass(process, leg);
        meta.helicities = meta.colours = 0;
        raise_count(&meta.helicities, bgme_process_helicity_count(self->group));
        for (int i = 0; (process = bgme_process_subprocess(self->group, i)); i++)
            raise_count(&meta.colours, bgme_process_flow_count(process));
    }
    pthread_mutex_unlock(&meta_lock);
    return fits;
}

umami_status umami_initialize(void **handle, const char *card_path)
{
    *handle = NULL;
    umami_handle *self = malloc(sizeof *self);
    if (!self) return fail("out of memory");
    if ((self->group = umami_card_read(card_path ? card_path : ""))) {
        self->flows =
            calloc((size_t)bgme_process_subprocess_count(self->group), sizeof *self->flows);
        if (self->flows && publish_meta(self, 1)) {
            *handle = self;
            return UMAMI_OK;
        }
        fail(self->flows
                 ? "UMAMI allows one number of legs a file: load a copy of the adapter for another"
                 : "out of memory");
        free(self->flows);
        bgme_process_destroy(self->group);
    }
    free(self);
    return UMAMI_FAILED;
}

umami_status umami_free(void *handle)
{
    umami_handle *self = handle;
    if (!self) return UMAMI_OK;
    pthread_mutex_lock(&meta_lock);
    meta.handles--;
    pthread_mutex_unlock(&meta_lock);
    for (int i = 0; i < bgme_process_subprocess_count(self->group); i++) free(self->flows[i].rows);
    free(self->flows);
    bgme_process_destroy(self->group);
    free(self);
    return UMAMI_OK;
}

umami_status umami_get_parameter(void *handle, const char *name, double *re, double *im)
{
    const umami_handle *self = handle;
    if (bgme_process_get_parameter(self->group, name, re) != BGME_OK)
        return UMAMI_NO_SUCH_PARAMETER;
    if (im) *im = 0;
    return UMAMI_OK;
}

umami_status umami_set_parameter(void *handle, const char *name, double re, double im)
{
    (void)im; /* UMAMI ignores it for real parameters, and all of ours are. */
    /* MadGraph sets this on every handle. It marks resonances in diagrams, and we have none. */
    if (strcmp(name, "bwcutoff") == 0) return UMAMI_OK;
    const umami_handle *self = handle;
    double old_value;
    const umami_status known = umami_get_parameter(handle, name, &old_value, NULL);
    if (known != UMAMI_OK) return known;
    if (bgme_process_set_parameter(self->group, name, re) != BGME_OK)
        return fail(bgme_last_error());
    publish_meta(self, 0);
    return UMAMI_OK;
}

static umami_status evaluate(umami_handle *self, const umami_slice *slice)
{
    for (size_t event = 0; slice->flavour && event < slice->count; event++)
        if (slice->flavour[event] < 0 ||
            slice->flavour[event] >= bgme_process_subprocess_count(self->group))
            return fail("a flavour index has no process in the card");
    const char *problem = umami_slice_evaluate(slice, self->group, self->flows, &self->scratch);
    return problem ? fail(problem) : UMAMI_OK;
}

umami_status umami_matrix_element(void *handle, size_t count, size_t stride, size_t offset,
                                  size_t n_inputs, const int *input_keys, const void *const *inputs,
                                  size_t n_outputs, const int *output_keys, void *const *outputs)
{
    umami_slice slice = {.count = count, .stride = stride};
    for (size_t i = 0; i < n_inputs; i++) {
        const int key = input_keys[i];
        if (key < 0 || key >= UMAMI_N_INPUTS || !supported_inputs[key]) return UMAMI_NO_SUCH_INPUT;
        if (key == UMAMI_IN_MOMENTA) slice.momenta = (const double *)inputs[i] + offset;
        if (key == UMAMI_IN_ALPHA_S) slice.alpha_s = (const double *)inputs[i] + offset;
        if (key == UMAMI_IN_FLAVOUR) slice.flavour = (const int *)inputs[i] + offset;
        if (key == UMAMI_IN_RANDOM_COLOUR) slice.random_colour = (const double *)inputs[i] + offset;
        if (key == UMAMI_IN_RANDOM_HELICITY)
            slice.random_helicity = (const double *)inputs[i] + offset;
    }
    for (size_t i = 0; i < n_outputs; i++) {
        const int key = output_keys[i];
        if (key < 0 || key >= UMAMI_N_OUTPUTS || !supported_outputs[key])
            return UMAMI_NO_SUCH_OUTPUT;
        if (key == UMAMI_OUT_ME2) slice.me2 = (double *)outputs[i] + offset;
        if (key == UMAMI_OUT_COLOUR) slice.colour = (int *)outputs[i] + offset;
        if (key == UMAMI_OUT_HELICITY) slice.helicity = (int *)outputs[i] + offset;
    }
    if (!slice.momenta) return UMAMI_INPUT_MISSING;
    return n_outputs ? evaluate(handle, &slice) : UMAMI_OK;
}
