/* Pairing, on partials and modes that are made up. */
#include "fit/association.h"
#include "fit/gaussian.h"
#include "tests/support/suite.h"

enum { MOST = 24 };

static const LevelRule rule = {.channels = 1, .span = 0.1};

typedef struct {
    double hz, db, t60;
} Line;

/* The lines end with a frequency of 0. */
static DampedSines sines_of(const Line *lines, Arena *arena)
{
    DampedSines sines = {BS_NEW(arena, DampedSine, MOST), 0};
    for (; lines->hz > 0.0; lines++) {
        sines.items[sines.count++] = (DampedSine){.hz = lines->hz,
                                                  .rate = BS_T60_NEPERS / lines->t60,
                                                  .amplitudes = {pow(10.0, lines->db / 20.0)}};
    }
    return sines;
}

static ModeSurvey survey_of(const Line *lines, Arena *arena)
{
    ModeSurvey survey = {.sines = sines_of(lines, arena), .modes = BS_NEW(arena, ListedMode, MOST)};
    survey.clusters = bs_clusters_of(survey.sines, rule, arena);
    return survey;
}

static FitTarget target_of(const Line *lines, Arena *arena)
{
    FitTarget target = {.sines = sines_of(lines, arena), .rule = rule};
    target.clusters = bs_clusters_of(target.sines, rule, arena);
    return target;
}

#define LINES(...) ((const Line[]){__VA_ARGS__, {0, 0, 0}})

/* For each partial, its mode's number from 1, or a dash. */
static const char *pairs_of(const FitTarget *target, const Association *association, Arena *arena)
{
    const char *text = "";
    for (size_t p = 0; p < target->clusters.count; p++) {
        text = association->modes[p] == BS_NONE
                   ? bs_arena_print(arena, "%s- ", text)
                   : bs_arena_print(arena, "%s%zu ", text, association->modes[p] + 1);
    }
    return text;
}

static void check_pairs(const Line *modes, const Line *partials, const char *wanted, double cents)
{
    Arena arena = {0};
    const ModeSurvey survey = survey_of(modes, &arena);
    const FitTarget target = target_of(partials, &arena);
    Association association;
    Error error;
    ck_assert(bs_associate_roughly(&target, &survey, &association, &arena, &error));
    ck_assert_str_eq(pairs_of(&target, &association, &arena), wanted);
    ck_assert_double_eq_tol(association.cents, cents, 30.0);
    bs_arena_free(&arena);
}

/* A bell a fifth higher and slightly out of shape, with its second mode silent, and a whistle. */
START_TEST(a_silent_mode_and_a_foreign_peak_are_left_out)
{
    check_pairs(LINES({220, -6, 40}, {440, -3, 20}, {523, 0, 17}, {660, -15, 7}, {880, -1, 4},
                      {1320, -8, 4}),
                LINES({331, -4, 40}, {480, -18, 30}, {780, 0, 15}, {1000, -12, 9}, {1318, -2, 5},
                      {1965, -6, 3}),
                "1 - 3 4 5 6 ", 702.0);
}
END_TEST

/* Every other mode of a string an octave lower would match as well. */
START_TEST(a_harmonic_series_is_not_taken_an_octave_out)
{
    check_pairs(LINES({100, 0, 5}, {200, -2, 5}, {300, -4, 5}, {400, -6, 5}, {500, -8, 5},
                      {600, -9, 5}, {700, -10, 5}, {800, -11, 5}),
                LINES({200, -1, 5}, {400, 0, 5}, {600, -7, 5}, {800, -6, 5}), "1 2 3 4 ", 1200.0);
}
END_TEST

/* The nearer mode is damped by its radiation in a fifth of a second. */
START_TEST(a_long_partial_does_not_go_to_a_mode_that_dies_at_once)
{
    check_pairs(LINES({400, 0, 40}, {1100, 0, 20}, {2000, -7, 10}, {2050, -3, 0.2}),
                LINES({400, 0, 40}, {1100, 0, 20}, {2040, -14, 10}), "1 2 3 ", 0.0);
}
END_TEST

START_TEST(what_is_left_goes_to_a_free_mode_only_if_that_is_near)
{
    Arena arena = {0};
    const ModeSurvey survey = survey_of(LINES({400, 0, 9}, {1000, -5, 9}, {3000, -5, 9}), &arena);
    const FitTarget target =
        target_of(LINES({400, 0, 9}, {425, -5, 9}, {1060, -5, 9}, {2000, -5, 9}), &arena);
    size_t modes[] = {0, BS_NONE, BS_NONE, BS_NONE};
    Association association = {.modes = modes};
    Error error;
    ck_assert(bs_associate_rest(&target, &survey, 70.0, &association, &error));
    ck_assert_str_eq(pairs_of(&target, &association, &arena), "1 - 2 - ");
    bs_arena_free(&arena);
}
END_TEST

/* 45 cents is a pair among far neighbours, and is not in a string's treble. */
START_TEST(close_sines_are_one_cluster)
{
    Arena arena = {0};
    const Clusters bell = bs_clusters_of(
        sines_of(LINES({1309, -6, 18}, {1343, 0, 19}, {3615, 0, 5}, {3621, 0, 5}), &arena), rule,
        &arena);
    ck_assert_uint_eq(bell.count, 2);
    ck_assert_uint_eq(bell.items[0].louder, 1);
    ck_assert_double_eq_tol(bell.items[0].hz, 0.2 * 1309 + 0.8 * 1343, 0.2);
    const Clusters string = bs_clusters_of(
        sines_of(LINES({3800, 0, 1}, {3900, 0, 1}, {4000, 0, 1}), &arena), rule, &arena);
    ck_assert_uint_eq(string.count, 3);
    bs_arena_free(&arena);
}
END_TEST

/* Against the inverse of the two observations' covariance, [[5, 2], [2, 7]], written out. */
START_TEST(observing_one_at_a_time_gives_the_joint_posterior)
{
    Arena arena = {0};
    const double means[] = {1.0, 2.0, 3.0};
    const double covariance[] = {4.0, 2.0, 1.0, 2.0, 3.0, 1.5, 1.0, 1.5, 2.0};
    const Gaussian *prior = bs_gaussian_create(3, means, covariance, &arena);
    const Gaussian *first = bs_gaussian_observe(prior, 0, 2.0, 1.0, &arena);
    const Gaussian *both = bs_gaussian_observe(first, 1, 0.0, 2.0, &arena);
    const double gains[] = {(1.0 * 7.0 - 1.5 * 2.0) / 31.0, (1.5 * 5.0 - 1.0 * 2.0) / 31.0};
    ck_assert_double_eq_tol(both->means[2], 3.0 + gains[0] - 2.0 * gains[1], 1e-12);
    ck_assert_double_eq_tol(both->variances[2], 2.0 - gains[0] - 1.5 * gains[1], 1e-12);
    const double square = (7.0 + 2.0 * 2.0 * 2.0 + 5.0 * 4.0) / 31.0;
    ck_assert_double_eq_tol(bs_gaussian_surprise(prior, 0, 2.0, 1.0) +
                                bs_gaussian_surprise(first, 1, 0.0, 2.0),
                            0.5 * (square + log(31.0)) + log(2.0 * M_PI), 1e-12);
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_silent_mode_and_a_foreign_peak_are_left_out);
    tcase_add_test(tests, a_harmonic_series_is_not_taken_an_octave_out);
    tcase_add_test(tests, a_long_partial_does_not_go_to_a_mode_that_dies_at_once);
    tcase_add_test(tests, what_is_left_goes_to_a_free_mode_only_if_that_is_near);
    tcase_add_test(tests, close_sines_are_one_cluster);
    tcase_add_test(tests, observing_one_at_a_time_gives_the_joint_posterior);
}
