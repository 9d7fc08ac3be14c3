/* A plan: the graph of all amplitudes, and the colour sums that square them. It does not yet say
 * where anything is stored; bgme_program_create() decides that for each back end. */
#ifndef BGME_PLAN_PLAN_H
#define BGME_PLAN_PLAN_H

#include "colour/sum.h"
#include "lib/core/graph/graph.h"
#include "lib/core/plan/request.h"
#include "lib/core/support/facts.h"

typedef struct bgme_amplitude {
    bgme_node_id node;
    uint32_t sector, topology, permutation;
    uint32_t qed_order;
    uint32_t row; /* Its place in the sector. Amplitudes with the same row are added. */
} bgme_amplitude;

/* The amplitudes for one choice of the massless fermions' helicities. */
typedef struct bgme_sector {
    size_t first_amplitude, n_amplitudes;
    size_t colour_sum; /* Sectors where the same orderings have diagrams share one. */
    size_t n_groups;   /* It is applied to this many groups of rows: one, or one for each flow. */
} bgme_sector;

typedef struct bgme_plan {
    const bgme_request *request;
    bgme_budget budget; /* Of max_memory; programs and back ends draw on it too. */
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
    BGME_ARRAY(double) couplings; /* The coupling table. */
    int n_complex_parts;          /* Of the amplitudes: 1 if they are real, else 2. */
    int max_spread;               /* The number of legs with two states. */
    /* The legs with more than one state, from the fastest axis to the slowest. Those that can be
     * spread come last, and are spread from the end. */
    int n_axes;
    uint8_t axes[BGME_MAX_LEGS];
} bgme_plan;

/* The plan borrows the request. */
bgme_status bgme_plan_create(const bgme_request *request, bgme_plan **out);
void bgme_plan_destroy(bgme_plan *plan);

void bgme_plan_describe(const bgme_plan *plan, bgme_facts *facts);

/* The steps of bgme_plan_create(). They report through the budget. */
void bgme_plan_amplitudes(bgme_plan *plan);
void bgme_plan_sectors(bgme_plan *plan);
void bgme_plan_tables(bgme_plan *plan);

/* Whether the amplitudes are those of the minimal basis, or of colour flows or dressed currents. */
bool bgme_plan_is_minimal(const bgme_plan *plan);

/* How many permutations of each topology are in the graph; the sampling strategies need only one.
 */
static inline size_t bgme_plan_permutations(const bgme_plan *plan)
{
    const int colour = plan->request->options->colour;
    return colour == BGME_COLOUR_SUMMED || colour == BGME_COLOUR_LEADING
               ? plan->basis.n_permutations
               : 1;
}

/* Whether each sector, or each flow, keeps its own squares for a choice among them. */
static inline bool bgme_plan_keeps_squares(const bgme_plan *plan)
{
    return plan->signature.strategy.choose_flow ||
           plan->signature.strategy.helicity == BGME_HELICITY_RESOLVED;
}

static inline size_t bgme_plan_rows(const bgme_plan *plan, const bgme_sector *sector)
{
    return sector->n_groups * plan->colour_sums.items[sector->colour_sum].n_rows;
}

/* The cells that a lane needs for the amplitudes alone, which is most of a large arena. */
double bgme_plan_amplitude_cells(const bgme_plan *plan, int spread);

#endif
