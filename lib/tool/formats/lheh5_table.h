/* The tables of an LHEH5 file, for the reader and the copier. */
#ifndef TOOL_LHEH5_TABLE_H
#define TOOL_LHEH5_TABLE_H

#include "lib/tool/support/text.h"

#include <hdf5.h>

/* Every reader goes by these places, whatever the columns are called. Weights follow. */
enum { PID, N_PARTICLES, START, TRIALS, SCALE, FSCALE, RSCALE, AQED, AQCD, NOMINAL };

/* A dataset of numbers; a list counts as one row. */
struct h5_table {
    hid_t dataset;
    hsize_t n_rows, n_columns;
};

struct h5_names {
    size_t count;
    struct text *items;
};

/* HDF5 must neither print nor, at exit, touch a file that it failed to write. */
void h5_keep_quiet(void);

/* False if it is missing, or has fewer columns. */
bool h5_table_open(struct h5_table *table, hid_t file, const char *name, hsize_t least_columns);

bool h5_table_read(const struct h5_table *table, hsize_t first, hsize_t count, double *rows);
bool h5_table_write(const struct h5_table *table, hsize_t first, hsize_t count, const double *rows);

/* The strings in an attribute; none if it cannot be read. This closes the attribute. */
struct h5_names h5_names_of(hid_t attribute);

/* One for each column of the events. */
struct h5_names h5_event_columns(const struct h5_table *events);

void h5_names_free(struct h5_names *names);

#endif
