#include "job/fallback.h"

#include "model/part_kind.h"

#include <string.h>

static size_t planned_parts(const Scene *scene)
{
    return bs_sheet_plan_is_used(&scene->sheets) ? scene->system.part_count : 0;
}

static bool is_trimmed(const PlannedSheet *sheet)
{
    return sheet->part->trims.count > 0;
}

/* A trimmed part keeps its basis, unless that is its continuum's and could not be made. */
static bool needs_beads(const PlannedSheet *sheet)
{
    return sheet->outgrown && !(is_trimmed(sheet) && (sheet->mesh || sheet->basis));
}

static bool any_needs_beads(const Scene *scene)
{
    bool found = false;
    for (size_t p = 0; p < planned_parts(scene); p++) {
        found = found || needs_beads(&scene->sheets.parts[p]);
    }
    return found;
}

void bs_fallback_reset(Scene *scene)
{
    for (size_t p = 0; p < planned_parts(scene); p++) {
        scene->sheets.parts[p].outgrown = NULL;
    }
}

/* A run that diverged does not tell which part was at fault, so every sheet is suspect. A solid or
 * a rod is linear, and far too slow to step on a mere suspicion. A trimmed part's mesh is
 * the last that it can fall back on. */
static bool is_suspect(const Scene *scene, size_t part)
{
    return bs_sheet_plan_has(&scene->sheets, part) &&
           bs_part_kind(&scene->system, &scene->system.parts[part]) != BS_STIFF_PART &&
           !(is_trimmed(&scene->sheets.parts[part]) && scene->sheets.parts[part].mesh);
}

bool bs_fallback_is_due(const Scene *scene, bool diverged)
{
    bool suspects = false;
    for (size_t p = 0; p < planned_parts(scene); p++) {
        suspects = suspects || is_suspect(scene, p);
    }
    return !scene->sheets.options.insists && ((diverged && suspects) || any_needs_beads(scene));
}

Scene *bs_fallback_scene(Scene *scene, Error *error)
{
    bool as_beads[BS_MAX_PARTS] = {false};
    for (size_t p = 0; p < planned_parts(scene); p++) {
        as_beads[p] = scene->kept_as_beads[p] ||
                      (!any_needs_beads(scene) && is_suspect(scene, p)) ||
                      needs_beads(&scene->sheets.parts[p]);
    }
    if (!scene->fallback ||
        memcmp(as_beads, scene->fallback->kept_as_beads, sizeof(as_beads)) != 0) {
        bs_scene_destroy(scene->fallback);
        scene->fallback = bs_scene_create_with_beads(&scene->source, as_beads, error);
    }
    if (!scene->fallback || !bs_scene_replay(scene->fallback, scene->played, error)) {
        return NULL;
    }
    scene->fallback->cap = scene->cap;
    scene->fallback->many_notes = scene->many_notes;
    return scene->fallback;
}

static void warn_of_trimmed(Scene *scene, const char *how)
{
    bs_warn(&scene->warnings,
            "a part is kept on its modes for the sake of its trims, and they are not true to it, "
            "since %s; --engine leapfrog plays its beads, untrimmed",
            how);
}

void bs_fallback_warn(Scene *scene, bool modes_outgrown)
{
    const PlannedSheet *sheet = NULL;
    for (size_t p = planned_parts(scene); p-- > 0;) {
        sheet = scene->sheets.parts[p].outgrown ? &scene->sheets.parts[p] : sheet;
    }
    if (modes_outgrown) {
        warn_of_trimmed(scene, "it swings far enough to shift its pitch by over 3 cents");
    } else if (sheet && is_trimmed(sheet)) {
        warn_of_trimmed(scene, sheet->outgrown);
    } else if (sheet) {
        bs_warn(&scene->warnings,
                "the spectral engine is not true to a part, since %s; --engine auto lets its "
                "beads take over",
                sheet->outgrown);
    }
}
