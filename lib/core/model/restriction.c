#include "lib/core/model/restriction.h"

#include "lib/core/support/error.h"

#include <stdlib.h>

typedef struct restriction {
    const bgme_theory *theory;
    const bgme_usage *usage;
    bgme_rules *rules;
    bgme_rules_key *key;
    bgme_budget *budget;
} restriction;

int bgme_restricted_species(const bgme_rules_key *key, int species)
{
    for (size_t i = 0; i < key->species.count; i++)
        if (key->species.items[i] == species) return (int)i;
    return BGME_NO_SPECIES;
}

static int append_coupling(const restriction *r, int coupling)
{
    BGME_PUSH(r->budget, r->key->couplings, coupling);
    BGME_PUSH(r->budget, r->rules->parts, r->theory->rules.parts.items[coupling]);
    return (int)r->key->couplings.count - 1;
}

static int add_coupling(const restriction *r, int coupling)
{
    return coupling < BGME_FIRST_COUPLING ? coupling : append_coupling(r, coupling);
}

/* Adds a particle and then its antiparticle. A leg needs only its mass on shell, and a propagator
 * only the other forms; so the width of a particle that is nothing but a leg does not spoil parity.
 */
static void add_species(const restriction *r, int number, bool is_leg)
{
    if (bgme_restricted_species(r->key, number) != BGME_NO_SPECIES) return;
    const bgme_particle *source =
        bgme_particles_find(r->theory->model->particles, r->theory->pdg.items[number]);
    if (source->refusal && r->budget->status == BGME_OK)
        r->budget->status =
            BGME_FAIL(BGME_ERR_PROCESS, "the particle %s has %s", source->name, source->refusal);
    bgme_species species = r->theory->rules.species.items[number];
    const int particle = species.is_antiparticle ? species.anti : number,
              antiparticle = species.is_antiparticle ? number : species.anti;
    const bool propagates = r->usage->propagates[particle] || r->usage->propagates[antiparticle];
    const bool decays = r->usage->decays[particle] || r->usage->decays[antiparticle];
    for (int form = 0; form < BGME_N_MASS_FORMS; form++) {
        const bool needed = form == BGME_ON_SHELL_MASS ? is_leg
                            : form == BGME_DECAY_POLE  ? decays
                                                       : propagates;
        species.mass[form] = add_coupling(r, needed ? species.mass[form] : BGME_COUPLING_ZERO);
    }
    const int first = (int)r->key->species.count, last = first + (particle != antiparticle);
    for (int i = first; i <= last; i++) {
        species.anti = (uint16_t)(first + last - i);
        species.stands_for = (uint16_t)i;
        species.is_antiparticle = i > first;
        species.is_antitriplet =
            r->theory->rules.species.items[i > first ? antiparticle : particle].is_antitriplet;
        species.most_inputs = 0;
        BGME_PUSH(r->budget, r->rules->species, species);
        BGME_PUSH(r->budget, r->key->species, i > first ? antiparticle : particle);
    }
}

static bool comes_before(const bgme_vertex *a, const bgme_vertex *b)
{
    for (int leg = 0; leg < BGME_MAX_VERTEX_LEGS; leg++)
        if (a->species[leg] != b->species[leg]) return a->species[leg] < b->species[leg];
    return false;
}

/* Keeps the vertices sorted by their new species. Their couplings are still the theory's. */
static void add_vertex(const restriction *r, size_t index)
{
    bgme_vertex vertex = r->theory->rules.vertices.items[index];
    vertex.powers = r->usage->powers[index];
    const bgme_model_vertex *source = r->theory->sources[index];
    if (source->refusal) r->budget->status = bgme_refuse_vertex(r->theory->model, source);
    if (source->refusal || !BGME_RESERVE(r->budget, r->rules->vertices, 1)) return;
    for (int leg = 0; leg < vertex.n_legs; leg++)
        vertex.species[leg] = (uint16_t)bgme_restricted_species(r->key, vertex.species[leg]);
    bgme_vertex *place = r->rules->vertices.items + r->rules->vertices.count++;
    for (; place > r->rules->vertices.items && comes_before(&vertex, place - 1); place--)
        *place = place[-1];
    *place = vertex;
}

static void take_couplings(const restriction *r, bgme_vertex *vertex)
{
    int *coupling = vertex->coupling;
    const bool chiral = coupling[0] != coupling[1];
    coupling[0] = add_coupling(r, coupling[0]);
    coupling[1] = chiral ? add_coupling(r, coupling[1]) : coupling[0];
    const int first = vertex->first_piece;
    vertex->first_piece = (int)r->rules->pieces.count;
    for (int i = 0; i < vertex->n_pieces; i++) {
        bgme_piece piece = r->theory->rules.pieces.items[first + i];
        piece.coupling = add_coupling(r, piece.coupling);
        BGME_PUSH(r->budget, r->rules->pieces, piece);
    }
}

void bgme_restrict(const bgme_theory *theory, const bgme_usage *usage, bgme_rules *rules,
                   bgme_rules_key *key, bgme_budget *budget)
{
    const restriction r = {theory, usage, rules, key, budget};
    for (int coupling = 0; coupling < BGME_FIRST_COUPLING; coupling++)
        append_coupling(&r, coupling);
    for (int leg = 0; leg < usage->n_legs; leg++) add_species(&r, usage->leg_species[leg], true);
    for (size_t i = 0; i < theory->rules.species.count; i++)
        if (usage->propagates[i]) add_species(&r, (int)i, false);
    for (size_t i = 0; i < theory->rules.vertices.count && budget->status == BGME_OK; i++)
        if (usage->has_vertex[i]) add_vertex(&r, i);
    for (size_t i = 0; i < rules->vertices.count; i++)
        take_couplings(&r, &rules->vertices.items[i]);
    const size_t count = key->couplings.count, length = bgme_block_length(theory->model);
    rules->n_variables = theory->rules.n_variables;
    for (size_t i = count;
         i < count * bgme_count_blocks(rules->n_variables) && budget->status == BGME_OK; i++)
        append_coupling(&r, (int)(i / count * length) + key->couplings.items[i % count]);
}

void bgme_rules_key_release(bgme_rules_key *key)
{
    free(key->species.items);
    free(key->couplings.items);
    *key = (bgme_rules_key){0};
}

bgme_status bgme_refuse_vertex(const bgme_model *model, const bgme_model_vertex *vertex)
{
    bgme_error_set("the vertex");
    for (int leg = 0; leg < bgme_vertex_legs(vertex); leg++)
        bgme_error_append(" %s", bgme_particles_name(model->particles, vertex->pdg[leg]));
    bgme_error_append(" has %s", vertex->refusal);
    return BGME_ERR_PROCESS;
}
