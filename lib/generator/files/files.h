/* Runs that end in an event file, and saved states. */
#ifndef BGME_GENERATOR_FILES_H
#define BGME_GENERATOR_FILES_H

#include <bgme/generator.h>

bgme_status bgme_lhe_write(bgme_generator *g, uint64_t n_events, bgme_generator_sink *sink,
                           void *context);

/* Exists only with HDF5. */
bgme_status bgme_lheh5_write(bgme_generator *g, uint64_t n_events, const char *path);

bgme_status bgme_state_save(const bgme_generator *g, bgme_generator_sink *sink, void *context);

/* A state that is refused leaves the generator as it was. */
bgme_status bgme_state_load(bgme_generator *g, const char *bytes, size_t size);

#endif
