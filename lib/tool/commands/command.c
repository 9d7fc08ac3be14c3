#include "lib/tool/commands/command.h"

#include "lib/tool/support/number.h"
#include "lib/tool/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct flag help_flag = {.name = "help", .letter = 'h', .help = "show this help"};

void usage_error(const struct arguments *arguments, const char *format, ...)
{
    struct text message = {0};
    va_list values;
    va_start(values, format);
    text_vprintf(&message, format, values);
    va_end(values);
    report_error("%s; see 'bgme %s --help'", text_string(&message), arguments->command->name);
    text_free(&message);
    exit(STATUS_USAGE);
}

static void print_flag(const struct flag *flag)
{
    enum { HELP_COLUMN = 25 };
    int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("  ");
    width += printf("--%s %s", flag->name, flag->value ? flag->value : "");
    printf("%*s", HELP_COLUMN - width, "");
    for (const char *c = flag->help; *c; c++) {
        putchar(*c);
        if (*c == '\n') printf("%*s", HELP_COLUMN, "");
    }
    putchar('\n');
}

static void print_help(const struct command *command)
{
    printf("Usage: bgme %s %s\n\n%s\nFlags:\n", command->name, command->synopsis,
           command->description);
    for (const struct flag *flag = command->flags; flag->name; flag++) print_flag(flag);
    print_flag(&help_flag);
}

/* "-" and processes such as "-11 11 -> 13 -13" are operands. */
static bool looks_like_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

/* Unlike getopt_long(), this takes no abbreviations, which each new flag could break. */
static bool names_flag(struct span word, const struct flag *flag)
{
    if (word.start[1] != '-') return word.length == 2 && word.start[1] == flag->letter;
    return span_is((struct span){word.start + 2, word.length - 2}, flag->name);
}

static const struct flag *find_flag(const struct arguments *arguments, struct span word)
{
    if (names_flag(word, &help_flag)) return &help_flag;
    for (const struct flag *flag = arguments->command->flags; flag->name; flag++)
        if (names_flag(word, flag)) return flag;
    usage_error(arguments, "unknown flag '%.*s'", (int)word.length, word.start);
}

/* Returns how many words the flag takes up. */
static int add_flag(struct arguments *arguments, const char *word, const char *next_word)
{
    const char *equals = strchr(word, '=');
    const struct flag *flag = find_flag(arguments, (struct span){word, strcspn(word, "=")});
    const char *value = !flag->value ? "" : equals ? equals + 1 : next_word;
    if (equals && !flag->value) usage_error(arguments, "--%s takes no value", flag->name);
    if (!value) usage_error(arguments, "--%s needs a value", flag->name);
    if (!flag->repeats && flag_text(arguments, flag->name))
        usage_error(arguments, "--%s is given twice", flag->name);
    if (arguments->n_given == MAX_GIVEN_FLAGS)
        usage_error(arguments, "more than %d flags", MAX_GIVEN_FLAGS);
    arguments->given[arguments->n_given].flag = flag;
    arguments->given[arguments->n_given++].value = value;
    return flag->value && !equals ? 2 : 1;
}

enum exit_status run_command(const struct command *command, int n_words, char **words)
{
    struct arguments arguments = {.command = command};
    bool flags_ended = false;
    for (int i = 0; i < n_words;) {
        if (!flags_ended && strcmp(words[i], "--") == 0) {
            flags_ended = true;
            i++;
        } else if (!flags_ended && looks_like_flag(words[i])) {
            i += add_flag(&arguments, words[i], i + 1 < n_words ? words[i + 1] : NULL);
        } else if (arguments.operand) {
            usage_error(&arguments, "unexpected argument '%s' (a value with spaces needs quotes)",
                        words[i]);
        } else {
            arguments.operand = words[i++];
        }
    }
    if (!flag_text(&arguments, help_flag.name)) return command->run(&arguments);
    print_help(command);
    return STATUS_OK;
}

const char *flag_text_at(const struct arguments *arguments, const char *name, int index)
{
    for (int i = 0; i < arguments->n_given; i++)
        if (strcmp(arguments->given[i].flag->name, name) == 0 && index-- == 0)
            return arguments->given[i].value;
    return NULL;
}

const char *flag_text(const struct arguments *arguments, const char *name)
{
    return flag_text_at(arguments, name, 0);
}

int flag_count(const struct arguments *arguments, const char *name)
{
    int count = 0;
    for (int i = 0; i < arguments->n_given; i++)
        count += strcmp(arguments->given[i].flag->name, name) == 0;
    return count;
}

double flag_number(const struct arguments *arguments, const char *name, double fallback)
{
    const char *text = flag_text(arguments, name);
    if (!text) return fallback;
    double value;
    if (!parse_number(span_of(text), '.', &value) || !isfinite(value) || value < 0)
        usage_error(arguments, "--%s needs a number that is not negative, not '%s'", name, text);
    return value;
}

uint64_t flag_integer(const struct arguments *arguments, const char *name, uint64_t lowest,
                      uint64_t highest, uint64_t fallback)
{
    const char *text = flag_text(arguments, name);
    if (!text) return fallback;
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || value < lowest || value > highest)
        usage_error(arguments,
                    "--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                    lowest, highest, text);
    return value;
}

const char *process_argument(const struct arguments *arguments)
{
    const char *process = flag_text(arguments, "process");
    if (process && arguments->operand)
        usage_error(arguments, "unexpected argument '%s' after --process '%s'", arguments->operand,
                    process);
    if (!process && !arguments->operand)
        usage_error(arguments, "name a process, such as \"g g > t t~ g\"");
    return process ? process : arguments->operand;
}
