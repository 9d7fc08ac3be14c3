/* Built once for each precision. */
#include "tests/cuda/host_block.h"

#include "backends/cpu/inlining.h"
#include "tests/oracle/random.h"

#include <stdlib.h>

#ifdef BGME_SINGLE
typedef float real;
#define RUN host_block_run_single
#else
typedef double real;
#define RUN host_block_run_double
#endif

static void watch(const void *piece, bool is_write);
#define BGME_WATCH_SLOT watch

#include "backends/cuda/device/block_thread.h"

enum { SEVERAL = -1 };

/* A slot's last write and last reads. Phases count from 1, so that 0 is never. */
typedef struct history {
    int written_in, writer, read_in, reader;
} history;

static _Thread_local struct {
    const piece *shared;
    history *of_piece;
    const block_memory *memory; /* Of the thread that runs. */
    int phase, thread;
    const char *fault;
} now;

static void watch(const void *piece_at, bool is_write)
{
    const piece *at = piece_at;
    if (at >= now.memory->pieces + now.memory->n_slots)
        abort(); /* It is another event's, or none. */
    history *h = &now.of_piece[at - now.shared];
    if (!is_write && !h->written_in) now.fault = "a slot is read before it is written";
    if (h->written_in == now.phase && h->writer != now.thread)
        now.fault = "two threads touch a slot in the phase in which one writes it";
    if (is_write && h->read_in == now.phase && h->reader != now.thread)
        now.fault = "two threads touch a slot in the phase in which one writes it";
    if (is_write) {
        h->written_in = now.phase;
        h->writer = now.thread;
    } else {
        h->reader = h->read_in == now.phase && h->reader != now.thread ? SEVERAL : now.thread;
        h->read_in = now.phase;
    }
}

static void shuffle(int *order, int count, oracle_random *random)
{
    for (int i = 0; i < count; i++) {
        const int other = oracle_random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

/* What __shfl_xor_sync() does in the kernel. */
static void add_within_warps(const bgme_block_shape *shape, block_thread *threads, int n_threads)
{
    for (int bit = 1; bit < BGME_WARP; bit *= 2)
        for (int i = 0; i < n_threads && is_task_bit(shape, (uint32_t)bit); i++)
            if (!(i & bit))
                threads[i | bit].sums.squares = threads[i].sums.squares +=
                    threads[i | bit].sums.squares;
}

const char *RUN(const bgme_block_launch *launch, size_t first_lane)
{
    if (!has_work(launch, first_lane)) return NULL;
    const bgme_block_shape *shape = &launch->shape;
    const int n_threads = shape->n_warps * BGME_WARP;
    const size_t n_pieces = (size_t)shape->n_slots * SLOT_PIECES << shape->event_bits;
    piece *shared = malloc(n_pieces * sizeof *shared);
    block_thread *threads = malloc((size_t)n_threads * sizeof *threads);
    now.of_piece = calloc(n_pieces, sizeof *now.of_piece);
    if (!shared || !threads || !now.of_piece) abort();
    now.shared = memset(shared, 0xFF, n_pieces * sizeof *shared);
    now.fault = NULL;

    int order[BGME_MAX_BLOCK_WARPS * BGME_WARP] = {0};
    oracle_random random = {first_lane + launch->n_lanes};
    for (int i = 0; i < n_threads; i++)
        begin_block_thread(launch, shared, first_lane, (uint32_t)i, &threads[i]);
    for (now.phase = 1; now.phase <= shape->n_phases && !now.fault; now.phase++) {
        shuffle(order, n_threads, &random);
        for (int i = 0; i < n_threads; i++) {
            block_thread *t = &threads[now.thread = order[i]];
            now.memory = &t->memory;
            run_phase(launch, t);
        }
        for (int i = 0; i < n_threads; i++)
            if (threads[i].next_step - threads[i - i % BGME_WARP].next_step !=
                BGME_TASK_OF_THREAD(shape, (uint32_t)i))
                now.fault = "the threads of a warp reach a barrier at different steps";
    }
    add_within_warps(shape, threads, n_threads);
    for (int i = 0; i < n_threads; i++)
        end_block_thread(launch, first_lane, (uint32_t)i, &threads[i]);
    free(shared);
    free(threads);
    free(now.of_piece);
    return now.fault;
}
