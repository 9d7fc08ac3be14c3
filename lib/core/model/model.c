#include "lib/core/model/model.h"

static void add_species(bgme_model *model, const bgme_particle *particle,
                        const bgme_parameters *parameters)
{
    const double mass = parameters->value[particle->mass];
    const double mass_width = mass * parameters->value[particle->width];
    const double complex pole = mass * mass - I * mass_width;
    const int index = model->n_species++;
    bgme_species *species = &model->species[index];
    *species = (bgme_species){
        particle, particle->pdg,
        index,    mass,
        pole,     model->variant.complex_masses && mass_width != 0 ? csqrt(pole) : mass};
    if (!particle->anti_name) return;
    species[1] = species[0];
    species[1].pdg = -particle->pdg;
    species[0].anti = model->n_species++;
}

void bgme_model_init(bgme_model *model, const bgme_parameters *parameters,
                     bgme_model_variant variant)
{
    *model = (bgme_model){.variant = variant};
    const bgme_particles particles = bgme_particles_of(parameters->model);
    for (int i = 0; i < particles.count; i++) add_species(model, &particles.items[i], parameters);
    if (variant.singlet_gluon) add_species(model, &bgme_singlet_gluon, parameters);
    if (variant.tensor_gluon) add_species(model, &bgme_tensor_gluon, parameters);
    bgme_model_add_vertices(model, parameters);
}

int bgme_model_species(const bgme_model *model, int pdg)
{
    int index = 0;
    while (index < model->n_species - 1 && model->species[index].pdg != pdg) index++;
    return index;
}

static void order_pair(int *low, int *high)
{
    if (*low <= *high) return;
    const int old_low = *low;
    *low = *high;
    *high = old_low;
}

static void sort_three(int *a, int *b, int *c)
{
    order_pair(a, b);
    order_pair(b, c);
    order_pair(a, b);
}

const bgme_open_vertex *bgme_model_open_vertex(const bgme_model *model, int a, int b, int c,
                                               const bgme_open_vertex *previous)
{
    sort_three(&a, &b, &c);
    const bgme_open_vertex *open = previous ? previous->next : model->first_open_vertex[a][b];
    while (open && open->third != c) open = open->next;
    return open;
}

static void add_open_vertex(bgme_model *model, const bgme_vertex *vertex, int open_leg)
{
    int in[3] = {0, 0, BGME_NO_SPECIES};
    for (int leg = 0, n = 0; leg < vertex->n_legs; leg++) {
        if (leg < open_leg && vertex->species[leg] == vertex->species[open_leg]) return;
        if (leg != open_leg) in[n++] = vertex->species[leg];
    }
    sort_three(&in[0], &in[1], &in[2]);
    bgme_open_vertex *open = &model->open_vertices[model->n_open_vertices++];
    *open =
        (bgme_open_vertex){vertex, open_leg, in[2], model->species[vertex->species[open_leg]].anti,
                           model->first_open_vertex[in[0]][in[1]]};
    model->first_open_vertex[in[0]][in[1]] = open;
}

void bgme_model_add_vertex(bgme_model *model, bgme_lorentz lorentz, const int pdg[4],
                           double complex left, double complex right)
{
    if (left == 0 && right == 0) return;
    bgme_vertex *vertex = &model->vertices[model->n_vertices++];
    *vertex =
        (bgme_vertex){.lorentz = lorentz, .n_legs = pdg[3] ? 4 : 3, .coupling = {left, right}};
    /* Each leg beyond two brings one power of g_s if the vertex has a gluon, and of e otherwise. */
    vertex->qed_order = vertex->n_legs - 2;
    for (int leg = 0; leg < vertex->n_legs; leg++) {
        vertex->species[leg] = bgme_model_species(model, pdg[leg]);
        if (pdg[leg] == BGME_PDG_GLUON || pdg[leg] == BGME_PDG_SINGLET) vertex->qed_order = 0;
        if (vertex->n_legs == 4) model->in_four_vertex |= 1U << vertex->species[leg];
    }
    for (int leg = 0; leg < vertex->n_legs; leg++) add_open_vertex(model, vertex, leg);
}
