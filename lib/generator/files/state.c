/* A trained state, as bytes:
 *
 *     "bgme state 1\n"
 *     lines "key=value" with the physics that it is good for, and an empty line
 *     the arrays of list_parts(), as little-endian numbers
 *     the FNV-1a hash of all that, in 8 bytes
 *
 * Version 1 stands for today's channels, steps and network. */
#include "lib/generator/files/files.h"
#include "lib/generator/process/core.h"
#include "lib/generator/run/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "states are copied from memory as they are");

#define MAGIC "bgme state "
#define FIRST_LINE MAGIC "1\n"

typedef struct preamble {
    uint64_t layout; /* A hash of the channels. */
    uint64_t has_network;
    uint64_t n_points; /* Those that were drawn, whose ids later points must not take. */
    double n_bad;
} preamble;

typedef struct part {
    void *start;
    size_t bytes;
} part;

enum { N_PARTS = 4 };

static uint64_t layout_of(const bgme_space *space)
{
    uint64_t hash = BGME_EMPTY_HASH;
    for (const bgme_channel *c = space->channels; c < space->channels + space->n_channels; c++) {
        hash = bgme_hash_bytes(hash, c->steps, c->n_steps * sizeof *c->steps);
        for (int i = 0; i < c->n_nodes; i++) {
            const uint32_t facts[] = {(uint32_t)c->subprocess, c->nodes[i].legs, c->nodes[i].axis};
            hash = bgme_hash_bytes(hash, facts, sizeof facts);
        }
    }
    return hash;
}

static void list_parts(const bgme_generator *g, preamble *p, float *weights, part parts[N_PARTS])
{
    const bgme_job *job = &g->integrand.job;
    parts[0] = (part){p, sizeof *p};
    parts[1] = (part){(void *)&g->tally, sizeof g->tally};
    parts[2] = (part){job->proposal.probabilities, job->space.n_channels * sizeof(double)};
    parts[3] = p->has_network ? (part){weights, bgme_network_floats(&job->space) * sizeof(float)}
                              : (part){job->proposal.edges, BGME_N_QUESTIONS(&job->space) *
                                                                sizeof(float[BGME_GRID_BINS + 1])};
}

typedef struct saver {
    bgme_generator_sink *sink;
    void *context;
    uint64_t hash;
} saver;

static bool put(saver *s, const void *bytes, size_t size)
{
    s->hash = bgme_hash_bytes(s->hash, bytes, size);
    return s->sink(s->context, bytes, size) == 0;
}

static bool put_line(void *context, const char *key, const char *value)
{
    return put(context, key, strlen(key)) && put(context, "=", 1) &&
           put(context, value, strlen(value)) && put(context, "\n", 1);
}

bgme_status bgme_state_save(const bgme_generator *g, bgme_generator_sink *sink, void *context)
{
    const bgme_job *job = &g->integrand.job;
    if (g->stage < BGME_MEASURING || g->tally.n_passed == 0)
        return BGME_FAIL(BGME_ERR_ARGUMENT,
                         "there is no state to save before the integration has ended");
    preamble p = {layout_of(&job->space), job->proposal.weights != NULL,
                  g->next_block * job->points.count, g->n_bad};
    part parts[N_PARTS];
    list_parts(g, &p, job->proposal.weights, parts);
    saver s = {sink, context, BGME_EMPTY_HASH};
    bool ok = put(&s, FIRST_LINE, strlen(FIRST_LINE)) && bgme_run_list_physics(g, put_line, &s) &&
              put(&s, "\n", 1);
    for (int i = 0; i < N_PARTS && ok; i++) ok = put(&s, parts[i].start, parts[i].bytes);
    const uint64_t hash = s.hash;
    return ok && put(&s, &hash, sizeof hash)
               ? BGME_OK
               : BGME_FAIL(BGME_ERR_FILE, "the state could not be written");
}

/* The lines of a state, from the line end before the first to that after the last. */
typedef struct lines {
    const char *start, *end;
} lines;

static bool agrees(void *context, const char *key, const char *value)
{
    const lines *l = context;
    char head[80];
    const size_t length = (size_t)snprintf(head, sizeof head, "\n%s=", key);
    const char *found = memmem(l->start, (size_t)(l->end - l->start), head, length);
    const char *theirs = found ? found + length : "none\n";
    const size_t size = strcspn(theirs, "\n");
    if (size == strlen(value) && memcmp(theirs, value, size) == 0) return true;
    bgme_error_set("the state was made for other physics: its %s is %.*s, and this run's is %.200s",
                   key, (int)(size < 200 ? size : 200), theirs, value);
    return false;
}

static bgme_status check_envelope(const char *bytes, size_t size)
{
    if (size < strlen(FIRST_LINE) + sizeof(uint64_t) || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        return BGME_FAIL(BGME_ERR_FILE, "this is no saved state of bgme's generator");
    if (memcmp(bytes, FIRST_LINE, strlen(FIRST_LINE)) != 0)
        return BGME_FAIL(
            BGME_ERR_FILE,
            "the state is damaged, or of a later version than this bgme's, which is 1");
    const uint64_t hash = bgme_hash_bytes(BGME_EMPTY_HASH, bytes, size - sizeof hash);
    return memcmp(bytes + size - sizeof hash, &hash, sizeof hash) == 0
               ? BGME_OK
               : BGME_FAIL(BGME_ERR_FILE,
                           "the state is damaged or cut short: its checksum is wrong");
}

bgme_status bgme_state_load(bgme_generator *g, const char *bytes, size_t size)
{
    bgme_job *job = &g->integrand.job;
    if (g->next_block > 0)
        return BGME_FAIL(BGME_ERR_ARGUMENT, "a state must be loaded before the run begins");
    const bgme_status status = check_envelope(bytes, size);
    if (status != BGME_OK) return status;
    const char *end = bytes + size - sizeof(uint64_t);
    lines l = {bytes + strlen(FIRST_LINE) - 1, memmem(bytes, (size_t)(end - bytes), "\n\n", 2)};
    if (l.end && !bgme_run_list_physics(g, agrees, &l)) return BGME_ERR_FILE;

    preamble p = {0};
    const char *next = l.end ? l.end + 2 : end;
    if ((size_t)(end - next) >= sizeof p) memcpy(&p, next, sizeof p);
    float *weights = p.has_network ? bgme_network_allocate(&job->space) : NULL;
    if (p.has_network && !weights) return BGME_NO_MEMORY();
    part parts[N_PARTS];
    list_parts(g, &p, weights, parts);
    size_t needed = 0;
    for (int i = 0; i < N_PARTS; i++) needed += parts[i].bytes;
    if (p.layout != layout_of(&job->space) || needed != (size_t)(end - next)) {
        free(weights);
        return BGME_FAIL(BGME_ERR_FILE, "the state has other channels than this run");
    }
    for (int i = 0; i < N_PARTS; next += parts[i++].bytes)
        memcpy(parts[i].start, next, parts[i].bytes);
    job->proposal.weights = weights;
    g->stage = BGME_LOADED;
    g->next_block = p.n_points / job->points.count + 1;
    g->n_bad = p.n_bad;
    g->estimate = bgme_run_estimate(g);
    g->integrand.proposal_has_changed = true;
    return bgme_proposal_index(&job->space, &job->proposal);
}
