/* Which events of a batch on a device are real; see bgme_events.live_count. This needs only
 * BGME_KERNEL to be defined first. */
#ifndef BGME_KERNELS_LIVE_H
#define BGME_KERNELS_LIVE_H

#include "lib/core/format/program.h"

BGME_KERNEL bool is_live(const bgme_events *events, size_t event)
{
    return event < events->count &&
           (!events->live_count || events->n_before + event < *events->live_count);
}

#endif
