/* A family's engines: planning them, and giving them their members' coupling tables. */
#ifndef BGME_RUNTIME_ENGINES_H
#define BGME_RUNTIME_ENGINES_H

#include "lib/core/runtime/group.h"

/* It borrows from the group. */
bgme_request bgme_member_request(bgme_group *group, const bgme_member *member,
                                 bgme_purpose purpose);

/* Adds what the family's programs will keep to `bytes`, and fails if they cannot fit beside those
 * and the ones that are taken. */
bgme_status bgme_family_forecast(bgme_group *group, const bgme_family *family, size_t bytes_taken,
                                 double *bytes);

/* Makes the engine for values. */
bgme_status bgme_family_plan(bgme_group *group, bgme_family *family);

/* The precision of an event's try number 0, 1 or 2, or -1 if there is no such try. */
static inline int bgme_precision_of_try(const bgme_options *options, int number)
{
    if (number == 0) return options->precision;
    if (options->rescue == BGME_OFF || options->precision == BGME_PRECISION_DOUBLE_DOUBLE)
        return -1;
    if (options->precision == BGME_PRECISION_DOUBLE) number++;
    return number == 1 ? BGME_PRECISION_DOUBLE : number == 2 ? BGME_PRECISION_DOUBLE_DOUBLE : -1;
}

/* Makes one of the others, which was missing. Any number of threads may do so at once. */
bgme_status bgme_family_plan_later(bgme_group *group, bgme_family *family, bgme_purpose purpose,
                                   int try_number, bgme_engine **out);

static inline bgme_status bgme_family_engine(bgme_group *group, bgme_family *family,
                                             bgme_purpose purpose, int try_number,
                                             bgme_engine **out)
{
    const bgme_kept_engine *kept = family->engines[try_number * BGME_N_KEPT_PURPOSES + purpose];
    if (!kept) return bgme_family_plan_later(group, family, purpose, try_number, out);
    *out = kept->engine;
    return BGME_OK;
}

/* Gives each engine the tables of the members as they are now. */
bgme_status bgme_family_bind(const bgme_group *group, const bgme_family *family);

void bgme_family_release_engines(bgme_family *family);

#endif
