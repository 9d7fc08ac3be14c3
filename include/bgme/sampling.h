/* bgme: batched random draws from tables, and the secondaries of four electromagnetic processes.
 * SPDX-License-Identifier: MIT
 *
 * Statuses, messages and option strings work as in bgme.h. Energies are kinetic and in GeV. */
#ifndef BGME_SAMPLING_H
#define BGME_SAMPLING_H

#include <bgme/bgme.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A distribution in one variable, which may depend on an energy. Any number of threads may use a
 *  handle at once.
 *
 *  Each model has random numbers of its own. But two samplers of one model, or any two made from
 *  values or functions, are correlated at equal ids unless they differ in the option `seed`. */
typedef struct bgme_sampler bgme_sampler;

/** A batch of draws. Zero the struct, set `size`, then set what you need: zero means "default" in
 *  every other field. Arrays are packed, and must not overlap, except that `scattered_energy` may
 *  be `energy` and `scattered_direction` may be `direction`. */
typedef struct bgme_sampler_batch {
    size_t size;               /**< sizeof(bgme_sampler_batch), so that the struct can grow. */
    size_t n_draws;            /**< May be 0. */
    const double *energy;      /**< In: [n_draws]; not read without an energy axis. */
    double *value;             /**< Out: [n_draws]; for a model, the secondary's energy. */
    const uint64_t *event_ids; /**< In: [n_draws]; default: the handle counts its draws. */
    int32_t *status;           /**< Out: [n_draws], each a bgme_event_status; optional. */
    int32_t *trials;           /**< Out: [n_draws], 1 but for `method=rejection`; optional. */
    int64_t memory;            /**< A bgme_memory, for every array of the batch. */
    void *stream;              /**< With device memory: the cudaStream_t to work on. */

    /* For models only, and all optional. */
    const double *direction;     /**< In: [n_draws][3], of the primary; any length; default +z. */
    double *scattered_energy;    /**< Out: [n_draws], of the primary afterwards. */
    double *scattered_direction; /**< Out: [n_draws][3], unit vectors. */
    double *secondary_direction; /**< Out: [n_draws][3], unit vectors. */
} bgme_sampler_batch;

/** A density in x, in any normalisation; finite and not negative. It runs in the default
 *  floating-point environment, not the caller's, and must return: no longjmp() or exception. */
typedef double bgme_sampler_density(double x, double energy, void *context);

/** Make the sampler of a model.
 *  @param[in]  model   "compton", "moller", "bhabha" or "seltzer-berger".
 *  @param[in]  options Such as "method=alias-linear cut=1e-5 data=br29"; NULL for the defaults.
 *  @param[out] out     The handle, to be freed by bgme_sampler_destroy(); NULL on failure. */
BGME_API bgme_status bgme_sampler_create(const char *model, const char *options,
                                         bgme_sampler **out);

/** Make a table from values, which are copied.
 *  @param[in] grid       [n_points], increasing: the edges of the bins.
 *  @param[in] n_energies 1 for no energy axis; else its nodes, which are spread evenly over the
 *                        options `energy_min` to `energy_max` on the scale of the option `axis`.
 *  @param[in] values     [n_energies][n_points], the density at each edge; with the option
 *                        `values=bins`, [n_energies][n_points - 1], the weight of each bin. */
BGME_API bgme_status bgme_sampler_from_values(size_t n_points, const double *grid,
                                              size_t n_energies, const double *values,
                                              const char *options, bgme_sampler **out);

/** As bgme_sampler_from_values(), with the values of a function. It is called only during this
 *  call, on this thread, and with an energy of 0 if there is no energy axis. */
BGME_API bgme_status bgme_sampler_from_function(size_t n_points, const double *grid,
                                                size_t n_energies, bgme_sampler_density *density,
                                                void *context, const char *options,
                                                bgme_sampler **out);

/** Free a handle that no thread is using. NULL is ignored. */
BGME_API void bgme_sampler_destroy(bgme_sampler *sampler);

/** Draw. Each result depends only on the handle's table and `seed` and on its own inputs and id.
 *  A call on device memory does not wait, so it reports bad draws only through `status` and NaN.
 *  @return BGME_OK, or BGME_ERR_EVENT if some draws were bad, such as those with an energy outside
 *          the table: their results are NaN, the others are valid. */
BGME_API bgme_status bgme_sampler_draw(const bgme_sampler *sampler,
                                       const bgme_sampler_batch *batch);

/** The least and the greatest value that a draw at this energy can have. */
BGME_API bgme_status bgme_sampler_range(const bgme_sampler *sampler, double energy, double *lowest,
                                        double *highest);

/** The probability that a draw at this energy is below each of `values`: the table's own, bias
 *  included, or with `method=rejection` the model's. It is meant for checks, and is not fast.
 *  @param[in]  values      [n_values]
 *  @param[out] probability [n_values] */
BGME_API bgme_status bgme_sampler_cdf(const bgme_sampler *sampler, double energy, size_t n_values,
                                      const double *values, double *probability);

/** The back end in use: "cpu" or "cuda"; "" for NULL. */
BGME_API const char *bgme_sampler_backend(const bgme_sampler *sampler);

#ifdef __cplusplus
}
#endif

#endif
