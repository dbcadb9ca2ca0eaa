#include "audio/formats/file_view.h"

#include <string.h>
#include <unistd.h>

int64_t bs_view_read(FileView *view, void *bytes, int64_t count)
{
    const int64_t left = view->length - view->position;
    if (left <= 0 || count <= 0) {
        return 0;
    }
    const ssize_t size =
        pread(view->descriptor, bytes, (size_t)(count < left ? count : left), view->position);
    view->position += size > 0 ? size : 0;
    return size;
}

int64_t bs_view_seek(FileView *view, int64_t offset, int whence)
{
    const int64_t origin = whence == SEEK_CUR   ? view->position
                           : whence == SEEK_END ? view->length
                                                : 0;
    if (offset < -origin || offset > INT64_MAX - origin) {
        return -1;
    }
    view->position = origin + offset;
    return view->position;
}

bool bs_view_has(FileView view, int64_t position, const char *text)
{
    char bytes[16] = "";
    view.position = position;
    bs_view_read(&view, bytes, sizeof(bytes));
    return strncmp(bytes, text, strlen(text)) == 0;
}

uint64_t bs_view_number(FileView view, int64_t position, size_t size, bool big_endian)
{
    unsigned char bytes[8] = {0};
    view.position = position;
    bs_view_read(&view, bytes, sizeof(bytes));
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8U | bytes[big_endian ? i : size - 1 - i];
    }
    return number;
}

/* A tag's header has 10 bytes, and ends with the size of the rest in four bytes of 7 bits. */
int64_t bs_view_skip_id3(FileView view, int64_t position)
{
    while (bs_view_has(view, position, "ID3")) {
        int64_t size = 0;
        for (int64_t i = 6; i < 10; i++) {
            size = 128 * size + (int64_t)(bs_view_number(view, position + i, 1, true) % 128);
        }
        position += 10 + size;
    }
    return position;
}
