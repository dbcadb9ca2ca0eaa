/* A short text built piece by piece, for messages and help. */
#ifndef BS_PRESET_PHRASE_H
#define BS_PRESET_PHRASE_H

#include "base/error.h"

enum { BS_PHRASE_SIZE = 768 };

/* Starts as {0}. What does not fit is cut, and ends in "...". */
typedef struct {
    size_t length;
    bool cut;
    char text[BS_PHRASE_SIZE];
} Phrase;

void bs_phrase_add(Phrase *phrase, const char *format, ...) BS_PRINTF(2, 3);

/* Adds `separator` unless the phrase is empty. */
void bs_phrase_separate(Phrase *phrase, const char *separator);

/* Adds a number in its shortest form. */
void bs_phrase_add_number(Phrase *phrase, double value);

/* Adds the start of a user's text, which may be of any length. */
void bs_phrase_add_excerpt(Phrase *phrase, const char *text);

#endif
