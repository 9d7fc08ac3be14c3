/* What `bgme integrate` and `bgme generate` share: flags, progress, Ctrl-C and the summary. */
#ifndef TOOL_COLLISION_H
#define TOOL_COLLISION_H

#include "lib/tool/commands/command.h"
#include "lib/tool/support/ranks.h"

#include <stdio.h>

/* clang-format off */
#define COLLISION_FLAGS                                                                            \
    {.name = "process", .value = "P", .help = "another way to give PROCESS"},                      \
    {.name = "sqrt-s", .value = "GEV", .help = "the energy of the collision (required)"},          \
    {.name = "pt-min", .value = "GEV", .help = "the least pT of massless partons and photons"},    \
    {.name = "eta-max", .value = "X", .help = "their largest |eta|"},                              \
    {.name = "dr-min", .value = "X", .help = "the least dR of a pair of them"},                    \
    {.name = "mll", .value = "LO,HI", .help = "the range of mass of each lepton pair, in GeV"},    \
    {.name = "lepton-pt-min", .value = "X", .help = "the least pT of charged leptons, in GeV"},    \
    {.name = "lepton-eta-max", .value = "X", .help = "their largest |eta|"},                       \
    {.name = "lepton-dr-min", .value = "X",                                                        \
     .help = "their least dR from leptons, partons and photons"},                                  \
    {.name = "pdf", .value = "SET",                                                                \
     .help = "an LHAPDF set, for proton beams (default: the beams are\nthe incoming particles)"},  \
    {.name = "scale", .value = "GEV",                                                              \
     .help = "the scale of PDF, alpha_s and shower (default: HT/2, or\nsqrt(s) for leptons)"},     \
    {.name = "rel-error", .value = "X", .help = "the relative error to reach (default: 0.01)"},    \
    {.name = "phase-space", .value = "KIND", .help = "recursive (default) or rambo"},              \
    {.name = "seed", .value = "N", .help = "the seed (default: 1)"},                               \
    {.name = "block", .value = "N", .help = "points drawn at a time (default: 4096)"},             \
    {.name = "gpus", .value = "N", .help = "GPUs in each machine; its ranks take them in turn"},   \
    {.name = "no-mpi", .help = "run alone, even if a launcher started several"},                   \
    {.name = "options", .value = "O", .help = "library options"},                                  \
    {.name = "json", .help = "print JSON"}
/* clang-format on */

struct collision {
    const struct arguments *arguments;
    struct ranks ranks;
    bgme_generator *generator;
    uint64_t n_events; /* 0 for integration alone. */
    double start_time, last_shown;
    bool has_bad_flag;
};

/* Reports its own failure, and succeeds on all ranks or on none. End it in either case. */
bool collision_start(struct collision *collision, const struct arguments *arguments,
                     uint64_t n_events);

/* Reports a failure of the generator, on rank 0. */
bool collision_check(const struct collision *collision, bgme_status status);

/* NaN if there is no value. */
double collision_result(const struct collision *collision, const char *name);

/* Prints the summary of a run that is `ok`, or else any estimate so far, and frees everything. */
enum exit_status collision_end(struct collision *collision, bool ok, FILE *stream);

#endif
