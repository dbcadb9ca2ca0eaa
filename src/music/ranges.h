/* Sets of numbers, such as channels, written as lists of ranges: "1,3-5". */
#ifndef BS_MUSIC_RANGES_H
#define BS_MUSIC_RANGES_H

#include "base/arena.h"

/* Whether the text is a list of numbers and rising ranges from 1 to `most`. It marks each number n
 * as `set[n - 1]`, unless `set` is NULL. */
bool bs_ranges_parse(const char *text, size_t most, bool *set);

typedef struct {
    size_t first;          /* the number that `set[0]` stands for */
    const char *separator; /* between two ranges */
    size_t most_ranges;    /* after which the list ends in "..."; 0 for no limit */
} RangeFormat;

/* The list of a set's members, which is "" if it has none. */
const char *bs_ranges_text(const bool *set, size_t size, RangeFormat format, Arena *arena);

#endif
