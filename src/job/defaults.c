#include "job/defaults.h"

#include "preset/document.h"

#include <stdio.h>

/* Reads one of a preset's lists from text, so that its items get the tables' own defaults. */
static bool read_list(const char *key, const char *items, List *list, Arena *arena, Error *error)
{
    const Param *member = bs_preset_param.members;
    while (strcmp(member->key, key) != 0) {
        member++;
    }
    Param members[2] = {*member};
    members[0].offset = 0;
    const Param root = {.key = "defaults", .kind = BS_OBJECT, .members = members};
    char text[512];
    const int size = snprintf(text, sizeof(text), "{\"%s\": [%s]}", key, items);
    return bs_document_read_text("defaults", text, (size_t)size, NULL, 0, &root, list, arena,
                                 error);
}

/* A spaced pair, above the body and a little in front of it. */
static void describe_microphones(const BeadSystem *system, char *text, size_t size)
{
    double reach = 0.0;
    double top = -HUGE_VAL;
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 position = system->nodes[i].position;
        reach = fmax(reach, hypot(position.x, position.y));
        top = fmax(top, position.z);
    }
    const double distance = fmin(fmax(2.5 * reach, 0.3), 300.0);
    snprintf(text, size,
             "{\"type\": \"microphone\", \"name\": \"left\", \"position\": [%.2g, %.2g, %.3g]},"
             "{\"type\": \"microphone\", \"name\": \"right\", \"position\": [%.2g, %.2g, %.3g]}",
             -0.4 * distance, -0.3 * distance, top + distance, 0.45 * distance, -0.2 * distance,
             top + distance);
}

static void fill_mute(EventSpec *mute, const BeadSystem *system)
{
    bs_default(&mute->dashpot, bs_round_digits(60.0 * bs_system_mass(system), 3));
    bs_default(&mute->radius, 0.03);
}

static bool fill_event(const Tagged *tagged, const BeadSystem *system, const Habits *habits,
                       Error *error)
{
    EventSpec *event = tagged->spec;
    if (tagged->type != &bs_initial_event && !bs_place_given(&event->at)) {
        event->at = habits->stroke;
    }
    if (tagged->type == &bs_mute_event) {
        fill_mute(event, system);
    }
    if (tagged->type == &bs_pluck_event) {
        bs_default(&event->amplitude, habits->pluck > 0.0 ? habits->pluck : 1e-4);
    }
    if (tagged->type == &bs_strike_event) {
        bs_default(&event->speed, habits->speed);
        return bs_mallet_complete(&event->mallet, habits->mallet, error);
    }
    return true;
}

static bool fill_pickups(Preset *preset, const BeadSystem *system, const Habits *habits,
                         Arena *arena, Error *error)
{
    char pair[400];
    describe_microphones(system, pair, sizeof(pair));
    const char *natural = habits->microphones     ? pair
                          : habits->contact_force ? "{\"quantity\": \"force\"}"
                                                  : "{\"quantity\": \"velocity\"}";
    if (!preset->pickups.items && !read_list("pickups", natural, &preset->pickups, arena, error)) {
        return false;
    }
    for (size_t p = 0; p < preset->pickups.count; p++) {
        const Tagged *tagged = (const Tagged *)preset->pickups.items + p;
        PickupSpec *pickup = tagged->spec;
        if (tagged->type == &bs_contact_pickup && !bs_place_given(&pickup->at)) {
            const bool on_pin = habits->contact_force && pickup->quantity != BS_FORCE;
            pickup->at = on_pin ? habits->stroke : habits->contact;
        }
        if (tagged->type == &bs_microphone_pickup && pickup->baffle == BS_UNSET) {
            pickup->baffle = system->parts[0].baffled ? BS_YES : BS_NO;
        }
    }
    return true;
}

bool bs_defaults_fill(Preset *preset, const BeadSystem *system, Arena *arena, Error *error)
{
    const Habits habits = bs_instrument_of(&preset->instrument)->habits(preset->instrument.spec);
    char natural[80] = "{}";
    if (habits.pluck > 0.0) {
        snprintf(natural, sizeof(natural), "{\"type\": \"pluck\", \"width\": %.2g}",
                 5.0 * habits.pluck);
    }
    if (!preset->play.items && !read_list("play", natural, &preset->play, arena, error)) {
        return false;
    }
    for (size_t e = 0; e < preset->play.count; e++) {
        if (!fill_event((const Tagged *)preset->play.items + e, system, &habits, error)) {
            bs_error_prefix(error, "play.%zu.", e);
            return false;
        }
    }
    if (bs_place_given(&preset->damper.at)) {
        fill_mute(&preset->damper, system);
    }
    return fill_pickups(preset, system, &habits, arena, error);
}
