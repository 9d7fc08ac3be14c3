/* The list behind bgme_process_fact(). */
#ifndef BGME_SUPPORT_FACTS_H
#define BGME_SUPPORT_FACTS_H

#include <stdio.h>
#include <string.h>

enum { BGME_MAX_FACTS = 48 };

typedef struct bgme_facts {
    int count;
    struct {
        char name[32], value[96];
    } items[BGME_MAX_FACTS];
} bgme_facts;

static inline void bgme_facts_copy(char *to, size_t size, const char *from)
{
    const size_t length = strlen(from) < size ? strlen(from) : size - 1;
    memcpy(to, from, length);
    to[length] = '\0';
}

static inline void bgme_facts_add_word(bgme_facts *facts, const char *name, const char *word)
{
    if (facts->count == BGME_MAX_FACTS) return;
    bgme_facts_copy(facts->items[facts->count].name, sizeof facts->items->name, name);
    bgme_facts_copy(facts->items[facts->count].value, sizeof facts->items->value, word);
    facts->count++;
}

static inline void bgme_facts_add_count(bgme_facts *facts, const char *name, double count)
{
    char digits[sizeof facts->items->value];
    if (count >= 0 && count < 0x1p63) /* Far quicker, which a small plan notices. */
        snprintf(digits, sizeof digits, "%llu", (unsigned long long)(count + 0.5));
    else
        snprintf(digits, sizeof digits, "%.0f", count);
    bgme_facts_add_word(facts, name, digits);
}

#endif
