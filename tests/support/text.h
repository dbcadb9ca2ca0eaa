/* Assertions on text that show the text when they fail. */
#ifndef BS_TESTS_SUPPORT_TEXT_H
#define BS_TESTS_SUPPORT_TEXT_H

#include <check.h>
#include <string.h>

/* `text` is evaluated once. */
#define ASSERT_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const char *whole_text = (text);                                                           \
        ck_assert_msg(strstr(whole_text, part), "\"%s\" is not in \"%.2000s\"", part, whole_text); \
    } while (0)

static inline void assert_fits_80_columns(const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        ck_assert_msg(length <= 80, "too wide: %.*s", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

#endif
