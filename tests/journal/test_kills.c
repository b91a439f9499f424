// A running daemon is sent random edits and killed at a random moment, again and again. After each restart it must be
// as a second daemon is, which has no journal and is given the same edits at the same ticks.
#include "tests/journal/keeper.h"
#include "tests/service/edits.h"

#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { KILLS_IN_A_ROUND = 10, MOST_BATCHES = 60, PIPELINE = 3, MARKS = PIPELINE + 2 };

// Each batch first takes a snapshot that is named after it, so a restarted daemon can say which it has, and their
// ticks.
typedef struct {
    char calls[1024];
    unsigned long long tick;
} Batch;

typedef struct {
    Random random;
    Daemon daemon, reference;
    unsigned first, sent, answered; // numbers of batches; the first is of this life
    Batch batches[MOST_BATCHES];
    unsigned long long tick; // the last that was seen
} Trial;

static void choose_call(Trial *trial, char *call, size_t size) {
    Random *random = &trial->random;
    Edit edit = random_edit_of_anything(random);
    unsigned long long soon = trial->tick + random_below(random, 60);
    switch (random_below(random, 16)) {
    case 0: snprintf(call, size, "['snapshot.restore', {'name': 'm%u'}]", trial->sent - 2); break;
    case 1: snprintf(call, size, "['world.create', {'name': 'side', 'paused': true}]"); break;
    case 2: snprintf(call, size, "['world.destroy', {'world': 'side'}]"); break;
    case 3:
        snprintf(call, size,
                 "['body.create', {'world': 'side', 'shape': " BALL "}], ['body.impulse', {'body': 'crate',"
                 " 'impulse': [3, 30, 0]}]");
        break;
    case 4: snprintf(call, size, "['authority.claim'], ['authority.release']"); break;
    case 5:
    case 6: snprintf(call, size, "['%s', {'at_tick': %llu, %s]", edit.method, soon, edit.params + 1); break;
    default: snprintf(call, size, "['%s', %s]", edit.method, edit.params); break;
    }
}

static bool send_batch(Trial *trial, const Pipe *pipe) {
    char call[700], request[1100];
    choose_call(trial, call, sizeof call);
    Batch *batch = &trial->batches[trial->sent - trial->first];
    snprintf(batch->calls, sizeof batch->calls,
             "{'calls': [['snapshot.take', {'name': 'm%u'}], %s, ['snapshot.drop', {'name': 'm%u'}]]}", trial->sent,
             call, trial->sent - MARKS);
    snprintf(request, sizeof request, "[0, %u, 'batch', [%s]]", trial->sent++, batch->calls);
    msgpack_sbuffer bytes = pack_json(request);
    bool sent = send(pipe->socket, bytes.data, bytes.size, MSG_NOSIGNAL) == (ssize_t)bytes.size;
    msgpack_sbuffer_destroy(&bytes);
    return sent;
}

static bool receive_answer(Trial *trial, Pipe *pipe) {
    while (msgpack_unpacker_next(&pipe->unpacker, &pipe->last) != MSGPACK_UNPACK_SUCCESS) {
        EXPECT(msgpack_unpacker_reserve_buffer(&pipe->unpacker, 4096));
        ssize_t size = read(pipe->socket, msgpack_unpacker_buffer(&pipe->unpacker), 4096);
        if (size <= 0) return false;
        msgpack_unpacker_buffer_consumed(&pipe->unpacker, (size_t)size);
    }
    trial->tick = integer_at(&pipe->last.data, "3.0.result.tick");
    trial->batches[trial->answered++ - trial->first].tick = trial->tick;
    return true;
}

typedef struct {
    pid_t victim;
    useconds_t delay;
} Killer;

static void *kill_later(void *context) {
    const Killer *killer = context;
    usleep(killer->delay);
    kill(killer->victim, SIGKILL);
    return NULL;
}

// A write takes so little time that a kill would seldom find one under way, so in some lives each stops half done.
static void edit_until_killed(Trial *trial, bool lags) {
    Pipe pipe;
    pipe_open(&pipe, &trial->daemon);
    CALL(trial->daemon.peer, "world.resume", "{}");
    if (lags) fault_set("groups-lag", true);
    Killer killer = {trial->daemon.pid, random_below(&trial->random, 20000)};
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, kill_later, &killer) == 0);
    for (bool alive = true; alive;) {
        bool may_send = trial->sent - trial->answered < PIPELINE && trial->sent - trial->first < MOST_BATCHES;
        if (may_send) usleep(random_below(&trial->random, 300));
        alive = (may_send && send_batch(trial, &pipe)) || receive_answer(trial, &pipe);
    }
    pthread_join(thread, NULL);
    pipe_close(&pipe);
    keeper_kill(&trial->daemon);
    if (lags) fault_set("groups-lag", false);
}

// Sometimes it is killed as it recovers, too.
static void restart(Trial *trial) {
    static const char *const configs[] = {"'checkpoint_interval': 0.002, 'io': 'epoll'", "'checkpoint_interval': 0.002",
                                          "'checkpoint_interval': 0.01, 'threads': 3",
                                          "'sync_interval': 0, 'threads': 1"};
    if (random_below(&trial->random, 4) == 0) {
        trial->daemon = keeper_launch(configs[0], "--paused");
        usleep(random_below(&trial->random, 15000));
        keeper_kill(&trial->daemon);
    }
    trial->daemon = keeper_start_yard(configs[random_below(&trial->random, 4)]);
    if (log_has_errors()) ck_abort_msg("%s", shell_run("cat log").out);
}

// Returns the number after that of the last batch that it has.
static unsigned read_marks(Trial *trial) {
    Reply list = value_at(CALL(trial->daemon.peer, "snapshot.list", "{}"), "snapshots");
    unsigned next = trial->first;
    for (uint32_t i = 0; i < list->via.array.size; i++) {
        unsigned number = (unsigned)strtoul(text_at(&list->via.array.ptr[i], "name").string + 1, NULL, 10);
        if (number < trial->first) continue;
        unsigned long long tick = integer_at(&list->via.array.ptr[i], "tick");
        EXPECT(number >= trial->answered || trial->batches[number - trial->first].tick == tick);
        trial->batches[number - trial->first].tick = tick;
        next = number + 1;
    }
    return next;
}

static void step_to(Peer *peer, unsigned long long tick) {
    unsigned long long now = state_integer(peer, "main", "tick");
    EXPECT(tick >= now);
    CALL(peer, "world.step", "{'ticks': %llu}", tick - now);
}

static void compare(Trial *trial) {
    Peer *peer = trial->daemon.peer, *reference = trial->reference.peer;
    unsigned next = read_marks(trial);
    ck_assert_msg(next >= trial->answered, "batches %u to %u were answered, and are lost", next, trial->answered - 1);
    for (unsigned i = 0; i < next - trial->first; i++) {
        step_to(reference, trial->batches[i].tick);
        CALL(reference, "batch", "%s", trial->batches[i].calls);
    }
    step_to(reference, state_integer(peer, "main", "tick"));
    EXPECT_HASH(peer, "main", hash_of(reference, "main"));
    bool has_side = peer_try(reference, "world.state", "{'world': 'side'}");
    EXPECT(count_at(CALL(peer, "world.list", "{}"), "worlds") == 1U + has_side);
    if (has_side) EXPECT_HASH(peer, "side", hash_of(reference, "side"));
    trial->first = trial->sent = trial->answered = next;
}

TEST_ROUNDS(no_answered_command_is_lost_to_a_kill, 20) {
    static Trial trial = {.first = MARKS, .sent = MARKS, .answered = MARKS};
    trial.random.state = (uint64_t)_i;
    trial.reference = start_yard();
    trial.daemon = keeper_start_yard("");
    CALL(trial.daemon.peer, "world.settings", "{'time_scale': 100}");
    CALL(trial.reference.peer, "world.settings", "{'time_scale': 100}");
    for (int i = 0; i < KILLS_IN_A_ROUND; i++) {
        edit_until_killed(&trial, i % 2);
        restart(&trial);
        compare(&trial);
    }
    EXPECT(trial.first > MARKS);
    EXPECT(keeper_stop(&trial.daemon) == 0);
    daemon_stop(&trial.reference);
}
