/* Mesh files as programs and people write them. */
#include "geometry/import/formats.h"
#include "geometry/import/import.h"
#include "geometry/triangle.h"
#include "tests/support/near.h"
#include "tests/support/soup.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <stdlib.h>
#include <unistd.h>

/* A tetrahedron of volume 1, whose first coordinate starts with the byte of a line feed. */
static const float corners[4][3] = {{1.0000012F, 0, 0}, {0, 2, 0}, {0, 0, 3}, {0, 0, 0}};
static const uint32_t faces[4][3] = {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}};

#define VERTICES "v 1 0 0\nv 0 2 0\nv 0 0 3\nv 0 0 0\n"
#define FACET(a, b, c)                                                                             \
    "facet normal nan nan nan\n outer loop\n\tvertex " a "\n\tvertex " b "\n\tVERTEX " c           \
    "\n endloop\nendfacet\n"
#define STL_START                                                                                  \
    "solid my facet\n" FACET("1 0 0", "0 2 0", "0 0 3") FACET("1.0E+000 0 0", "0 0 0", "0 2 0")
#define PLY_ELEMENTS                                                                               \
    "comment made by hand\nelement camera 1\nproperty uchar zoom\nelement vertex 4\n"              \
    "property float x\nproperty float y\nproperty float z\nelement face 4\n"                       \
    "property list uchar int vertex_indices\nend_header\n"
#define PLY_START "ply\nformat ascii 1.0\n" PLY_ELEMENTS "7\n1 0 0\n0 2 0\n0 0 3\n0 0 0\n3 0 1 2\n"

static const char *const texts[] = {
    "# Blender\nmtllib missing.mtl\no One\n" VERTICES
    "vt 0 0\nvn 0 0 1\nusemtl caf\xc3\xa9\ns off\n"
    "f 1/1/1 2/1/1 3/1/1\nf 1//1 4//1 2//1 # floor\nl 1 2\no Two\n  f -3 -1 \\\n -2\nf\t3/9 4/9 "
    "1/9",
    /* An L of three unit squares, a third high; its ends are concave hexagons. */
    "v 2 1 0 1 0 0 1\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nv 2 1 .3333333\nv 1 1 .3333333\n"
    "v 1 2 .3333333\nv 0 2 .3333333\nv 0 0 .3333333\nv 2 0 .3333333\nf 6 5 4 3 2 1\n"
    "f 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\n",
    STL_START "endsolid\nsolid\n" FACET("0 2 0", "0 0 0", "0 0 3")
        FACET("0 0 3", "0 0 0", "1 0 0") "endsolid",
    PLY_START "3 0 3 1\n3 1 3 2\n3 2 3 0\n",
};

enum { PLAIN, WINDOWS, OLD_MAC, UTF16, STYLES };

static void expect_unit_volume(Scratch *scratch, const char *bytes, size_t size)
{
    const char *path = scratch_write_bytes(scratch, "100% b\xc3\xa9ll #1.OBJ", bytes, size);
    Surface surface;
    MendReport report;
    Error error = {0};
    ck_assert_msg(bs_surface_import(path, true, &surface, &report, &scratch->arena, &error), "%s",
                  error.message);
    ASSERT_RELATIVE(bs_surface_volume(&surface), 1.0, 1e-5);
    ck_assert_uint_eq(report.holes + report.specks, 0);
    ASSERT_RELATIVE(bs_surface_area(&surface), surface.point_count == 4 ? 9.0 : 26.0 / 3.0, 1e-5);
}

START_TEST(text_files_are_read_however_they_are_saved)
{
    const int style = _i % STYLES;
    char bytes[4096] = {0};
    char *end = stpcpy(bytes, style == WINDOWS ? "\xef\xbb\xbf" : style == UTF16 ? "\xff\xfe" : "");
    for (const char *c = texts[_i / STYLES]; *c; c++) {
        end = *c == '\n' && style == WINDOWS ? stpcpy(end, "\r") : end;
        *end = (char)(*c == '\n' && style == OLD_MAC ? '\r' : *c);
        end += style == UTF16 ? 2 : 1;
    }
    Scratch scratch = scratch_create();
    expect_unit_volume(&scratch, bytes, (size_t)(end - bytes));
    scratch_destroy(&scratch);
}
END_TEST

static char *put_words(char *end, const void *words, size_t count, bool big)
{
    for (size_t i = 0; i < 4 * count; i++) {
        uint32_t word = 0;
        memcpy(&word, (const char *)words + i / 4 * 4, 4);
        *end++ = (char)(word >> 8 * (big ? 3 - i % 4 : i % 4));
    }
    return end;
}

static size_t write_stl(char *bytes, const char *title, uint32_t count)
{
    stpcpy(bytes, title);
    char *end = put_words(bytes + 80, &count, 1, false);
    for (size_t f = 0; f < 4; f++, end += 2) {
        end += 12;
        for (size_t c = 0; c < 3; c++) {
            end = put_words(end, corners[faces[f][c]], 3, false);
        }
    }
    return (size_t)(end - bytes);
}

static size_t write_ply(char *bytes, bool big)
{
    char *end = bytes + sprintf(bytes, "ply\nformat binary_%s_endian 1.0\n" PLY_ELEMENTS "7",
                                big ? "big" : "little");
    end = put_words(end, corners, 12, big);
    for (size_t f = 0; f < 4; f++) {
        *end++ = 3;
        end = put_words(end, faces[f], 3, big);
    }
    return (size_t)(end - bytes);
}

START_TEST(binary_files_are_read)
{
    char bytes[1024] = {0};
    const size_t size = _i < 2    ? write_ply(bytes, _i)
                        : _i == 2 ? write_stl(bytes, "", 4)
                        : _i == 3 ? write_stl(bytes, "solid part\n", 4) + 7
                                  : write_stl(bytes, "ply wood", 0);
    Scratch scratch = scratch_create();
    expect_unit_volume(&scratch, bytes, size);
    scratch_destroy(&scratch);
}
END_TEST

static void expect_refusal(Scratch *scratch, const char *path, const char *cause)
{
    Surface surface;
    MendReport report;
    Error error = {0};
    ck_assert(!bs_surface_import(path, false, &surface, &report, &scratch->arena, &error));
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, cause);
}

static const char *const faulty[][2] = {
    {"", "not a whole OBJ, STL or PLY"},
    {"<html>Not found</html>", "not a whole OBJ, STL or PLY"},
    {VERTICES, "with faces"},
    {VERTICES "f 1 2 9\n", "damaged"},
    {VERTICES "f 1 2 2\n", "no face has any area"},
    {"v 0 0 nan\n" VERTICES "f 1 2 3\n", "finite"},
    {STL_START, "ends in facet 2"},
    {PLY_START "3 0 3", "ends in face 2 of 4"},
    {PLY_START "3 0 3 1\n3 1 3 2\n3 2 3 4\n", "face 4 names vertex 4"},
    {"ply\nformat ascii 1.0\nelement face 1000001\nend_header\n", "Decimate"},
    {"ply\nformat ascii 1.0\nelement vertex 9\nend_header\n", "from its points"},
};

START_TEST(faulty_text_is_refused)
{
    Scratch scratch = scratch_create();
    expect_refusal(&scratch, scratch_write(&scratch, "a.obj", faulty[_i][0]), faulty[_i][1]);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(short_and_huge_binary_files_are_refused)
{
    Scratch scratch = scratch_create();
    char bytes[1024] = {0};
    const char *path = scratch_write_bytes(&scratch, "a", bytes, write_stl(bytes, "solid", 5));
    expect_refusal(&scratch, path, "states 5 triangles and holds 4");
    ck_assert_int_eq(truncate(path, BS_MAX_MESH_BYTES + 1), 0);
    expect_refusal(&scratch, path, "at most 256 MiB");
    path = scratch_write_bytes(&scratch, "b", bytes, write_ply(bytes, false) - 1);
    expect_refusal(&scratch, path, "ends in face 4 of 4");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, text_files_are_read_however_they_are_saved, 0,
                        BS_COUNT_OF(texts) * STYLES);
    tcase_add_loop_test(tests, binary_files_are_read, 0, 5);
    tcase_add_loop_test(tests, faulty_text_is_refused, 0, BS_COUNT_OF(faulty));
    tcase_add_test(tests, short_and_huge_binary_files_are_refused);
}
