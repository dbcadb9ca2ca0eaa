#include "solver/spectral/deflection.h"

#include "base/lapack.h"
#include "model/rigid.h"
#include "solver/spectral/air.h"

#include <string.h>

enum { MOST_ITERATIONS = 600, LINE_STEPS = 3 };
static const double tolerance = 1e-5; /* of the gradient, as a share of its first */

/* The unknowns are x, the displacements times their frequencies. A rigid motion takes the lowest
 * elastic frequency in place of its own. */
typedef struct {
    PortSet *ports;
    size_t count;
    double *flexibilities; /* displacement per unit of x; 0 for what may not move */
    double *held;          /* the plucked port's row, of unit length; zero if it is on beads */
    double *offsets;       /* each link's position that the beads give */
    double *displacements;
    double *pressures; /* room for the forces of sealed air */
    float *narrow[2];
} Problem;

static double read_split(const Problem *problem, const SplitPort *split)
{
    const PortSet *ports = problem->ports;
    double sum = 0.0;
    for (const PortRow *own = split->rows; own < split->rows + split->row_count; own++) {
        sum += ports->kernels->modes.read(
            own->row, problem->displacements + own->sheet * ports->longest, ports->longest);
    }
    return sum;
}

static void add_row(const Problem *problem, const SplitPort *split, double factor, double *vector)
{
    for (const PortRow *own = split->rows; own < split->rows + split->row_count; own++) {
        const size_t first = own->sheet * problem->ports->longest;
        for (size_t m = 0; m < problem->ports->longest && factor != 0.0; m++) {
            vector[first + m] += factor * (double)own->row[m] * problem->flexibilities[first + m];
        }
    }
}

static void add_links(const Problem *problem, double *gradient)
{
    const PortSet *ports = problem->ports;
    const BeadSystem *links = &ports->links;
    for (size_t s = 0; s < links->support_count; s++) {
        const double travel = problem->offsets[s] + read_split(problem, &ports->split[s]);
        add_row(problem, &ports->split[s], links->supports[s].stiffness * travel, gradient);
    }
    for (size_t c = 0; c < links->contact_count; c++) {
        const Contact *contact = &links->contacts[c];
        const size_t index = links->support_count + 3 * c;
        const double rest = bs_port_read(&contact->ports[0], ports->body->settled) - contact->gap;
        const double depth =
            rest + problem->offsets[index] + read_split(problem, &ports->split[index]);
        add_row(problem, &ports->split[index],
                bs_contact_force(&contact->law, depth) - bs_contact_force(&contact->law, rest),
                gradient);
    }
}

static void add_air(const Problem *problem, double *gradient)
{
    memset(problem->pressures, 0, problem->count * sizeof(double));
    bs_sheets_air_add_pressure(problem->ports, problem->displacements, problem->pressures);
    for (size_t i = 0; i < problem->count; i++) {
        gradient[i] += problem->pressures[i] * problem->flexibilities[i];
    }
}

/* Without its part along the plucked port. */
static void find_gradient(const Problem *problem, const double *x, double *gradient)
{
    const PortSet *ports = problem->ports;
    for (size_t s = 0; s < ports->sheet_count; s++) {
        const Sheet *sheet = &ports->sheets[s];
        const size_t first = s * ports->longest;
        for (size_t m = 0; m <= ports->longest; m++) {
            const bool elastic = m >= sheet->basis->rigid_count && m < sheet->basis->count;
            problem->narrow[0][m] = elastic ? (float)x[first + m] : 0.0F;
            problem->narrow[1][m] = 0.0F;
        }
        if (sheet->kicks.level_count > 0) {
            bs_coupling_force(sheet->kicks.couplings[0], sheet->kicks.kernels, problem->narrow[0],
                              (CouplingWeight){.whole = 1.0F},
                              (CouplingForce){.gradient = problem->narrow[1]}, NULL);
        }
        for (size_t m = 0; m < ports->longest; m++) {
            const bool elastic = m >= sheet->basis->rigid_count && m < sheet->basis->count;
            gradient[first + m] = elastic ? x[first + m] + (double)problem->narrow[1][m] : 0.0;
            problem->displacements[first + m] = problem->flexibilities[first + m] * x[first + m];
        }
    }
    add_links(problem, gradient);
    add_air(problem, gradient);
    const int count = (int)problem->count;
    cblas_daxpy(count, -cblas_ddot(count, problem->held, 1, gradient, 1), problem->held, 1,
                gradient, 1);
}

/* Moves x along a direction by the secant method, and leaves the gradient there. Returns the whole
 * step, of which `step` is a guess. */
static double search_line(const Problem *problem, const double *direction, double step, double *x,
                          double *gradient)
{
    const int count = (int)problem->count;
    const double first = cblas_ddot(count, direction, 1, gradient, 1);
    double slope = first;
    double whole = 0.0;
    for (int trial = 0; trial < 8 * LINE_STEPS && (trial < 2 || fabs(slope) > 0.01 * fabs(first));
         trial++) {
        cblas_daxpy(count, step, direction, 1, x, 1);
        whole += step;
        find_gradient(problem, x, gradient);
        const double before = slope;
        slope = cblas_ddot(count, direction, 1, gradient, 1);
        const double curvature = (slope - before) / step;
        step = curvature > 0.0 ? -slope / curvature : -copysign(step, slope);
        step = fmax(-whole, fmin(step, 4.0 * fabs(whole)));
        if (step == 0.0) {
            break;
        }
    }
    return whole;
}

static void minimise(const Problem *problem, double *x, double *work)
{
    const int count = (int)problem->count;
    double *gradient = work;
    double *last = work + problem->count;
    double *direction = work + 2 * problem->count;
    find_gradient(problem, x, gradient);
    double square = cblas_ddot(count, gradient, 1, gradient, 1);
    double step = 0.01;
    for (int iteration = 0; iteration < MOST_ITERATIONS && square > 0.0 &&
                            square > pow(tolerance * cblas_dnrm2(count, x, 1), 2);
         iteration++) {
        cblas_daxpy(count, -1.0, gradient, 1, direction, 1);
        memcpy(last, gradient, problem->count * sizeof(double));
        step = fmax(fabs(search_line(problem, direction, step, x, gradient)), 1e-12);
        const double before = square;
        square = cblas_ddot(count, gradient, 1, gradient, 1);
        cblas_dscal(count, fmax(0.0, (square - cblas_ddot(count, gradient, 1, last, 1)) / before),
                    direction, 1);
    }
}

static void set_up(Problem *problem, const Deformation *deformation)
{
    const PortSet *ports = problem->ports;
    for (size_t s = 0; s < ports->sheet_count; s++) {
        const SheetBasis *basis = ports->sheets[s].basis;
        const bool floats = bs_part_floats(ports->body->system, ports->sheets[s].planned->part);
        for (size_t m = floats ? basis->rigid_count : 0; m < basis->count; m++) {
            const size_t elastic = m < basis->rigid_count ? basis->rigid_count : m;
            problem->flexibilities[s * ports->longest + m] =
                1.0 / (ports->scales[s * ports->longest + m] *
                       (elastic < basis->count ? basis->omegas[elastic] : basis->top_omega));
        }
    }
    BeadParts *beads = ports->beads;
    bs_subsystem_gather(&beads->remainder.subsystem, deformation->field, beads->fields[0]);
    for (size_t l = 0; l < ports->fixed_count; l++) {
        problem->offsets[l] = bs_port_read(&ports->split[l].beads, beads->fields[0]);
    }
}

bool bs_sheets_deflect(PortSet *ports, const Deformation *deformation, double *amplitudes,
                       Error *error)
{
    const SplitPort *plucked = bs_ports_find(ports, deformation->port, error);
    const size_t count = ports->sheet_count * ports->longest;
    Arena scratch = {0};
    Problem problem = {.ports = ports,
                       .count = count,
                       .flexibilities = BS_NEW(&scratch, double, count),
                       .held = BS_NEW(&scratch, double, count),
                       .offsets = BS_NEW(&scratch, double, ports->fixed_count),
                       .displacements = amplitudes,
                       .pressures = BS_NEW(&scratch, double, count),
                       .narrow = {BS_NEW(&scratch, float, ports->longest + 1),
                                  BS_NEW(&scratch, float, ports->longest + 1)}};
    double *x = BS_NEW(&scratch, double, 4 * count);
    bool ok = plucked && bs_arena_ok(&scratch, error);
    for (size_t s = 0; ok && s < ports->sheet_count; s++) {
        ok = bs_kicks_restart(&ports->sheets[s].kicks, error);
    }
    if (ok) {
        set_up(&problem, deformation);
        add_row(&problem, plucked, 1.0, problem.held);
        const double length = cblas_dnrm2((int)count, problem.held, 1);
        for (size_t i = 0; i < count && length > 0.0; i++) {
            problem.held[i] /= length;
            x[i] = deformation->amplitude / length * problem.held[i];
        }
        minimise(&problem, x, x + count);
    }
    /* The search has left its own energy in each coupling. */
    for (size_t s = 0; ok && s < ports->sheet_count; s++) {
        (void)bs_kicks_start_energy(&ports->sheets[s].kicks);
    }
    for (size_t i = 0; i < count; i++) {
        amplitudes[i] *= ports->scales[i];
    }
    bs_arena_free(&scratch);
    return ok;
}
