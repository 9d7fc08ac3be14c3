/* Turns a block of points into weights, in pb or for a decay in GeV. */
#ifndef BGME_GENERATOR_INTEGRAND_H
#define BGME_GENERATOR_INTEGRAND_H

#include "lib/generator/integrand/device.h"
#include "lib/generator/integrand/pace.h"
#include "lib/generator/integrand/screen.h"
#include "lib/generator/integrand/workers.h"
#include "lib/generator/process/pdf.h"
#include "lib/generator/process/subprocesses.h"

#include <bgme/generator.h>

typedef struct bgme_callbacks {
    bgme_generator_cut *cut;
    bgme_generator_scales *scales;
    void *cut_context, *scales_context;
} bgme_callbacks;

/* Zero it, and fill in the first part, with the job's space and proposal. */
typedef struct bgme_integrand {
    bgme_settings settings;
    bgme_subprocesses subprocesses;
    bgme_screen screen;
    bgme_pdf *pdf;
    bgme_watch watch;
    bgme_callbacks callbacks;
    bgme_job job;

    double alpha, alpha_s; /* The parameters; 0 if the model has none. */
    bgme_workers workers;
    bgme_device *device; /* NULL if the CPU draws the points. */
    bgme_counts counts;
    bool proposal_has_changed;
    /* The watch has cut the last call short. A block that is drawn is kept for another try. */
    bool is_interrupted, is_drawn;
    size_t n_evaluated;
    bgme_pace value_pace, event_pace;
} bgme_integrand;

bgme_status bgme_integrand_prepare(bgme_integrand *f);
void bgme_integrand_free(bgme_integrand *f);

/* Later blocks have no densities and answers. */
void bgme_integrand_forget_answers(bgme_integrand *f);
bgme_status bgme_integrand_keep_answers(bgme_integrand *f);

/* Leaves block number `index` in the job. With a max_weight, that is only its accepted points, in
 * the order of their ids. */
bgme_status bgme_integrand_sample(bgme_integrand *f, uint64_t index);

bgme_batch bgme_batch_of_rows(const bgme_job *job, size_t first_row, size_t count);

static inline const bgme_subprocess_class *bgme_class_of_channel(const bgme_integrand *f,
                                                                 int channel)
{
    return &f->subprocesses.classes.items[f->job.space.channels[channel].subprocess];
}

#endif
