#include "audio/sinusoids/sine_group.h"

#include <math.h>

double bs_sine_group_rate(const SineGroup *group)
{
    return fmin(bs_member_rate(&group->members[0]),
                bs_member_rate(&group->members[group->count - 1]));
}

double bs_sine_group_omega(const SineGroup *group)
{
    return 0.5 * (bs_member_omega(&group->members[0]) +
                  bs_member_omega(&group->members[group->count - 1]));
}

SineGroup bs_sine_group_single(const SineGroup *group, size_t member)
{
    SineGroup single = *group;
    single.members[0] = group->members[member];
    single.count = 1;
    return single;
}
