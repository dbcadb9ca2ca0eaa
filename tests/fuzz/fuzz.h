/* What every fuzz target is, and what each holds a reader to. */
#ifndef BS_TESTS_FUZZ_FUZZ_H
#define BS_TESTS_FUZZ_FUZZ_H

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "It does not hold that %s.\n", what);
        abort();
    }
}

/* Passes `ok` on. A refusal must blame the input, in one line. */
static inline bool accepted(bool ok, const Error *error)
{
    require(ok || error->status == BS_BAD_INPUT, "a refusal is for bad input");
    require(ok || (*error->message && !strpbrk(error->message, "\r\n")), "its message is one line");
    return ok;
}

static inline char *text_of(const uint8_t *data, size_t size, Arena *arena)
{
    char *text = bs_arena_copy(arena, data, size, 1, 1);
    require(text != NULL, "there is memory");
    return text;
}

#endif
