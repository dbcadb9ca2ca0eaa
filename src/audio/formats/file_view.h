/* An open file with a position and a length of its own, so that any number of readers can look at
 * it without disturbing one another. */
#ifndef BS_AUDIO_FORMATS_FILE_VIEW_H
#define BS_AUDIO_FORMATS_FILE_VIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int descriptor;
    int64_t length, position; /* bytes */
} FileView;

/* As read and lseek. */
int64_t bs_view_read(FileView *view, void *bytes, int64_t count);
int64_t bs_view_seek(FileView *view, int64_t offset, int whence);

/* Whether `text`, of at most 16 bytes, stands at a position. */
bool bs_view_has(FileView view, int64_t position, const char *text);

/* The unsigned number of `size` bytes, at most 8, at a position. Bytes past the end count as 0. */
uint64_t bs_view_number(FileView view, int64_t position, size_t size, bool big_endian);

/* The position after any ID3v2 tags that start at this one. */
int64_t bs_view_skip_id3(FileView view, int64_t position);

#endif
