#include "jobs/background.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    BackgroundJob job;
    int number, *next;
} Numbered;

static void count_off(void *context) {
    Numbered *numbered = context;
    EXPECT(numbered->number == (*numbered->next)++);
    free(numbered);
}

TEST(jobs_run_in_order_and_before_the_end) {
    Background *background = background_create("a name that is too long for a thread", PRIORITY_NORMAL);
    int next = 0;
    for (int number = 0; number < 2000; number++) {
        Numbered *numbered = malloc(sizeof *numbered);
        *numbered = (Numbered){{.run = count_off, .context = numbered}, number, &next};
        background_submit(background, &numbered->job);
    }
    background_destroy(background);
    ck_assert_int_eq(next, 2000);
}

static void read_niceness(void *context) {
    *(int *)context = getpriority(PRIO_PROCESS, (id_t)gettid());
}

TEST(only_the_background_thread_is_lowered) {
    int before, inside, after;
    read_niceness(&before);
    Background *background = background_create("low", PRIORITY_LOW);
    BackgroundJob job = {.run = read_niceness, .context = &inside};
    background_submit(background, &job);
    background_destroy(background);
    read_niceness(&after);
    ck_assert_int_eq(inside, before + 10 < 19 ? before + 10 : 19);
    ck_assert_int_eq(after, before);
}
