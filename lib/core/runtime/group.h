/* What is behind a bgme_process.
 *
 * A handle is a group of subprocesses, its members; a plain process is a group of one. Members with
 * equal structures form a family, which has the engines. Each member has a coupling table in them.
 */
#ifndef BGME_RUNTIME_GROUP_H
#define BGME_RUNTIME_GROUP_H

#include "backends/backend.h"
#include "lib/core/plan/couplings.h"
#include "lib/core/plan/helicities.h"
#include "lib/core/plan/survey.h"
#include "lib/core/support/pool.h"

typedef struct bgme_group bgme_group;
typedef struct bgme_member bgme_member;

/* The lengths of an event's rows in the arrays of a batch. */
typedef struct bgme_row_lengths {
    size_t legs, randoms, helicities, orderings;
} bgme_row_lengths;

/* A group has one of these, and so has each of its members. */
struct bgme_process {
    bgme_group *group;
    const bgme_member *only; /* NULL if it stands for several subprocesses. */
    bgme_row_lengths rows;
};

/* An engine, with what it takes to give it new coupling tables. */
typedef struct bgme_kept_engine {
    bgme_engine *engine;
    bgme_table_layout layout;
    BGME_ARRAY(double) tables;
} bgme_kept_engine;

/* An imprecise event is evaluated again: after single precision in double, and after that in
 * double-double. Each of these tries has an engine for each purpose. */
enum { BGME_MAX_TRIES = 3, BGME_N_KEPT_ENGINES = BGME_MAX_TRIES * BGME_N_KEPT_PURPOSES };
_Static_assert(BGME_N_KEPT_ENGINES <= 32, "too_large has a bit for each engine");

typedef struct bgme_family {
    bgme_structure structure;
    BGME_ARRAY(int) members; /* By coupling table. Those that are swapped have none of their own. */
    /* The first is planned with the handle, and the others when a batch first needs them. */
    _Atomic(bgme_kept_engine *) engines[BGME_N_KEPT_ENGINES];
    _Atomic unsigned
        too_large; /* A bit for each engine of a later try that max_memory rules out. */
    bgme_helicity_table helicities; /* If they are sampled: so that every try draws the same. */
    bgme_signature signature;
    bgme_basis basis; /* With colour=co-summed; else empty. */
    bgme_facts facts;
} bgme_family;

struct bgme_member {
    bgme_process handle;
    int index;
    /* It is the member before it with the beams exchanged, and borrows that one's key and orders.
     */
    bool swapped;
    bgme_family *family;
    size_t table; /* The family's first with the same values as its own. */
    const bgme_theory *theory;
    bgme_rules_key key;
    bgme_order_range *orders; /* By order of the model. */
    bgme_subprocess subprocess;
};

/* All that is made anew when a parameter reaches or leaves zero. */
typedef struct bgme_catalogue {
    BGME_ARRAY(bgme_theory *) theories; /* One for each set of widths that members drop. */
    BGME_ARRAY(bgme_family *) families;
    BGME_ARRAY(bgme_member *) members;
    BGME_ARRAY(bgme_route) routes; /* By member. A target is the index of a member. */
    BGME_ARRAY(uint32_t) targets;
    /* Of max_memory, which each purpose may fill: what stays, and the largest need for arenas. */
    _Atomic size_t kept_bytes[BGME_N_KEPT_ENGINES];
    size_t arena_bytes;
} bgme_catalogue;

struct bgme_group {
    bgme_process handle;
    const bgme_model *model;
    bgme_options options;
    char *name;
    bgme_catalogue catalogue;
    bgme_facts facts; /* If there are several members. */
    /* A GPU took neither new parameters nor the old ones back, so no value can be trusted. */
    bool unbound;
    /* These and the families' later engines are all that evaluating changes. */
    _Atomic uint64_t next_event_id;
    bgme_pool arenas, sorting, packing;
};

/* Makes a group with no members yet. It takes the options over, whatever the status. */
bgme_status bgme_group_create(bgme_options *options, bgme_group **out);
/* The same with a copy of the options, which borrows their model. */
bgme_status bgme_group_create_like(const bgme_options *options, bgme_group **out);
void bgme_group_destroy(bgme_group *group);

/* Adds the subprocesses of a process string, and plans them. A failure changes nothing. */
bgme_status bgme_group_add(bgme_group *group, const char *text);

/* Gives the group other parameters. A failure changes nothing. Either way, the caller is left
 * with the set that the group does not have, to release. */
bgme_status bgme_group_set_parameters(bgme_group *group, bgme_parameters *parameters);

/* The group that a handle of a member belongs to is not that handle's to change. */
static inline bool bgme_is_borrowed(const bgme_process *process)
{
    return process != &process->group->handle;
}

/* The members that a handle stands for. */
typedef struct bgme_members {
    bgme_member *const *items;
    int count;
} bgme_members;

static inline bgme_members bgme_members_of(const bgme_process *process)
{
    const bgme_catalogue *c = &process->group->catalogue;
    return process->only ? (bgme_members){c->members.items + process->only->index, 1}
                         : (bgme_members){c->members.items, (int)c->members.count};
}

/* A member's leg, in the family's structure. */
static inline int bgme_family_leg(const bgme_member *member, int leg)
{
    return member->swapped && leg < 2 ? 1 - leg : leg;
}

static inline bgme_values bgme_member_values(const bgme_member *member)
{
    return (bgme_values){member->theory->values, member->key.couplings.items};
}

/* All engines of a group are on the same back end and device as this one. */
static inline bgme_engine *bgme_group_first_engine(const bgme_group *group)
{
    return group->catalogue.families.items[0]->engines[BGME_FOR_VALUES]->engine;
}

#endif
