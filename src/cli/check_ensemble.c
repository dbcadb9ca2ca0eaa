#include "cli/check_ensemble.h"

#include "base/clock.h"
#include "cli/help/text_table.h"
#include "cli/options/preset_options.h"
#include "job/ending.h"
#include "job/estimate.h"
#include "job/scene.h"
#include "music/ranges.h"
#include "song/ensemble/ensemble.h"

/* Of the first member's stroke on a body. */
typedef struct {
    size_t beads;
    double duration, seconds; /* of sound, and to render it */
} BodyFigures;

typedef struct {
    Ensemble ensemble;
    BodyFigures *bodies; /* by member; set only for the first of each body */
    Warnings warnings;
    Arena arena;
} Check;

static void keep_warnings(Check *check, const Scene *scene, const EnsembleMember *member)
{
    bs_warn_of_new(&check->warnings, &scene->warnings,
                   bs_arena_print(&check->arena, "%s: ", member->name));
}

static bool check_body(Check *check, size_t body, const RenderOptions *options, Error *error)
{
    const EnsembleMember *members = check->ensemble.members;
    const double start = bs_clock();
    Scene *scene = bs_scene_create(&members[body].source, error);
    const double preparing = bs_clock() - start;
    Estimate estimate;
    bool ok = scene && bs_estimate(scene, options, &estimate, error);
    if (ok) {
        check->bodies[body] =
            (BodyFigures){bs_system_beads(&scene->system), bs_ending_expected(scene),
                          preparing + estimate.seconds};
        keep_warnings(check, scene, &members[body]);
    }
    for (size_t m = body + 1; ok && m < check->ensemble.count; m++) {
        if (members[m].body == body) {
            ok = bs_scene_reuse(scene, &members[m].source, error);
            keep_warnings(check, scene, &members[m]);
        }
    }
    bs_scene_destroy(scene);
    return ok;
}

static const char *keys_of(const EnsembleMember *member, Arena *arena)
{
    return bs_ranges_text(member->keys, BS_MIDI_KEYS, (RangeFormat){.separator = ", "}, arena);
}

/* NULL if it names none. */
static const char *channels_of(const EnsembleMember *member, Arena *arena)
{
    const RangeFormat format = {.first = 1, .separator = ", "};
    return member->names_channels
               ? bs_ranges_text(member->channels, BS_PORT_CHANNELS, format, arena)
               : NULL;
}

static void print_members(Check *check)
{
    const Ensemble *ensemble = &check->ensemble;
    TextTable table = {.arena = &check->arena,
                       .columns = 4,
                       .title = bs_arena_print(&check->arena, "%s is valid", ensemble->name)};
    static const char *const headings[] = {"member", "keys", "channel", "body"};
    for (size_t h = 0; h < BS_COUNT_OF(headings); h++) {
        bs_text_table_add(&table, "%s", headings[h]);
    }
    for (size_t m = 0; m < ensemble->count; m++) {
        const EnsembleMember *member = &ensemble->members[m];
        const char *channels = channels_of(member, &check->arena);
        const BodyFigures *body = &check->bodies[m];
        bs_text_table_add(&table, "%s", member->name);
        bs_text_table_add(&table, "%s", keys_of(member, &check->arena));
        bs_text_table_add(&table, "%s", channels ? channels : "any");
        if (member->body != m) {
            bs_text_table_add(&table, "that of %s", ensemble->members[member->body].name);
        } else {
            bs_text_table_add(&table, "%zu beads%s; about %.2g s to render %.3g s", body->beads,
                              member->follows_keys ? ", pitched" : "", body->seconds,
                              body->duration);
        }
    }
    bs_cli_print_warnings(&check->warnings);
    bs_text_table_print(&table);
}

static void write_members(Check *check)
{
    const Ensemble *ensemble = &check->ensemble;
    JsonWriter json = {.stream = stdout};
    bs_json_begin_object(&json, NULL);
    bs_json_begin_array(&json, "members");
    for (size_t m = 0; m < ensemble->count; m++) {
        const EnsembleMember *member = &ensemble->members[m];
        const BodyFigures *body = &check->bodies[member->body];
        bs_json_begin_object(&json, NULL);
        bs_json_write_string(&json, "name", member->name);
        bs_json_write_string(&json, "keys", keys_of(member, &check->arena));
        bs_json_write_string(&json, "channel", channels_of(member, &check->arena));
        bs_json_write_bool(&json, "pitched", member->follows_keys);
        bs_json_write_string(&json, "body", ensemble->members[member->body].name);
        bs_json_write_count(&json, "beads", body->beads);
        bs_json_write_number(&json, "duration", body->duration);
        bs_json_write_number(&json, "estimated_seconds", body->seconds);
        bs_json_end_object(&json);
    }
    bs_json_end_array(&json);
    bs_json_write_warnings(&json, &check->warnings);
    bs_json_end_object(&json);
}

bool bs_check_ensemble(const Source *source, const RenderOptions *options, bool json, Error *error)
{
    Check check = {0};
    bool ok = bs_ensemble_read(source, &check.ensemble, &check.arena, error);
    check.bodies = BS_NEW(&check.arena, BodyFigures, check.ensemble.count);
    ok = ok && bs_arena_ok(&check.arena, error);
    for (size_t m = 0; ok && m < check.ensemble.count; m++) {
        ok = check.ensemble.members[m].body != m || check_body(&check, m, options, error);
    }
    if (ok) {
        (json ? write_members : print_members)(&check);
    }
    ok = ok && bs_arena_ok(&check.arena, error);
    bs_arena_free(&check.arena);
    return ok;
}
