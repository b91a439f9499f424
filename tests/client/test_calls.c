#include "clients/c/atoll.h"
#include "tests/client/mock.h"

#include <string.h>

static void expect_echo(AtollClient *client, const char *method, const char *json) {
    const char *result;
    AtollError error = {0};
    ck_assert_msg(atoll_call_json(client, method, json, &result, &error) == ATOLL_OK, "%s", error.message);
    ck_assert_str_eq(result, json ? json : "null");
}

// A bin of a million zeros.
enum { LONG_SIZE = 5 + 1000000 };
static const char LONG[LONG_SIZE] = "\xc6\x00\x0f\x42\x40";

TEST(calls_carry_msgpack_and_json) {
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    setenv("ATOLL_SOCKET", mock.scratch.socket, 1);
    int descriptors = open_descriptors();
    AtollClient *client = atoll_connect(NULL, NULL);
    expect_echo(client, "echo", "{\"user_id\": 18446744073709551615, \"position\": [0.1, 2, -3]}");
    expect_echo(client, "chatter", NULL);
    expect_echo(client, "state.attach", "{\"world\": \"main\"}");
    ck_assert_int_eq(open_descriptors(), descriptors + 1);

    AtollBytes result;
    ck_assert_int_eq(atoll_call(client, "echo", LONG, LONG_SIZE, &result, NULL), ATOLL_OK);
    // A result may be the next call's params.
    ck_assert_int_eq(atoll_call(client, "echo", result.data, result.size, &result, NULL), ATOLL_OK);
    EXPECT(result.size == LONG_SIZE && memcmp(result.data, LONG, LONG_SIZE) == 0);
    atoll_disconnect(client);
    mock_kill(&mock);
}

TEST(errors_say_what_and_where_and_leave_the_client_usable) {
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    AtollError error;
    ck_assert_int_eq(atoll_call(client, "refuse", NULL, 0, NULL, &error), ATOLL_REFUSED);
    ck_assert_str_eq(error.code, "invalid");
    ck_assert_str_eq(error.message, "no \\x1b[31m");
    ck_assert_str_eq(error.field, "world");
    ck_assert_int_eq(atoll_call(client, "echo", "\x82\x01", 2, NULL, &error), ATOLL_FAILED);
    ck_assert_int_eq(atoll_call_json(client, "echo", "{\n?", NULL, &error), ATOLL_FAILED);
    EXPECT(strstr(error.message, "line 2") && !error.field[0]);
    expect_echo(client, "echo", "{}");

    ck_assert_int_eq(atoll_call(client, "garble", NULL, 0, NULL, &error), ATOLL_FAILED);
    ck_assert_str_eq(error.code, "protocol");
    ck_assert_int_eq(atoll_call(client, "echo", NULL, 0, NULL, &error), ATOLL_DISCONNECTED);
    atoll_disconnect(client);
    mock_kill(&mock);
}

TEST(a_late_reply_is_not_taken_for_the_next) {
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    atoll_set_timeout(client, 0.01);
    ck_assert_int_eq(atoll_call(client, "delay", LONG, LONG_SIZE, NULL, NULL), ATOLL_TIMEOUT);
    atoll_set_timeout(client, ATOLL_FOREVER);
    expect_echo(client, "echo", "{\"a\": 1}");
    atoll_disconnect(client);
    mock_kill(&mock);
}

TEST(a_refusal_is_heard_even_in_the_middle_of_sending) {
    ServerLimits limits = SERVER_DEFAULT_LIMITS;
    limits.message.bytes = 1000;
    Mock mock = mock_start(limits);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    AtollError error;
    ck_assert_int_eq(atoll_call(client, "echo", LONG, LONG_SIZE, NULL, &error), ATOLL_REFUSED);
    EXPECT(strcmp(error.code, "limit") == 0 && strstr(error.message, "1000 bytes"));
    atoll_disconnect(client);
    mock_kill(&mock);
}

TEST(a_dead_daemon_is_an_error_and_no_signal) {
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    expect_echo(client, "echo", NULL);
    mock_kill(&mock);
    for (int round = 0; round < 2; round++)
        ck_assert_int_eq(atoll_call(client, "echo", NULL, 0, NULL, NULL), ATOLL_DISCONNECTED);
    atoll_disconnect(client);

    AtollError error;
    ck_assert_ptr_null(atoll_connect(mock.scratch.socket, &error));
    EXPECT(error.status == ATOLL_DISCONNECTED && strstr(error.message, mock.scratch.socket));
}
