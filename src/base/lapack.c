#include "base/lapack.h"

#include <sys/mman.h>

enum { WORKSPACE_BYTES = 130 << 20 };

bool bs_lapack_prepare(Error *error)
{
    static bool prepared;
    if (prepared) {
        return true;
    }
    void *trial =
        mmap(NULL, WORKSPACE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED) {
        return BS_FAIL(error, BS_SIMULATION_FAILED,
                       "out of memory; beadsynth needs about 250 MB of address space to start, so "
                       "raise the limit");
    }
    munmap(trial, WORKSPACE_BYTES);
    const int one = 1;
    double matrix = 1.0;
    double right = 1.0;
    int info = 0;
    dposv_("U", &one, &one, &matrix, &one, &right, &one, &info, 1);
    prepared = true;
    return true;
}
