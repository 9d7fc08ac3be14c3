/* Lays out the phase space of a run. */
#ifndef BGME_GENERATOR_CHANNELS_H
#define BGME_GENERATOR_CHANNELS_H

#include "lib/generator/process/subprocesses.h"

/* Fills a zeroed space, whose externals are those of the classes. Free it even if this fails. */
bgme_status bgme_space_build(const bgme_subprocesses *list, const bgme_settings *settings,
                             bgme_space *space);

void bgme_space_free(bgme_space *space);

#endif
