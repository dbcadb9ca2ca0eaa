#include "solver/air/played_mode.h"

static void mix_modes(PlayedMode *modes, const Mixing *mixing)
{
    const size_t base = modes->number;
    for (const MixedGroup *group = mixing->groups; group < mixing->groups + mixing->count;
         group++) {
        for (size_t m = 0; m < group->count; m++) {
            PlayedMode *mode = &modes[group->first + m];
            mode->first = base + group->first;
            mode->count = group->count;
            mode->mixing = group->vectors + m * group->count;
        }
    }
}

static void add_loads(PlayedMode *mode, const AirField *field)
{
    for (size_t k = 0; k < mode->count; k++) {
        const FieldMode *own = &field->modes[mode->first + k];
        const double share = mode->mixing[k] * mode->mixing[k];
        mode->resolved += share * own->resolved;
        mode->mass += share * own->mass;
        mode->radiated += share * own->radiated;
        mode->absorbed += share * own->absorbed;
    }
    mode->omega = mode->vacuum_omega / sqrt(1.0 + mode->mass);
}

PlayedMode *bs_played_modes(const AirField *field, Arena *arena)
{
    static const double unmixed = 1.0;
    const size_t parts = field->system->part_count;
    PlayedMode *modes = BS_NEW(arena, PlayedMode, field->mode_count);
    double *shares = BS_NEW(arena, double, field->mode_count *parts);
    if (arena->failed) {
        return NULL;
    }
    for (size_t m = 0; m < field->mode_count; m++) {
        const FieldMode *own = &field->modes[m];
        const AirGroup *group = &field->groups[own->group];
        bs_group_mass_shares(group, field->system, own->index, shares + m * parts);
        modes[m] = (PlayedMode){.number = m,
                                .first = m,
                                .count = 1,
                                .mixing = &unmixed,
                                .shares = shares + m * parts,
                                .trim = bs_group_trim(group, own->index),
                                .stepped = group->stepped,
                                .vacuum_omega = own->vacuum_omega};
    }
    for (size_t m = 0; m < field->mode_count; m++) {
        const FieldMode *own = &field->modes[m];
        if (own->index == 0 && field->unmixed[own->group]) {
            mix_modes(modes + m, bs_group_mixing(&field->groups[own->group]));
        }
        add_loads(&modes[m], field);
    }
    return modes;
}

BodyLoss bs_body_loss(const BeadSystem *system, const PlayedMode *mode, double omega)
{
    BodyLoss loss = {0};
    for (size_t p = 0; p < system->part_count; p++) {
        const Damping *damping = &system->parts[p].damping;
        if (mode->shares[p] > 0.0) {
            *(damping->measured ? &loss.measured : &loss.own) +=
                mode->shares[p] * bs_damping_rate(damping, omega);
        }
    }
    return loss;
}

double bs_stepped_rate(const BeadSystem *system, const PlayedMode *mode, double omega)
{
    double sigma1 = 0.0;
    for (size_t p = 0; p < system->part_count; p++) {
        sigma1 += mode->shares[p] * system->parts[p].damping.sigma1;
    }
    return bs_body_rate(system, mode, omega) +
           sigma1 * (pow(mode->vacuum_omega, 2) - omega * omega);
}
