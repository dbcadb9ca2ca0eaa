#include "report/frames.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

enum { HEADER_BYTES = 128 };

static const Vec3 rest[] = {{0, 0, 0}, {1, 0, 0}};
static const Vec3 positions[3][2] = {
    {{0, 0, 0.1}, {1, 0, 0.2}}, {{0, 0, 0.3}, {1, 0, 0.4}}, {{0, 0.5, 0}, {1, 0.6, 0}}};
static const Vec3 mallets[] = {{0, 0, 1}, {0, 0, 2}, {NAN, NAN, NAN}};
static const double times[] = {0.0, 0.25, 0.5};

static void record(const char *path, size_t mallet_count, bool commit)
{
    Error error = {0};
    Frames *frames = bs_frames_create(path, rest, 2, mallet_count, &error);
    ck_assert_msg(frames, "%s", error.message);
    for (size_t i = 0; i < 3; i++) {
        const Vec3 *mallet = mallet_count ? &mallets[i] : NULL;
        ck_assert(bs_frames_append(frames, times[i], positions[i], mallet, &error));
    }
    OutFile *files[BS_FRAMES_FILES];
    ck_assert(bs_frames_finish(frames, files, &error));
    ck_assert(!commit || bs_outfiles_commit(files, BS_FRAMES_FILES, &error));
    bs_frames_destroy(frames);
}

static void assert_array(Bytes file, const char *shape, const void *values, size_t bytes)
{
    ck_assert_uint_eq(file.size, HEADER_BYTES + bytes);
    ck_assert_mem_eq(file.data, "\x93NUMPY\x01\x00\x76\x00{'descr': '", 21);
    ASSERT_CONTAINS(file.data + 10, "f8', 'fortran_order': False, 'shape': (");
    ASSERT_CONTAINS(file.data + 10, shape);
    ck_assert_int_eq(file.data[HEADER_BYTES - 1], '\n');
    ck_assert(memcmp(file.data + HEADER_BYTES, values, bytes) == 0);
}

START_TEST(writes_four_arrays)
{
    Scratch scratch = scratch_create();
    record(scratch_path(&scratch, "f.npy"), 1, true);
    ck_assert_str_eq(scratch_list(&scratch), "f.mallets.npy f.npy f.rest.npy f.times.npy");
    assert_array(scratch_read(&scratch, "f.npy"), "(3, 2, 3), }", positions, sizeof positions);
    assert_array(scratch_read(&scratch, "f.rest.npy"), "(2, 3), }", rest, sizeof rest);
    assert_array(scratch_read(&scratch, "f.times.npy"), "(3,), }", times, sizeof times);
    assert_array(scratch_read(&scratch, "f.mallets.npy"), "(3, 1, 3), }", mallets, sizeof mallets);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(no_mallets_make_an_empty_array)
{
    Scratch scratch = scratch_create();
    record(scratch_path(&scratch, "take.2"), 0, true);
    assert_array(scratch_read(&scratch, "take.2.mallets.npy"), "(3, 0, 3), }", "", 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(uncommitted_frames_leave_nothing)
{
    Scratch scratch = scratch_create();
    record(scratch_path(&scratch, "f.npy"), 1, false);
    ck_assert_str_eq(scratch_list(&scratch), "");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_device_gets_no_files_beside_it_and_fails_early_when_full)
{
    Error error = {0};
    OutFile *files[BS_FRAMES_FILES];
    Frames *frames = bs_frames_create("/dev/null", rest, 2, 1, &error);
    ck_assert(frames && bs_frames_finish(frames, files, &error));
    ck_assert(files[0] && !files[1] && !files[2] && !files[3]);
    bs_frames_destroy(frames);

    frames = bs_frames_create("/dev/full", rest, 2, 1, &error);
    size_t count = 0;
    while (count < 10000 && bs_frames_append(frames, 0.0, rest, mallets, &error)) {
        count++;
    }
    ck_assert_uint_lt(count, 10000);
    ck_assert_int_eq(error.status, BS_CANNOT_WRITE);
    bs_frames_destroy(frames);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, writes_four_arrays);
    tcase_add_test(tests, no_mallets_make_an_empty_array);
    tcase_add_test(tests, uncommitted_frames_leave_nothing);
    tcase_add_test(tests, a_device_gets_no_files_beside_it_and_fails_early_when_full);
}
