#include "clients/c/atoll.h"
#include "tests/client/mock.h"

#include <string.h>

static void chatter(AtollClient *client, const char *json) {
    const char *result;
    EXPECT(atoll_call_json(client, "chatter", json, &result, NULL) == ATOLL_OK && strcmp(result, "null") == 0);
}

static void expect_news(AtollClient *client, const char *json) {
    const char *method, *params;
    EXPECT(atoll_notification_json(client, 0, &method, &params, NULL) == ATOLL_OK);
    EXPECT(atoll_call_json(client, "echo", "{\"other\": 1}", NULL, NULL) == ATOLL_OK);
    ck_assert_str_eq(method, "news");
    ck_assert_str_eq(params, json);
}

TEST(notifications_that_come_during_calls_are_kept_in_order) {
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    chatter(client, "{\"n\": 1}");
    chatter(client, "{\"n\": 2}");
    chatter(client, "{\"n\": 3}");
    expect_news(client, "{\"n\": 1}");
    expect_news(client, "{\"n\": 2}");
    chatter(client, "{\"n\": 4}");
    expect_news(client, "{\"n\": 3}");
    expect_news(client, "{\"n\": 4}");

    const char *method, *params;
    AtollError error;
    EXPECT(atoll_notification_json(client, 0.001, &method, &params, &error) == ATOLL_TIMEOUT && !method && !params);
    chatter(client, NULL);
    EXPECT(atoll_notification_json(client, 0, &method, &params, &error) == ATOLL_FAILED);
    ck_assert_str_eq(error.code, "protocol");
    mock_kill(&mock);
    EXPECT(atoll_notification_json(client, ATOLL_FOREVER, &method, &params, &error) == ATOLL_DISCONNECTED);
    atoll_disconnect(client);
}

TEST(notifications_that_are_never_taken_are_dropped_and_reported) {
    static char eight_mebibytes[5 + (8 << 20)];
    memcpy(eight_mebibytes, (const char[]){(char)0xc6, 0, (char)0x80}, 3); // a bin
    Mock mock = mock_start(SERVER_DEFAULT_LIMITS);
    AtollClient *client = atoll_connect(mock.scratch.socket, NULL);
    for (int i = 0; i < 8; i++)
        EXPECT(atoll_call(client, "chatter", eight_mebibytes, sizeof eight_mebibytes, NULL, NULL) == ATOLL_OK);
    chatter(client, "{\"n\": 1}");
    const char *method;
    AtollBytes params;
    AtollError error;
    EXPECT(atoll_notification(client, 0, &method, &params, &error) == ATOLL_FAILED);
    ck_assert_str_eq(error.code, "limit");
    expect_news(client, "{\"n\": 1}");
    atoll_disconnect(client);
    mock_kill(&mock);
}
