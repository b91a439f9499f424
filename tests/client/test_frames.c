#include "clients/c/atoll.h"
#include "tests/client/mock.h"

typedef struct {
    Mock mock;
    AtollClient *client;
    AtollReader *reader;
} Attached;

static Attached attached_start(void) {
    Attached attached = {.mock = mock_start(SERVER_DEFAULT_LIMITS)};
    attached.client = atoll_connect(attached.mock.scratch.socket, NULL);
    attached.reader = atoll_attach(attached.client, NULL, NULL);
    EXPECT(attached.reader);
    return attached;
}

static void attached_end(Attached *attached) {
    atoll_detach(attached->reader);
    atoll_disconnect(attached->client);
}

static void call(const Attached *attached, const char *method, const char *params) {
    ck_assert_int_eq(atoll_call_json(attached->client, method, params, NULL, NULL), ATOLL_OK);
}

// Sends a call, and does not wait for it.
static void call_later(const Attached *attached, const char *method, const char *params) {
    atoll_set_timeout(attached->client, 0);
    atoll_call_json(attached->client, method, params, NULL, NULL);
    atoll_set_timeout(attached->client, ATOLL_FOREVER);
}

static void expect_rows(const AtollFrame *frame, uint32_t count) {
    EXPECT(frame->count == count && frame->time * 2 == (double)frame->tick && frame->epoch == 5 &&
           frame->revision == 6);
    for (uint32_t row = 0; row < count; row++) {
        EXPECT(frame->id[row] == row + 1 && frame->user_id[row] == ~frame->tick);
        EXPECT(frame->position[row][0] == row && frame->position[row][1] == (double)frame->tick);
        EXPECT(frame->rotation[row][3] == 2 && frame->velocity[row][2] == 3 && frame->angular_velocity[row][2] == 4);
        EXPECT(frame->flags[row] == ATOLL_TELEPORTED);
    }
}

TEST(a_copy_lasts_and_a_view_says_when_it_has_not) {
    Attached attached = attached_start();
    AtollReader *viewer = atoll_attach(attached.client, "main", NULL);
    const AtollFrame *copy, *view;
    EXPECT(!atoll_view_valid(viewer));
    EXPECT(atoll_frame(attached.reader, &copy, NULL) == ATOLL_OK);
    EXPECT(atoll_view(viewer, &view, NULL) == ATOLL_OK);
    expect_rows(view, 3);
    EXPECT(atoll_view_valid(viewer));
    call(&attached, "publish", "{\"frames\": 10}");
    EXPECT(!atoll_view_valid(viewer) && atoll_view_valid(attached.reader) && copy->sequence == 1);
    expect_rows(copy, 3);

    AtollError error;
    ck_assert_ptr_null(atoll_attach(attached.client, "other", &error));
    ck_assert_str_eq(error.code, "not_found");
    atoll_detach(viewer);
    attached_end(&attached);
    mock_kill(&attached.mock);
}

TEST(waiting_ends_with_a_new_frame_or_the_timeout) {
    Attached attached = attached_start();
    const AtollFrame *frame;
    ck_assert_int_eq(atoll_wait(attached.reader, 0, NULL), ATOLL_OK);
    ck_assert_int_eq(atoll_frame(attached.reader, &frame, NULL), ATOLL_OK);
    ck_assert_int_eq(atoll_wait(attached.reader, 0, NULL), ATOLL_TIMEOUT);
    int64_t start = clock_now();
    ck_assert_int_eq(atoll_wait(attached.reader, 0.05, NULL), ATOLL_TIMEOUT);
    ck_assert_int_ge(clock_now() - start, 50 * CLOCK_MILLISECOND);
    call_later(&attached, "publish", "{\"delay\": 30000}");
    ck_assert_int_eq(atoll_wait(attached.reader, ATOLL_FOREVER, NULL), ATOLL_OK);
    EXPECT(atoll_frame(attached.reader, &frame, NULL) == ATOLL_OK && frame->tick == 2);
    attached_end(&attached);
    mock_kill(&attached.mock);
}

TEST(a_reader_follows_growth_and_keeps_what_it_gave_out) {
    Attached attached = attached_start();
    int descriptors = open_descriptors();
    const AtollFrame *frame;
    const char *result;
    ck_assert_int_eq(atoll_view(attached.reader, &frame, NULL), ATOLL_OK);
    call(&attached, "publish", "{\"count\": 2000}");
    ck_assert_int_eq(atoll_wait(attached.reader, 0, NULL), ATOLL_OK);
    call(&attached, "publish", "{\"count\": 10000}");
    ck_assert_int_eq(atoll_call_json(attached.client, "publish", "{\"count\": 30000}", &result, NULL), ATOLL_OK);
    ck_assert_int_eq(atoll_wait(attached.reader, 0, NULL), ATOLL_OK);
    expect_rows(frame, 3);
    ck_assert_str_eq(result, "{\"count\": 30000}");

    EXPECT(atoll_frame(attached.reader, &frame, NULL) == ATOLL_OK && frame->sequence == 4);
    expect_rows(frame, 30000);
    ck_assert_int_eq(open_descriptors(), descriptors);
    attached_end(&attached);
    mock_kill(&attached.mock);
}

TEST(copies_are_whole_while_every_row_keeps_changing) {
    Attached attached = attached_start();
    const AtollFrame *frame;
    call(&attached, "publish", "{\"count\": 500}");
    call_later(&attached, "publish", "{\"count\": 500, \"frames\": 10000}");
    for (uint64_t tick = 0; tick < 10002; tick = frame->tick) {
        EXPECT(atoll_wait(attached.reader, ATOLL_FOREVER, NULL) == ATOLL_OK);
        EXPECT(atoll_frame(attached.reader, &frame, NULL) == ATOLL_OK && frame->tick > tick);
        expect_rows(frame, 500);
    }
    attached_end(&attached);
    mock_kill(&attached.mock);
}

// The world is destroyed, or replaced by a namesake; its ring may have grown first.
TEST_ROUNDS(a_reader_learns_that_its_world_has_gone, 4) {
    Attached attached = attached_start();
    if (_i / 2) call(&attached, "publish", "{\"count\": 2000}");
    call(&attached, _i % 2 ? "recreate" : "destroy", NULL);
    const AtollFrame *frame;
    AtollError error;
    ck_assert_int_eq(atoll_wait(attached.reader, ATOLL_FOREVER, NULL), ATOLL_WORLD_GONE);
    ck_assert_int_eq(atoll_frame(attached.reader, &frame, &error), ATOLL_WORLD_GONE);
    ck_assert_str_eq(error.code, "world_gone");
    attached_end(&attached);
    mock_kill(&attached.mock);
}

TEST_ROUNDS(a_reader_learns_that_the_daemon_was_killed_or_has_ended, 2) {
    Attached attached = attached_start();
    const AtollFrame *frame;
    ck_assert_int_eq(atoll_frame(attached.reader, &frame, NULL), ATOLL_OK);
    _i ? call_later(&attached, "stop", "{\"delay\": 10000}") : mock_kill(&attached.mock);
    ck_assert_int_eq(atoll_wait(attached.reader, ATOLL_FOREVER, NULL), ATOLL_DISCONNECTED);
    ck_assert_int_eq(atoll_view(attached.reader, &frame, NULL), ATOLL_DISCONNECTED);
    attached_end(&attached);
    if (_i) mock_kill(&attached.mock);
}
