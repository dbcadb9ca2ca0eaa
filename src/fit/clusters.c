#include "fit/clusters.h"

#include "audio/analysis/decay.h"
#include "audio/analysis/window.h"
#include "fit/cents.h"

/* A pair is within the first of these, in cents. It may reach the second if the two decay alike and
 * lie `isolation` times as far from any other. */
static const double widest_pair = 16.0, widest_lone_pair = 60.0, isolation = 4.0;
static const double neighbourhood = 750; /* cents */
/* The share of a neighbourhood's level, against the strongest of all, that counts in a salience. */
static const double distant_share = 0.3;

double bs_sines_power(const DampedSine *sines, size_t count, size_t channel, double span)
{
    enum { POINTS = 24 };
    double sum = 0.0;
    double weights = 0.0;
    for (size_t k = 0; k < POINTS; k++) {
        const double time = span * ((double)k + 0.5) / POINTS;
        const double weight = pow(bs_window_weight(BS_WINDOW_NUTTALL, k, POINTS), 2);
        double complex value = 0.0;
        for (const DampedSine *sine = sines; sine < sines + count; sine++) {
            value += sine->amplitudes[channel] *
                     cexp(time * (2.0 * M_PI * sine->hz * (double complex)I - sine->rate));
        }
        sum += weight * pow(cabs(value), 2);
        weights += weight;
    }
    return sum / weights + 1e-30;
}

double bs_sines_mean_power(const DampedSine *sines, size_t count, LevelRule rule)
{
    double sum = 0.0;
    for (size_t c = 0; c < rule.channels; c++) {
        sum += bs_sines_power(sines, count, c, rule.span);
    }
    return sum / (double)rule.channels;
}

/* From sine `index` to the next, in cents. A marked pair is closer than any other. */
static double gap_after(DampedSines sines, size_t index)
{
    return index + 1 >= sines.count ? HUGE_VAL
           : sines.items[index].beats
               ? -1.0
               : bs_cents_of(sines.items[index + 1].hz / sines.items[index].hz);
}

static bool starts_pair(DampedSines sines, size_t first)
{
    const double gap = gap_after(sines, first);
    const double next = gap_after(sines, first + 1);
    if (gap < widest_pair || gap > widest_lone_pair) {
        return gap < widest_pair && gap <= next;
    }
    return isolation * gap < fmin(next, first > 0 ? gap_after(sines, first - 1) : HUGE_VAL) &&
           fabs(log(sines.items[first + 1].rate / sines.items[first].rate)) < 0.3;
}

static Cluster cluster_at(DampedSines sines, size_t first, LevelRule rule)
{
    const DampedSine *own = sines.items + first;
    const bool pair = starts_pair(sines, first);
    const double lower = bs_sines_mean_power(own, 1, rule);
    const double upper = pair ? bs_sines_mean_power(own + 1, 1, rule) : 0.0;
    return (Cluster){.first = first,
                     .count = 1 + pair,
                     .louder = first + (upper > lower),
                     .hz = own->hz + (own[pair].hz - own->hz) * upper / (lower + upper),
                     .db = bs_power_db(bs_sines_mean_power(own, 1 + pair, rule))};
}

Clusters bs_clusters_of(DampedSines sines, LevelRule rule, Arena *arena)
{
    Clusters clusters = {.items = BS_NEW(arena, Cluster, sines.count)};
    double strongest = -HUGE_VAL;
    for (size_t first = 0; clusters.items && first < sines.count;) {
        const Cluster cluster = clusters.items[clusters.count++] = cluster_at(sines, first, rule);
        strongest = fmax(strongest, cluster.db);
        first += cluster.count;
    }
    Cluster *end = clusters.items + clusters.count;
    for (Cluster *cluster = clusters.items; cluster < end; cluster++) {
        cluster->db -= strongest;
    }
    for (Cluster *cluster = clusters.items; cluster < end; cluster++) {
        double local = cluster->db;
        for (const Cluster *other = clusters.items; other < end; other++) {
            const bool near = fabs(bs_cents_of(other->hz / cluster->hz)) < neighbourhood;
            local = near ? fmax(local, other->db) : local;
        }
        cluster->salience = cluster->db - (1.0 - distant_share) * local;
    }
    clusters.strongest = bs_db_power(strongest);
    return clusters;
}

size_t bs_cluster_with(Clusters clusters, size_t sine)
{
    for (size_t k = 0; k < clusters.count; k++) {
        if (sine >= clusters.items[k].first &&
            sine - clusters.items[k].first < clusters.items[k].count) {
            return k;
        }
    }
    return BS_NONE;
}
