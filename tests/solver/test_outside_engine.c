/* An engine that the solver has never heard of takes its mallets, contacts and pickups. */
#include "solver/contact/contacts.h"
#include "solver/pickups/sampled.h"
#include "solver/run/simulation.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

/* One free bead under its weight, by Verlet's method. It keeps no energy audit. */
typedef struct {
    Engine base;
    Arena arena;
    const Node *bead;
    Vec3 displacement, velocity, force;
    Contacts contacts;
    SampledPickups pickups;
    size_t step;
} Particle;

static double position(const Engine *engine, const Port *port)
{
    return bs_port_read(port, &((const Particle *)engine)->displacement);
}

static Vec3 next_velocity(const Particle *self)
{
    return bs_add_scaled(self->velocity, self->base.dt / self->bead->mass, self->force);
}

static double free_increment(const Engine *engine, const Port *port)
{
    const Vec3 velocity = next_velocity((const Particle *)engine);
    return engine->dt * bs_port_read(port, &velocity);
}

static double compliance(const Engine *engine, const Port *port, const Port *pushed)
{
    return engine->dt * engine->dt / ((const Particle *)engine)->bead->mass *
           bs_port_read(port, pushed->weights);
}

static void push(Engine *engine, const Port *port, double force)
{
    bs_port_push(port, force, &((Particle *)engine)->force);
}

static void begin(Engine *engine, bool audit)
{
    (void)audit;
    Particle *self = (Particle *)engine;
    self->force = self->bead->force;
    bs_sampled_pickups_listen(&self->pickups, self->step++ % engine->steps_per_tick == 0);
    bs_contacts_apply_normal(&self->contacts);
}

static void advance(Engine *engine, EngineAudit *audit)
{
    (void)audit;
    Particle *self = (Particle *)engine;
    bs_contacts_apply_friction(&self->contacts);
    self->velocity = next_velocity(self);
    self->displacement = bs_add_scaled(self->displacement, engine->dt, self->velocity);
}

static void advance_unforced(Engine *engine)
{
    for (size_t step = 0; step < engine->steps_per_tick; step++) {
        begin(engine, false);
        advance(engine, NULL);
    }
}

static void hear(Engine *engine, double *frame)
{
    bs_sampled_pickups_hear(&((Particle *)engine)->pickups, frame);
}

static void destroy(Engine *engine)
{
    bs_arena_free(&((Particle *)engine)->arena);
}

static void pair_compliance(const Engine *engine, const Port pair[2], double matrix[4])
{
    for (size_t k = 0; k < 4; k++) {
        matrix[k] = compliance(engine, &pair[k / 2], &pair[k % 2]);
    }
}

static void surface(const Engine *engine, const double *datum, double *heights)
{
    heights[0] = ((const Particle *)engine)->displacement.z - datum[0];
}

static const size_t *surface_slots(const Engine *engine, size_t *count)
{
    (void)engine;
    static const size_t slot = 0;
    *count = 1;
    return &slot;
}

static Engine *create(EngineContext *context, bool alternates, Error *error)
{
    static const EngineMethods methods = {.begin = begin,
                                          .position = position,
                                          .free_increment = free_increment,
                                          .compliance = compliance,
                                          .push = push,
                                          .advance = advance,
                                          .advance_unforced = advance_unforced,
                                          .hear = hear,
                                          .destroy = destroy};
    static const BeadMethods beads = {
        .pair_compliance = pair_compliance, .surface = surface, .surface_slots = surface_slots};
    (void)alternates;
    const size_t steps = 4;
    const Body *body = context->body;
    Arena arena = {0};
    Particle *self = BS_NEW(&arena, Particle, 1);
    ck_assert_ptr_nonnull(self);
    *self = (Particle){.base = {.methods = &methods,
                                .beads = &beads,
                                .steps_per_tick = steps,
                                .dt = 1.0 / ((double)steps * context->schedule->tick_rate)},
                       .arena = arena,
                       .bead = body->system->nodes,
                       .displacement = body->settled[0]};
    self->contacts = bs_contacts_create(body->system, &self->base, &self->arena);
    self->pickups =
        bs_sampled_pickups_create(body, context->schedule, &self->base,
                                  bs_method_kernels(context->method), steps, &self->arena);
    ck_assert(bs_arena_ok(&self->arena, error));
    return &self->base;
}

/* A lossless mallet of the bead's own mass gives it all its speed, which friction then takes. */
START_TEST(a_struck_bead_slides_as_far_as_coulomb_says)
{
    static const EngineType particle = {.create = create};
    Scene *scene = scene_of(
        "'instrument': {'type': 'assembly', 'parts': [{'name': 'rivet', 'instrument':"
        "{'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01}]}}],"
        "'joints': [{'type': 'contact', 'from': 'rivet', 'friction': 0.4}]},"
        "'play': [{'direction': [1, 0, 0], 'speed': 0.5,"
        "'mallet': {'name': 'metal', 'mass': 0.01, 'loss': 0, 'friction': 0}, 'hold': 0.001}],"
        "'pickups': [{'quantity': 'displacement', 'direction': [1, 0, 0]}]");
    Error error = {0};
    Simulation *simulation = bs_simulation_create(&scene->body, &scene->schedule,
                                                  &(Method){.engine = &particle}, &error);
    ck_assert_msg(simulation, "%s", error.message);
    double slid = 0.0;
    bool ok = true;
    for (size_t tick = 0; tick < (size_t)(0.2 * scene->schedule.tick_rate); tick++) {
        ok = ok && bs_simulation_tick(simulation, false, &slid, &error);
    }
    ck_assert(ok);
    ASSERT_RELATIVE(slid, 0.5 * 0.5 / (2.0 * 0.4 * BS_GRAVITY), 0.01);
    bs_simulation_destroy(simulation);
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_struck_bead_slides_as_far_as_coulomb_says);
}
