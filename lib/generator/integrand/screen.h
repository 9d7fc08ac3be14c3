/* A first stage of unweighting, in single precision.
 *
 * An unweighted event tells of its |M|^2 only that it lies between the point's threshold and the
 * maximum. Single precision settles that for nearly all points. The others get their exact value,
 * so the same points become events, with the same weights. */
#ifndef BGME_GENERATOR_SCREEN_H
#define BGME_GENERATOR_SCREEN_H

#include "lib/generator/integrand/job.h"
#include "lib/generator/process/settings.h"

typedef struct bgme_screen {
    bgme_process *group; /* NULL if the run has no screen. It also chooses spins and colours. */
    double *rounding_errors;
    double n_rows, n_rescued;
} bgme_screen;

/* Fills a zeroed screen, if one suits the run's own handle. Free it even if this fails. It is
 * planned along with that handle, as a model's file may be gone by the time that events are made.
 */
bgme_status bgme_screen_open(const char *process, const bgme_settings *settings,
                             const char *options, const bgme_process *exact, bgme_screen *screen);
void bgme_screen_free(bgme_screen *screen);

/* Of `count` rows from `first` on, it moves those that need their exact |M|^2 to the front, and
 * leaves their number in `count`. The others get one that is good enough. */
bgme_status bgme_screen_rows(bgme_screen *screen, const bgme_job *job, size_t first, size_t *count);

#endif
