#include "job/scorer.h"

bool bs_scoring_part(const Scoring *scoring, const Place *place, size_t *part)
{
    if (!bs_member_find(&scoring->preset->instrument, place->part, part, scoring->error)) {
        bs_error_prefix(scoring->error, "%s.part", scoring->path);
        return false;
    }
    return true;
}

bool bs_scoring_locate(const Scoring *scoring, const Place *place, double radius, Patch *patch)
{
    const Tagged *instrument = &scoring->preset->instrument;
    if (bs_instrument_of(instrument)
            ->locate(instrument->spec, scoring->body->system, place, radius, patch, scoring->arena,
                     scoring->error)) {
        return true;
    }
    bs_error_prefix(scoring->error, "%s.at", scoring->path);
    return false;
}

bool bs_scoring_direction(const Scoring *scoring, Vec3 given, Vec3 usual, Vec3 *direction)
{
    *direction = isnan(given.x) ? usual : bs_unit(given);
    return bs_length(*direction) > 0.5 ||
           BS_FAIL(scoring->error, BS_BAD_INPUT,
                   "%s.direction is [%g, %g, %g]; expected a vector that points somewhere",
                   scoring->path, given.x, given.y, given.z);
}

size_t bs_scoring_port(const Scoring *scoring, const Patch *patch, Vec3 direction)
{
    Score *score = scoring->score;
    score->ports[score->port_count] = bs_port_along(patch, direction, scoring->arena);
    return score->port_count++;
}

bool bs_scoring_is_held(const Scoring *scoring, size_t port)
{
    return bs_system_mobility(scoring->body->system, &scoring->score->ports[port]) == 0.0;
}

Vec3 bs_scoring_tangent(const Patch *patch, Vec3 ahead, Vec3 inward)
{
    const Vec3 tangent = bs_across(ahead, inward);
    return bs_unit(bs_length(tangent) < 1e-6 ? bs_across(patch->up, inward) : tangent);
}
