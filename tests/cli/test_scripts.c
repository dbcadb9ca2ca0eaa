/* The scripts that users run, with stand-ins for the programs that they call. */
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define WITH_STAND_INS "chmod +x ./*; PATH=$PWD:$PATH; "

START_TEST(the_setup_installs_openblas_beside_another_blas)
{
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "pkg-config", "#!/bin/sh\n[ \"$2\" != openblas ]\n");
    scratch_write(&scratch, "id", "#!/bin/sh\necho 0\n");
    scratch_write(&scratch, "apt-get", "#!/bin/sh\necho \"apt-get $*\"\n");
    const Outcome outcome = shell_run(&scratch, WITH_STAND_INS "\"$TOP/scripts/setup\" --build");
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_CONTAINS(outcome.out, "install --no-install-recommends libopenblas-serial-dev\n");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_setup_installs_openblas_beside_another_blas);
}
