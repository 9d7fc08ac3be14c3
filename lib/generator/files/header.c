#include "lib/generator/files/header.h"

#include "lib/generator/process/core.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_ascii(FILE *file, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c > '~')
            fprintf(file, "%%%02X", *c);
        else
            fputc(*c < ' ' ? ' ' : *c, file);
}

/* A width of zero is for the matrix element alone. In the card, it would stop Pythia from decaying
 * the particle. So a line such as "DECAY 6 0 # WT" becomes the parameter WT=0. */
static void split_card(char *whole, FILE *card, FILE *parameters)
{
    static const char zero[] = " 0 # ";
    for (const char *line; whole && *(line = strsep(&whole, "\n"));)
        if (strncmp(line, "DECAY", strlen("DECAY")) == 0 && strstr(line, zero))
            fprintf(parameters, "%s=0 ", strstr(line, zero) + strlen(zero));
        else
            fprintf(card, "%s\n", line);
}

static void write_texts(const bgme_generator *g, char *card, FILE *const *files)
{
    write_ascii(files[BGME_HEADER_PROCESS], bgme_process_name(g->integrand.subprocesses.group));
    write_ascii(files[BGME_HEADER_SETTINGS], g->settings);
    write_ascii(files[BGME_HEADER_OPTIONS], g->options);
    split_card(card, files[BGME_HEADER_CARD], files[BGME_HEADER_PARAMETERS]);
    const double cabibbo = bgme_core_parameter(g->integrand.subprocesses.group, "cabi");
    if (cabibbo > 0 || cabibbo < 0) fprintf(files[BGME_HEADER_PARAMETERS], "cabi=%.17g", cabibbo);
}

bgme_status bgme_header_fill(const bgme_generator *g, bgme_header *header)
{
    *header = (bgme_header){0};
    char *card = NULL;
    const bgme_status status =
        bgme_core(bgme_process_emit(g->integrand.subprocesses.group, "language=slha", &card));
    if (status != BGME_OK) return status;
    FILE *files[BGME_HEADER_TEXTS];
    size_t sizes[BGME_HEADER_TEXTS];
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    bool ok = plain;
    for (int i = 0; i < BGME_HEADER_TEXTS; i++)
        ok &= (files[i] = open_memstream(&header->text[i], &sizes[i])) != NULL;
    if (ok) {
        const locale_t hosts = uselocale(plain);
        write_texts(g, card, files);
        uselocale(hosts);
    }
    for (int i = 0; i < BGME_HEADER_TEXTS; i++)
        ok &= files[i] && fclose(files[i]) == 0 && header->text[i];
    if (plain) freelocale(plain);
    bgme_text_destroy(card);
    return ok ? BGME_OK : BGME_NO_MEMORY();
}

void bgme_header_free(bgme_header *header)
{
    for (int i = 0; i < BGME_HEADER_TEXTS; i++) free(header->text[i]);
}
