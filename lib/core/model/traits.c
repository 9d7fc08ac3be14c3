#include "lib/core/model/traits.h"

int bgme_quantum_number_of(const bgme_model *model, const bgme_quantum_number *number, int pdg)
{
    const int8_t value =
        number->of_particle[bgme_particles_find(model->particles, pdg) - model->particles.items];
    return pdg > 0 ? value : -value;
}

bool bgme_conserves(const bgme_theory *theory, const bgme_quantum_number *number)
{
    const bgme_model *model = theory->model;
    for (const bgme_model_vertex *v = model->vertices; v < model->vertices + model->n_vertices;
         v++) {
        int sum = 0;
        for (int leg = 0; leg < bgme_vertex_legs(v); leg++)
            sum += bgme_quantum_number_of(model, number, v->pdg[leg]);
        if (sum && bgme_theory_has(theory, v)) return false;
    }
    return true;
}

static const bgme_species *leg_of(const bgme_rules *rules, const bgme_vertex *vertex, int leg)
{
    return &rules->species.items[vertex->species[leg]];
}

/* The legs of a vertex, for checking it. */
typedef struct legs {
    int count, n_vectors, n_scalars, n_singlets, n_octets;
    const bgme_particle *of[BGME_MAX_LEGS];
    const int *pdg;
} legs;

static bool has_fermion_line(const legs *l, int boson)
{
    return l->count == 3 && l->of[0]->spin == BGME_SPINOR && l->of[1]->spin == BGME_SPINOR &&
           l->of[0]->anti_name && l->pdg[0] > 0 && l->pdg[1] < 0 && l->of[2]->spin == boson;
}

/* The recursion takes a vertex once for all exchanges of identical legs, so the structure has to be
 * symmetric under them. For gluons, the colour factor sees to that. */
static bool fits_lorentz(const legs *l, const bgme_model_vertex *v)
{
    const int *s = l->pdg;
    const bool coloured = v->colour != BGME_COLOURLESS;
    switch (v->lorentz) {
    case BGME_FFV: return has_fermion_line(l, BGME_VECTOR);
    case BGME_FFS: return has_fermion_line(l, BGME_SCALAR);
    case BGME_VVV:
        return l->count == 3 && l->n_vectors == 3 &&
               (coloured || (s[0] != s[1] && s[0] != s[2] && s[1] != s[2]));
    case BGME_VVVV:
        return l->count == 4 && l->n_vectors == 4 &&
               (coloured || (s[0] != s[2] && s[0] != s[3] && s[1] != s[2] && s[1] != s[3]));
    case BGME_CONTACT:
        return l->count <= 4 && (l->n_vectors == 0 || l->n_vectors == 2) &&
               l->n_vectors + l->n_scalars == l->count;
    default: return false;
    }
}

static bool fits_colour(const legs *l, const bgme_model_vertex *v)
{
    const bool on_quark_line = l->of[0]->colours == 3 && l->of[1]->colours == 3 &&
                               (v->lorentz == BGME_FFV || v->lorentz == BGME_FFS);
    const bool same_octets = l->n_octets == l->count && l->pdg[0] == l->pdg[1] &&
                             l->pdg[1] == l->pdg[2] && l->pdg[2] == l->pdg[l->count - 1];
    switch (v->colour) {
    case BGME_COLOURLESS: return l->n_singlets == l->count;
    case BGME_DELTA: return on_quark_line && l->of[2]->colours == 1;
    case BGME_T: return on_quark_line && v->lorentz == BGME_FFV && l->of[2]->colours == 8;
    case BGME_F: return v->lorentz == BGME_VVV && same_octets;
    default: return v->lorentz == BGME_VVVV && same_octets;
    }
}

bool bgme_fits_standard(const bgme_particles *particles, const bgme_model_vertex *vertex)
{
    legs l = {bgme_vertex_legs(vertex), .pdg = vertex->pdg};
    for (int leg = 0; leg < l.count; leg++) {
        const bgme_particle *p = l.of[leg] = bgme_particles_find(*particles, vertex->pdg[leg]);
        l.n_vectors += p->spin == BGME_VECTOR;
        l.n_scalars += p->spin == BGME_SCALAR;
        l.n_singlets += p->colours == 1;
        l.n_octets += p->colours == 8;
    }
    return l.count >= 3 && fits_lorentz(&l, vertex) && fits_colour(&l, vertex);
}

static bool has_octet(const bgme_rules *rules, const bgme_vertex *vertex)
{
    for (int leg = 0; leg < vertex->n_legs; leg++)
        if (leg_of(rules, vertex, leg)->colours == 8) return true;
    return false;
}

/* The tensor of rules.h splits the four-gluon vertex into equal halves. */
static bool is_standard(const bgme_vertex *v)
{
    return v->lorentz != BGME_GENERAL &&
           (v->colour != BGME_FF ||
            (v->coupling[0] == BGME_COUPLING_ONE && !bgme_any_slot(v->powers & 1)));
}

static bool is_real(const bgme_rules *rules, int coupling)
{
    return !(rules->parts.items[coupling] & BGME_HAS_IMAGINARY);
}

static bool differ_in_flavour(const bgme_rules *rules, const bgme_vertex *a, const bgme_vertex *b)
{
    int count = 0;
    for (int leg = 0; leg < a->n_legs && a->n_legs == b->n_legs; leg++)
        if (a->species[leg] != b->species[leg])
            count += leg_of(rules, a, leg)->spin == BGME_SPINOR &&
                             leg_of(rules, b, leg)->spin == BGME_SPINOR
                         ? 1
                         : 2;
    return count == 1;
}

bgme_traits bgme_traits_of(const bgme_rules *rules, const bgme_chain *chain)
{
    bgme_traits t = {true, true, true, true, true, false};
    t.parity = !bgme_is_polarised(chain);
    /* Some of the diagrams alone obey no Ward identity. */
    t.vanishing_helicities = !bgme_selects_diagrams(chain);
    int n_octets = 0;
    for (const bgme_species *s = rules->species.items;
         s < rules->species.items + rules->species.count; s++) {
        t.parity &= is_real(rules, s->mass[BGME_POLE]) && is_real(rules, s->mass[BGME_DECAY_POLE]);
        const bool massless = bgme_is_massless(s) && s->mass[BGME_POLE] == BGME_COUPLING_ZERO &&
                              s->mass[BGME_DECAY_POLE] == BGME_COUPLING_ZERO;
        t.vanishing_helicities &= s->spin != BGME_SCALAR && massless;
        t.is_standard &= s->colours != 8 || massless;
        n_octets += s->colours == 8;
    }
    for (const bgme_vertex *v = rules->vertices.items;
         v < rules->vertices.items + rules->vertices.count; v++) {
        const bool has_gluon = has_octet(rules, v);
        const bool on_line = v->lorentz == BGME_FFV || v->lorentz == BGME_FFS;
        const bool changes_flavour = on_line && leg_of(rules, v, 0)->anti != v->species[1];
        t.parity &= v->coupling[0] == v->coupling[1] && is_real(rules, v->coupling[0]);
        /* Gauge invariance of any other vertex is a matter of values, which are not known here. */
        t.vanishing_helicities &=
            has_gluon ? v->coupling[0] == BGME_COUPLING_ONE && v->coupling[1] == BGME_COUPLING_ONE
                      : on_line;
        t.vanishing_helicities &= !changes_flavour;
        t.is_standard &= is_standard(v);
        for (const bgme_vertex *other = rules->vertices.items; other < v && !t.mixes_flavours;
             other++)
            t.mixes_flavours = differ_in_flavour(rules, v, other);
        t.keeps_flavour &= !changes_flavour || v->colour == BGME_COLOURLESS;
        t.counts_clusters &= v->powers[BGME_STRONG_SLOT] == (has_gluon ? v->n_legs - 2 : 0);
    }
    return t.is_standard && n_octets <= 1 ? t : (bgme_traits){.mixes_flavours = t.mixes_flavours};
}
