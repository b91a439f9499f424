#include "tests/support/test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Long enough for a loaded machine under a sanitizer: it only ends a test that hangs.
enum { TIMEOUT_SECONDS = 120 };

static Suite *suite;

// Constructors run file by file, so a new file name starts a new case.
void test_register(const TTest *test, int rounds) {
    static const char *file;
    static TCase *test_case;
    if (!suite) suite = suite_create(program_invocation_short_name);
    if (!file || strcmp(file, test->file) != 0) {
        static char names[256][64];
        static size_t name_count;
        if (name_count == sizeof names / sizeof *names) abort();
        file = test->file;
        char *name = names[name_count++];
        snprintf(name, sizeof *names, "%.*s", (int)strcspn(basename(file), "."), basename(file));
        test_case = tcase_create(name);
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        suite_add_tcase(suite, test_case);
    }
    // A sanitizer finds what it can in a test's first rounds, and would take minutes over the rest.
    const char *most = getenv("ATOLL_MOST_ROUNDS");
    if (most && strtol(most, NULL, 10) < rounds) rounds = (int)strtol(most, NULL, 10);
    tcase_add_loop_test(test_case, test, 0, rounds);
}

void test_expect_near(double value, double right, double tolerance, const char *text, const char *file, int line) {
    if (fabs(value - right) <= tolerance) return;
    ck_abort_msg("%s:%d: %s is %.9g, not %.9g within %g", file, line, text, value, right, tolerance);
}

int main(void) {
    unsetenv("NOTIFY_SOCKET"); // the daemons that tests start are none of a supervisor's business
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), ran = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed > 0 || ran == 0;
}
