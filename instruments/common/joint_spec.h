/* The keys of an assembly's joints, and their defaults. */
#ifndef BS_INSTRUMENTS_COMMON_JOINT_SPEC_H
#define BS_INSTRUMENTS_COMMON_JOINT_SPEC_H

#include "instruments/common/members.h"

typedef struct {
    Place at, until;
} JointEnd;

/* A spring, a contact and a cavity each use some of these. */
typedef struct {
    JointEnd from, to;
    size_t count;
    Vec3 direction;
    double stiffness, dashpot, gap, preload, volume, restitution;
    ContactLaw law;
    List parts; /* of const char * */
} JointSpec;

extern const Param bs_spring_joint, bs_contact_joint, bs_cavity_joint;

/* Any one of those, or a bridge. */
extern const Param bs_joint_item;

/* Whether it has no `to`, and so goes to the ground. */
bool bs_joint_is_grounded(const JointSpec *joint);

/* Whether a contact is between two whole parts, whose ranks it then gives. */
bool bs_joint_is_anywhere(const Tagged *whole, const JointSpec *joint, size_t ranks[2]);

/* Whether it is such a contact from an elastic part, and one of the two is dropped. */
bool bs_joint_is_landing(const Tagged *whole, const JointSpec *joint);

void bs_joints_complete(AssemblySpec *assembly);

#endif
