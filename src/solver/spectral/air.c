#include "solver/spectral/air.h"

bool bs_sheets_air_model(const EngineContext *context, const size_t *parts, size_t count,
                         const BeadParts *beads, AirModel **model, Error *error)
{
    const Method *method = context->method;
    *model = NULL;
    const size_t group_count = count + (beads->air.count > 0);
    if (!method->air || group_count == 0) {
        return true;
    }
    Arena scratch = {0};
    AirGroup *groups = BS_NEW(&scratch, AirGroup, count + 1);
    for (size_t s = 0; groups && s < count; s++) {
        groups[s] = bs_group_of_basis(method->sheets, parts[s]);
    }
    if (bs_arena_ok(&scratch, error)) {
        groups[count] = beads->air;
        *model = bs_air_cache_model(method->air, context->body, groups, group_count, error);
    }
    bs_arena_free(&scratch);
    return *model != NULL;
}

/* The model's modes before this one are the sheets'. */
static size_t first_bead_mode(const PortSet *ports)
{
    return ports->air->mode_count - ports->beads->air.count;
}

/* Where one of those is, in rows of the longest. */
static size_t place_of(const PortSet *ports, size_t mode)
{
    size_t sheet = ports->sheet_count - 1;
    while (ports->air->firsts[sheet] > mode) {
        sheet--;
    }
    return sheet * ports->longest + mode - ports->air->firsts[sheet];
}

/* The level policy weighs what a mode gains against its rate, so that takes in the network's share.
 */
static void note_network(const PortSet *ports, const AirNetwork *network)
{
    const size_t size = network->mode_count + network->oscillator_count;
    for (size_t i = 0; i < network->mode_count; i++) {
        if (network->modes[i] >= first_bead_mode(ports)) {
            continue;
        }
        const size_t place = place_of(ports, network->modes[i]);
        const size_t m = place % ports->longest;
        Sheet *sheet = &ports->sheets[place / ports->longest];
        sheet->networked = m < sheet->networked ? sheet->networked : bs_whole_blocks(m + 1);
        sheet->bank.rates[m] += 0.5 * network->damping[i * size + i] * pow(ports->scales[place], 2);
    }
}

bool bs_sheets_air_start(BankAir *air, const PortSet *ports, const EngineContext *context,
                         Arena *arena, Error *error)
{
    AirModel *model = ports->air;
    if (!model) {
        return true;
    }
    Arena scratch = {0};
    BankMode *modes = BS_NEW(&scratch, BankMode, model->mode_count);
    for (size_t s = 0; modes && s < ports->sheet_count; s++) {
        const Oscillators *bank = &ports->sheets[s].bank;
        for (size_t m = 0; m < model->groups[s].count; m++) {
            modes[model->firsts[s] + m] =
                (BankMode){bank->modes.position + m, bank->modes.impulse + m, bank->scales[m],
                           bank->omegas[m], bank->rates[m]};
        }
    }
    if (modes && ports->beads->low) {
        bs_low_modes_link(ports->beads->low, modes + first_bead_mode(ports));
    }
    const bool ok = bs_arena_ok(&scratch, error) &&
                    bs_bank_air_create(air, model, modes, context, ports->dt, arena, error);
    bs_arena_free(&scratch);
    for (size_t n = 0; n < model->network_count; n++) {
        note_network(ports, &model->networks[n]);
    }
    return ok;
}

void bs_sheets_air_begin_tick(BankAir *air, const PortSet *ports)
{
    for (size_t s = 0; air->networks.count > 0 && s < ports->sheet_count; s++) {
        bs_oscillators_prepare_push(&ports->sheets[s].bank, ports->sheets[s].networked);
    }
    bs_bank_air_begin_tick(air);
}

double bs_sheets_air_jump(BankAir *air, const PortSet *ports, const double *speeds)
{
    for (size_t i = 0; i < air->networks.count; i++) {
        const size_t mode = air->networks.modes[i];
        air->speeds[i] = mode < first_bead_mode(ports)
                             ? speeds[place_of(ports, mode)]
                             : ports->beads->low->speeds[mode - first_bead_mode(ports)];
    }
    return bs_bank_air_jump(air);
}

static void add_spring(const PortSet *ports, const AirNetwork *network, const double *couplings,
                       const double *positions, double *forces)
{
    double strain = 0.0;
    for (size_t i = 0; i < network->mode_count; i++) {
        if (network->modes[i] >= first_bead_mode(ports)) {
            continue;
        }
        const size_t place = place_of(ports, network->modes[i]);
        strain += couplings[i] * ports->scales[place] * positions[place];
    }
    for (size_t i = 0; i < network->mode_count; i++) {
        if (network->modes[i] >= first_bead_mode(ports)) {
            continue;
        }
        const size_t place = place_of(ports, network->modes[i]);
        forces[place] += couplings[i] * ports->scales[place] * strain;
    }
}

void bs_sheets_air_add_pressure(const PortSet *ports, const double *positions, double *forces)
{
    for (size_t n = 0; ports->air && n < ports->air->network_count; n++) {
        const AirNetwork *network = &ports->air->networks[n];
        for (size_t k = 0; k < network->oscillator_count; k++) {
            if (network->omegas[k] == 0.0) {
                add_spring(ports, network, network->couplings + k * network->mode_count, positions,
                           forces);
            }
        }
    }
}
