#include "instruments/common/joint_spec.h"

#include "instruments/common/bridge_joint.h"
#include "instruments/common/obstacle_spec.h"

static const Param direction_members[] = BS_VECTOR_MEMBERS(BS_PLAIN, 1e9);

static const Param end_members[] = {
    {BS_PART_PARAM(JointEnd), .help = "A part's name."},
    {BS_KEY(JointEnd, at, BS_EITHER), .members = bs_place_params,
     .help = "Where on that part. Left out, the point nearest to the joint's other end."},
    {BS_KEY(JointEnd, until, BS_EITHER), .members = bs_place_params,
     .help = "The last of `count` places, evenly spaced from `at`."},
    {0},
};

static const Param between_members[] = {
    {BS_KEY(JointSpec, from, BS_OBJECT), .members = end_members, .shorthand = "part",
     .required = true, .help = "One end of the joint."},
    {BS_KEY(JointSpec, to, BS_OBJECT), .members = end_members, .shorthand = "part",
     .help = "The other; the ground if left out."},
    {BS_KEY(JointSpec, count, BS_COUNT), .min = 1, .max = 1000, .fallback = "1",
     .help = "How many such joints there are, in a row."},
    {0},
};

static const Param spring_members[] = {
    {BS_QUANTITY(JointSpec, stiffness, BS_NEWTON_PER_METRE, 0, 1e11), .fallback = "0",
     .help = "It is relaxed where the parts are placed."},
    {BS_QUANTITY(JointSpec, dashpot, BS_NEWTON_SECOND_PER_METRE, 0, 1e6), .fallback = "0",
     .help = "Beside the spring."},
    {BS_KEY(JointSpec, direction, BS_TUPLE), .members = direction_members,
     .help = "The only one in which it acts; otherwise it acts in all."},
    {0},
};

static const Param contact_members[] = {
    {BS_QUANTITY(JointSpec, gap, BS_METRE, -1, 100),
     .help = "By default the distance between the two mid-surfaces. A negative gap presses them "
             "together."},
    {BS_QUANTITY(JointSpec, preload, BS_NEWTON, 1e-9, 1e7),
     .help = "In place of a gap: the force with which each point is pressed shut at rest. A steady "
             "load at the same places bears it, so the parts keep their shape."},
    {BS_KEY(JointSpec, direction, BS_TUPLE), .members = direction_members,
     .help = "In which `from` closes the gap. By default along the normal of `to`, or down into "
             "its own surface."},
    BS_HERTZ_PARAMS(JointSpec),
    BS_FRICTION_PARAM(JointSpec),
    BS_RESTITUTION_PARAM(JointSpec),
    {0},
};

static const Param name_item = {.key = "name", .kind = BS_TEXT};

static const Param cavity_members[] = {
    {BS_LIST_OF(JointSpec, parts, const char *, &name_item, 1, 2), .required = true,
     .help = "The two sheets that face each other across it, or the one that it lies under."},
    {BS_QUANTITY(JointSpec, volume, BS_CUBIC_METRE, 1e-9, 1e4),
     .help = "Of the air. Between two sheets, by default their mean area times their distance."},
    {BS_QUANTITY(JointSpec, dashpot, BS_NEWTON_SECOND_PER_METRE, 0, 1e6), .fallback = "0",
     .help = "On the change of volume over the mean area, as a vent or a lining would be."},
    {0},
};

const Param bs_spring_joint =
    BS_VARIANT(JointSpec, "spring", between_members, spring_members,
               "A spring and a dashpot. One in all directions takes over a string's fixed end or a "
               "chain's held end that it starts from.");
const Param bs_contact_joint =
    BS_VARIANT(JointSpec, "contact", between_members, contact_members,
               "Two places that push but never pull. With no `at`, a dropped part, a chain or a "
               "cloth can land anywhere on the surface of `to`.");
const Param bs_cavity_joint = BS_VARIANT(JointSpec, "cavity", cavity_members, NULL,
                                         "Closed air, as in a drum. Walls are put round it "
                                         "unless it has them; in a vacuum it is a spring.");

static const Param *const joint_types[] = {&bs_spring_joint, &bs_contact_joint, &bs_cavity_joint,
                                           &bs_bridge_joint, NULL};
const Param bs_joint_item = {
    .key = "joint", .kind = BS_TAGGED, .variants = joint_types, .fallback = "spring"};

bool bs_joint_is_grounded(const JointSpec *joint)
{
    return !joint->to.at.part && !bs_place_given(&joint->to.at) &&
           !bs_place_given(&joint->to.until);
}

bool bs_joint_is_anywhere(const Tagged *whole, const JointSpec *joint, size_t ranks[2])
{
    Error ignored;
    return !bs_place_given(&joint->from.at) && !bs_place_given(&joint->to.at) &&
           !bs_joint_is_grounded(joint) &&
           bs_member_find(whole, joint->from.at.part, &ranks[0], &ignored) &&
           bs_member_find(whole, joint->to.at.part, &ranks[1], &ignored);
}

bool bs_joint_is_landing(const Tagged *whole, const JointSpec *joint)
{
    size_t ranks[2];
    if (!bs_joint_is_anywhere(whole, joint, ranks)) {
        return false;
    }
    const Member ends[2] = {bs_member_at(whole, ranks[0]), bs_member_at(whole, ranks[1])};
    return bs_member_is_elastic(&ends[0]) &&
           (bs_member_is_dropped(&ends[0]) || bs_member_is_dropped(&ends[1]));
}

void bs_joints_complete(AssemblySpec *assembly)
{
    const Tagged whole = bs_assembly_tagged(assembly);
    for (size_t j = 0; j < assembly->joints.count; j++) {
        const Tagged *joint = (const Tagged *)assembly->joints.items + j;
        JointSpec *spec = joint->spec;
        if (joint->type == &bs_contact_joint && bs_joint_is_landing(&whole, spec)) {
            bs_landing_complete(&spec->law, &spec->restitution);
        } else if (joint->type == &bs_contact_joint) {
            bs_law_complete(&spec->law);
        }
    }
}
