#include "preset/encoding.h"

#include "base/infile.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    AFTER_SURROGATES = 0xe000,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10ffff,
    REPLACEMENT = 0xfffd,
    MOST_GROWTH = 3, /* bytes of UTF-8 for one byte of any source */
};

typedef struct {
    const uint8_t *at, *end;
} Bytes;

/* Moves past one character and returns it, or -1 if the bytes are malformed. */
typedef int32_t Decoder(Bytes *bytes);

static bool is_surrogate(int32_t code)
{
    return code >= HIGH_SURROGATES && code < AFTER_SURROGATES;
}

static int32_t take_utf8(Bytes *bytes)
{
    static const int32_t smallest[] = {0, 0x80, 0x800, FIRST_PAIRED};
    const int32_t lead = *bytes->at++;
    if (lead < 0x80) {
        return lead;
    }
    const int trailing = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
    if (trailing == 0 || lead >= 0xf8) {
        return -1;
    }
    int32_t code = lead & (0x3f >> trailing);
    for (int i = 0; i < trailing; i++) {
        if (bytes->at == bytes->end || (*bytes->at & 0xc0) != 0x80) {
            return -1;
        }
        code = code << 6 | (*bytes->at++ & 0x3f);
    }
    return code < smallest[trailing] || code > LAST_CHARACTER || is_surrogate(code) ? -1 : code;
}

static int32_t take_windows_1252(Bytes *bytes)
{
    /* Only 0x80 to 0x9f differ from Unicode's first 256 characters. */
    static const uint16_t differing[32] = {
        0x20ac, 0,      0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017d, 0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0,      0x017e, 0x0178};
    const int32_t byte = *bytes->at++;
    if (byte < 0x80 || byte >= 0xa0) {
        return byte;
    }
    return differing[byte - 0x80] ? differing[byte - 0x80] : REPLACEMENT;
}

static int32_t take_unit(Bytes *bytes, bool big_endian)
{
    if (bytes->end - bytes->at < 2) {
        return -1;
    }
    const int32_t unit = bytes->at[!big_endian] << 8 | bytes->at[big_endian];
    bytes->at += 2;
    return unit;
}

static int32_t take_utf16(Bytes *bytes, bool big_endian)
{
    const int32_t high = take_unit(bytes, big_endian);
    if (!is_surrogate(high)) {
        return high;
    }
    const int32_t low = take_unit(bytes, big_endian);
    if (high >= LOW_SURROGATES || low < LOW_SURROGATES || low >= AFTER_SURROGATES) {
        return -1;
    }
    return FIRST_PAIRED + ((high - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
}

static int32_t take_utf16_little(Bytes *bytes)
{
    return take_utf16(bytes, false);
}

static int32_t take_utf16_big(Bytes *bytes)
{
    return take_utf16(bytes, true);
}

static char *put_utf8(char *out, int32_t code)
{
    static const int32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= FIRST_PAIRED);
    *out++ = (char)(leads[trailing] | code >> 6 * trailing);
    for (int i = trailing - 1; i >= 0; i--) {
        *out++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    }
    return out;
}

/* False if the bytes are malformed or hold a NUL, which no text does. */
static bool transcode(Bytes bytes, Decoder *take, char *text)
{
    char *out = text;
    while (bytes.at < bytes.end) {
        const int32_t code = take(&bytes);
        if (code <= 0) {
            return false;
        }
        if (code != BYTE_ORDER_MARK || out > text) {
            out = put_utf8(out, code);
        }
    }
    *out = '\0';
    return true;
}

static bool decode(const uint8_t *start, size_t size, char *text)
{
    Bytes bytes = {start, start + size};
    /* JSON starts with an ASCII character, so without a mark UTF-16 shows by its zero byte. */
    if (size >= 2 && (start[1] == 0 || memcmp(start, "\xff\xfe", 2) == 0)) {
        return transcode(bytes, take_utf16_little, text);
    }
    if (size >= 2 && (start[0] == 0 || memcmp(start, "\xfe\xff", 2) == 0)) {
        return transcode(bytes, take_utf16_big, text);
    }
    if (size >= 3 && memcmp(start, "\xef\xbb\xbf", 3) == 0) {
        bytes.at += 3;
    }
    return transcode(bytes, take_utf8, text) || transcode(bytes, take_windows_1252, text);
}

char *bs_encoding_decode(const char *bytes, size_t size, Error *error)
{
    char *text = malloc(MOST_GROWTH * size + 1);
    if (!text) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    if (!decode((const uint8_t *)(size > 0 ? bytes : ""), size, text)) {
        free(text);
        bs_error_set(error, BS_BAD_INPUT,
                     "the file is binary or damaged; expected JSON text in UTF-8 or UTF-16");
        return NULL;
    }
    char *fitted = realloc(text, strlen(text) + 1);
    return fitted ? fitted : text;
}

char *bs_encoding_read(const char *path, const char *kind, Error *error)
{
    Contents contents;
    char *text = bs_infile_read(path, kind, &contents, error)
                     ? bs_encoding_decode(contents.bytes, contents.size, error)
                     : NULL;
    free(contents.bytes);
    return text;
}
