#include "lib/core/graph/general.h"

#include "lib/core/graph/lorentz_terms.h"

/* A vertex is symmetric in identical legs, so any order of those will do. */
static bgme_junction place_inputs(const bgme_open_vertex *open, const bgme_current *inputs)
{
    bgme_junction j = {.n_legs = open->vertex->n_legs, .open = open->open_leg};
    unsigned taken = 0;
    for (int leg = 0; leg < j.n_legs; leg++) {
        int i = 0;
        while (leg != j.open && (taken >> i & 1 || inputs[i].species != open->vertex->species[leg]))
            i++;
        j.at[leg] = leg == j.open ? bgme_joined_current(open, inputs) : inputs[i];
        taken |= (unsigned)(leg != j.open) << i;
    }
    return j;
}

static bgme_shares shares_of(bgme_feynman *f, const bgme_junction *j,
                             const bgme_colour_tensor *colour)
{
    bgme_tensor_id at_leg[BGME_MAX_VERTEX_LEGS];
    for (int leg = 0; leg < j->n_legs; leg++) at_leg[leg] = j->at[leg].colour;
    return bgme_colours_join(f->colours, colour, j->n_legs, j->open, at_leg);
}

/* A sum of several terms that goes to several currents is worked out once. */
static void add_piece(bgme_feynman *f, const bgme_junction *j, bgme_piece piece)
{
    bgme_graph *graph = f->graph;
    const bgme_shares shares = shares_of(f, j, piece.colour);
    for (int half = 0; half < 2 && shares.count && piece.coupling != BGME_COUPLING_ZERO; half++) {
        bgme_lorentz_terms(f, j, piece.lorentz, half);
        if (f->terms.count > 1 && shares.count > 1) {
            const bgme_node_id one = bgme_graph_one(graph), sum = bgme_graph_begin(graph);
            for (size_t i = 0; i < f->terms.count; i++)
                bgme_graph_add_term(graph, &f->terms.items[i]);
            f->terms.items[0] = bgme_graph_scaled(graph, 1, sum, one);
            f->terms.count = 1;
        }
        for (size_t i = 0; i < f->terms.count; i++) {
            f->terms.items[i].coupling = piece.coupling;
            bgme_feynman_share(f, j->at[j->open], half, f->terms.items[i], shares);
        }
    }
}

static const bgme_colour_tensor *standard_colour(const bgme_vertex *vertex)
{
    static const bgme_colour_tensor *const tensors[] = {&bgme_tensor_one, &bgme_tensor_delta,
                                                        &bgme_tensor_t, &bgme_tensor_f};
    return tensors[vertex->colour];
}

static void add_fermion_line(bgme_feynman *f, const bgme_junction *j, const bgme_vertex *vertex)
{
    for (int right = 0; right < 2; right++) {
        const bgme_lorentz_term chain = {1,
                                         {{right ? BGME_RIGHT_CHAIN : BGME_LEFT_CHAIN,
                                           1,
                                           2,
                                           {vertex->lorentz == BGME_FFV ? BGME_INDEX_OF + 3 : 0}}}};
        add_piece(f, j,
                  (bgme_piece){standard_colour(vertex), &(bgme_lorentz_tensor){1, &chain},
                               vertex->coupling[right], 0});
    }
}

static void add_bosons(bgme_feynman *f, const bgme_junction *j, const bgme_open_vertex *open,
                       const bgme_colour_tensor *colour, const bgme_current *inputs, double sign)
{
    bgme_term term = bgme_boson_vertex(f, open, inputs, true, sign);
    term.coupling = open->vertex->coupling[0];
    bgme_feynman_share(f, j->at[j->open], 0, term, shares_of(f, j, colour));
}

void bgme_general_vertex(bgme_feynman *f, const bgme_open_vertex *open, const bgme_current *inputs)
{
    const bgme_vertex *vertex = open->vertex;
    const bgme_junction j = place_inputs(open, inputs);
    const bgme_current *at = j.at;
    for (int i = 0; i < vertex->n_pieces; i++)
        add_piece(f, &j, f->rules->pieces.items[vertex->first_piece + i]);
    if (vertex->lorentz == BGME_GENERAL) return;
    if (vertex->lorentz == BGME_FFV || vertex->lorentz == BGME_FFS) {
        add_fermion_line(f, &j, vertex);
    } else if (vertex->lorentz == BGME_VVV) {
        add_bosons(f, &j, open, standard_colour(vertex),
                   (const bgme_current[]){at[(j.open + 1) % 3], at[(j.open + 2) % 3]}, 1);
    } else if (vertex->colour == BGME_FF) {
        /* By the Jacobi identity it is f^12e f^34e V(4) - f^14e f^23e V(2), where V(k) is BGME_VVVV
         * with leg k opposite to the open leg 1. */
        add_bosons(f, &j, open, &bgme_tensors_ff[0], (const bgme_current[]){at[1], at[3], at[2]},
                   1);
        add_bosons(f, &j, open, &bgme_tensors_ff[2], (const bgme_current[]){at[2], at[1], at[3]},
                   -1);
    } else {
        add_bosons(f, &j, open, &bgme_tensor_one, inputs, 1);
    }
}
