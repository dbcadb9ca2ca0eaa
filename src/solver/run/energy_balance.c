#include "solver/run/energy_balance.h"
#include "model/drop.h"
#include "model/mass.h"
#include "model/pbd.h"

/* Joules below which any body at rest may be stirred by rounding alone; and the share of its load's
 * work in settling it. */
static const double least_rounding = 1e-18;
static const double settling_rounding = 1e-11;
static const double heat_share = 0.1;

Ledger bs_ledger_start(const Body *body)
{
    const BeadSystem *system = body->system;
    Ledger ledger = {.sinks = bs_system_pbd_parts(system) + bs_system_dropped_parts(system) > 0};
    for (size_t c = 0; c < system->contact_count; c++) {
        ledger.sinks = ledger.sinks || system->contacts[c].rests;
    }
    /* What would lift the PBD parts by a millionth of their length. */
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        ledger.least_energy +=
            part->pbd ? 1e-6 * part->pbd->length * BS_GRAVITY * bs_part_mass(system, part) : 0.0;
    }
    ledger.settling_work = fabs(body->settled_energy);
    for (size_t i = 0; body->load && i < system->node_count; i++) {
        ledger.settling_work += fabs(bs_dot(body->load[i], body->settled[i]));
    }
    return ledger;
}

void bs_ledger_enter(Ledger *ledger, Entry entry)
{
    if (ledger->entries++ == 0) {
        ledger->first_energy = entry.energy;
        ledger->first_heat = entry.dissipated;
        ledger->first_radiated = entry.radiated;
        ledger->first_work = entry.work;
    }
    entry.dissipated -= ledger->first_heat;
    entry.radiated = fmin(entry.radiated - ledger->first_radiated, fmax(entry.dissipated, 0.0));
    entry.work -= ledger->first_work;
    entry.balance = entry.energy + entry.dissipated - entry.work - ledger->first_energy;
    ledger->peak_energy = fmax(fmax(ledger->peak_energy, ledger->least_energy),
                               ledger->sinks ? fabs(entry.energy) : entry.energy);
    ledger->peak_energy = fmax(ledger->peak_energy, entry.energy + entry.released);
    for (size_t limit = 0; limit < BS_PBD_CLAMPS; limit++) {
        if (!ledger->last.pbd.acted[limit]) {
            ledger->first_acted[limit] = entry.time;
        }
    }
    ledger->worst_balance = fmax(ledger->worst_balance, fabs(entry.balance));
    if (entry.max_stretch > ledger->most_stretched.max_stretch) {
        ledger->most_stretched = entry;
    }
    ledger->last = entry;
}

double bs_ledger_peak(const Ledger *ledger)
{
    return fmax(ledger->peak_energy,
                fmax(settling_rounding * ledger->settling_work, least_rounding));
}

double bs_ledger_error(const Ledger *ledger)
{
    return ledger->worst_balance / bs_ledger_peak(ledger);
}

double bs_ledger_drift(const Ledger *ledger)
{
    return ledger->worst_balance /
           fmax(bs_ledger_peak(ledger), heat_share * ledger->last.dissipated);
}

/* An unstable damped mode can keep the balance while it makes negative heat or negative energy.
 * Only links may give some back, as those that start stretched do. */
bool bs_ledger_holds(const Ledger *ledger, double limit, double expected_energy)
{
    const Entry *entry = &ledger->last;
    const double scale = fmax(bs_ledger_peak(ledger), expected_energy);
    return isfinite(scale) &&
           fabs(entry->balance) <= limit * fmax(scale, heat_share * entry->dissipated) &&
           entry->dissipated - entry->pbd.constrained >= -0.1 * scale && entry->energy >= -scale;
}
