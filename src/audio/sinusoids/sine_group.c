#include "audio/sinusoids/sine_group.h"

#include "base/complex_number.h"

#include <math.h>

double bs_member_power(const GroupMember *member)
{
    double power = 0.0;
    for (size_t c = 0; c < BS_MAX_KEPT_CHANNELS; c++) {
        power += bs_squared_modulus(member->amplitudes[c]);
    }
    return power;
}

double bs_member_energy(const GroupMember *member, double seconds)
{
    const double fall = fmax(2.0 * bs_member_rate(member) * seconds, 1e-9);
    return bs_member_power(member) * seconds * -expm1(-fall) / fall;
}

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
