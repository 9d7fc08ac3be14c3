/* Samplers on the CPU. */
#ifndef BGME_BACKENDS_CPU_DRAWER_H
#define BGME_BACKENDS_CPU_DRAWER_H

#include "backends/drawer.h"

bgme_status bgme_cpu_drawer_create(const bgme_source *source, const bgme_options *options,
                                   bgme_drawer **out);

#endif
