// States, replays and twins. Two states are the same only if all of their bytes are.
#include "daemon/base/array.h"
#include "schemas/base64.h"
#include "schemas/params_prediction.h"
#include "schemas/schema.h"
#include "tests/service/expect.h"
#include "tests/service/replicas.h"
#include "tests/support/random.h"

typedef struct {
    char string[8192];
} Json;

typedef struct {
    const char *noun, *steer, *body;
} Kind;

static const Kind CHARACTER = {"character", "character.move", "me.body"};
static const Kind VEHICLE = {"vehicle", "vehicle.drive", "me.chassis"};

static const Kind *kind_of_round(int round) {
    return round % 2 ? &VEHICLE : &CHARACTER;
}

static ReplyText method(const Kind *kind, const char *verb) {
    ReplyText name;
    snprintf(name.string, sizeof name.string, "%s.%s", kind->noun, verb);
    return name;
}

// Calls a method on the rig "me". The format is for more params, each after a comma.
#define ON_ME(peer, kind, verb, format, ...)                                                                           \
    CALL(peer, method(kind, verb).string, "{'%s': 'me'" format "}", (kind)->noun, __VA_ARGS__)

static Json base64_of(Text bytes) {
    Json json = {{0}};
    EXPECT(base64_length(bytes.size) < sizeof json.string);
    base64_encode(bytes.data, bytes.size, json.string);
    return json;
}

static Json bytes_at(Reply reply, const char *key) {
    return base64_of(object_text(value_at(reply, key)));
}

static Json state_in(Peer *peer, const Kind *kind, const char *world) {
    return bytes_at(ON_ME(peer, kind, "state", ", 'world': '%s'", world), "state");
}

static bool same(Json a, Json b) {
    return strcmp(a.string, b.string) == 0;
}

// It goes over the level, and from tick 150 it comes to rest.
static ReplyText input_at(const Kind *kind, int tick) {
    ReplyText input = {""};
    int beat = tick / 25;
    if (tick >= 150 && kind == &CHARACTER)
        snprintf(input.string, sizeof input.string, "'velocity': [0, 0, 0]");
    else if (tick >= 150)
        snprintf(input.string, sizeof input.string, "'throttle': 0, 'brake': 1");
    else if (kind == &CHARACTER)
        snprintf(input.string, sizeof input.string, "'velocity': [%g, 0, 5], 'yaw': %g, 'jump': %d, 'crouch': %s",
                 beat % 2 ? 0.7 : -0.6, tick * 0.1, tick % 60 == 40 ? 3 : 0, beat % 3 == 1 ? "true" : "false");
    else
        snprintf(input.string, sizeof input.string, "'throttle': 1, 'steering': %g", beat % 2 ? 0.2 : -0.25);
    return input;
}

static Json inputs_from(const Kind *kind, int first, int end) {
    Json json = {""};
    for (int tick = first, used = 0; tick < end; tick++)
        used += snprintf(json.string + used, sizeof json.string - (size_t)used, "%s{%s}", tick > first ? ", " : "",
                         input_at(kind, tick).string);
    return json;
}

static void steer(Peer *peer, const Kind *kind, const char *world, int tick) {
    CALL(peer, kind->steer, "{'world': '%s', '%s': 'me', %s}", world, kind->noun, input_at(kind, tick).string);
}

static void play(Peer *peer, const Kind *kind, int first, int end) {
    for (int tick = first; tick < end; tick++) {
        steer(peer, kind, "main", tick);
        CALL(peer, "world.step", "{}");
    }
}

// Far from the origin: a rough, icy field with a kerb, a wall that it passes through, and `wall` m along one that it
// does not. The crate sleeps out of the way. The first body and the first surface go, so that no index is another
// world's by chance.
static Daemon start_level(const Kind *kind, double wall) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "world.settings", "{'gravity': [0, -11, 0], 'substeps': 5}");
    CALL(peer, "body.create", "{'name': 'first'}");
    CALL(peer, "body.destroy", "{'body': 'first'}");
    CALL(peer, "surface.create", "{'name': 'first'}");
    CALL(peer, "surface.create", "{'name': 'ice', 'friction': 0.45}");
    CALL(peer, "surface.destroy", "{'surface': 'first'}");
    CALL(peer, "layer.set", "{'a': 'fog', 'b': 'players', 'collide': false}");
    char *heights = repeat_json("0, 0.06, 0.02, 0.1, 0, 0.04, 0.08", 36);
    CALL(peer, "world.load",
         "{'scene': {'bodies': [{'name': 'field', 'type': 'static', 'position': [4983, 0, -6], 'surface': 'ice', "
         "'shape':"
         " {'type': 'heightfield', 'rows': 21, 'columns': 12, 'spacing': [3, 3], 'heights': [%s]}},"
         "{'type': 'static', 'position': [5000, 0, 0], 'colliders': ["
         " {'shape': " CUBE ", 'position': [0, 90, 0]},"
         " {'shape': {'type': 'box', 'half_extents': [9, 0.15, 0.6]}, 'position': [0, 0, 3.5]},"
         " {'shape': {'type': 'box', 'half_extents': [9, 2, 0.2]}, 'position': [0, 0, 5], 'layer': 'fog'},"
         " {'shape': {'type': 'box', 'half_extents': [9, 0.7, 0.5]}, 'position': [0, 0, %g], 'rotation': [0, 1, 0, "
         "4]}]},"
         "{'name': 'crate', 'position': [4990, 0.6, 0], 'asleep': true, 'shape': " CUBE "}]}}",
         heights, wall);
    free(heights);
    CALL(peer, method(kind, "create").string, "{'name': 'me', 'position': [5000, 0.2, 0], 'layer': 'players'}");
    return daemon;
}

// In the first two rounds the way is clear, and in the others it runs into a wall.
TEST_ROUNDS(a_replay_gives_exactly_what_the_ticks_do, 4) {
    const Kind *kind = kind_of_round(_i);
    Daemon daemon = start_level(kind, _i < 2 ? 45 : 8);
    Peer *peer = daemon.peer;
    enum { SPAN = 30, SPANS = 12 };
    Json states[SPANS + 1] = {state_in(peer, kind, "main")};
    for (int i = 0; i < SPANS; i++) {
        play(peer, kind, i * SPAN, (i + 1) * SPAN);
        states[i + 1] = state_in(peer, kind, "main");
    }
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': '%s'}", kind->body), "asleep"));
    double end = body_number(peer, "main", kind->body, "position.2");
    EXPECT(_i < 2 ? end > 9 : end > 4 && end < 11);
    for (int i = 0; i + 2 <= SPANS; i++) {
        Reply replay = ON_ME(peer, kind, "replay", ", 'state': '%s', 'inputs': [%s], 'dry_run': true", states[i].string,
                             inputs_from(kind, i * SPAN, (i + 2) * SPAN).string);
        ck_assert_msg(same(bytes_at(replay, "state"), states[i + 2]), "it differs from tick %d", i * SPAN);
        ON_ME(peer, kind, "set_state", ", 'state': '%s'", states[i].string);
        EXPECT(same(state_in(peer, kind, "main"), states[i]));
        play(peer, kind, i * SPAN, (i + 1) * SPAN);
        ck_assert_msg(same(state_in(peer, kind, "main"), states[i + 1]), "ticks differ from tick %d", i * SPAN);
    }
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_replay_leaves_the_rest_of_the_world_alone, 2) {
    const Kind *kind = kind_of_round(_i);
    Daemon daemon = start_level(kind, 45);
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "body.create", "{'name': 'ball', 'position': [4990, 50, 0], 'shape': " BALL "}");
    play(peer, kind, 0, 5);
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    Reply ball = CALL(peer, "body.get", "{'body': 'ball'}"), events = CALL(peer, "events.read", "{}");
    Json inputs = inputs_from(kind, 5, 65);
    Reply dry = ON_ME(observer, kind, "replay", ", 'inputs': [%s], 'dry_run': true, 'path': true", inputs.string);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    EXPECT(count_at(dry, "path") == 60 && number_at(dry, "path.59.position.2") == number_at(dry, "position.2"));
    EXPECT(number_at(dry, "correction") > 1);

    Reply real = ON_ME(peer, kind, "replay", ", 'inputs': [%s]", inputs.string);
    EXPECT(same(bytes_at(real, "state"), bytes_at(dry, "state")) && !value_at(real, "path"));
    EXPECT(same(bytes_at(real, "state"), state_in(peer, kind, "main")));
    EXPECT(body_number(peer, "main", kind->body, "position.2") == number_at(dry, "position.2"));
    EXPECT(state_integer(peer, "main", "tick") == 5);
    EXPECT(msgpack_object_equal(*ball, *CALL(peer, "body.get", "{'body': 'ball'}")));
    EXPECT(msgpack_object_equal(*events, *CALL(peer, "events.read", "{}")));
    EXPECT(flag_at(CALL(peer, "body.get", "{'body': 'crate'}"), "asleep"));
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST_ROUNDS(a_rider_is_replayed_against_its_deck_and_put_where_that_is, 2) {
    const Kind *kind = kind_of_round(_i);
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'name': 'deck', 'type': 'kinematic', 'position': [0, -1, 0], 'velocity': [0.5, 2, 0],"
         " 'shape': {'type': 'box', 'half_extents': [30, 1, 30]}}");
    CALL(peer, method(kind, "create").string, "{'name': 'me', 'position': [0, 0, 0]}");
    CALL(peer, "world.step", "{'ticks': 180}");
    Json start = state_in(peer, kind, "main");
    play(peer, kind, 0, 20);
    Reply truth = CALL(peer, "body.get", "{'body': '%s'}", kind->body);
    CALL(peer, "world.step", "{'ticks': 30}");
    Reply replay =
        ON_ME(peer, kind, "replay", ", 'state': '%s', 'inputs': [%s]", start.string, inputs_from(kind, 0, 20).string);
    static const double since[] = {0.25, 1, 0}; // the deck's way in those last 30 ticks
    static const char *const axes[] = {"position.0", "position.1", "position.2"};
    for (int i = 0; i < 3; i++) {
        EXPECT_NEAR(number_at(replay, axes[i]), number_at(truth, axes[i]), 1e-4);
        EXPECT_NEAR(body_number(peer, "main", kind->body, axes[i]), number_at(truth, axes[i]) + since[i], 1e-4);
    }
    daemon_stop(&daemon);
}

TEST(a_dynamic_body_is_a_wall_in_a_replay) {
    Daemon daemon = start_yard();
    CALL(daemon.peer, "character.create", "{'name': 'me', 'position': [3, 0, 0], 'velocity': [-3, 0, 0]}");
    char *inputs = repeat_json("{}", 90);
    EXPECT_NEAR(number_at(ON_ME(daemon.peer, &CHARACTER, "replay", ", 'inputs': [%s]", inputs), "position.0"), 0.8,
                0.01);
    EXPECT(body_number(daemon.peer, "main", "crate", "position.0") == 0);
    free(inputs);
    daemon_stop(&daemon);
}

TEST(bad_states_and_inputs_are_refused_and_a_grantee_only_reads) {
    Daemon daemon = start_level(&VEHICLE, 45);
    Peer *peer = daemon.peer, *grantee = peer_connect(&daemon, NULL);
    CALL(peer, "character.create", "{'name': 'ann', 'position': [5005, 0.2, 0]}");
    Json state = state_in(peer, &VEHICLE, "main");
    static const BadInput inputs[] = {
        {"'state': '', 'inputs': []", "invalid", "state"},
        {"'state': 'AQEBAQA=', 'inputs': []", "invalid", "state"},
        {"'inputs': [{}, {'throttle': 2}]", "invalid", "inputs[1].throttle"},
        {"'inputs': [{'gear': 2}]", "invalid", "inputs[0].gear"},
        {"'inputs': [{'jump': 2}]", "invalid", "inputs[0].jump"},
    };
    expect_refusals(peer, "vehicle.replay", "{'vehicle': 'me', ", "}", "", inputs, COUNT_OF(inputs));
    char *many = repeat_json("{}", MAX_REPLAY_INPUTS + 1);
    REFUSED(peer, "limit", "inputs", "vehicle.replay", "{'vehicle': 'me', 'inputs': [%s]}", many);
    free(many);
    REFUSED(peer, "invalid", "state", "character.set_state", "{'character': 'ann', 'state': '%s'}", state.string);
    REFUSED(peer, "invalid", "world", "vehicle.predict", "{'export': '%s'}", state.string);

    CALL(peer, "authority.claim", "{}");
    CALL(peer, "authority.grant", "{'to': %llu, 'rigs': ['me']}",
         integer_at(CALL(grantee, "hello", "{}"), "connection"));
    steer(grantee, &VEHICLE, "main", 0);
    ON_ME(grantee, &VEHICLE, "replay", ", 'state': '%s', 'inputs': [{}], 'dry_run': true", state.string);
    REFUSED(grantee, "denied", NULL, "vehicle.set_state", "{'vehicle': 'me', 'state': '%s'}", state.string);
    REFUSED(grantee, "denied", NULL, "vehicle.replay", "{'vehicle': 'me', 'inputs': [{}]}");

    CALL(peer, "vehicle.detach_wheel", "{'vehicle': 'me', 'wheel': 1}");
    REFUSED(peer, "stale", "state", "vehicle.set_state", "{'vehicle': 'me', 'state': '%s'}", state.string);
    CALL(peer, "character.seat", "{'character': 'ann', 'body': 'me.chassis'}");
    EXPECT(!value_at(CALL(peer, "character.state", "{'character': 'ann'}"), "state"));
    REFUSED(peer, "invalid", "character", "character.replay", "{'character': 'ann', 'inputs': []}");
    peer_close(grantee);
    daemon_stop(&daemon);
}

// Where a number of an ordinary size may begin.
static bool looks_like_float(const char *bytes) {
    float number = 0;
    memcpy(&number, bytes, sizeof number);
    return fabsf(number) > 1e-9F && fabsf(number) < 1e5F;
}

static Json damage(Reply reply, const char *key, Random *random) {
    static const float extremes[] = {0, 1e-38F, -1, 100, -1e4F, 1e6F, -1e7F, 1e12F, -9e19F, INFINITY, NAN};
    Text sound = object_text(value_at(reply, key));
    char bytes[4096] = {0};
    memcpy(bytes, sound.data, sound.size);
    uint32_t size = sound.size, at = random_below(random, size);
    switch (random_below(random, 6)) {
    case 0: size = at % 4 ? at : size + 1; break;
    case 1: bytes[at] = (char)(bytes[at] ^ 1 << random_below(random, 8)); break;
    case 2: bytes[at] = (char)random_below(random, 256); break;
    default:
        while (!looks_like_float(bytes + at)) at = (at + 1) % size;
        memcpy(bytes + at, &extremes[random_below(random, COUNT_OF(extremes))], sizeof(float));
    }
    return base64_of((Text){bytes, size});
}

static void expect_it_steps_and_reopens(Peer *peer) {
    CALL(peer, "world.step", "{}");
    CALL(peer, "snapshot.export", "{}");
    EXPECT(flag_at(CALL(peer, "snapshot.import", "{'name': 'file'}"), "exact"));
    CALL(peer, "snapshot.drop", "{'name': 'file'}");
}

static bool try_damaged_state(Peer *peer, const Kind *kind, Json state, const char *inputs) {
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    bool taken = peer_try(peer, method(kind, "replay").string, "{'%s': 'me', 'state': '%s', 'inputs': [%s]}",
                          kind->noun, state.string, inputs);
    if (!taken) EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    return taken;
}

static bool try_damaged_export(Peer *peer, const Kind *kind, Json exported) {
    Reply settings = CALL(peer, "world.settings", "{'world': 'own'}");
    Reply twin = peer_try(peer, method(kind, "predict").string, "{'world': 'own', 'export': '%s'}", exported.string);
    CALL(peer, "world.step", "{}");
    if (twin)
        CALL(peer, method(kind, "destroy").string, "{'world': 'own', '%s': %llu}", kind->noun, integer_at(twin, "id"));
    else
        EXPECT(msgpack_object_equal(*settings, *CALL(peer, "world.settings", "{'world': 'own'}")));
    EXPECT(state_integer(peer, "own", "bodies") == 0);
    return twin;
}

TEST_ROUNDS(damaged_bytes_are_refused_whole_or_do_no_harm, 2) {
    const Kind *kind = kind_of_round(_i);
    Daemon daemon = start_level(kind, 8);
    Peer *peer = daemon.peer;
    play(peer, kind, 0, 140);
    CALL(peer, "snapshot.take", "{'name': 'sound'}");
    CALL(peer, "world.create", "{'name': 'own', 'kind': 'cosmetic'}");
    Reply state = ON_ME(peer, kind, "state", "%s", ""), exported = ON_ME(peer, kind, "export", "%s", "");
    Random random = {7};
    uint32_t states = 0, twins = 0, rounds = 120;
    for (uint32_t i = 0; i < rounds; i++) {
        twins += try_damaged_export(peer, kind, damage(exported, "export", &random));
        if (!try_damaged_state(peer, kind, damage(state, "state", &random), i % 3 ? "" : "{}, {}")) continue;
        states++;
        expect_it_steps_and_reopens(peer);
        CALL(peer, "snapshot.restore", "{'name': 'sound'}");
    }
    EXPECT(states > 0 && states < rounds && twins > 0 && twins < rounds);

    EXPECT(!try_damaged_state(peer, kind, bytes_at(exported, "export"), ""));
    EXPECT(!try_damaged_export(peer, kind, bytes_at(state, "state")));
    EXPECT(!try_damaged_export(peer, kind_of_round(_i + 1), bytes_at(exported, "export")));
    daemon_stop(&daemon);
}

// An impulse that is in range can leave a light chassis faster than a file can say.
TEST(a_state_that_overflows_leaves_a_world_that_reopens) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.set", "{'body': 'crate', 'type': 'static'}");
    CALL(peer, "vehicle.create", "{'name': 'me', 'position': [0, 0, -3], 'chassis': {'mass': 0.001}}");
    play(peer, &VEHICLE, 0, 100);
    CALL(peer, "snapshot.take", "{'name': 'sound'}");
    Text sound = object_text(value_at(ON_ME(peer, &VEHICLE, "state", "%s", ""), "state"));
    uint32_t overflows = 0;
    for (uint32_t at = 0; at + sizeof(float) <= sound.size; at++) {
        if (!looks_like_float(sound.data + at)) continue;
        char bytes[4096];
        memcpy(bytes, sound.data, sound.size);
        memcpy(bytes + at, &(float){-1e17F}, sizeof(float));
        if (!try_damaged_state(peer, &VEHICLE, base64_of((Text){bytes, sound.size}), "")) continue;
        expect_it_steps_and_reopens(peer);
        overflows += !flag_at(CALL(peer, "body.get", "{'body': 'me.chassis'}"), "enabled");
        CALL(peer, "snapshot.restore", "{'name': 'sound'}");
    }
    EXPECT(overflows > 0);
    daemon_stop(&daemon);
}

// A server and a player, with so many ticks between them each way.

enum { DELAY = 4, TICKS = 330, SHOVE_TICK = 100 };

#define IN_OWN "{'world': 'own', 'export': '%s'}"

typedef struct {
    Reply delta, state;
} Packet;

static Reply join(Peer *server, Peer *player, const Kind *kind, ReplyText *cursor) {
    CALL(player, "world.create", "{'name': 'own', 'kind': 'cosmetic', 'parent': 'mirror'}");
    Json exported = bytes_at(ON_ME(server, kind, "export", "%s", ""), "export");
    REFUSED(player, "not_found", "export", method(kind, "predict").string, IN_OWN, exported.string);
    catch_up(server, player, cursor, "");
    Reply twin = CALL(player, method(kind, "predict").string, IN_OWN, exported.string);
    REFUSED(player, "exists", "export", method(kind, "predict").string, IN_OWN, exported.string);
    return twin;
}

static void expect_one_of_it(Peer *server, Peer *player, const Kind *kind, Reply twin) {
    Reply original = CALL(server, "body.get", "{'body': '%s'}", kind->body);
    Reply own = CALL(player, "body.get", "{'world': 'own', 'body': '%s'}", kind->body);
    EXPECT(integer_at(twin, "replaces.0") == integer_at(original, "id") && text_at_is(own, "layer", "players"));
    EXPECT(integer_at(own, "replaces") == integer_at(original, "id"));
    const char *floor = kind == &CHARACTER ? "floor" : "wheels.0.ground";
    const char *surface = kind == &CHARACTER ? "floor_surface" : "wheels.0.surface";
    Reply reading = ON_ME(player, kind, "get", ", 'world': '%s'", "own");
    EXPECT(integer_at(reading, floor) == integer_at(CALL(server, "body.get", "{'body': 'field'}"), "id"));
    EXPECT(text_at_is(reading, surface, "ice"));

    // Once the twin has gone, its original is felt again.
    ON_ME(player, kind, "destroy", ", 'world': '%s'", "own");
    CALL(player, "world.step", "{'world': 'mirror'}");
    Reply hit = CALL(player, "query.ray", "{'world': 'own', 'origin': [%.9f, 9, %.9f], 'direction': [0, -1, 0]}",
                     number_at(original, "position.0"), number_at(original, "position.2"));
    EXPECT(flag_at(hit, "in_parent") && integer_at(hit, "body") == integer_at(original, "id"));
}

TEST_ROUNDS(a_twin_has_its_originals_options_and_outlasts_it, 2) {
    const Kind *kind = kind_of_round(_i);
    Daemon server = start_level(kind, 45), player = start_player();
    CALL(server.peer, "body.set", "{'body': '%s', 'solver_order': 7, 'contact_events': true}", kind->body);
    ReplyText cursor = {""};
    join(server.peer, player.peer, kind, &cursor);
    Reply own = CALL(player.peer, "body.get", "{'world': 'own', 'body': '%s'}", kind->body);
    EXPECT(integer_at(own, "solver_order") == 7 && flag_at(own, "contact_events"));

    Json start = state_in(server.peer, kind, "main");
    play(server.peer, kind, 0, 20);
    Json end = state_in(server.peer, kind, "main");
    ON_ME(server.peer, kind, "destroy", "%s", "");
    catch_up(server.peer, player.peer, &cursor, "");
    CALL(player.peer, "world.step", "{'world': 'mirror'}");
    Reply replay = ON_ME(player.peer, kind, "replay", ", 'world': 'own', 'state': '%s', 'inputs': [%s]", start.string,
                         inputs_from(kind, 0, 20).string);
    EXPECT(same(bytes_at(replay, "state"), end));
    CALL(player.peer, "world.destroy", "{'world': 'mirror'}");
    REFUSED(player.peer, "not_found", "world", method(kind, "get").string, "{'world': 'own', '%s': 'me'}", kind->noun);
    daemon_stop(&server);
    daemon_stop(&player);
}

// In the last two rounds the server shoves it once.
TEST_ROUNDS(a_twin_is_corrected_only_for_what_it_could_not_know, 4) {
    const Kind *kind = kind_of_round(_i);
    Daemon server = start_level(kind, 45), player = start_player();
    ReplyText cursor = {""};
    Reply twin = join(server.peer, player.peer, kind, &cursor);
    Packet packets[TICKS];
    int corrections = 0;
    for (int now = 0; now < TICKS; now++) {
        steer(player.peer, kind, "own", now);
        CALL(player.peer, "world.step", "{'world': 'mirror'}");

        int served = now - DELAY, heard = served - DELAY;
        if (served < 0) continue;
        if (_i >= 2 && served == SHOVE_TICK)
            CALL(server.peer, "body.add_velocity", "{'body': '%s', 'velocity': [3, 0, 0]}", kind->body);
        play(server.peer, kind, served, served + 1);
        packets[served] = (Packet){delta_since(server.peer, &cursor, ""), ON_ME(server.peer, kind, "state", "%s", "")};
        cursor = text_at(packets[served].delta, "cursor");

        if (heard < 0) continue;
        apply_delta(player.peer, packets[heard].delta);
        Json predicted = state_in(player.peer, kind, "own");
        Reply replay =
            ON_ME(player.peer, kind, "replay", ", 'world': 'own', 'state': '%s', 'inputs': [%s]",
                  bytes_at(packets[heard].state, "state").string, inputs_from(kind, heard + 1, now + 1).string);
        bool is_news = _i >= 2 && heard == SHOVE_TICK;
        ck_assert_msg(same(predicted, bytes_at(replay, "state")) != is_news, "at tick %d", heard);
        EXPECT(is_news ? number_at(replay, "correction") > 0.1 : number_at(replay, "correction") == 0);
        corrections += is_news;
    }
    play(server.peer, kind, TICKS - DELAY, TICKS);
    EXPECT(corrections == (_i >= 2) && same(state_in(server.peer, kind, "main"), state_in(player.peer, kind, "own")));
    expect_one_of_it(server.peer, player.peer, kind, twin);
    daemon_stop(&server);
    daemon_stop(&player);
}

TEST(a_state_whose_ground_is_now_a_soft_body_leaves_the_wheels_with_none) {
    Daemon daemon = daemon_start("--paused --threads 1");
    Peer *peer = daemon.peer;
    CALL(peer, "vehicle.create", "{'name': 'me', 'position': [0, 1, 0]}");
    CALL(peer, "snapshot.take", "{'name': 'bare'}");
    const char *slab = "{'type': 'static', 'shape': {'type': 'box', 'half_extents': [9, 0.5, 9]}}";
    unsigned long long ground = integer_at(CALL(peer, "body.create", "%s", slab), "id");
    CALL(peer, "world.step", "{'ticks': 60}");
    EXPECT(integer_at(CALL(peer, "vehicle.get", "{'vehicle': 'me'}"), "wheels.0.ground") == ground);
    Json state = state_in(peer, &VEHICLE, "main");
    CALL(peer, "snapshot.restore", "{'name': 'bare'}");
    const char *rope = "{'position': [0, 50, 0], 'form': {'type': 'rope', 'points': [[0, 0, 0], [1, 0, 0]]}}";
    EXPECT(integer_at(CALL(peer, "soft.create", "%s", rope), "id") == ground);
    ON_ME(peer, &VEHICLE, "set_state", ", 'state': '%s'", state.string);
    expect_within(CALL(peer, "vehicle.get", "{'vehicle': 'me'}"), "{'wheels': [{'ground': null}, {}, {}, {}]}");
    daemon_stop(&daemon);
}
