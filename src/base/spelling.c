#include "base/spelling.h"

#include "base/arena.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool bs_spelling_take(const char **text, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0) {
        return false;
    }
    *text += length;
    return true;
}

static bool take_space(const char **text)
{
    static const char *const wide[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                                       "\u200a", "\u200b", "\u202f", "\u3000", "\ufeff"};
    const unsigned char first = (unsigned char)**text;
    if (first < 0x80) {
        const bool space = isspace(first);
        *text += space;
        return space;
    }
    for (size_t i = 0; i < BS_COUNT_OF(wide); i++) {
        if (bs_spelling_take(text, wide[i])) {
            return true;
        }
    }
    return false;
}

const char *bs_spelling_skip_spaces(const char *text)
{
    while (take_space(&text)) {
    }
    return text;
}

bool bs_spelling_matches(const char *typed, const char *name)
{
    const char *start = bs_spelling_skip_spaces(typed);
    const size_t length = strlen(name);
    return strncasecmp(start, name, length) == 0 && !*bs_spelling_skip_spaces(start + length);
}

size_t bs_spelling_width(const char *text, size_t size)
{
    size_t width = 0;
    for (size_t i = 0; i < size; i++) {
        width += ((unsigned char)text[i] & 0xc0) != 0x80;
    }
    return width;
}
