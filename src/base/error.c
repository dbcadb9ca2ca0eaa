#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

BS_PRINTF(2, 0) static void format_line(char *line, const char *format, va_list arguments)
{
    vsnprintf(line, BS_MESSAGE_SIZE, format, arguments);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f') {
            *c = ' ';
        }
    }
}

void bs_error_set(Error *error, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_line(error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void bs_error_prefix(Error *error, const char *format, ...)
{
    char prefix[BS_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(prefix, format, arguments);
    va_end(arguments);
    const Error cause = *error;
    bs_error_set(error, cause.status, "%s%s", prefix, cause.message);
}

void bs_warn(Warnings *warnings, const char *format, ...)
{
    if (warnings->count == BS_MAX_WARNINGS) {
        return;
    }
    char *line = warnings->messages[warnings->count];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->messages[i], line) == 0) {
            return;
        }
    }
    warnings->count++;
}

/* Whether the letters of `text` end with all those of `ending`. */
static bool ends_alike(const char *text, const char *ending)
{
    const char *a = text + strlen(text);
    for (const char *b = ending + strlen(ending); b > ending; b--) {
        if (!isalpha((unsigned char)b[-1])) {
            continue;
        }
        while (a > text && !isalpha((unsigned char)a[-1])) {
            a--;
        }
        if (a == text || *--a != b[-1]) {
            return false;
        }
    }
    return true;
}

void bs_warn_of_new(Warnings *warnings, const Warnings *more, const char *prefix)
{
    for (size_t m = 0; m < more->count; m++) {
        bool known = false;
        for (size_t w = 0; w < warnings->count; w++) {
            known = known || ends_alike(warnings->messages[w], more->messages[m]);
        }
        if (!known) {
            bs_warn(warnings, "%s%s", prefix, more->messages[m]);
        }
    }
}
