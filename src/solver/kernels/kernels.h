/* The vector kernels: one source, vector.c, compiled for each instruction set. All give the same
 * bytes. The scalar reference, which agrees with them to rounding, is solver/reference.c. */
#ifndef BS_SOLVER_KERNELS_KERNELS_H
#define BS_SOLVER_KERNELS_KERNELS_H

#include "base/param.h"
#include "solver/kernels/data.h"

/* The blocks of a lattice from `first` up to `end`. */
typedef struct {
    const Lattice *lattice;
    size_t first, end;
} Reach;

typedef struct {
    const char *name;

    /* Each sets the force on the slots in reach. `sheet` also sets their bases, if the lattice has
     * them, and their energies if asked. */
    void (*sheet)(const Fields *fields, Reach reach, bool energies, SweepRings *rings);
    void (*fast_sheet)(const Fields *fields, Reach reach, SweepRings *rings);

    /* Each adds to the force. `scratch` holds a field. */
    void (*springs)(const Fields *fields, const Run *run, double *scratch);
    void (*bends)(const Fields *fields, const Run *run, double *scratch);
    void (*dashpots)(const Fields *fields, const Run *run, double *scratch);

    /* The first step of an outer step, each later one, and its end. Without nesting, `update` is
     * the whole step. */
    void (*update)(const Fields *fields, Tile *tile, bool drag);
    void (*fast_update)(const Fields *fields, const Tile *tile, size_t step);
    void (*merge)(const Fields *fields, Tile *tile);

    /* One step of the oscillators, which uses up their force; and a whole tick without force, from
     * one state to another or the same, adding to the heat if asked. */
    void (*bank_step)(Bank *bank);
    void (*bank_tick)(Bank *bank, const double *from, double *to, bool heats);

    /* Counts are whole blocks. */
    double (*dot)(const double *a, const double *b, size_t count);
    void (*add_scaled)(double *sum, double factor, const double *term, size_t count);
    /* sum = a . b, for fields of vectors. */
    void (*project)(double *sum, const double *a, const double *b, size_t pitch, size_t count);
} Kernels;

extern const Kernels bs_kernels_portable, bs_kernels_avx2, bs_kernels_avx512, bs_kernels_neon;

typedef enum {
    BS_KERNEL_AUTO = -1,
    BS_KERNEL_REFERENCE,
    BS_KERNEL_PORTABLE,
    BS_KERNEL_AVX2,
    BS_KERNEL_AVX512,
    BS_KERNEL_NEON,
    BS_KERNEL_KINDS,
} KernelKind;

extern const Choice bs_kernel_names[];

/* NULL for the reference, and for a kernel that this build or processor lacks. */
const Kernels *bs_kernels_get(KernelKind kind);

/* The fastest that runs here. */
KernelKind bs_kernels_best(void);

/* Makes this thread flush denormal numbers to zero, which would otherwise slow a dying sound down
 * many times over. Returns the mode to restore. */
unsigned long bs_denormals_flush(void);
void bs_denormals_restore(unsigned long mode);

#endif
