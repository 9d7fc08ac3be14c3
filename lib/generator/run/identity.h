/* What ranks must agree on, and what a saved state is good for. */
#ifndef BGME_GENERATOR_IDENTITY_H
#define BGME_GENERATOR_IDENTITY_H

#include "lib/generator/run/run.h"

#define BGME_EMPTY_HASH UINT64_C(0xCBF29CE484222325)

/* Fowler, Noll and Vo's FNV-1a. */
uint64_t bgme_hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* Calls `take` for everything that the integrand depends on, until that returns false. */
typedef bool bgme_physics_taker(void *context, const char *key, const char *value);
bool bgme_run_list_physics(const bgme_generator *g, bgme_physics_taker *take, void *context);

/* A hash of that, of the settings as they are spelt, of any loaded state, and of `n_events`. */
uint64_t bgme_run_identity(const bgme_generator *g, uint64_t n_events);

#endif
