// Frames, read from shared memory.
#include "clients/ctl/actions.h"
#include "clients/ctl/show.h"
#include "clients/ctl/table.h"
#include "clients/ctl/wait.h"
#include "ipc/json.h"
#include "jobs/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// How long after its time a tick is still waited for.
static const double SLACK_SECONDS = 0.1;
static const double DEFAULT_RATE = 10;

typedef struct {
    Session *session;
    AtollReader *reader;
    const AtollFrame *frame;
    // The bodies that were asked for. With none, it is about all.
    uint32_t count;
    uint64_t *ids;
    const char **names;
    int name_width;
} View;

static View view_open(Session *session, Datum arguments) {
    Datum bodies = datum_get(arguments, "bodies");
    View view = {session, .count = datum_count(bodies), .name_width = (int)strlen("BODY")};
    view.ids = zone_allocate(session->zone, view.count * sizeof *view.ids);
    view.names = zone_allocate(session->zone, view.count * sizeof(char *));
    for (uint32_t i = 0; i < view.count; i++) {
        Datum body = session_call(session, "body.get", datum_pair(session->zone, "body", datum_at(bodies, i)));
        view.ids[i] = datum_as_integer(datum_get(body, "id"));
        view.names[i] = show_member(session->zone, body, datum_is_nil(datum_get(body, "name")) ? "id" : "name");
        if (table_width(view.names[i]) > view.name_width) view.name_width = table_width(view.names[i]);
    }
    view.reader = atoll_attach(session_client(session), session->world, &session->error);
    if (!view.reader) session_give_up(session);
    if (datum_is_true(datum_get(arguments, "particles")) &&
        atoll_want_particles(view.reader, &session->error) != ATOLL_OK)
        session_give_up(session);
    return view;
}

static void view_update(View *view) {
    if (atoll_frame(view->reader, &view->frame, &view->session->error) != ATOLL_OK) session_give_up(view->session);
}

// A running world publishes edits with its next tick, and people expect to see the command that they just gave.
// A cosmetic world stands still with its parent, so that tick may never come.
static void view_catch_up(View *view) {
    Datum state = session_call(view->session, "world.state", DATUM_MAP);
    view_update(view);
    if (datum_is_true(datum_get(state, "paused"))) return;
    double patience = SLACK_SECONDS + 1 / datum_as_number(datum_get(state, "tick_rate"));
    while (view->frame->tick <= datum_as_integer(datum_get(state, "tick")) &&
           atoll_wait(view->reader, patience, NULL) == ATOLL_OK) {
        uint64_t tick = view->frame->tick;
        view_update(view);
        if (view->frame->tick == tick) return; // published for an edit
    }
}

// The frame's count if the body is not in it.
static uint32_t row_of(const AtollFrame *frame, uint64_t id) {
    uint32_t row = 0;
    while (row < frame->count && frame->id[row] != id) row++;
    return row;
}

static int compare_rows(const void *first, const void *second, void *frame) {
    const uint64_t *ids = ((const AtollFrame *)frame)->id;
    uint64_t a = ids[*(const uint32_t *)first], b = ids[*(const uint32_t *)second];
    return a < b ? -1 : a > b;
}

// Those of the bodies that were asked for and still exist; or all, by id.
static uint32_t *view_rows(const View *view, msgpack_zone *zone, uint32_t *count) {
    const AtollFrame *frame = view->frame;
    uint32_t wanted = view->count ? view->count : frame->count, *rows = zone_allocate(zone, wanted * sizeof *rows);
    *count = 0;
    for (uint32_t i = 0; i < wanted; i++) {
        uint32_t row = view->count ? row_of(frame, view->ids[i]) : i;
        if (row < frame->count) rows[(*count)++] = row;
    }
    if (!view->count) qsort_r(rows, *count, sizeof *rows, compare_rows, (void *)frame);
    return rows;
}

static void print_floats(const char *key, const float *numbers, int count) {
    char text[JSON_NUMBER_SIZE];
    printf(", \"%s\": [", key);
    for (int i = 0; i < count; i++) printf("%s%s", i ? ", " : "", json_format_float(numbers[i], text));
    putchar(']');
}

static const char *json_flag(bool flag) {
    return flag ? "true" : "false";
}

static void print_particles(const AtollParticles *body) {
    char text[JSON_NUMBER_SIZE];
    fputs(", \"particles\": [", stdout);
    for (uint32_t i = 0; i < body->count; i++) {
        fputs(i ? ", [" : "[", stdout);
        for (int axis = 0; axis < 3; axis++)
            printf("%s%s", json_format_double(body->origin[axis] + body->offsets[i][axis], text),
                   axis < 2 ? ", " : "]");
    }
    putchar(']');
}

// Streamed, since a frame can hold millions of bodies. `gap` goes before each of them.
static void print_json(const View *view, const char *gap) {
    const AtollFrame *frame = view->frame;
    char x[JSON_NUMBER_SIZE], y[JSON_NUMBER_SIZE], z[JSON_NUMBER_SIZE];
    printf("{\"tick\": %" PRIu64 ", \"time\": %s, \"epoch\": %" PRIu64 ", \"revision\": %" PRIu64 ", \"bodies\": [",
           frame->tick, json_format_double(frame->time, x), frame->epoch, frame->revision);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    uint32_t count, *rows = view_rows(view, zone, &count);
    uint32_t *soft_of_row = frame->soft_count ? zone_allocate(zone, frame->count * sizeof *soft_of_row) : NULL;
    for (uint32_t row = 0; soft_of_row && row < frame->count; row++) soft_of_row[row] = frame->soft_count;
    for (uint32_t i = 0; soft_of_row && i < frame->soft_count; i++) soft_of_row[frame->soft[i].row] = i;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        printf("%s%s{\"id\": %" PRIu64 ", \"user_id\": %" PRIu64 ", \"position\": [%s, %s, %s]", i ? "," : "", gap,
               frame->id[row], frame->user_id[row], json_format_double(frame->position[row][0], x),
               json_format_double(frame->position[row][1], y), json_format_double(frame->position[row][2], z));
        print_floats("rotation", frame->rotation[row], 4);
        print_floats("velocity", frame->velocity[row], 3);
        print_floats("angular_velocity", frame->angular_velocity[row], 3);
        if (soft_of_row && soft_of_row[row] < frame->soft_count) print_particles(&frame->soft[soft_of_row[row]]);
        printf(", \"asleep\": %s, \"teleported\": %s, \"disabled\": %s}", json_flag(frame->flags[row] & ATOLL_ASLEEP),
               json_flag(frame->flags[row] & ATOLL_TELEPORTED), json_flag(frame->flags[row] & ATOLL_DISABLED));
    }
    puts("]}");
    msgpack_zone_free(zone);
}

static const char *flag_word(uint32_t flags) {
    if (flags & ATOLL_DISABLED) return "disabled";
    return flags & ATOLL_TELEPORTED ? "teleported" : flags & ATOLL_ASLEEP ? "asleep" : "";
}

static void print_table(const View *view) {
    const AtollFrame *frame = view->frame;
    msgpack_zone *zone = view->session->zone;
    printf("Tick %" PRIu64 ", %.3f s, %s\n", frame->tick, frame->time,
           show_count(zone, frame->count, "body", "bodies"));
    uint32_t count, *rows = view_rows(view, zone, &count);
    Table table = table_begin(zone, "rrrrrrrrrrrl");
    if (count) table_row(&table, "ID\tX\tY\tZ\tQX\tQY\tQZ\tQW\tVX\tVY\tVZ");
    for (uint32_t i = 0; i < count; i++) {
        const double *p = frame->position[rows[i]];
        const float *q = frame->rotation[rows[i]], *v = frame->velocity[rows[i]];
        table_row(&table, "%" PRIu64 "\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%s",
                  frame->id[rows[i]], show_fixed(p[0]), show_fixed(p[1]), show_fixed(p[2]), show_fixed(q[0]),
                  show_fixed(q[1]), show_fixed(q[2]), show_fixed(q[3]), show_fixed(v[0]), show_fixed(v[1]),
                  show_fixed(v[2]), flag_word(frame->flags[rows[i]]));
    }
    table_print(&table, 0);
}

Datum frame_run(Session *session, Datum arguments) {
    View view = view_open(session, arguments);
    view_catch_up(&view);
    if (session->json) print_json(&view, "\n  ");
    if (!session->json) print_table(&view);
    atoll_detach(view.reader);
    return DATUM_NIL;
}

static void print_heading(const View *view) {
    printf("%8s %9s  ", "TICK", "TIME");
    if (view->count == 0) printf("%7s %7s %7s %10s\n", "BODIES", "MOVING", "ASLEEP", "TOP SPEED");
    if (view->count > 0)
        printf("%-*s %9s %9s %9s %9s %9s %9s\n", view->name_width, "BODY", "X", "Y", "Z", "VX", "VY", "VZ");
}

static void print_summary(const AtollFrame *frame) {
    uint32_t moving = 0, asleep = 0;
    float top_speed = 0;
    for (uint32_t row = 0; row < frame->count; row++) {
        if (frame->flags[row] & ATOLL_DISABLED) continue;
        const float *v = frame->velocity[row], *w = frame->angular_velocity[row];
        float speed = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        moving += speed > 0 || w[0] != 0 || w[1] != 0 || w[2] != 0;
        asleep += (frame->flags[row] & ATOLL_ASLEEP) != 0;
        top_speed = fmaxf(top_speed, speed);
    }
    printf("%8" PRIu64 " %9.3f  %7u %7u %7u %10.3f\n", frame->tick, frame->time, frame->count, moving, asleep,
           top_speed);
}

static void print_bodies(const View *view) {
    const AtollFrame *frame = view->frame;
    for (uint32_t i = 0; i < view->count; i++) {
        printf("%8" PRIu64 " %9.3f  %s%*s", frame->tick, frame->time, view->names[i],
               view->name_width - table_width(view->names[i]), "");
        uint32_t row = row_of(frame, view->ids[i]);
        if (row == frame->count) {
            puts("   removed");
            continue;
        }
        for (int axis = 0; axis < 3; axis++) printf(" %9.3f", show_fixed(frame->position[row][axis]));
        for (int axis = 0; axis < 3; axis++) printf(" %9.3f", show_fixed(frame->velocity[row][axis]));
        const char *word = flag_word(frame->flags[row]);
        printf("%s%s\n", word[0] ? "  " : "", word);
    }
}

static bool all_removed(const View *view) {
    for (uint32_t i = 0; i < view->count; i++)
        if (row_of(view->frame, view->ids[i]) < view->frame->count) return false;
    return view->count > 0;
}

// Returns false at `end`.
static bool await_frame(View *view, int64_t earliest, int64_t end) {
    wait_until(earliest < end ? earliest : end);
    for (double slice; (slice = wait_slice(end)) > 0;) {
        AtollStatus status = atoll_wait(view->reader, slice, &view->session->error);
        if (status == ATOLL_TIMEOUT) continue;
        if (status != ATOLL_OK) session_give_up(view->session);
        view_update(view);
        return true;
    }
    return false;
}

Datum watch_run(Session *session, Datum arguments) {
    Datum rate = datum_get(arguments, "rate");
    bool every_frame = datum_is_true(datum_get(arguments, "every_frame"));
    int64_t period =
        every_frame ? 0 : (int64_t)(CLOCK_SECOND / (datum_is_nil(rate) ? DEFAULT_RATE : datum_as_number(rate)));
    double seconds = datum_as_number(datum_get(arguments, "seconds"));
    uint64_t limit = datum_as_integer(datum_get(arguments, "count")), shown = 0;

    View view = view_open(session, arguments);
    view_catch_up(&view);
    if (!session->json) print_heading(&view);
    int64_t due = clock_now(), end = wait_end_after(seconds);
    do {
        if (session->json) {
            print_json(&view, "");
        } else if (view.count) {
            print_bodies(&view);
        } else {
            print_summary(view.frame);
        }
        due = (clock_now() - due > period ? clock_now() : due) + period;
    } while (fflush(stdout) == 0 && ++shown != limit && !all_removed(&view) && await_frame(&view, due, end));
    atoll_detach(view.reader);
    return DATUM_NIL;
}
