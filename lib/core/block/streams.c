#include "lib/core/block/streams.h"

#include <stdlib.h>
#include <string.h>

/* What a group is sorted by, so that the tasks of a warp have much the same steps. */
typedef struct group_key {
    const bgme_task_group *group;
    bool ragged; /* Its size would move the next group's neighbours out of step. */
    uint64_t kinds;
    unsigned length;
    /* The operands of a tile's first two terms. Rows that have them in common should be neighbours,
     * since reads of one slot do not meet in its bank. */
    uint64_t operands;
} group_key;

typedef struct task {
    const bgme_step *next, *end;
} task;

typedef struct bundler {
    bgme_bundles *bundles;
    bgme_budget *budget;
    const bgme_block_shape *shape;
    bool single;
    const uint32_t *rows;
    int capacity;
    /* The bundle at hand. */
    int phase, n_tasks;
    uint64_t kinds;
    task tasks[BGME_WARP];
} bundler;

static group_key key_of(const bgme_tasks *tasks, const bgme_task_group *group, int paired_bits)
{
    group_key key = {group, .ragged = group->n_tasks % (1U << paired_bits) != 0};
    for (uint32_t i = 0, n_terms = 0; i < group->n_steps; i++) {
        const bgme_step *step = &tasks->steps.items[group->first_step + i];
        key.kinds |= 1ULL << step->kind;
        key.length += bgme_step_length(step);
        if (step->kind >= BGME_STEP_FIRST_TILE && step->kind < BGME_STEP_TILE_STORE &&
            n_terms++ < 2)
            key.operands = key.operands << 32 | (uint32_t)step->b << 16 | step->a;
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    const group_key *a = left, *b = right;
    if (a->group->phase != b->group->phase) return a->group->phase < b->group->phase ? -1 : 1;
    if (a->kinds != b->kinds) return a->kinds > b->kinds ? -1 : 1;
    if (a->ragged != b->ragged) return a->ragged - b->ragged;
    if (a->length != b->length) return a->length > b->length ? -1 : 1;
    if (a->group->pattern != b->group->pattern)
        return a->group->pattern < b->group->pattern ? -1 : 1;
    if (a->operands != b->operands) return a->operands < b->operands ? -1 : 1;
    return (a->group > b->group) - (a->group < b->group);
}

/* The lowest kind that any task has next, or BGME_STEP_IDLE once all have ended. */
static unsigned next_kind(const bundler *b)
{
    unsigned kind = BGME_STEP_IDLE;
    for (const task *t = b->tasks; t < b->tasks + b->n_tasks; t++)
        if (t->next < t->end && t->next->kind && (!kind || t->next->kind < kind))
            kind = t->next->kind;
    return kind;
}

/* Merges the tasks' steps by kind. All stores come with the last step, so that they are one access.
 */
static void close_bundle(bundler *b)
{
    bgme_bundles *bundles = b->bundles;
    bgme_bundle bundle = {b->phase, .first_step = bundles->steps.count};
    const bgme_step *firsts[BGME_WARP];
    double busy = 0;
    if (!b->n_tasks) return;
    for (int i = 0; i < b->n_tasks; i++) firsts[i] = b->tasks[i].next;
    unsigned kind = next_kind(b);
    do {
        if (!BGME_RESERVE(b->budget, bundles->steps, (size_t)b->capacity)) break;
        bgme_step *steps = memset(bundles->steps.items + bundles->steps.count, 0,
                                  (size_t)b->capacity * sizeof *steps);
        int n_busy = 0;
        for (int i = 0; i < b->n_tasks; i++) {
            task *t = &b->tasks[i];
            if (t->next == t->end || t->next->kind != kind) continue;
            steps[i] = *t->next++;
            steps[i].flags &= ~BGME_FLAG_STORE;
            n_busy++;
        }
        kind = next_kind(b);
        for (int i = 0; !kind && i < b->n_tasks; i++)
            if (firsts[i]->flags & BGME_FLAG_STORE) {
                steps[i].flags |= BGME_FLAG_STORE;
                steps[i].more[3] = firsts[i]->more[3];
            }
        const bgme_step_cost cost = bgme_count_step(b->shape, b->single, steps, b->rows);
        bgme_step_cost_add(&bundle.cost, cost);
        busy += cost.length * n_busy / b->capacity;
        bundles->steps.count += (size_t)b->capacity;
        bundle.n_steps++;
    } while (kind);
    bundles->idle_length += bundle.cost.length - busy;
    BGME_PUSH(b->budget, bundles->list, bundle);
    b->n_tasks = 0;
}

static void add_group(bundler *b, const bgme_tasks *tasks, const group_key *key)
{
    const bgme_task_group *group = key->group;
    if (group->phase != b->phase || !(key->kinds & b->kinds)) close_bundle(b);
    for (uint32_t i = 0; i < group->n_tasks; i++) {
        const bgme_step *first =
            tasks->steps.items + group->first_step + (size_t)i * group->n_steps;
        b->kinds = b->n_tasks ? b->kinds | key->kinds : key->kinds;
        b->phase = group->phase;
        b->tasks[b->n_tasks++] = (task){first, first + group->n_steps};
        if (b->n_tasks == b->capacity) close_bundle(b);
    }
}

static int compare_bundles(const void *left, const void *right)
{
    const bgme_bundle *a = left, *b = right;
    if (a->phase != b->phase) return a->phase < b->phase ? -1 : 1;
    if (a->cost.length != b->cost.length) return a->cost.length > b->cost.length ? -1 : 1;
    return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

void bgme_bundles_init(bgme_bundles *bundles, bgme_tasks *tasks, const bgme_block_shape *shape,
                       bool single, const uint32_t *rows)
{
    *bundles = (bgme_bundles){0};
    bundler b = {bundles, tasks->budget, shape,
                 single,  rows,          .capacity = BGME_WARP >> shape->event_bits};
    const size_t count = tasks->groups.count;
    group_key *keys = bgme_budget_calloc(b.budget, count, sizeof *keys);
    if (!keys) return;
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(tasks, &tasks->groups.items[i], shape->paired_bits);
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) add_group(&b, tasks, &keys[i]);
    close_bundle(&b);
    free(keys);
    if (b.budget->status == BGME_OK)
        qsort(bundles->list.items, bundles->list.count, sizeof(bgme_bundle), compare_bundles);
}

void bgme_bundles_release(bgme_bundles *bundles)
{
    free(bundles->list.items);
    free(bundles->steps.items);
}

/* The longest bundle that is left goes to the warp that has least (Graham's rule). */
bgme_step_cost bgme_bundles_deal(bgme_bundles *bundles, size_t *next, int n_warps, double *longest)
{
    const int phase = bundles->list.items[*next].phase;
    double load[BGME_MAX_BLOCK_WARPS] = {0};
    bgme_step_cost total = {0};
    *longest = 0;
    for (; *next < bundles->list.count && bundles->list.items[*next].phase == phase; ++*next) {
        bgme_bundle *bundle = &bundles->list.items[*next];
        bundle->warp = 0;
        for (int warp = 1; warp < n_warps; warp++)
            if (load[warp] < load[bundle->warp]) bundle->warp = warp;
        load[bundle->warp] += bundle->cost.length;
        if (load[bundle->warp] > *longest) *longest = load[bundle->warp];
        bgme_step_cost_add(&total, bundle->cost);
    }
    return total;
}

/* Appends a warp's stream, in which a phase without work is one idle step; returns its phases. */
static int write_stream(const bgme_bundles *bundles, int warp, size_t capacity,
                        bgme_block_program *program)
{
    int n_phases = 0;
    const bgme_bundle *bundle = bundles->list.items, *end = bundle + bundles->list.count;
    for (; bundle < end; n_phases++) {
        const size_t before = program->n_steps;
        for (const int phase = bundle->phase; bundle < end && bundle->phase == phase; bundle++) {
            if (bundle->warp != warp) continue;
            memcpy(program->steps + program->n_steps, bundles->steps.items + bundle->first_step,
                   bundle->n_steps * capacity * sizeof(bgme_step));
            program->n_steps += bundle->n_steps * capacity;
        }
        if (program->n_steps == before) program->n_steps += capacity;
        for (size_t i = program->n_steps - capacity; i < program->n_steps; i++)
            program->steps[i].flags |= BGME_FLAG_BARRIER;
    }
    return n_phases;
}

void bgme_bundles_write(const bgme_bundles *bundles, bgme_budget *budget,
                        bgme_block_program *program)
{
    bgme_block_shape *shape = &program->shape;
    const size_t capacity = BGME_WARP >> shape->event_bits;
    const size_t most_idle = (size_t)shape->n_warps * (size_t)shape->n_phases + BGME_STEPS_AHEAD;
    program->steps =
        bgme_budget_calloc(budget, bundles->steps.count + most_idle * capacity, sizeof(bgme_step));
    if (!program->steps) return;
    for (int warp = 0; warp < shape->n_warps; warp++) {
        shape->first_step[warp] = (uint32_t)program->n_steps;
        shape->n_phases = write_stream(bundles, warp, capacity, program);
    }
    program->n_steps += BGME_STEPS_AHEAD * capacity;
}
