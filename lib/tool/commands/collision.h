/* What `bgme integrate` and `bgme generate` share: flags, progress, Ctrl-C and the summary. */
#ifndef TOOL_COLLISION_H
#define TOOL_COLLISION_H

#include "lib/tool/commands/command.h"
#include "lib/tool/support/ranks.h"

#include <stdio.h>

/* clang-format off */
#define COLLISION_FLAGS                                                                            \
    {.name = "process", .value = "P", .help = "another way to give PROCESS"},                      \
    {.name = "sqrt-s", .value = "GEV", .help = "the energy of the collision"},                     \
    {.name = "energy-1", .value = "GEV", .help = "in its place, the energy of the first beam"},    \
    {.name = "energy-2", .value = "GEV", .help = "and that of the second"},                        \
    {.name = "pdf", .value = "SET",                                                                \
     .help = "an LHAPDF set, for proton beams (default: the\nincoming particles are the beams)"},  \
    {.name = "beams", .value = "KIND", .help = "pp (default), or ppbar for an antiproton"},        \
    {.name = "pt-min", .value = "GEV", .help = "the least pT of massless partons and photons"},    \
    {.name = "eta-max", .value = "X", .help = "their largest |eta|"},                              \
    {.name = "dr-min", .value = "X", .help = "the least dR of a pair of them"},                    \
    {.name = "mjj-min", .value = "GEV", .help = "the least mass of a pair of partons"},            \
    {.name = "kt-min", .value = "GEV", .help = "the least kT of partons, for merging"},            \
    {.name = "kt-radius", .value = "X", .help = "the radius of that kT (default: 0.4)"},           \
    {.name = "cut-decays", .help = "apply these to the products of chains too"},                   \
    {.name = "mll", .value = "LO,HI", .help = "the range of mass of each lepton pair, in GeV"},    \
    {.name = "lepton-pt-min", .value = "X", .help = "the least pT of charged leptons, in GeV"},    \
    {.name = "lepton-eta-max", .value = "X", .help = "their largest |eta|"},                       \
    {.name = "lepton-dr-min", .value = "X",                                                        \
     .help = "their least dR from leptons, partons and photons"},                                  \
    {.name = "b-pt-min", .value = "GEV", .help = "the least pT of b quarks"},                      \
    {.name = "b-eta-max", .value = "X", .help = "their largest |eta|"},                            \
    {.name = "b-dr-min", .value = "X", .help = "their least dR from b quarks and partons"},        \
    {.name = "missing-pt-min", .value = "X", .help = "the least pT of all neutrinos together"},    \
    {.name = "heavy-pt-min", .value = "X", .help = "the least pT of the hardest t, W, Z or h"},    \
    {.name = "isolation-radius", .value = "X", .help = "of the smooth isolation of photons"},      \
    {.name = "isolation-share", .value = "X", .help = "its epsilon (default: 1)"},                 \
    {.name = "isolation-power", .value = "X", .help = "its n (default: 1)"},                       \
    {.name = "scale", .value = "S",                                                                \
     .help = "GeV, or HT/2, HT, HT'/2, ET, mT or shat\n(default: HT/2, or sqrt(s) for leptons)"},  \
    {.name = "mur", .value = "S", .help = "in its place, the scale of alpha_s"},                   \
    {.name = "muf", .value = "S", .help = "and that of the PDF and the shower"},                   \
    {.name = "mur-factor", .value = "X", .help = "a factor on the first"},                         \
    {.name = "muf-factor", .value = "X", .help = "and on the second"},                             \
    {.name = "rel-error", .value = "X", .help = "the relative error to reach (default: 0.01)"},    \
    {.name = "phase-space", .value = "KIND", .help = "recursive (default) or rambo"},              \
    {.name = "sampler", .value = "KIND", .help = "auto (default), vegas or network"},              \
    {.name = "save", .value = "FILE", .help = "keep the trained state"},                           \
    {.name = "total-events", .value = "N", .help = "train for so many (with --save: 1000000)"},    \
    {.name = "load", .value = "FILE", .help = "take such a state, and do not integrate"},          \
    {.name = "seed", .value = "N", .help = "the seed (default: 1)"},                               \
    {.name = "block", .value = "N", .help = "points drawn at a time (default: 4096)"},             \
    {.name = "gpus", .value = "N", .help = "GPUs in each machine, for its ranks in turn"},         \
    {.name = "no-mpi", .help = "run alone, even if a launcher started several"},                   \
    {.name = "options", .value = "O", .help = "library options, such as threads=8"},               \
    {.name = "json", .help = "print JSON"}
/* clang-format on */

struct collision {
    const struct arguments *arguments;
    struct ranks ranks;
    bgme_generator *generator;
    uint64_t n_events; /* 0 for integration alone. */
    double start_time, last_shown, loaded_points;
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
