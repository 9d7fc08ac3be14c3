/* bgme: cross sections and unweighted parton-level events. Link with `pkg-config bgme-generator`.
 * SPDX-License-Identifier: MIT
 *
 * The library never prints, exits or handles signals. A call that fails returns a status and
 * leaves a message for bgme_generator_last_error(). One thread at a time may use a generator.
 *
 * Callbacks run on the calling thread, in the default floating-point environment and not the
 * caller's. They must return, without longjmp() or an exception, and may call only
 * bgme_generator_result() on the generator. */
#ifndef BGME_GENERATOR_H
#define BGME_GENERATOR_H

#include <bgme/bgme.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A collision with its cuts, subprocesses and integration grids. */
typedef struct bgme_generator bgme_generator;

/** Called after each block of points, and about twice a second within a block that takes longer.
 *  @return Non-zero to end the run early, with BGME_OK and the result "stopped". */
typedef int bgme_generator_monitor(void *context, const bgme_generator *generator);

/** Takes the next bytes of a file. @return Non-zero on failure. */
typedef int bgme_generator_sink(void *context, const char *bytes, size_t size);

/** As MPI_Allgather(): puts the `size` bytes at `mine` of each rank into `all`, in rank order.
 *  `size` fits an int. @return Non-zero on failure. */
typedef int bgme_generator_gather(void *context, const void *mine, size_t size, void *all);

/** A cut of the caller's, on an event that has passed those of the settings. Like the next
 * callback, it must give one answer for one event, however often and in whatever order it is asked.
 *  @param[in] pdg     [n_legs], the incoming ones first.
 *  @param[in] momenta [n_legs][4] as (E, px, py, pz), in the frame of the beams.
 *  @return Non-zero to keep the event. */
typedef int bgme_generator_cut(void *context, int n_legs, const int *pdg, const double *momenta);

/** The scales of an event in GeV. On entry they are those that the settings give. */
typedef void bgme_generator_scales(void *context, int n_legs, const int *pdg, const double *momenta,
                                   double *mur, double *muf);

/** Why the calling thread's last failing call of this header failed. Never NULL. */
BGME_API const char *bgme_generator_last_error(void);

/** Find and plan the subprocesses, and check that the cross section is finite.
 *  @param[in]  process  As for bgme_process_create(), with groups, chains and lists, or a decay.
 *  @param[in]  settings "key=value" pairs such as "sqrt_s=1000 pt_min=20 dr_min=0.4".
 *  @param[in]  options  The matrix elements' options, as for bgme_process_create(); may be NULL.
 *  @param[out] out      To be freed by bgme_generator_destroy(); NULL on failure. */
BGME_API bgme_status bgme_generator_create(const char *process, const char *settings,
                                           const char *options, bgme_generator **out);

/** NULL is ignored. */
BGME_API void bgme_generator_destroy(bgme_generator *generator);

/** Watch later runs; NULL ends that. */
BGME_API bgme_status bgme_generator_set_monitor(bgme_generator *generator,
                                                bgme_generator_monitor *monitor, void *context);

/** Set these before a run begins or a state is loaded; NULL takes them away. The settings alone
 * must make the cross section finite. With either, a GPU computes only the matrix elements. */
BGME_API bgme_status bgme_generator_set_cut(bgme_generator *generator, bgme_generator_cut *cut,
                                            void *context);
BGME_API bgme_status bgme_generator_set_scales(bgme_generator *generator,
                                               bgme_generator_scales *scales, void *context);

/** The handle of all its subprocesses, which lives as long as the generator; NULL for NULL. */
BGME_API const bgme_process *bgme_generator_process(const bgme_generator *generator);

/** Share later runs among ranks that each hold an equal generator and make the same calls. Results
 *  and events do not depend on the number of ranks. Only rank 0 writes, so only there does the
 *  status of a call say whether the file is complete.
 *
 *  Process and settings must be spelt alike, and options and parameters have the same values, but
 *  for those that only choose hardware and code, such as backend, threads or max_memory. If they or
 *  the numbers of events differ, a run fails on every rank with BGME_ERR_ARGUMENT. */
BGME_API bgme_status bgme_generator_set_ranks(bgme_generator *generator, int rank, int n_ranks,
                                              bgme_generator_gather *gather, void *context);

/** Adapt the sampler, then measure the cross section to the setting `rel_error`. A call after one
 *  that was stopped goes on from there.
 *
 *  A point whose matrix element is no number counts as zero, here and in the calls that write
 *  events. So even after BGME_OK, the cross section may be too low unless the result "bad_points"
 *  is 0. */
BGME_API bgme_status bgme_generator_integrate(bgme_generator *generator);

/** Pass the state of a generator that has integrated to `sink`: its sampler and its estimate. */
BGME_API bgme_status bgme_generator_save(const bgme_generator *generator, bgme_generator_sink *sink,
                                         void *context);

/** Take such a state, in place of integrating. The seed and the hardware may be other ones.
 *  @return BGME_ERR_FILE if it is damaged or was made for other physics. */
BGME_API bgme_status bgme_generator_load(bgme_generator *generator, const void *bytes, size_t size);

/** Integrate as far as is still needed, then pass a whole LHE 3 file of new events to `sink`. If
 *  the monitor stops the run, the file is well formed but shorter, or not begun at all. */
BGME_API bgme_status bgme_generator_write_lhe(bgme_generator *generator, uint64_t n_events,
                                              bgme_generator_sink *sink, void *context);

/** As bgme_generator_write_lhe(), but as LHEH5, into a file that must be new or empty.
 *  @return BGME_ERR_BACKEND if the library was built without HDF5. */
BGME_API bgme_status bgme_generator_write_lheh5(bgme_generator *generator, uint64_t n_events,
                                                const char *path);

/** A figure of the run so far, such as "cross_section_pb" or "error_pb". The manual lists them.
 *  @param[out] value NaN if there is none yet, and on failure.
 *  @return BGME_ERR_ARGUMENT for an unknown name, with a message that lists the names. */
BGME_API bgme_status bgme_generator_result(const bgme_generator *generator, const char *name,
                                           double *value);

/** Draw point number `id` of a seeded sequence of RAMBO points, at rest as a whole.
 *  @param[in]  masses  [n], for n from 2 to BGME_MAX_LEGS; they add up to less than `sqrt_s`.
 *  @param[out] momenta [n][4] as (E, px, py, pz).
 *  @param[out] weight  Optional. Its mean is the volume of
 *                      (2 pi)^4 delta^4(P - sum p) prod d^3p / ((2 pi)^3 2 E). */
BGME_API bgme_status bgme_generator_rambo(uint64_t seed, uint64_t id, double sqrt_s, int n,
                                          const double *masses, double *momenta, double *weight);

/** A proton's parton densities, with the alpha_s that goes with them. For one thread at a time. */
typedef struct bgme_generator_pdf bgme_generator_pdf;

/** @param[in]  name An LHAPDF set, "set/member", or a member's number in LHAPDF's index.
 *  @param[out] out  To be freed by bgme_generator_pdf_destroy(); NULL on failure.
 *  @return BGME_ERR_BACKEND if LHAPDF is not found, BGME_ERR_FILE if the set is not. */
BGME_API bgme_status bgme_generator_pdf_create(const char *name, bgme_generator_pdf **out);

/** NULL is ignored. */
BGME_API void bgme_generator_pdf_destroy(bgme_generator_pdf *pdf);

/** x f(x) of a quark or the gluon, and alpha_s, at a scale in GeV.
 *  @return BGME_ERR_ARGUMENT also for a parton that the set lacks. */
BGME_API bgme_status bgme_generator_pdf_evaluate(bgme_generator_pdf *pdf, int pdg, double x,
                                                 double scale, double *xf, double *alpha_s);

#ifdef __cplusplus
}
#endif

#endif
