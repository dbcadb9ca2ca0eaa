/* Every tests/FOLDER/test_NAME.c is a program of its own that defines add_tests. */
#ifndef BS_TESTS_SUPPORT_SUITE_H
#define BS_TESTS_SUPPORT_SUITE_H

#include <check.h>

void add_tests(TCase *tests);

#endif
