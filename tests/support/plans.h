/* A plan for tests of the library's inside, which link to the static library. */
#ifndef TESTS_SUPPORT_PLANS_H
#define TESTS_SUPPORT_PLANS_H

#include "lib/core/plan/plan.h"
#include "lib/core/runtime/catalogue.h"
#include "lib/core/runtime/engines.h"

/* The plan points into this, so it must not be copied. */
typedef struct test_plan {
    bgme_group *group;
    bgme_request request;
    bgme_plan *plan;
} test_plan;

/* Plans the first subprocess, without an engine. Release the result whatever the status. */
static inline bgme_status test_plan_init(test_plan *t, const char *process, const char *options,
                                         bgme_purpose purpose)
{
    *t = (test_plan){0};
    bgme_options parsed;
    bgme_status status = bgme_options_parse(options, &parsed);
    if (status == BGME_OK)
        status = bgme_group_create(&parsed, &t->group);
    else
        bgme_options_release(&parsed);
    if (status == BGME_OK) status = bgme_catalogue_add(t->group, process, NULL);
    if (status != BGME_OK) return status;
    t->request = bgme_member_request(t->group, t->group->catalogue.members.items[0], purpose);
    return bgme_plan_create(&t->request, &t->plan);
}

static inline void test_plan_release(test_plan *t)
{
    bgme_plan_destroy(t->plan);
    bgme_group_destroy(t->group);
}

#endif
