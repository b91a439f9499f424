// atoll-bench must measure the very step that the daemon runs.
#include "tests/daemon/stage.h"
#include "tests/daemon/wire.h"

#include "ipc/message.h"

#include <stdio.h>

static const char SCENE[] =
    "{\"bench\": {\"steps\": 45}, \"settings\": {\"tick_rate\": 50}, \"bodies\": ["
    "{\"type\": \"static\", \"position\": [15000, -1, 0], \"shape\": {\"type\": \"box\", \"half_extents\": [9, 1, 9]}},"
    "{\"name\": \"die\", \"position\": [15000.1, 1, 0], \"angular_velocity\": [3, 1, 2],"
    " \"shape\": {\"type\": \"box\", \"half_extents\": [0.3, 0.3, 0.3]}}]}";

static char BENCH[] = BUILD_DIR "/atoll-bench";

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

// It lasts as long as the peer.
static Reply parse(Peer *peer, const char *json) {
    msgpack_sbuffer packed = {0};
    wire_pack_params(&packed, json);
    msgpack_object *value = msgpack_zone_malloc(peer->results, sizeof *value);
    EXPECT(message_decode(packed.data, packed.size, peer->results, value) == FRAMING_COMPLETE);
    EXPECT(msgpack_zone_push_finalizer(peer->results, free, packed.data));
    return value;
}

TEST(its_hash_and_its_dump_are_those_of_the_daemon) {
    Daemon daemon = daemon_start("--paused");
    CALL(daemon.peer, "world.load", "{'scene': %s}", SCENE);
    CALL(daemon.peer, "world.step", "{'ticks': 45}");
    Reply die = CALL(daemon.peer, "body.get", "{'body': 'die'}");

    char scene[128], dump[128], text[2048];
    snprintf(scene, sizeof scene, "%s/a \"die\".json", daemon.folder);
    snprintf(dump, sizeof dump, "%s/dump.json", daemon.folder);
    write_file(scene, SCENE);
    char *arguments[] = {BENCH, scene, "--threads", "2", "--simd", "scalar", "--dump", dump, NULL};
    ck_assert_int_eq(stage_run(arguments, text, sizeof text), 0);
    Reply figures = parse(daemon.peer, strchr(text, '{'));
    EXPECT(text_at_is(figures, "hash", stage_hash(daemon.peer).string) && text_at_is(figures, "simd", "scalar"));
    EXPECT(text_at_is(figures, "scene", "a \"die\"") && integer_at(figures, "steps") == 45);
    EXPECT(number_at(figures, "p50_ms") <= number_at(figures, "max_ms") && integer_at(figures, "threads") == 2);

    FILE *file = fopen(dump, "r");
    EXPECT(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    Reply bodies = parse(daemon.peer, text);
    EXPECT(count_at(bodies, "bodies") == 2 && number_at(bodies, "bodies.1.position.0") == number_at(die, "position.0"));
    EXPECT((float)number_at(bodies, "bodies.1.rotation.2") == (float)number_at(die, "rotation.2"));
    daemon_stop(&daemon);
}

TEST(it_names_what_is_wrong) {
    Daemon daemon = daemon_start("--paused");
    char scene[128], text[2048];
    snprintf(scene, sizeof scene, "%s/scene.json", daemon.folder);
    EXPECT(stage_run((char *[]){BENCH, scene, NULL}, text, sizeof text) == 1 && strstr(text, "No such file"));
    write_file(scene, "{\"bodies\": [{}, {\"mass\": -1}]}");
    EXPECT(stage_run((char *[]){BENCH, scene, NULL}, text, sizeof text) == 1 && strstr(text, "bodies[1].mass"));
    write_file(scene, "{\"bench\": {\"steps\": 0}}");
    EXPECT(stage_run((char *[]){BENCH, scene, NULL}, text, sizeof text) == 1 && strstr(text, "bench.steps"));
    EXPECT(stage_run((char *[]){BENCH, scene, "--steps", "3", NULL}, text, sizeof text) == 0);
    EXPECT(stage_run((char *[]){BENCH, scene, "--threads", "2x", NULL}, text, sizeof text) == 2 && strstr(text, "2x"));
    EXPECT(stage_run((char *[]){BENCH, scene, "--simd", "mmx", NULL}, text, sizeof text) == 2 && strstr(text, "avx2"));
    EXPECT(stage_run((char *[]){BENCH, NULL}, text, sizeof text) == 2 && strstr(text, "Usage"));
    daemon_stop(&daemon);
}
