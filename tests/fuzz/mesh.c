/* Bytes to the plain form of a mesh file. Assimp itself runs in a child process, and may crash. */
#include "geometry/import/formats.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error = {0};
    Arena arena = {0};
    char *plain = NULL;
    size_t plain_size = 0;
    FILE *out = open_memstream(&plain, &plain_size);
    require(out != NULL, "there is memory");
    const char *format = bs_mesh_format_rewrite(text_of(data, size, &arena), size, out, &error);
    fclose(out);
    if (accepted(format != NULL, &error)) {
        require(plain_size > 0 && plain_size < 4 * size + 100, "the plain form is of a like size");
    }
    free(plain);
    bs_arena_free(&arena);
    return 0;
}
