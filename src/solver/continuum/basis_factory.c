#include "solver/continuum/basis_factory.h"

#include "solver/continuum/rectangle.h"
#include "solver/continuum/revolution.h"

SheetBasis *bs_sheet_basis_create(const Continuum *continuum, BasisReach reach, Error *error)
{
    const bool turned = bs_continuum_is_turned(continuum);
    Arena arena = {0};
    SheetBasis *basis = bs_arena_take(&arena, 1, turned ? sizeof(Revolution) : sizeof(Rectangle));
    if (!basis) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    *basis = (SheetBasis){.arena = arena,
                          .continuum = continuum,
                          .top_omega = reach.ceiling,
                          .area = bs_continuum_area(continuum),
                          .thickness = bs_continuum_thickness(continuum)};
    basis->mass = continuum->material.density * basis->thickness * basis->area;
    if (!(turned ? bs_revolution_solve((Revolution *)basis, reach, error)
                 : bs_rectangle_solve((Rectangle *)basis, reach, error))) {
        bs_sheet_basis_destroy(basis);
        return NULL;
    }
    return basis;
}

bool bs_sheet_basis_check(const Continuum *continuum, BasisReach reach, Error *error)
{
    if (!bs_continuum_is_turned(continuum)) {
        return fmax(continuum->length, continuum->width) <
                   100.0 * fmin(continuum->length, continuum->width) ||
               BS_FAIL(error, BS_BAD_INPUT, "it is over a hundred times as long as it is wide");
    }
    Arena scratch = {0};
    Meridian meridian;
    const bool ok = bs_meridian_create(&meridian, continuum, reach.resolved, &scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

void bs_sheet_basis_destroy(SheetBasis *basis)
{
    if (basis) {
        bs_arena_free(&basis->arena);
    }
}
