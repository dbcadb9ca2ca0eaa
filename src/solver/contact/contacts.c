#include "solver/contact/contacts.h"

static double depth_of(const Contacts *contacts, size_t index)
{
    const Engine *engine = contacts->context.engine;
    const Contact *contact = &contacts->system->contacts[index];
    return engine->methods->position(engine, &contact->ports[0]) - contact->gap;
}

static void add_moving(Contacts *contacts, const ContactPair *pair, Arena *arena)
{
    const BeadSystem *system = contacts->system;
    const Part *part = &system->parts[pair->pbd];
    HeightField *field = BS_NEW(arena, HeightField, 1);
    if (field) {
        *field = bs_height_field_create(system, &system->parts[pair->sheet], arena);
    }
    for (size_t i = 0; i < part->count && !arena->failed; i++) {
        bs_node_surface_start(&contacts->moving[contacts->moving_count++], field, pair,
                              part->first + i, &contacts->context);
    }
}

Contacts bs_contacts_create(const BeadSystem *system, Engine *engine, Arena *arena)
{
    size_t moving = 0;
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        moving += system->parts[system->contact_pairs[l].pbd].count;
    }
    Contacts contacts = {.system = system,
                         .context = {.engine = engine},
                         .fastest = BS_FASTEST_SURFACE,
                         .fixed = BS_NEW(arena, ContactState, system->contact_count),
                         .moving = BS_NEW(arena, NodeSurfaceContact, moving)};
    if (arena->failed) {
        return contacts;
    }

    for (size_t c = 0; c < system->contact_count; c++) {
        contacts.fixed[c] =
            (ContactState){.ports = system->contacts[c].ports, .law = &system->contacts[c].law};
        bs_penalty_reset(&contacts.fixed[c], depth_of(&contacts, c));
    }
    for (size_t l = 0; l < system->contact_pair_count; l++) {
        add_moving(&contacts, &system->contact_pairs[l], arena);
    }
    contacts.rest_energy = bs_contacts_energy(&contacts);
    return contacts;
}

static bool is_due(ContactState *state)
{
    return state->wait == 0 || (state->wait--, false);
}

void bs_contacts_apply_normal(Contacts *contacts)
{
    for (size_t c = 0; c < contacts->system->contact_count; c++) {
        ContactState *state = &contacts->fixed[c];
        if (is_due(state)) {
            bs_penalty_apply_normal(state, &contacts->context, depth_of(contacts, c),
                                    contacts->fastest);
        }
    }
    for (size_t l = 0; l < contacts->moving_count; l++) {
        if (is_due(&contacts->moving[l].state)) {
            bs_node_surface_apply_normal(&contacts->moving[l], &contacts->context);
        }
    }
}

void bs_contacts_apply_friction(Contacts *contacts)
{
    for (size_t t = 0; t < contacts->system->contact_count + contacts->moving_count; t++) {
        const size_t count = contacts->system->contact_count;
        ContactState *state = t < count ? &contacts->fixed[t] : &contacts->moving[t - count].state;
        if (state->force > 0.0 || state->marked) {
            if (t < count) { /* Only now, so that its rows are still in the cache for friction. */
                bs_penalty_read_slip(state, &contacts->context);
            }
            bs_penalty_apply_friction(state, &contacts->context);
        }
    }
}

double bs_contacts_energy(const Contacts *contacts)
{
    double energy = -contacts->rest_energy;
    for (size_t l = 0; l < contacts->moving_count; l++) {
        energy += bs_node_surface_energy(&contacts->moving[l]);
    }
    return energy;
}

double bs_contacts_rebase(Contacts *contacts)
{
    for (size_t c = 0; c < contacts->system->contact_count; c++) {
        bs_penalty_reset(&contacts->fixed[c], depth_of(contacts, c));
    }
    for (size_t l = 0; l < contacts->moving_count; l++) {
        bs_node_surface_rebase(&contacts->moving[l], &contacts->context);
    }
    return bs_contacts_energy(contacts);
}
