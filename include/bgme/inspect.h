/* bgme: a look inside a planned process.
 * SPDX-License-Identifier: MIT */
#ifndef BGME_INSPECT_H
#define BGME_INSPECT_H

#include <bgme/bgme.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Read one fact about the plan, as text. Count `index` up from 0 until the call returns 0.
 *  Facts describe the implementation, so releases may add, drop and reorder them.
 *  @param[out] name  A lower_case identifier such as "diagrams" or "workspace_bytes".
 *  @param[out] value A whole number in decimal digits, or a word such as "avx2". Both strings
 *                    live until the handle is changed or destroyed.
 *  @return 1 if there is such a fact, else 0. */
BGME_API int bgme_process_fact(const bgme_process *process, int index, const char **name,
                               const char **value);

/* The next four count `index` up from 0 until they return 0, too. Any output may be NULL, and
 * strings live as long as the handle. */

/** Read one propagator of the diagrams that a subprocess takes. A group of several has none.
 *  @param[out] pdg   The particle that flows into `legs`.
 *  @param[out] legs  Bit l for leg l, with all legs taken as outgoing. Of the propagator's two
 *                    sides, it is the one without leg 0.
 *  @param[out] width In GeV, as the matrix element has it; see the option `external_widths`. */
BGME_API int bgme_process_propagator(const bgme_process *process, int index, int *pdg,
                                     uint32_t *legs, double *mass, double *width);

/** Read one resonance that a subprocess's decay chain names. Each comes before those that it holds.
 *  @param[out] legs Bit l for each leg l that comes from it. */
BGME_API int bgme_process_resonance(const bgme_process *process, int index, int *pdg,
                                    uint32_t *legs);

/** Read the lowest and highest power of one coupling order, such as "QED", in the amplitude. */
BGME_API int bgme_process_order(const bgme_process *process, int index, const char **name,
                                int *lowest, int *highest);

/** Read one particle of the model; antiparticles are not listed.
 *  @param[out] mass, width The names of their parameters, or NULL where they are always zero. */
BGME_API int bgme_process_particle(const bgme_process *process, int index, int *pdg,
                                   const char **name, const char **mass, const char **width);

/** Read what the model says of a particle or, with a negative code, an antiparticle. Any output may
 *  be NULL.
 *  @param[out] spin   2s + 1.
 *  @param[out] colour 1, 3 or 8, or -3 for an antitriplet.
 *  @param[out] charge In thirds of the positron's.
 *  @return 1 if the model has it, else 0. */
BGME_API int bgme_process_quantum_numbers(const bgme_process *process, int pdg, int *spin,
                                          int *colour, int *charge);

/** The name of a parameter of the model, counted from 0; NULL after the last. */
BGME_API const char *bgme_process_parameter_name(const bgme_process *process, int index);

/** The name of a parameter in the option `variables`, counted from 0; NULL after the last. */
BGME_API const char *bgme_process_variable_name(const bgme_process *process, int index);

/** The key of an option that bgme_process_get_option() takes, from 0 on; NULL after the last. */
BGME_API const char *bgme_process_option_name(const bgme_process *process, int index);

/** A capacity that is enough for bgme_process_get_option(), but for the path of a model's file. */
#define BGME_OPTION_SIZE 32

/** Read an option's value, given or default, in a form that bgme_process_create() takes. `backend`
 *  and `device` say what `auto` chose.
 *  @param[out] value [capacity] */
BGME_API bgme_status bgme_process_get_option(const bgme_process *process, const char *key,
                                             char *value, size_t capacity);

/* The next two read the model anew. `model` is a value of the option of that name, without quotes.
 */

/** Find the PDG code that a name has in a model's process strings.
 *  @param[out] pdg 0 if the name is no particle's. */
BGME_API bgme_status bgme_model_pdg(const char *model, const char *name, int *pdg);

/** bgme_card_options() for any model.
 *  @param[out] options A string, to be freed by bgme_text_destroy(); NULL on failure. */
BGME_API bgme_status bgme_model_card_options(const char *model, const char *card, char **options);

/** Write the plan out, with the handle's present options and parameters. Like evaluating, any
 *  number of threads may do this at once.
 *  @param[in]  options "key=value" pairs, or NULL for the defaults:
 *                      - `language`: `c` (the default) or `cuda` for one source file that computes
 *                        |M|^2 without the library, `dot` for the plan's graph in Graphviz,
 *                        `slha` for the parameters as a card. Only that takes a whole group;
 *                      - `name`: of the file's one function; by default `matrix_element`.
 *                      The comment at the top of a source file says how to call it. That stays the
 *                      same in every release; the rest of the text does not.
 *  @param[out] text    A string, to be freed by bgme_text_destroy(); NULL on failure.
 *  @return BGME_ERR_OPTION also for a strategy or precision that the language cannot have, and
 *          BGME_ERR_LIMIT for a plan that is too large for it. */
BGME_API bgme_status bgme_process_emit(const bgme_process *process, const char *options,
                                       char **text);

/** Free a text from this library. NULL is ignored. */
BGME_API void bgme_text_destroy(char *text);

#ifdef __cplusplus
}
#endif

#endif
