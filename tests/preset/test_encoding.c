#include "preset/encoding.h"

#include "base/arena.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <stdlib.h>

typedef struct {
    const char *bytes;
    size_t size;
    const char *text;
} Sample;

#define BYTES(literal) (literal), sizeof(literal) - 1

static const Sample texts[] = {
    {BYTES(""), ""},
    {BYTES("{é€𝄞"), "{é€𝄞"},
    {BYTES("\xef\xbb\xbf{é€𝄞"), "{é€𝄞"},
    {BYTES("{\0\xe9\0\xac\x20\x34\xd8\x1e\xdd"), "{é€𝄞"},
    {BYTES("\xff\xfe{\0\xe9\0\xac\x20\x34\xd8\x1e\xdd"), "{é€𝄞"},
    {BYTES("\0{\0\xe9\x20\xac\xd8\x34\xdd\x1e"), "{é€𝄞"},
    {BYTES("\xfe\xff\0{\0\xe9\x20\xac\xd8\x34\xdd\x1e"), "{é€𝄞"},
    {BYTES("{\xe9\x80\xb5\x93"), "{é€µ“"},
    {BYTES("\x80\x80\x80"), "€€€"},
    {BYTES("\xc0\xa2"), "À¢"}, /* an overlong form is not UTF-8 */
};

START_TEST(every_encoding_gives_utf8)
{
    Error error;
    char *text = bs_encoding_decode(texts[_i].bytes, texts[_i].size, &error);
    ck_assert_pstr_eq(text, texts[_i].text);
    free(text);
}
END_TEST

static const Sample damaged[] = {
    {BYTES("RIFF\0\0\0\0"), "binary"},
    {BYTES("\xff\xfe{\0}"), "damaged"},
    {BYTES("{\0\x34\xd8}\0"), "damaged"},
    {BYTES("\xff\xfe\0\0{\0\0\0"), "UTF-8 or UTF-16"},
};

START_TEST(what_is_not_text_is_refused)
{
    Error error;
    ck_assert_ptr_null(bs_encoding_decode(damaged[_i].bytes, damaged[_i].size, &error));
    ASSERT_CONTAINS(error.message, damaged[_i].text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_encoding_gives_utf8, 0, BS_COUNT_OF(texts));
    tcase_add_loop_test(tests, what_is_not_text_is_refused, 0, BS_COUNT_OF(damaged));
}
