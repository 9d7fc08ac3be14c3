/* Spells out the labels of a process, such as p and j. */
#ifndef BGME_INPUT_FLAVOURS_H
#define BGME_INPUT_FLAVOURS_H

#include "lib/core/input/subprocess.h"
#include "lib/core/model/theory.h"

enum { BGME_MAX_FLAVOUR_CHOICES = 200000 };

typedef struct bgme_flavours {
    int pdg[BGME_MAX_LEGS];
    bool both_beam_orders; /* The pattern also has it with the beams exchanged. */
    int n_fermions, serial;
} bgme_flavours;

typedef struct bgme_flavour_list {
    BGME_ARRAY(bgme_flavours) choices;
} bgme_flavour_list;

/* Lists each choice of flavours that the theory's conserved numbers allow. Legs with the same label
 * on one side are not told apart. Those with the fewest fermions come first. Free the choices
 * whatever the status. */
bgme_status bgme_list_flavours(const bgme_pattern *pattern, const bgme_theory *theory,
                               bgme_flavour_list *list);

#endif
