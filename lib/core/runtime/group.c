#include "lib/core/runtime/catalogue.h"
#include "lib/core/runtime/engines.h"
#include "lib/core/support/error.h"
#include "lib/core/support/workspace.h"

#include <string.h>

bgme_status bgme_group_create(bgme_options *options, bgme_group **out)
{
    bgme_group *group = *out = calloc(1, sizeof *group);
    if (!group) {
        bgme_options_release(options);
        return BGME_FAIL(BGME_ERR_MEMORY, "no memory for a handle");
    }
    group->handle.group = group;
    group->model = options->parameters.model;
    group->options = *options;
    return BGME_OK;
}

bgme_status bgme_group_create_like(const bgme_options *options, bgme_group **out)
{
    bgme_options copy = *options;
    copy.loaded = NULL;
    const bgme_status status = bgme_parameters_copy(&copy.parameters, &options->parameters);
    return status == BGME_OK ? bgme_group_create(&copy, out) : status;
}

void bgme_group_destroy(bgme_group *group)
{
    if (!group) return;
    bgme_catalogue_release(&group->catalogue);
    bgme_workspaces_free(&group->arenas);
    bgme_workspaces_free(&group->sorting);
    bgme_workspaces_free(&group->packing);
    bgme_options_release(&group->options);
    free(group->name);
    free(group);
}

static bool same_values(const bgme_member *a, const bgme_member *b)
{
    for (int i = 0; i < (int)a->key.couplings.count; i++)
        if (bgme_value(bgme_member_values(a), i) != bgme_value(bgme_member_values(b), i))
            return false;
    return true;
}

/* Members of a family whose couplings and masses are equal have the same matrix element. */
static void find_tables(const bgme_catalogue *c, const bgme_family *family)
{
    for (size_t own = 0; own < family->members.count; own++) {
        bgme_member *member = c->members.items[family->members.items[own]];
        for (member->table = 0; member->table < own; member->table++) {
            const bgme_member *earlier = c->members.items[family->members.items[member->table]];
            if (earlier->table == member->table && same_values(earlier, member)) break;
        }
    }
}

static bgme_row_lengths rows_of(const bgme_family *family)
{
    const bgme_signature *signature = &family->signature;
    const bgme_strategy *s = &signature->strategy;
    const int n = signature->n_legs,
              per_spin = s->helicity == BGME_HELICITY_CONTINUOUS ? BGME_RANDOMS_PER_SPIN : 0;
    const int randoms = BGME_FIRST_COLOUR_RANDOM + BGME_COLOUR_RANDOMS(s->colour, n) + n * per_spin;
    bgme_row_lengths rows = {(size_t)n, (size_t)randoms, 1, bgme_basis_size(&family->basis)};
    for (int leg = 0; leg < n; leg++) rows.helicities *= s->n_spins[leg];
    return rows;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void add_route(bgme_group *group, bgme_member *member)
{
    bgme_catalogue *c = &group->catalogue;
    const bgme_signature *signature = &member->family->signature;
    const bgme_row_lengths rows = rows_of(member->family), most = group->handle.rows;
    member->handle = (bgme_process){group, member, rows};
    group->handle.rows = (bgme_row_lengths){
        larger(most.legs, rows.legs), larger(most.randoms, rows.randoms),
        larger(most.helicities, rows.helicities), larger(most.orderings, rows.orderings)};
    if (member->swapped) member->table = c->members.items[member->index - 1]->table;
    const int target = member->family->members.items[member->table];
    const uint8_t *n_spins = signature->strategy.n_spins;
    c->routes.items[c->routes.count++] =
        (bgme_route){(uint32_t)target,
                     (uint32_t)rows.helicities,
                     (uint8_t)rows.legs,
                     member->swapped,
                     {n_spins[bgme_family_leg(member, 0)], n_spins[bgme_family_leg(member, 1)]}};
    if (target == member->index) c->targets.items[c->targets.count++] = (uint32_t)target;
}

static void describe(bgme_group *group)
{
    const bgme_catalogue *c = &group->catalogue;
    double diagrams = 0;
    for (size_t i = 0; i < c->members.count; i++)
        diagrams += c->members.items[i]->family->structure.diagrams;
    group->facts.count = 0;
    bgme_facts_add_count(&group->facts, "subprocesses", (double)c->members.count);
    bgme_facts_add_count(&group->facts, "matrix_elements", (double)c->targets.count);
    bgme_facts_add_count(&group->facts, "programs", (double)c->families.count);
    bgme_facts_add_count(&group->facts, "diagrams", diagrams);
    bgme_facts_add_count(&group->facts, "program_bytes", (double)c->kept_bytes[BGME_FOR_VALUES]);
    bgme_facts_add_count(&group->facts, "workspace_bytes", (double)c->arena_bytes);
}

/* Works out all that follows from the members and their values. It allocates nothing. */
static void refresh(bgme_group *group)
{
    bgme_catalogue *c = &group->catalogue;
    for (size_t i = 0; i < c->families.count; i++) find_tables(c, c->families.items[i]);
    group->handle =
        (bgme_process){.group = group, .only = c->members.count == 1 ? c->members.items[0] : NULL};
    c->routes.count = c->targets.count = 0;
    for (size_t i = 0; i < c->members.count; i++) add_route(group, c->members.items[i]);
    if (!group->handle.only) describe(group);
}

static bool has_new_member(const bgme_family *family, bgme_catalogue_mark mark)
{
    return (size_t)family->members.items[family->members.count - 1] >= mark.n_members;
}

/* If this fails, the families that were there may be left with more tables than members. */
static bgme_status plan_since(bgme_group *group, bgme_catalogue_mark mark)
{
    const bgme_catalogue *c = &group->catalogue;
    bgme_status status = BGME_OK;
    for (size_t i = 0; i < c->families.count && status == BGME_OK; i++) {
        bgme_family *family = c->families.items[i];
        if (i >= mark.n_families)
            status = bgme_family_plan(group, family);
        else if (has_new_member(family, mark))
            status = bgme_family_bind(group, family);
    }
    return status;
}

bgme_status bgme_group_add(bgme_group *group, const char *text)
{
    const bgme_catalogue_mark mark = bgme_catalogue_mark_now(&group->catalogue);
    char *name = group->name ? strndup(group->name, strlen(group->name)) : NULL;
    if (group->name && !name) return BGME_FAIL(BGME_ERR_MEMORY, "out of memory while planning");
    bgme_status status = bgme_catalogue_add(group, text, &name);
    if (status == BGME_OK) status = plan_since(group, mark);
    if (status != BGME_OK) bgme_catalogue_go_back(&group->catalogue, mark);
    free(status == BGME_OK ? group->name : name);
    if (status == BGME_OK) group->name = name;
    refresh(group);
    return status;
}

static bgme_status check_same_members(const bgme_group *group, const bgme_catalogue *old)
{
    const bgme_catalogue *new = &group->catalogue;
    bool same = old->members.count == new->members.count;
    for (size_t i = 0; same && i < old->members.count; i++)
        same = strcmp(old->members.items[i]->subprocess.name,
                      new->members.items[i]->subprocess.name) == 0;
    if (same) return BGME_OK;
    return BGME_FAIL(BGME_ERR_OPTION,
                     "with these parameters %.200s has other subprocesses, whose numbers would "
                     "change; create a new handle",
                     group->name);
}

/* Callers hold the old members' handles, so the new members move in with those. */
static void move_members(bgme_catalogue *new, bgme_catalogue *old)
{
    for (size_t i = 0; i < new->members.count; i++) {
        bgme_member *held = old->members.items[i], *spare = new->members.items[i];
        const bgme_member outdated = *held;
        *held = *spare;
        *spare = outdated;
        new->members.items[i] = held;
        old->members.items[i] = spare;
    }
}

static bgme_status plan_again(bgme_group *group, const bgme_parameters *parameters)
{
    const bgme_parameters old_parameters = group->options.parameters;
    bgme_catalogue old = group->catalogue;
    group->options.parameters = *parameters;
    group->catalogue = (bgme_catalogue){0};
    bgme_status status = bgme_catalogue_add(group, group->name, NULL);
    if (status == BGME_OK) status = check_same_members(group, &old);
    if (status == BGME_OK) status = plan_since(group, (bgme_catalogue_mark){0});
    if (status != BGME_OK) {
        bgme_catalogue_release(&group->catalogue);
        group->catalogue = old;
        group->options.parameters = old_parameters;
        return status;
    }
    move_members(&group->catalogue, &old);
    bgme_catalogue_release(&old);
    group->unbound = false;
    return BGME_OK;
}

/* Goes over to the theories' candidates, or back from them. */
static bgme_status swap_and_bind(bgme_group *group)
{
    const bgme_catalogue *c = &group->catalogue;
    for (size_t i = 0; i < c->theories.count; i++) bgme_theory_swap(c->theories.items[i]);
    bgme_status status = BGME_OK;
    for (size_t i = 0; i < c->families.count && status == BGME_OK; i++)
        status = bgme_family_bind(group, c->families.items[i]);
    group->unbound = status != BGME_OK;
    return status;
}

bgme_status bgme_group_set_parameters(bgme_group *group, bgme_parameters *parameters)
{
    const bgme_parameters old = group->options.parameters;
    bgme_change change = group->unbound ? BGME_VALUES_CHANGE : BGME_NOTHING_CHANGES;
    for (size_t i = 0; i < group->catalogue.theories.count; i++) {
        const bgme_change own = bgme_theory_try(group->catalogue.theories.items[i], parameters);
        if (own > change) change = own;
    }
    bgme_status status = BGME_OK;
    if (change == BGME_RULES_CHANGE) status = plan_again(group, parameters);
    if (change == BGME_VALUES_CHANGE && (status = swap_and_bind(group)) != BGME_OK)
        swap_and_bind(group);
    if (status != BGME_OK) return status;
    group->options.parameters = *parameters;
    *parameters = old;
    if (change != BGME_NOTHING_CHANGES) refresh(group);
    return BGME_OK;
}
