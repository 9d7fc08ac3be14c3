/* What a block has to compute for one lane of a plan, before anything has a phase or a slot. */
#ifndef BGME_BLOCK_WORK_H
#define BGME_BLOCK_WORK_H

#include "lib/core/block/slots.h"
#include "lib/core/format/block.h"

typedef struct bgme_op_range {
    uint32_t first, end;
} bgme_op_range;

typedef struct bgme_work_node {
    uint32_t n_slots; /* 0 if it is not stored: an amplitude, or a node that nothing uses. */
    int n_bits;
    bool is_input;     /* It is a result of the prologue. */
    bool is_leaf;      /* Only final contractions use it. */
    bgme_op_range ops; /* Once the work is lowered. */
} bgme_work_node;

/* One term of one amplitude. */
typedef struct bgme_work_term {
    uint32_t term;
    uint32_t sector, row;
    bgme_node_id amputated;
    uint64_t likeness; /* Equal for terms that differ only by a relabelling of gluons. */
    bgme_op_range ops;
} bgme_work_term;

/* The state that starts at a cell. */
typedef struct bgme_work_cell {
    bgme_node_id node;
    uint16_t number, slot; /* The slot is counted from the node's first. */
} bgme_work_cell;

typedef struct bgme_work {
    bgme_plan *plan;
    /* Here every node has cells of its own, those of the prologue first. So a cell names a state.
     */
    bgme_lowering lowering;
    bgme_work_node *nodes;
    /* By sector, then by likeness, then by amputated current. */
    BGME_ARRAY(bgme_work_term) terms;
    /* A row's amplitudes. The lowest `packed_bits` of an amplitude's number choose within a slot.
     */
    bgme_states row;
    int packed_bits;
    uint32_t row_slots;

    /* The rest is filled in by bgme_work_lower(). */
    bgme_work_cell *cells;
    uint16_t *amplitude_numbers; /* By cell of a row. */
    uint32_t *terms_by_row;      /* Indices of the terms, by sector, row and index. */
    uint32_t n_prologue_ops, n_prologue_maps, n_prologue_cells;
    bgme_cost prologue_cost;
} bgme_work;

/* Both report through the plan's budget. Lowering takes longer, and needs nodes that fit a block.
 */
void bgme_work_init(bgme_work *work, bgme_plan *plan, int spread);
void bgme_work_lower(bgme_work *work);
void bgme_work_release(bgme_work *work);

#endif
