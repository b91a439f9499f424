#include "daemon/service/command.h"
#include "tests/service/fixtures.h"

#include <unistd.h>

TEST(every_method_has_a_handler) {
    for (uint32_t i = 0; i < schema_method_count(); i++)
        ck_assert_msg(command_find(schema_method(i)->name), "%s has none", schema_method(i)->name.data);
}

TEST(the_daemon_tells_of_itself) {
    Daemon daemon = daemon_start("--threads 3 --io epoll --simd scalar");
    Peer *second = peer_connect(&daemon, NULL);
    Reply hello = CALL(second, "hello", "{}"), status = CALL(second, "daemon.status", "{}");
    EXPECT(integer_at(hello, "protocol") == 1 && text_at_is(hello, "role", "authority"));
    EXPECT(integer_at(status, "pid") == (unsigned)daemon.pid && text_at_is(status, "version", ATOLL_VERSION));
    EXPECT(text_at_is(status, "io", "epoll") && text_at_is(status, "simd", "scalar"));
    EXPECT(integer_at(status, "threads") == 3 && integer_at(status, "connections") == 2);
    EXPECT(count_at(CALL(second, "api", "{}"), "methods") == schema_method_count());
    EXPECT(strstr(REFUSED(second, "unknown_method", "", "body.impluse", "{}"), "\"body.impulse\""));
    CALL(second, "daemon.stop", "{}");
    peer_close(second);
    daemon_await_exit(&daemon);
}

TEST(a_bad_envelope_is_answered_and_the_connection_goes_on) {
    Daemon daemon = start_yard();
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    const char *with_id[] = {"[0, 7]", "[0, 7, 5, []]", "[0, 7, 'hello', [{}, {}]]", "[0, 7, 'hello', [3]]"};
    const char *without[] = {"'hello'", "[]", "[3, 7, 'hello', []]", "[0, 'x', 'hello', []]"};
    for (int i = 0; i < 8; i++) {
        pipe_send(&pipe, i < 4 ? with_id[i] : without[i - 4]);
        Reply response = pipe_receive(&pipe);
        EXPECT(text_at_is(response, "2.code", "bad_request") && !value_at(response, "3"));
        EXPECT(i < 4 ? integer_at(response, "1") == 7 : !value_at(response, "1"));
    }
    const char *sound[] = {"[0, 8, 'hello']", "[0, 8, 'hello', []]", "[0, 8, 'hello', [[]]]", "[0, 8, 'hello', {}]"};
    for (int i = 0; i < 4; i++) {
        pipe_send(&pipe, sound[i]);
        EXPECT(integer_at(pipe_receive(&pipe), "3.protocol") == 1);
    }
    pipe_close(&pipe);
    daemon_stop(&daemon);
}

TEST(a_framing_fault_is_answered_by_id) {
    Daemon daemon = start_yard();
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    const char endless[] = "\x94\x00\xcd\x01\x02\xa3"
                           "api\xdd\xff\xff\xff\xff";
    EXPECT(write(pipe.socket, endless, sizeof endless - 1) > 0);
    Reply response = pipe_receive(&pipe);
    EXPECT(integer_at(response, "1") == 0x102 && text_at_is(response, "2.code", "limit"));
    pipe_close(&pipe);
    daemon_stop(&daemon);
}

TEST(pipelined_commands_keep_their_order_across_builds_and_steps) {
    Daemon daemon = start_yard();
    Pipe pipe;
    pipe_open(&pipe, &daemon);
    pipe_send(&pipe, "[2, 'nvim_set_client_info', ['a', 'b']]");
    pipe_send(&pipe, "[2, 'body.create', [{'name': 'rock', 'position': [9, 100, 0], 'shape': " TETRAHEDRON "}]]");
    pipe_send(&pipe, "[0, 1, 'body.get', [{'body': 'rock'}]]");
    pipe_send(&pipe, "[2, 'world.step', [{'ticks': 60}]]");
    pipe_send(&pipe, "[0, 2, 'body.get', [{'body': 'rock'}]]");
    EXPECT_NEAR(number_at(pipe_receive(&pipe), "3.mass"), 1000.0 / 6, 0.01);
    EXPECT_NEAR(number_at(pipe_receive(&pipe), "3.velocity.1"), -9.81, 1e-3);
    pipe_close(&pipe);
    daemon_stop(&daemon);
}

TEST(a_batch_does_or_refuses_each_call_by_itself) {
    Daemon daemon = start_yard();
    Reply results = CALL(daemon.peer, "batch",
                         "{'calls': [['body.create', {'name': 'rock', 'shape': " TETRAHEDRON "}],"
                         " ['body.impulse', {'body': 'rok'}], ['body.impulse', {'body': 'rock'}], ['world.step'], 5,"
                         " ['batch', {'calls': []}], ['world.create', {'name': 'w'}], ['body.create', {'world': 'w'}],"
                         " ['query.ray', {'origin': [0, 0, 0], 'direction': [1, 0, 0], 'layers': ['none']}],"
                         " ['world.state']]}");
    EXPECT(value_at(results, "0.result.id") && text_at_is(results, "1.error.code", "not_found"));
    EXPECT(count_at(results, "2") == 1 && !value_at(results, "2.error"));
    EXPECT(text_at_is(results, "3.error.code", "invalid") && text_at_is(results, "4.error.code", "bad_request"));
    EXPECT(text_at_is(results, "5.error.code", "invalid") && text_at_is(results, "8.error.field", "layers[0]"));
    EXPECT(integer_at(results, "9.result.bodies") == 3);
    EXPECT(integer_at(CALL(daemon.peer, "batch", "{'world': 'w', 'calls': [['world.state']]}"), "0.result.bodies") ==
           1);
    daemon_stop(&daemon);
}

TEST(no_tick_falls_inside_a_batch) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "world.settings", "{'tick_rate': 10000}");
    CALL(daemon.peer, "world.resume", "{}");
    // The first runs on the loop, and the second is long enough to be lent to another thread.
    for (uint32_t count = 1000; count <= 4000; count *= 4) {
        char *calls = repeat_json("['body.impulse', {'body': 'crate', 'impulse': [0, 0, 0]}]", count);
        Reply results = CALL(daemon.peer, "batch", "{'calls': [['world.hash'], %s, ['world.hash']]}", calls);
        EXPECT(count_at(results, "") == count + 2);
        EXPECT(integer_at(results, "0.result.tick") == integer_at(&results->via.array.ptr[count + 1], "result.tick"));
        free(calls);
    }
    daemon_stop(&daemon);
}

TEST(a_batch_is_bounded) {
    Daemon daemon = start_yard();
    char *hashes = repeat_json("['world.hash']", MAX_BATCH_HEAVY_CALLS + 1),
         *many = repeat_json("0", MAX_BATCH_CALLS + 1);
    Reply results = CALL(daemon.peer, "batch", "{'calls': [%s]}", hashes);
    EXPECT(value_at(results, "15.result") && text_at_is(results, "16.error.code", "limit"));
    REFUSED(daemon.peer, "limit", "calls", "batch", "{'calls': [%s]}", many);

    CALL(daemon.peer, "body.set", "{'body': 'crate', 'user_data': '%016000d'}", 0);
    // A report is its user data and less than 2,000 bytes more.
    enum { FIT = MAX_BATCH_REPLY_SIZE / 18000, TOO_MANY = MAX_BATCH_REPLY_SIZE / 16000 + 2 };
    char *reads = repeat_json("['body.get', {'body': 'crate'}]", TOO_MANY);
    results = CALL(daemon.peer, "batch", "{'calls': [%s]}", reads);
    EXPECT(value_at(&results->via.array.ptr[FIT], "result"));
    EXPECT(text_at_is(&results->via.array.ptr[TOO_MANY - 1], "error.code", "limit"));
    free(hashes);
    free(many);
    free(reads);
    daemon_stop(&daemon);
}
