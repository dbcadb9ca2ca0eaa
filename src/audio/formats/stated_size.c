#include "audio/formats/stated_size.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

/* Some programs count a WAV file's header into the size of its data. */
enum { EXCUSED_BYTES = 44 };

/* Where the audio is said to lie, in bytes. The size is 0 if none is stated. */
typedef struct {
    int64_t start, size;
} Extent;

/* A format made of chunks, each a name, a size and that many bytes. */
typedef struct {
    const char *magic, *audio; /* how the file starts, and the name of the chunk with the audio */
    int64_t first;             /* where the chunks start */
    int64_t name_bytes, size_bytes, alignment;
    bool big_endian;
    bool size_counts_header;
} Chunking;

static const Chunking chunkings[] = {
    {"RIFF", "data", 12, 4, 4, 2, .big_endian = false},
    {"RIFX", "data", 12, 4, 4, 2, .big_endian = true},
    {"RF64", "data", 12, 4, 4, 2, .big_endian = false},
    {"riff", "data", 40, 16, 8, 8, .size_counts_header = true},
    {"FORM", "SSND", 12, 4, 4, 2, .big_endian = true},
    {"FORM", "BODY", 12, 4, 4, 2, .big_endian = true},
    {"caff", "data", 8, 4, 8, 1, .big_endian = true},
};

/* A program that writes to a pipe cannot know the size, and states about the most that fits: from
 * 0x7F000000 up, less a part of a frame, in 32 bits. That comes back as 0. */
static int64_t size_at(FileView file, int64_t position, int64_t bytes, bool big_endian)
{
    const uint64_t size = bs_view_number(file, position, (size_t)bytes, big_endian);
    return size < (bytes == 4 ? 0x7E000000 : UINT64_C(1) << 56U) ? (int64_t)size : 0;
}

static Extent find_chunk(FileView file, const Chunking *format)
{
    const int64_t header = format->name_bytes + format->size_bytes;
    int64_t long_size = 0; /* RF64 keeps it in a chunk of its own. */
    for (int64_t at = file.position + format->first; at + header <= file.length;) {
        int64_t size =
            size_at(file, at + format->name_bytes, format->size_bytes, format->big_endian);
        size -= format->size_counts_header && size >= header ? header : 0;
        if (bs_view_has(file, at, format->audio)) {
            return (Extent){at + header, size > 0 ? size : long_size};
        }
        if (bs_view_has(file, at, "ds64")) {
            long_size = size_at(file, at + header + 8, 8, false);
        }
        if (bs_view_number(file, at, 4, true) == 0) {
            break;
        }
        at += header + (size + format->alignment - 1) / format->alignment * format->alignment;
    }
    return (Extent){0};
}

static double sphere_field(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    const char *value = found ? strchr(found + strlen(key), ' ') : NULL;
    return value ? strtod(value, NULL) : 0.0;
}

/* The header is text: its own size, and then lines of a key, a type and a value. */
static Extent find_in_sphere(FileView file)
{
    char header[1025] = "";
    const int64_t start = file.position;
    bs_view_read(&file, header, sizeof(header) - 1);
    const double size = sphere_field(header, "\nsample_count ") *
                        sphere_field(header, "\nchannel_count ") *
                        sphere_field(header, "\nsample_n_bytes ");
    const bool compressed = strstr(header, "embedded-");
    return (Extent){start + 1024, !compressed && size > 0.0 && size < 0x1p56 ? (int64_t)size : 0};
}

static Extent find_audio(FileView file)
{
    const int64_t start = file.position;
    const bool big_au = bs_view_has(file, start, ".snd");
    if (big_au || bs_view_has(file, start, "dns.")) {
        return (Extent){start + size_at(file, start + 4, 4, big_au),
                        size_at(file, start + 8, 4, big_au)};
    }
    if (bs_view_has(file, start, "NIST_1A\n")) {
        return find_in_sphere(file);
    }
    Extent audio = {0};
    for (size_t i = 0; i < BS_COUNT_OF(chunkings) && audio.start == 0; i++) {
        if (bs_view_has(file, start, chunkings[i].magic)) {
            audio = find_chunk(file, &chunkings[i]);
        }
    }
    return audio;
}

bool bs_stated_size_check(FileView file, Error *error)
{
    const Extent audio = find_audio(file);
    const int64_t held = file.length > audio.start ? file.length - audio.start : 0;
    return held + EXCUSED_BYTES >= audio.size ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "it is cut short: it holds %lld of the %lld bytes of audio that it states",
                   (long long)held, (long long)audio.size);
}
