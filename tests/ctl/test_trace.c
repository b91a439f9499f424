// The file of `atollctl trace`, as a viewer reads it.
#include "tests/ctl/fixture.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 8, TICKS = 20 };

static bool is(const json_t *event, const char *path, const char *text) {
    const char *value = json_string_value(json_at(event, path));
    return value && strcmp(value, text) == 0;
}

static double end_of(const json_t *span) {
    return json_number_at(span, "ts") + json_number_at(span, "dur");
}

// Every span of a thread lies within another or clear of it, with no tolerance. Returns how many are named so.
static int walk_thread(const json_t *events, double thread, const char *name) {
    const json_t *open[DEEPEST], *stage = NULL;
    int depth = 0, count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *span = json_array_get(events, i);
        if (!is(span, "ph", "X") || json_number_at(span, "tid") != thread) continue;
        count += is(span, "name", name);
        // The stages of a step follow each other without a gap.
        if (is(span, "cat", "stage") && json_number_at(span, "dur") > 0) {
            EXPECT(!stage || json_number_at(span, "ts") == end_of(stage));
            stage = span;
        }
        if (json_number_at(span, "dur") == 0) continue;
        if (is(span, "name", "step")) stage = NULL;
        while (depth > 0 && end_of(open[depth - 1]) <= json_number_at(span, "ts")) depth--;
        const json_t *outer = depth > 0 ? open[depth - 1] : NULL;
        EXPECT(!outer || (json_number_at(outer, "ts") <= json_number_at(span, "ts") && end_of(span) <= end_of(outer)));
        EXPECT(!is(span, "cat", "stage") || is(outer, "name", "step"));
        EXPECT(!is(span, "name", "step") || is(outer, "name", "tick"));
        EXPECT(depth < DEEPEST);
        open[depth++] = span;
    }
    return count;
}

static int count_on(const json_t *events, const char *thread, const char *name) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (is(event, "name", "thread_name") && is(event, "args.name", thread))
            return walk_thread(events, json_number_at(event, "tid"), name);
    }
    return 0;
}

TEST(a_trace_has_every_thread_and_its_spans_nest) {
    EXPECT_SAYS("atollctl start --paused --threads 2 --state-dir state", "Started");
    shell_write("work.sh", "atollctl spawn box --count 1000\n"
                           "atollctl world create 'de\"bris' --kind cosmetic --paused\n"
                           "atollctl trace out.json --ticks 20 &\n"
                           "until atollctl clients | grep -q ' trace$'; do :; done\n"
                           "atollctl spawn sphere\n"
                           "atollctl step 2 --world 'de\"bris'\n"
                           "atollctl step 25\n"
                           "wait $!\n");
    Ran ran = shell_run("sh -e work.sh; status=$?; atollctl stop; exit $status");
    EXPECT(ran.status == 0 && strstr(ran.out, "to out.json"));
    const json_t *trace = shell_json("cat out.json"), *events = json_at(trace, "traceEvents");
    EXPECT_JSON(trace, "otherData.dropped", "0");
    EXPECT(count_on(events, "loop", "tick") == TICKS && count_on(events, "loop", "step") == TICKS);
    EXPECT(count_on(events, "loop", "solve") >= TICKS && count_on(events, "loop", "body.create") == 1);
    EXPECT(count_on(events, "cosmetic de\"bris", "tick") == 2);
    EXPECT(count_on(events, "journal", "journal") > 0);
    EXPECT(count_on(events, "worker 1", "tick") == 0);
}

TEST(a_trace_tells_of_its_troubles) {
    Daemon daemon = fixture_start();
    EXPECT_FAILS("atollctl trace nowhere/out.json --seconds 600", 1, "cannot write nowhere/out.json");
    EXPECT_FAILS("atollctl trace out.json --ticks 1 --world moon", 1, "there is no world \"moon\"");
    EXPECT_JSON(shell_json("atollctl trace - --seconds 0.001"), "otherData.state", "'stopped'");
    Ran ran = shell_run("atollctl trace out.json --spans 1 --seconds 600");
    EXPECT(ran.status == 0 && strstr(ran.err, "--spans gives it more room"));
    daemon_stop(&daemon);
}
