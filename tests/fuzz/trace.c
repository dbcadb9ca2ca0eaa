/* A file as a trace, which must be the same as itself. */
#include "report/compare.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("trace", 0);
    require(file >= 0 && write(file, data, size) == (ssize_t)size, "there is memory");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    Error error = {0};
    const Tolerance tolerance = {.fraction = 1e-6, .envelope = size % 2 == 1};
    Comparison *comparison = bs_comparison_create(path, path, tolerance, &error);
    if (accepted(comparison != NULL, &error)) {
        require(!comparison->values_differ && !comparison->times_differ,
                "it is the same as itself");
        bs_comparison_destroy(comparison);
    }
    close(file);
    return 0;
}
