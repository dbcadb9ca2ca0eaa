#include "solver/continuum/basis_factory.h"

#include "solver/continuum/disc.h"
#include "solver/continuum/rectangle.h"
#include "solver/continuum/revolution.h"

static bool solve(SheetBasis *basis, BasisReach reach, Error *error)
{
    if (bs_continuum_is_turned(basis->continuum)) {
        return bs_revolution_solve((Revolution *)basis, reach, error);
    }
    return basis->continuum->round ? bs_disc_solve((Disc *)basis, reach, error)
                                   : bs_rectangle_solve((Rectangle *)basis, reach, error);
}

SheetBasis *bs_sheet_basis_create(const Continuum *continuum, BasisReach reach, Error *error)
{
    const size_t size = bs_continuum_is_turned(continuum) ? sizeof(Revolution)
                        : continuum->round                ? sizeof(Disc)
                                                          : sizeof(Rectangle);
    Arena arena = {0};
    SheetBasis *basis = bs_arena_take(&arena, 1, size);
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
    if (!solve(basis, reach, error)) {
        bs_sheet_basis_destroy(basis);
        return NULL;
    }
    return basis;
}

double bs_sheet_basis_limit(const Continuum *continuum, BasisReach reach)
{
    return continuum->round ? bs_disc_limit(continuum, reach) : reach.resolved;
}

static bool check_plate(const Continuum *plate, Error *error)
{
    const double width = fmin(plate->length, plate->width);
    if (plate->thickness > width) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is thicker than it is wide");
    }
    if (plate->round && !bs_solid_plate_applies(plate)) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is a round film with a grain");
    }
    return fmax(plate->length, plate->width) < 100.0 * width ||
           BS_FAIL(error, BS_BAD_INPUT, "it is over a hundred times as long as it is wide");
}

bool bs_sheet_basis_check(const Continuum *continuum, BasisReach reach, Error *error)
{
    if (!bs_continuum_is_turned(continuum)) {
        return check_plate(continuum, error);
    }
    if (!bs_material_is_isotropic(&continuum->material)) {
        return BS_FAIL(error, BS_BAD_INPUT, "its grain keeps it from being a body of revolution");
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
