#include "report/page/animation.h"

#include "model/drop.h"

/* The total of frames for the largest display mesh, and the most for any. */
enum { FEWEST_FRAMES = 420, MOST_FRAMES = 2100 };
enum { MALLET_FLOATS = 9 };

/* The phase, rad, by which the motion may advance from one frame to the next. */
static const double smooth_phase = 0.2;
/* The interval grows by no more than this factor a frame, and to no more than so many seconds. */
static const double growth = 1.025;
static const double longest_interval = 0.01;
/* The factor by which the running sums decay in each frame, so that they span about one cycle. */
static const double memory = 0.96;

size_t bs_animation_room(const BeadSystem *system)
{
    const size_t frames = (size_t)FEWEST_FRAMES * BS_DISPLAY_VERTICES / system->node_count;
    return frames < FEWEST_FRAMES ? FEWEST_FRAMES : frames < MOST_FRAMES ? frames : MOST_FRAMES;
}

Animation *bs_animation_create(const BeadSystem *system, const Vec3 *settled,
                               const AnimationPlan *plan, Arena *arena, Error *error)
{
    Animation *animation = BS_NEW(arena, Animation, 1);
    Vec3 *rest = BS_NEW(arena, Vec3, system->node_count);
    if (!bs_arena_ok(arena, error) ||
        !bs_display_mesh_create(&animation->mesh, system, settled, arena, error)) {
        return NULL;
    }
    for (size_t i = 0; i < system->node_count; i++) {
        rest[i] = bs_add(system->nodes[i].position, settled[i]);
    }
    animation->plan = *plan;
    animation->view_frame = bs_corotating_start(system, rest);
    size_t frames = 0;
    for (size_t c = 0; c < plan->clip_count; c++) {
        frames += plan->clips[c].frames;
    }
    animation->firsts = BS_NEW(arena, size_t, plan->clip_count);
    animation->times = BS_NEW(arena, double, frames);
    animation->steps = BS_NEW(arena, double, frames);
    animation->shapes = BS_NEW(arena, int8_t, 3 * animation->mesh.count * frames);
    if (bs_system_travels(system)) {
        animation->details = BS_NEW(arena, int8_t, 3 * animation->mesh.count * frames);
    }
    animation->slots =
        plan->mallet_count < BS_ANIMATION_MALLETS ? plan->mallet_count : BS_ANIMATION_MALLETS;
    animation->mallets = BS_NEW(arena, float, MALLET_FLOATS * animation->slots * frames);
    animation->positions = BS_NEW(arena, Vec3, system->node_count);
    animation->before = BS_NEW(arena, Vec3, system->node_count);
    return bs_arena_ok(arena, error) ? animation : NULL;
}

static bool next_clip_is_due(const Animation *animation, double time)
{
    return animation->begun < animation->plan.clip_count &&
           time >= animation->plan.clips[animation->begun].start;
}

static size_t frames_in_clip(const Animation *animation)
{
    return animation->count - animation->firsts[animation->begun - 1];
}

bool bs_animation_wants(const Animation *animation, double time)
{
    return next_clip_is_due(animation, time) ||
           (animation->begun > 0 && time >= animation->due &&
            frames_in_clip(animation) < animation->plan.clips[animation->begun - 1].frames);
}

static void begin_clip(Animation *animation)
{
    const AnimationClip *clip = &animation->plan.clips[animation->begun];
    animation->firsts[animation->begun++] = animation->count;
    animation->due = clip->start;
    animation->interval = clip->interval;
    animation->size = animation->speed = 0.0;
}

/* Each node's displacement in the co-rotating frame. */
static const Vec3 *deformation(Animation *animation, const Vec3 *beads)
{
    const BeadSystem *system = animation->view_frame.system;
    const Vec3 *rest = animation->view_frame.rest;
    Vec3 *field = animation->positions;
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_node_is_bead(&system->nodes[i]) ? *beads++ : rest[i];
    }
    bs_corotating_follow(&animation->view_frame, field);
    for (size_t i = 0; i < system->node_count; i++) {
        field[i] = bs_sub(bs_corotating_view(&animation->view_frame, field[i]), rest[i]);
    }
    for (size_t i = 0; i < system->node_count; i++) {
        if (system->nodes[i].kind == BS_SLIDER) {
            field[i] = field[system->nodes[i].leader];
            field[i].x = 0.0;
        }
    }
    return field;
}

/* Chooses the interval to the next frame from the motion's frequency: omega^2 is the mean square of
 * its rate over that of its displacement. */
static void pace(Animation *animation, double time, const Vec3 *field)
{
    double size = 0.0;
    double change = 0.0;
    for (size_t i = 0; i < animation->view_frame.system->node_count; i++) {
        const Vec3 moved = bs_sub(field[i], animation->before[i]);
        size += bs_dot(field[i], field[i]);
        change += bs_dot(moved, moved);
        animation->before[i] = field[i];
    }
    const AnimationClip *clip = &animation->plan.clips[animation->begun - 1];
    if (frames_in_clip(animation) > 0 && !clip->steady_pace) {
        const double elapsed = time - animation->times[animation->count - 1];
        animation->size = memory * animation->size + size;
        animation->speed = memory * animation->speed + change / (elapsed * elapsed);
        const double smooth = animation->speed > 0.0
                                  ? smooth_phase * sqrt(animation->size / animation->speed)
                                  : longest_interval;
        animation->interval = fmax(
            clip->interval, fmin(fmin(smooth, longest_interval), growth * animation->interval));
    }
    animation->due = fmax(animation->due + animation->interval, time);
}

static void add_mallets(const Animation *animation, const Vec3 *mallets)
{
    float *stored = animation->mallets + MALLET_FLOATS * animation->slots * animation->count;
    const float *end = stored + MALLET_FLOATS * animation->slots;
    for (size_t m = animation->plan.mallet_count; m > 0 && stored < end; m--) {
        const AnimationMallet *mallet = &animation->plan.mallets[m - 1];
        if (isnan(mallets[mallet->number].x)) {
            continue;
        }
        const Vec3 seen = bs_corotating_view(&animation->view_frame, mallets[mallet->number]);
        const Vec3 vectors[] = {bs_sub(mallet->place, animation->mesh.origin), mallet->up,
                                bs_sub(seen, mallet->place)};
        for (size_t i = 0; i < MALLET_FLOATS; i++) {
            *stored++ = (float)bs_component(vectors[i / 3], i % 3);
        }
    }
    while (stored < end) {
        *stored++ = NAN;
    }
}

void bs_animation_add(Animation *animation, double time, const Vec3 *beads, const Vec3 *mallets)
{
    if (next_clip_is_due(animation, time)) {
        begin_clip(animation);
    }
    const Vec3 *field = deformation(animation, beads);
    const size_t frame = animation->count;
    animation->times[frame] = time;
    animation->steps[frame] = bs_display_mesh_pack(
        &animation->mesh, field, animation->shapes + 3 * animation->mesh.count * frame);
    if (animation->details) {
        const size_t at = 3 * animation->mesh.count * frame;
        bs_display_mesh_refine(&animation->mesh, field, animation->steps[frame],
                               animation->shapes + at, animation->details + at);
    }
    add_mallets(animation, mallets);
    pace(animation, time, field);
    animation->count++;
}

void bs_animation_write(const Animation *animation, Page *page)
{
    JsonWriter *json = &page->facts;
    bs_display_mesh_write(&animation->mesh, page);
    bs_json_begin_object(json, "animation");
    bs_json_write_bool(json, "travels", animation->details != NULL);
    bs_json_write_bool(json, "floating", animation->view_frame.floating);
    bs_json_write_numbers(json, "times", animation->times, animation->count);
    bs_json_write_numbers(json, "steps", animation->steps, animation->count);
    bs_json_write_count(json, "left_out", animation->plan.left_out);
    bs_json_begin_array(json, "clips");
    for (size_t c = 0; c < animation->begun; c++) {
        const AnimationClip *clip = &animation->plan.clips[c];
        bs_json_begin_object(json, NULL);
        bs_json_write_string(json, "event", clip->event);
        if (clip->strike != BS_NONE) {
            bs_json_write_count(json, "strike", clip->strike + 1);
        }
        bs_json_write_count(json, "first", animation->firsts[c]);
        bs_json_end_object(json);
    }
    bs_json_end_array(json);
    bs_json_end_object(json);
    bs_page_write_array(page, "shapes", animation->shapes,
                        3 * animation->mesh.count * animation->count);
    bs_page_write_array(page, "details", animation->details,
                        animation->details ? 3 * animation->mesh.count * animation->count : 0);
    bs_page_write_array(page, "mallets", animation->mallets,
                        MALLET_FLOATS * animation->slots * animation->count * sizeof(float));
}
