/* Reads the tables of tests/reference. It needs no test framework. */
#ifndef TESTS_SUPPORT_TABLE_H
#define TESTS_SUPPORT_TABLE_H

#include <bgme/bgme.h>
#include <stdbool.h>

enum { TABLE_MAX_EVENTS = 8, TABLE_MAX_COLUMNS = 64 };

typedef struct reference_table {
    char process[128];
    char options[512]; /* From the `set` and `model` lines. */
    double diagrams;   /* 0 if the file does not say. */
    int n_legs, n_events, n_columns;
    int8_t helicities[TABLE_MAX_COLUMNS][BGME_MAX_LEGS];  /* By column, if the file lists them. */
    double momenta[TABLE_MAX_EVENTS * BGME_MAX_LEGS * 4]; /* [n_events][n_legs][4] */
    double values[TABLE_MAX_COLUMNS][TABLE_MAX_EVENTS];
} reference_table;

const char *reference_folder(void);

/* Reads table number `index` of tests/reference ("") or of a folder in it ("helicity"), in
 * alphabetical order. Returns false after the last one; aborts if there is none, or a bad one. */
bool reference_table_read(const char *folder, size_t index, reference_table *table);

#endif
