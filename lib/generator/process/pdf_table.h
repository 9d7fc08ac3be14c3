/* Copies a PDF into a table, which any thread or GPU can read. */
#ifndef BGME_GENERATOR_PDF_TABLE_H
#define BGME_GENERATOR_PDF_TABLE_H

#include "lib/generator/process/pdf.h"

/* Free the table even if this fails. */
bgme_status bgme_pdf_table_fill(bgme_pdf *pdf, bgme_pdf_table *table);
void bgme_pdf_table_free(bgme_pdf_table *table);

size_t bgme_pdf_table_doubles(const bgme_pdf_table *table);
size_t bgme_pdf_table_floats(const bgme_pdf_table *table);

#endif
