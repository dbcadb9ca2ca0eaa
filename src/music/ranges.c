#include "music/ranges.h"

#include "base/spelling.h"

#include <ctype.h>
#include <stdlib.h>

/* Takes a number and the spaces round it. Returns 0 if there is none. */
static size_t take_number(const char **text)
{
    const char *start = bs_spelling_skip_spaces(*text);
    if (!isdigit((unsigned char)*start)) {
        return 0;
    }
    char *end = NULL;
    const size_t number = strtoul(start, &end, 10);
    *text = bs_spelling_skip_spaces(end);
    return number;
}

bool bs_ranges_parse(const char *text, size_t most, bool *set)
{
    do {
        const size_t first = take_number(&text);
        const bool is_range = bs_spelling_take(&text, "-") || bs_spelling_take(&text, "–");
        const size_t last = is_range ? take_number(&text) : first;
        if (first < 1 || last < first || last > most) {
            return false;
        }
        for (size_t number = first; set && number <= last; number++) {
            set[number - 1] = true;
        }
    } while (bs_spelling_take(&text, ","));
    return !*text;
}

const char *bs_ranges_text(const bool *set, size_t size, RangeFormat format, Arena *arena)
{
    const char *text = "";
    for (size_t i = 0, ranges = 0; i < size; i++) {
        if (set[i] && (i == 0 || !set[i - 1])) {
            if (format.most_ranges > 0 && ++ranges > format.most_ranges) {
                return bs_arena_print(arena, "%s%s...", text, format.separator);
            }
            text = bs_arena_print(arena, "%s%s%zu", text, *text ? format.separator : "",
                                  format.first + i);
        } else if (set[i] && (i + 1 == size || !set[i + 1])) {
            text = bs_arena_print(arena, "%s-%zu", text, format.first + i);
        }
    }
    return text;
}
