/* Lists of text, such as files' names. */
#ifndef BS_BASE_TEXTS_H
#define BS_BASE_TEXTS_H

#include "base/param.h"

static inline const char *bs_text_at(List texts, size_t index)
{
    return ((const char *const *)texts.items)[index];
}

/* Appends to a list that started as {0} and has only grown by this function. `text` is borrowed.
 * On failure the arena is marked. */
static inline void bs_texts_add(List *texts, const char *text, Arena *arena)
{
    const size_t count = texts->count;
    const bool full = (count & (count - 1)) == 0; /* The room doubles at each power of two. */
    void *items = full ? bs_arena_copy(arena, texts->items, count, count ? count : 1, sizeof text)
                       : texts->items;
    if (items) {
        ((const char **)items)[count] = text;
        *texts = (List){items, count + 1};
    }
}

#endif
