/* bgme: tree-level squared matrix elements for particle physics.
 * SPDX-License-Identifier: MIT
 *
 * Create a handle for a process, pass it momenta, get |M|^2 back. The library never prints, exits
 * or aborts, and starts threads only when an option asks for them. A call that fails returns a
 * status and leaves a message for bgme_last_error(). */
#ifndef BGME_BGME_H
#define BGME_BGME_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define BGME_API __attribute__((visibility("default")))
#else
#define BGME_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The number in the library's soname. Within it, releases only add to the interface. */
#define BGME_ABI_VERSION 1

/** The most legs that a process may have, incoming ones included. It is fixed for this soname. */
#define BGME_MAX_LEGS 14

/** The outcome of a call. Later releases may add values: treat any but BGME_OK as a failure. */
typedef enum bgme_status {
    BGME_OK = 0,
    BGME_ERR_ARGUMENT = 1,   /**< A NULL pointer or a malformed bgme_batch. */
    BGME_ERR_PROCESS = 2,    /**< The process string cannot be read. */
    BGME_ERR_NO_DIAGRAM = 3, /**< The process has no tree diagram at the orders asked for. */
    BGME_ERR_OPTION = 4,     /**< An unknown option or parameter, or a value that it cannot have. */
    BGME_ERR_FILE = 5,       /**< A file or card is missing or malformed. */
    BGME_ERR_LIMIT = 6,      /**< The process is beyond BGME_MAX_LEGS or `max_memory`. */
    BGME_ERR_MEMORY = 7,     /**< An allocation failed. */
    BGME_ERR_EVENT = 8,      /**< Some events were bad: they hold NaN, the others are valid. */
    BGME_ERR_BACKEND = 9,    /**< The back end or instruction set is not available here. */
    BGME_ERR_DEVICE = 10     /**< The GPU or its driver reported an error. */
} bgme_status;

/** The outcome for one event. Later releases may add values. */
typedef enum bgme_event_status {
    BGME_EVENT_OK = 0,
    BGME_EVENT_NOT_FINITE = 1,    /**< A momentum holds NaN or an infinity. */
    BGME_EVENT_OFF_SHELL = 2,     /**< A leg misses its mass shell or has a negative energy. */
    BGME_EVENT_NOT_CONSERVED = 3, /**< The incoming and outgoing momenta differ. */
    BGME_EVENT_POLE = 4,          /**< A propagator is on its pole, or the value is out of range. */
    BGME_EVENT_BAD_INPUT = 5,     /**< Another input of the event, such as alpha_s, is invalid. */
    BGME_EVENT_NO_DRAW = 6,       /**< A sampler rejected every trial. */
    BGME_EVENT_IMPRECISE = 7      /**< Rounding spoils the value in every precision at hand. */
} bgme_event_status;

/** Where the arrays of a batch live. */
typedef enum bgme_memory {
    BGME_MEMORY_HOST = 0,
    BGME_MEMORY_DEVICE = 1 /**< On the handle's GPU; needs `backend=cuda`. */
} bgme_memory;

/** A planned process, or a group of subprocesses. It belongs to no thread and shares nothing with
 * other handles. */
typedef struct bgme_process bgme_process;

/** A batch of events. Zero the struct, set `size`, then set what you need: zero means "default"
 *  in every other field. Component c of leg l of event e is read from
 *  momenta[e * event_stride + l * leg_stride + c * component_stride]. */
typedef struct bgme_batch {
    size_t size;                /**< sizeof(bgme_batch), so that the struct can grow. */
    size_t n_events;            /**< May be 0. */
    const double *momenta;      /**< In: (E, px, py, pz) in GeV, legs as in the process string. */
    double *me2;                /**< Out: [n_events]; optional with `chosen_helicities`. */
    ptrdiff_t event_stride;     /**< In doubles; default n_legs * leg_stride. */
    ptrdiff_t leg_stride;       /**< In doubles; default 4 * component_stride. */
    ptrdiff_t component_stride; /**< In doubles; default 1. */
    const double *alpha_s;      /**< In: [n_events]; default the parameter `aS`. */
    int32_t *status;            /**< Out: [n_events], each a bgme_event_status; optional. */
    int64_t memory;             /**< A bgme_memory, for every array of the batch. */
    void *stream;               /**< With device memory: the cudaStream_t to work on. */
    /** In: [n_events]. An event's random numbers depend on its id and the option `seed` alone. By
     *  default the handle numbers events as they come, so that no draw is used twice. */
    const uint64_t *event_ids;
    /** In: [n_events][bgme_process_randoms()], each in [0, 1), to use instead of the library's. */
    const double *random;
    /** In: [n_events][n_legs], to get the part of |M|^2 with these helicities alone. They are the
     *  physical ones in the frame of the momenta: -1 or +1, for fermions too, and 0 for a scalar
     *  or a longitudinal vector. For a leg at rest, they are the spin along +z. */
    const int8_t *helicities;
    /** Out: [n_events][n_legs], helicities drawn in proportion to their parts of |M|^2. */
    int8_t *chosen_helicities;
    /** Out: [n_events][n_legs][2], a leading-colour flow drawn for those helicities, as the colour
     *  and anticolour tags of an LHE file. It needs `helicities` or `chosen_helicities`. */
    int32_t *colour_tags;
    /** Out: [n_events][bgme_process_helicity_count()], the part of |M|^2 for each helicity. */
    double *helicity_values;
    /** In: [n_events], each event's subprocess, in any order; needed if the handle has several.
     *  Rows then have the group's lengths, and a subprocess with fewer legs uses their start. */
    const int32_t *subprocess;
    /** Out: [n_events], an estimate of each value's relative rounding error, which errs on the high
     *  side. It is refused with `rescue=off`. */
    double *rounding_errors;

    /* The next seven need exact sums over colours and helicities, which are the default. They carry
     * the value's average and symmetry factor. docs/correlators.md has their conventions. */

    /** Out: [n_events][n_legs (n_legs - 1) / 2], <T_i.T_j> at i + j (j - 1) / 2 for i < j. */
    double *colour_correlations;
    /** Out: [n_events][n_legs][n_legs][4][4]. For a gluon or photon i, [i][i] is its
     * spin-correlated tensor B^mu^nu and [i][j] is that with T_i.T_j, each as the real plus the
     * imaginary part. */
    double *spin_tensors;
    /** In: [n_events][n_legs][4], for each gluon or photon a vector k that is orthogonal to it. */
    const double *spin_vectors;
    /** Out: [n_events][n_legs][n_legs], k_mu k_nu B^mu^nu for each of those tensors. */
    double *spin_correlations;
    /** Out: [n_events][bgme_process_helicity_count()][bgme_process_ordering_count()][re, im]. */
    double *amplitudes;
    /** Bit l for each leg l that the density matrices are of. */
    uint64_t density_legs;
    /** Out: [n_events][d][d][re, im], where those legs have d <= 32 helicity states together. */
    double *density_matrices;

    /** Out: [n_events][n_legs][4], the derivatives of |M|^2 with respect to (E, px, py, pz),
     *  projected on the changes that keep the legs on shell and conserve momentum. For such a
     *  change, |M|^2 changes by the plain sum of products. See docs/derivatives.md. */
    double *momentum_gradient;

    /* The rest are in the n parameters c_1 ... c_n of the option `variables`, and need exact sums.
     */

    /** Out: [n_events][n], the derivatives of |M|^2 in each. */
    double *parameter_gradient;
    /** Out: [n_events][(n + 1) (n + 2) / 2], the coefficient of c_i c_j in |M|^2 at i + j (j + 1) /
     * 2, for i <= j and with c_0 = 1. The amplitude must be linear in the variables. */
    double *polynomial;
    size_t n_parameter_sets;
    const double *parameter_sets; /**< In: [n_parameter_sets][n]. */
    /** Out: [n_events][n_parameter_sets], that polynomial at each set. Only in host memory. */
    double *set_values;
} bgme_batch;

/* The library */

/** The release, such as "1.2.0". */
BGME_API const char *bgme_version(void);

/** The BGME_ABI_VERSION that the library was built with; check it after dlopen. */
BGME_API int bgme_abi_version(void);

/** Why the calling thread's last failing call failed. Never NULL; valid until its next call. */
BGME_API const char *bgme_last_error(void);

/* Handles */

/** Plan a process.
 *  @param[in]  process In MadGraph's syntax, with names or PDG codes: "u u~ > u u~ QED=2",
 *                      "21 21 -> 6 -6", "u d~ > w+{0} z / a, z > e+ e-". The names p, j, l+, l-, vl
 *                      and vl~ make it a group, and so do semicolons between several processes.
 *  @param[in]  options "key=value" pairs, separated by spaces or commas; NULL for the defaults.
 *                      Of two values for one key, the later holds.
 *  @param[out] out     The handle, to be freed by bgme_process_destroy(); NULL on failure. */
BGME_API bgme_status bgme_process_create(const char *process, const char *options,
                                         bgme_process **out);

/** Append subprocesses, written as for bgme_process_create(). They share programs with those that
 *  are there. No other thread may use the handle meanwhile, and its name is replaced. A failure
 *  changes nothing. */
BGME_API bgme_status bgme_process_add(bgme_process *process, const char *more);

/** Free a handle that no thread is using. NULL is ignored. */
BGME_API void bgme_process_destroy(bgme_process *process);

/** Test cheaply, without planning, whether a process has a tree diagram.
 *  @return BGME_OK if it has, BGME_ERR_NO_DIAGRAM if not, another status for bad input. */
BGME_API bgme_status bgme_process_check(const char *process, const char *options);

/* Evaluation. Any number of threads may evaluate one handle at once. */

/** Evaluate |M|^2, summed over final and averaged over initial colours and helicities.
 *  @param[in]  momenta [n_events][n_legs][4] as (E, px, py, pz) in GeV, incoming legs first and
 *                      with positive energies, in any frame.
 *  @param[out] me2     [n_events], in GeV^(8 - 2 n_legs).
 *  @return BGME_OK, or BGME_ERR_EVENT if some events were bad. */
BGME_API bgme_status bgme_evaluate(const bgme_process *process, size_t n_events,
                                   const double *momenta, double *me2);

/** As bgme_evaluate(), with strides, per-event inputs and outputs, or device memory. A call on
 *  device memory does not wait, so it reports bad events only through `status` and NaN. */
BGME_API bgme_status bgme_evaluate_batch(const bgme_process *process, const bgme_batch *batch);

/* Subprocesses. A group has both orders of unequal beams, and each outgoing set once. */

/** The number of subprocesses, which is 1 for a plain process; 0 for NULL. */
BGME_API int bgme_process_subprocess_count(const bgme_process *process);

/** A handle for one subprocess, which every function with a const handle takes. It belongs to the
 *  group, and lives as long as that does. NULL if there is no such subprocess. */
BGME_API const bgme_process *bgme_process_subprocess(const bgme_process *process, int index);

/** Find a subprocess from its PDG codes. Where several fit, it takes one that keeps the caller's
 *  order of all legs, or else of the beams.
 *  @param[in]  pdg   [n_legs], the incoming first; on each side in any order.
 *  @param[out] order [n_legs], or NULL. Leg l of the subprocess is the caller's leg order[l].
 *  @return Its index, or -1 if there is none. */
BGME_API int bgme_process_find(const bgme_process *process, int n_incoming, int n_legs,
                               const int *pdg, int *order);

/** The first subprocess that is known to have the same matrix element as this one, leg by leg, at
 *  the present parameters; -1 if there is no such subprocess. */
BGME_API int bgme_process_equivalent(const bgme_process *process, int index);

/* Facts about a handle. Strings live as long as the handle. Of a group, counts are the largest that
 * a subprocess has, and a code or mass in which subprocesses differ is as if there were no such
 * leg. */

/** The process in a normal form, such as "g g > t t~ g"; "" for NULL. */
BGME_API const char *bgme_process_name(const bgme_process *process);

/** The back end in use: "cpu", "cuda" or "hybrid"; "" for NULL. */
BGME_API const char *bgme_process_backend(const bgme_process *process);

/** The number of legs, incoming ones included; 0 for NULL. */
BGME_API int bgme_process_legs(const bgme_process *process);

/** The number of incoming legs, 1 or 2; 0 for NULL, or if subprocesses differ in it. */
BGME_API int bgme_process_incoming(const bgme_process *process);

/** The PDG code of a leg, counted from 0; 0 if there is no such leg. */
BGME_API int bgme_process_pdg(const bgme_process *process, int leg);

/** The mass of a leg in GeV; NaN if there is no such leg. */
BGME_API double bgme_process_mass(const bgme_process *process, int leg);

/** The lowest and highest power of alpha_s in |M|^2, rounded outwards. In each term of the Standard
 * Model, the powers of alpha_s and alpha add up to n_legs - 2. */
BGME_API bgme_status bgme_process_alpha_s_powers(const bgme_process *process, int *lowest,
                                                 int *highest);

/** How many random numbers an event takes. Number 0 picks the helicities and number 1 the colour
 *  flow; only sampled colours and continuous helicities take more. 0 for NULL. */
BGME_API int bgme_process_randoms(const bgme_process *process);

/** The number of helicity configurations, vanishing ones included; 0 for NULL. */
BGME_API size_t bgme_process_helicity_count(const bgme_process *process);

/** One row of the helicity table, which counts upward with the last leg changing fastest.
 *  @param[out] helicities [n_legs] */
BGME_API bgme_status bgme_process_helicities(const bgme_process *process, size_t index,
                                             int8_t *helicities);

/** The number of ways to join the coloured legs into strings, vanishing ones included; 0 for NULL.
 *  A process without colour has one. */
BGME_API uint64_t bgme_process_flow_count(const bgme_process *process);

/** One row of the colour-flow table, with the same tags that `colour_tags` has for that flow.
 *  @param[out] tags [n_legs][2] */
BGME_API bgme_status bgme_process_flow(const bgme_process *process, uint64_t index, int32_t *tags);

/** The number of colour orderings that have amplitudes; 0 for NULL, or unless `colour=co-summed`.
 */
BGME_API size_t bgme_process_ordering_count(const bgme_process *process);

/** One colour ordering.
 *  @param[out] legs [n_legs], the coloured ones in their order, and then -1. */
BGME_API bgme_status bgme_process_ordering(const bgme_process *process, size_t index, int *legs);

/** The matrix C for which |M|^2 is the sum over helicities of A^dagger C A.
 *  @param[out] matrix [bgme_process_ordering_count()][bgme_process_ordering_count()] */
BGME_API bgme_status bgme_process_colour_matrix(const bgme_process *process, double *matrix);

/* Parameters, by the names that the options use, in any letter case */

/** Read a parameter, given or derived. */
BGME_API bgme_status bgme_process_get_parameter(const bgme_process *process, const char *name,
                                                double *value);

/** Set a parameter. No other thread may use the handle meanwhile. A failure changes nothing. It
 *  plans again only if a coupling, mass or width reaches or leaves zero. */
BGME_API bgme_status bgme_process_set_parameter(bgme_process *process, const char *name,
                                                double value);

/** Set several parameters at once. Only the result has to be consistent, and no step on the way. */
BGME_API bgme_status bgme_process_set_parameters(bgme_process *process, size_t count,
                                                 const char *const *names, const double *values);

/** A capacity that is enough for bgme_card_options(). */
#define BGME_CARD_OPTIONS_SIZE 4096

/** Turn an SLHA parameter card that is held in memory into options ("MT=173 aS=0.118 ...").
 *  For a card in a file, the option `param_card` does the same.
 *  @param[in]  card    The card's text. Messages count its lines from 1.
 *  @param[out] options [capacity] */
BGME_API bgme_status bgme_card_options(const char *card, char *options, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
