/* Prints one indented JSON document to standard output. */
#ifndef TOOL_JSON_H
#define TOOL_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* Start from {0}. Every `key` is NULL at the top and inside an array. */
struct json {
    int depth;
    bool needs_comma;
};

/* `bracket` is one of {, [ and then }, ]. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_string(struct json *json, const char *key, const char *value);

/* Prints null for what is not finite. */
void json_number(struct json *json, const char *key, double value);

void json_integer(struct json *json, const char *key, uint64_t value);

/* Prints text that is JSON already. */
void json_literal(struct json *json, const char *key, const char *value);

#endif
