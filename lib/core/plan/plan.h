/* A plan: the graph of all amplitudes, and the colour sums that square them. It does not yet say
 * where anything is stored; bgme_program_create() decides that for each back end. */
#ifndef BGME_PLAN_PLAN_H
#define BGME_PLAN_PLAN_H

#include "colour/sum.h"
#include "lib/core/graph/graph.h"
#include "lib/core/graph/legs.h"
#include "lib/core/plan/couplings.h"
#include "lib/core/plan/rounding.h"
#include "lib/core/support/facts.h"

typedef struct bgme_amplitude {
    bgme_node_id node;
    uint32_t sector, topology, permutation;
    uint32_t combination; /* Of coupling orders. */
    uint32_t row;         /* Its place in the sector. Amplitudes with the same row are added. */
    uint32_t set;         /* 0, or 1 more than the variable that it is the derivative in. */
} bgme_amplitude;

/* The amplitudes for one choice of the massless fermions' helicities. */
typedef struct bgme_sector {
    size_t first_amplitude, n_amplitudes;
    size_t colour_sum; /* Sectors where the same orderings have diagrams share one. */
    size_t n_groups;   /* It is applied to this many groups of rows: one, or one for each flow. */
} bgme_sector;

struct bgme_recursion;

typedef struct bgme_plan {
    const bgme_request *request;
    bgme_budget budget; /* Of max_memory; programs and back ends draw on it too. */
    /* Of that, what the programs made so far keep, and what an engine needs for its arenas. */
    size_t program_bytes, arena_bytes;
    bgme_method method;
    bgme_rules rules; /* The structure's, with what the method adds. */
    bgme_legs legs;
    bgme_signature signature;
    bgme_graph graph;
    bgme_basis basis;
    bgme_symmetry symmetry; /* Of the minimal basis; else all zero. */
    BGME_ARRAY(bgme_amplitude) amplitudes;
    BGME_ARRAY(bgme_sector) sectors;
    BGME_ARRAY(bgme_colour_sum) colour_sums;
    /* The strategy's tables. Programs start their maps and constants with them. */
    BGME_ARRAY(uint32_t) words;
    BGME_ARRAY(double) numbers;
    bgme_rounding_table rounding;
    bgme_table_layout layout; /* Of the coupling table. The first program completes it. */
    int n_complex_parts;      /* Of the amplitudes: 1 if they are real, else 2. */
    int max_spread;           /* The number of legs with two states. */
    /* The legs with more than one state, from the fastest axis to the slowest. Those that can be
     * spread come last, and are spread from the end. */
    int n_axes;
    uint8_t axes[BGME_MAX_LEGS];
} bgme_plan;

/* The plan borrows the request. */
bgme_status bgme_plan_create(const bgme_request *request, bgme_plan **out);
void bgme_plan_destroy(bgme_plan *plan);

/* An estimate from below of what the programs of a plan will keep, for a fraction of the time of
 * making it. It fails, as bgme_plan_create() would, if that is too much. */
bgme_status bgme_plan_forecast(const bgme_request *request, double *bytes);

void bgme_plan_describe(const bgme_plan *plan, bgme_facts *facts);

/* The steps of bgme_plan_create(). They report through the budget. The first builds one permutation
 * of each topology, and the second the others. */
void bgme_plan_topologies(bgme_plan *plan, struct bgme_recursion *recursion);
void bgme_plan_permute(bgme_plan *plan, struct bgme_recursion *recursion);
void bgme_plan_slopes(bgme_plan *plan);
void bgme_plan_resonances(bgme_plan *plan);
void bgme_plan_sectors(bgme_plan *plan);
void bgme_plan_tables(bgme_plan *plan);

/* What the last two do for a plan that keeps its amplitudes. */
void bgme_plan_kept_rows(bgme_plan *plan);
void bgme_plan_kept_tables(bgme_plan *plan);

/* How many permutations of each topology are in the graph. */
static inline size_t bgme_plan_permutations(const bgme_plan *plan)
{
    return plan->method.draws_colours ? 1 : plan->basis.n_permutations;
}

static inline size_t bgme_plan_rows(const bgme_plan *plan, const bgme_sector *sector)
{
    return sector->n_groups * plan->colour_sums.items[sector->colour_sum].n_rows;
}

/* The states of all axes together. */
static inline size_t bgme_plan_columns(const bgme_plan *plan)
{
    size_t count = 1;
    for (int axis = 0; axis < plan->n_axes; axis++)
        count *= (size_t)plan->legs.n_states[plan->axes[axis]];
    return count;
}

/* The cells that a lane needs for the amplitudes alone, which is most of a large arena. */
double bgme_plan_amplitude_cells(const bgme_plan *plan, int spread);

#endif
