#include "preset/phrase.h"

#include "base/units.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { EXCERPT_SIZE = 60 };
static const char ellipsis[] = "...";

/* The nearest place at or before `index` that splits no UTF-8 character. */
static size_t character_start(const char *text, size_t index)
{
    while (index > 0 && ((unsigned char)text[index] & 0xc0) == 0x80) {
        index--;
    }
    return index;
}

void bs_phrase_add(Phrase *phrase, const char *format, ...)
{
    if (phrase->cut) {
        return;
    }
    const size_t room = BS_PHRASE_SIZE - phrase->length;
    va_list arguments;
    va_start(arguments, format);
    const int added = vsnprintf(phrase->text + phrase->length, room, format, arguments);
    va_end(arguments);
    if ((size_t)added < room) {
        phrase->length += (size_t)added;
        return;
    }
    const size_t kept = character_start(phrase->text, BS_PHRASE_SIZE - sizeof ellipsis);
    memcpy(phrase->text + kept, ellipsis, sizeof ellipsis);
    phrase->length = strlen(phrase->text);
    phrase->cut = true;
}

void bs_phrase_separate(Phrase *phrase, const char *separator)
{
    if (phrase->length > 0) {
        bs_phrase_add(phrase, "%s", separator);
    }
}

void bs_phrase_add_number(Phrase *phrase, double value)
{
    char digits[BS_NUMBER_TEXT_SIZE];
    bs_phrase_add(phrase, "%s", bs_units_format(value, digits));
}

void bs_phrase_add_excerpt(Phrase *phrase, const char *text)
{
    const size_t length = character_start(text, strnlen(text, EXCERPT_SIZE));
    bs_phrase_add(phrase, "%.*s%s", (int)length, text, text[length] ? ellipsis : "");
}
