/* Text as people type it: any letter case, and spaces of every width. */
#ifndef BS_BASE_SPELLING_H
#define BS_BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Moves `text` past `prefix` if it starts with it. */
bool bs_spelling_take(const char **text, const char *prefix);

/* Past any white space, including the no-break, thin and zero-width spaces of pasted UTF-8. */
const char *bs_spelling_skip_spaces(const char *text);

/* Whether `typed` is `name`, apart from letter case and spaces at either end. */
bool bs_spelling_matches(const char *typed, const char *name);

/* How many characters the first `size` bytes of UTF-8 `text` hold. */
size_t bs_spelling_width(const char *text, size_t size);

#endif
