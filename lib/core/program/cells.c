#include "lib/core/program/cells.h"

#include <stdlib.h>

uint32_t bgme_cells_extend(bgme_cells *cells, size_t count)
{
    cells->count += count;
    return (uint32_t)(cells->count - count);
}

static uint32_t allocate(bgme_cells *cells, size_t n_cells)
{
    for (size_t i = 0; i < cells->free_lists.count; i++) {
        bgme_free_list *list = &cells->free_lists.items[i];
        if (list->n_cells == n_cells && list->blocks.count)
            return list->blocks.items[--list->blocks.count];
    }
    return bgme_cells_extend(cells, n_cells);
}

bgme_place bgme_cells_take(bgme_cells *cells, bgme_lowering *lowering, bgme_node_id node)
{
    bgme_place place = bgme_lowering_place(lowering, node);
    place.at = lowering->at[node] = allocate(cells, bgme_lowering_cells(lowering, place));
    return place;
}

void bgme_cells_free(bgme_cells *cells, bgme_lowering *lowering, bgme_node_id node)
{
    bgme_budget *budget = &lowering->plan->budget;
    const bgme_place place = bgme_lowering_place(lowering, node);
    const uint32_t n_cells = bgme_lowering_cells(lowering, place);
    lowering->at[node] = 0;
    if (cells->freed) {
        BGME_PUSH(budget, cells->freed->blocks,
                  (bgme_freed_block){lowering->ops.count, place.at, n_cells});
        return;
    }
    size_t i = 0;
    while (i < cells->free_lists.count && cells->free_lists.items[i].n_cells != n_cells) i++;
    if (i == cells->free_lists.count)
        BGME_PUSH(budget, cells->free_lists, (bgme_free_list){.n_cells = n_cells});
    if (i < cells->free_lists.count) BGME_PUSH(budget, cells->free_lists.items[i].blocks, place.at);
}

void bgme_cells_release(bgme_cells *cells)
{
    for (size_t i = 0; i < cells->free_lists.count; i++)
        free(cells->free_lists.items[i].blocks.items);
    free(cells->free_lists.items);
}
