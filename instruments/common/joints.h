/* Adds an assembly's joints to its system, as supports, contacts and cavities. */
#ifndef BS_INSTRUMENTS_COMMON_JOINTS_H
#define BS_INSTRUMENTS_COMMON_JOINTS_H

#include "instruments/common/joint_spec.h"

/* To the system that the assembly's parts have been merged into. */
bool bs_joints_add(const AssemblySpec *assembly, BeadSystem *system, Error *error);

#endif
