// `daemon.status` and each world's `world.state`, in Prometheus's text format.
#include "clients/ctl/actions.h"
#include "ipc/json.h"

#include <stdio.h>

typedef struct {
    const char *name;         // after "atoll_"; a counter's ends in "_total"
    const char *key, *member; // of the result, and of the map that is there, or NULL
    const char *help;
} Metric;

// clang-format off
static const Metric daemon_metrics[] = {
    {"uptime_seconds", "uptime", NULL, "Since the daemon started."},
    {"threads", "threads", NULL, "Threads that step authoritative worlds."},
    {"connections", "connections", NULL, "Open connections, this one included."},
    {"connections_limit", "limits", "connections", "The most connections allowed."},
    {"resident_memory_bytes", "memory", NULL, "Memory that is resident."},
    {"spare_memory_bytes", "spare_memory", NULL, "Memory that requests may yet take."},
    {"rejected_commands_total", "rejected", NULL, "Commands that were refused."},
    {"journal_bytes_total", "state_dir", "journal_bytes", "Written to the journal."},
    {"journal_writes_total", "state_dir", "journal_writes", "Groups of commands and ticks that were written."},
    {"journal_writable", "state_dir", "writable", "0 while changes are refused for the journal's sake."},
    {"checkpoints_total", "state_dir", "checkpoints", "Checkpoints that were written."},
    {"failed_checkpoints_total", "state_dir", "failed_checkpoints", "Checkpoints that could not be written."},
    {0},
};

static const Metric world_metrics[] = {
    {"world_paused", "paused", NULL, "1 if the world is paused."},
    {"world_tick", "tick", NULL, "The world's tick."},
    {"world_tick_rate_hertz", "tick_rate", NULL, "Ticks in a simulated second."},
    {"world_simulated_seconds_total", "simulated_time", NULL, "Time that was simulated."},
    {"world_dropped_seconds_total", "dropped_time", NULL, "Time that was dropped, to keep up."},
    {"world_ticks_behind", "ticks_behind", NULL, "Ticks that are due and not yet taken."},
    {"world_last_step_seconds", "step_time", NULL, "What the last step took."},
    {"world_mean_step_seconds", "mean_step_time", NULL, "The mean of all steps."},
    {"world_lateness_median_seconds", "lateness", "median", "How late the last 1,000 ticks began: the median."},
    {"world_lateness_p99_seconds", "lateness", "p99", "How late the last 1,000 ticks began: the 99th percentile."},
    {"world_lateness_worst_seconds", "lateness", "worst", "How late the last 1,000 ticks began: the worst."},
    {"world_bodies", "bodies", NULL, "Bodies of all types."},
    {"world_awake_bodies", "awake", NULL, "Bodies that move."},
    {"world_islands", "islands", NULL, "Islands, asleep ones too."},
    {"world_joints", "joints", NULL, "Joints, those of rigs too."},
    {"world_contacts", "contacts", NULL, "Manifolds between colliders."},
    {"world_pairs", "pairs", NULL, "Pairs of colliders whose bounds overlap."},
    {"world_refused_pairs_total", "pairs_refused", NULL, "Pairs that were over max_pairs."},
    {"world_rejected_commands_total", "rejected", NULL, "Commands on the world that were refused."},
    {0},
};
// clang-format on

static void print_head(const char *name, const char *help) {
    const char *last_word = strrchr(name, '_');
    printf("# HELP atoll_%s %s\n# TYPE atoll_%s %s\n", name, help, name,
           last_word && strcmp(last_word, "_total") == 0 ? "counter" : "gauge");
}

// Names hold no control characters.
static void print_label(Session *session, const char *before, const char *label, Datum value) {
    printf("%s%s=\"", before, label);
    for (const char *letter = datum_as_text(session->zone, value); *letter; letter++) {
        if (*letter == '"' || *letter == '\\') putchar('\\');
        putchar(*letter);
    }
    putchar('"');
}

static void print_value(const Metric *metric, Datum result) {
    Datum value = datum_get(result, metric->key);
    if (metric->member) value = datum_get(value, metric->member);
    if (value.type == MSGPACK_OBJECT_BOOLEAN)
        printf(" %d\n", datum_is_true(value));
    else if (value.type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        printf(" %llu\n", (unsigned long long)datum_as_integer(value));
    else if (datum_is_nil(value)) // the daemon is older
        puts(" NaN");
    else
        printf(" %s\n", json_format_double(datum_as_number(value), (char[JSON_NUMBER_SIZE]){0}));
}

void metrics_show(Session *session, Datum arguments, Datum result) {
    (void)arguments;
    print_head("info", "The daemon's version, event loop and instruction set.");
    print_label(session, "atoll_info{", "version", datum_get(result, "version"));
    print_label(session, ",", "io", datum_get(result, "io"));
    print_label(session, ",", "simd", datum_get(result, "simd"));
    puts("} 1");
    for (const Metric *metric = daemon_metrics; metric->name; metric++) {
        if (datum_is_nil(datum_get(result, metric->key))) continue;
        print_head(metric->name, metric->help);
        printf("atoll_%s", metric->name);
        print_value(metric, result);
    }
    Datum worlds = datum_get(result, "worlds");
    for (const Metric *metric = world_metrics; metric->name; metric++) {
        print_head(metric->name, metric->help);
        for (uint32_t i = 0; i < datum_count(worlds); i++) {
            Datum world = datum_at(worlds, i);
            printf("atoll_%s", metric->name);
            print_label(session, "{", "world", datum_get(world, "name"));
            print_label(session, ",", "kind", datum_get(world, "kind"));
            putchar('}');
            print_value(metric, world);
        }
    }
}
