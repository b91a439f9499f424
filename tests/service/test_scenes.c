#include "daemon/service/scene_file.h"
#include "daemon/service/standalone.h"
#include "tests/service/fixtures.h"

#include <sys/wait.h>
#include <unistd.h>

static const char scene[] =
    "{\"format\": 1, \"bench\": {\"steps\": 3}, \"settings\": {\"tick_rate\": 120},\r\n"
    " \"surfaces\": {\"wood\": {\"friction\": 0.5, \"restitution\": 0.1}},\r\n"
    " \"shapes\": {\"crate\": {\"type\": \"box\", \"half_extents\": [0.5, 0.5, 0.5]}},\r\n"
    " \"bodies\": [{\"name\": \"post\", \"type\": \"static\", \"user_id\": 5},\r\n"
    "  {\"name\": \"a\", \"position\": [0, 2, 0], \"colliders\": [{\"shape\": \"crate\", \"surface\": \"wood\"}]}],\r\n"
    " \"joints\": [{\"type\": \"hinge\", \"a\": \"post\", \"b\": \"a\", \"anchor_a\": [0, 2.5, 0],\r\n"
    "  \"anchor_b\": [0, 0.5, 0], \"limit\": [-1, 1]}]}";

typedef struct {
    char path[40];
} File;

static File write_file(const char *prefix, const char *bytes, size_t size) {
    File file = {"/tmp/atoll-scene-XXXXXX"};
    FILE *stream = fdopen(mkstemp(file.path), "w");
    EXPECT(fputs(prefix, stream) >= 0 && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    return file;
}

TEST(a_scene_adds_to_a_world_and_leaves_its_names) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply counts = CALL(peer, "world.load", "{'scene': %s}", scene);
    EXPECT(integer_at(counts, "bodies") == 2 && integer_at(counts, "joints") == 1 && integer_at(counts, "shapes") == 1);
    CALL(peer, "body.create", "{'name': 'b', 'position': [5, 0.5, 0], 'shape': 'crate', 'surface': 'wood'}");
    EXPECT(text_at_is(ray_down(peer, "main", 5), "surface", "wood"));
    CALL(peer, "world.load",
         "{'scene': {'shapes': {'crate': " BALL "}, 'joints': [{'type': 'ball', 'a': 'a', 'b': 'b'}]}}");
    EXPECT(text_at_is(CALL(peer, "shape.get", "{'shape': 'crate'}"), "type", "sphere"));
    EXPECT(text_at_is(CALL(peer, "body.get", "{'body': 'b'}"), "colliders.0.shape_type", "box"));
    EXPECT(state_integer(peer, "main", "joints") == 2 && state_integer(peer, "main", "bodies") == 5);
    daemon_stop(&daemon);
}

TEST(a_refused_scene_leaves_nothing_behind) {
    static const char *const endings[][3] = {
        {"{'name': 'crate'}]", "exists", "scene.bodies[1].name"},
        {"{'name': 'first'}]", "exists", "scene.bodies[1].name"},
        {"{'shape': 'rok'}]", "not_found", "scene.bodies[1].shape"},
        {"{'colliders': [{'shape': 'rock', 'surface': 'mud'}]}]", "not_found", "scene.bodies[1].colliders[0].surface"},
        {"{'colliders': [{'shape': 'rock'}, {'shape': " TRIANGLE "}]}]", "invalid",
         "scene.bodies[1].colliders[1].shape"},
        {"{'shape': {'type': 'hull', 'points': [0, 0, 0, 1, 0, 0]}}]", "invalid", "scene.bodies[1].shape.points"},
        {"{'type': 'static', 'shape': {'type': 'mesh', 'vertices': [0, 0, 0], 'triangles': [[0, 0, -1]]}}]", "invalid",
         "scene.bodies[1].shape.triangles[0]"},
        {"{}], 'joints': [{'type': 'ball', 'a': 'first', 'b': 'frist'}]", "not_found", "scene.joints[0].b"},
        {"{}], 'joints': [{'type': 'ball', 'a': 'first', 'b': 'first'}]", "invalid", "scene.joints[0].b"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    Reply before = CALL(peer, "world.state", "{}");
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        REFUSED(peer, endings[i][1], endings[i][2], "world.load",
                "{'scene': {'settings': {'tick_rate': 30}, 'surfaces': {'ice': {}, 'default': {'friction': 0}},"
                " 'shapes': {'rock': " TETRAHEDRON "}, 'bodies': [{'name': 'first', 'layer': 'new'}, %s}}",
                endings[i][0]);
    expect_same_state(peer, before);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    REFUSED(peer, "not_found", "shape", "shape.get", "{'shape': 'rock'}");
    REFUSED(peer, "not_found", "surface", "body.create", "{'name': 'first', 'shape': " BALL ", 'surface': 'ice'}");
    daemon_stop(&daemon);
}

TEST(a_long_scene_is_loaded_whole_and_shares_its_equal_shapes) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    char *bodies = repeat_json("{'name': 'c#', 'position': [0, 5, #], 'shape': " CUBE "},"
                               "{'position': [5, 5, #], 'shape': " TETRAHEDRON "}",
                               1000);
    REFUSED(peer, "exists", "scene.bodies[2000].name", "world.load", "{'scene': {'bodies': [%s, {'name': 'c7'}]}}",
            bodies);
    CALL(peer, "world.load", "{'scene': {'bodies': [%s]}}", bodies);
    free(bodies);
    EXPECT(state_integer(peer, "main", "bodies") == 2002 && state_integer(peer, "main", "shapes") == 3);
    EXPECT(body_number(peer, "main", "c999", "colliders.0.shape") ==
           body_number(peer, "main", "crate", "colliders.0.shape"));
    daemon_stop(&daemon);
}

TEST(a_scene_file_steps_alike_in_the_daemon_and_standing_alone) {
    File json = write_file("\xef\xbb\xbf", scene, sizeof scene - 1);
    SceneFile file;
    Standalone standalone;
    Refusal refusal;
    EXPECT(scene_file_read(&file, json.path, &refusal) && standalone_load(&standalone, &file.scene, &refusal));
    File packed = write_file("", file.bytes.data, file.bytes.size);
    scene_file_free(&file);
    EXPECT(standalone.body_count == 2 && body_state(standalone.world, standalone.bodies[0]).user_id == 5);
    Pool *pool = pool_create(1);
    Stepper *stepper = stepper_create(pool, simd_best());
    for (int i = 0; i < 20; i++) world_step(standalone.world, stepper);

    char flags[80];
    snprintf(flags, sizeof flags, "--paused --scene %s", packed.path);
    Daemon daemon = daemon_start(flags);
    CALL(daemon.peer, "world.step", "{'ticks': 20}");
    ReplyText hash = text_at(CALL(daemon.peer, "world.hash", "{}"), "hash");
    EXPECT(strtoull(hash.string, NULL, 16) == world_hash(standalone.world));
    daemon_stop(&daemon);
    stepper_destroy(stepper);
    pool_destroy(pool);
    standalone_free(&standalone);
    unlink(json.path);
    unlink(packed.path);
}

// Runs atolld to its end, and expects an exit status and some of its output.
static void expect_exit(const char *flags, const char *path, int status, const char *words) {
    char command[512], output[2048] = "";
    snprintf(command, sizeof command, BUILD_DIR "/atolld --socket %s.sock %s %s 2>&1", path, flags,
             strstr(flags, "--scene") ? path : "");
    FILE *program = popen(command, "r");
    EXPECT(fread(output, 1, sizeof output - 1, program) > 0);
    int ended = pclose(program);
    ck_assert_msg(WIFEXITED(ended) && WEXITSTATUS(ended) == status && strstr(output, words), "%s: %s", flags, output);
}

TEST(atolld_explains_bad_flags_and_bad_scenes) {
    File broken = write_file("{\"bodies\":\n [}", "", 0), wrong = write_file("{\"bodies\": [{\"mas\": 1}]}", "", 0);
    expect_exit("--help", broken.path, 0, "--paused");
    expect_exit("--version", broken.path, 0, "atolld " ATOLL_VERSION);
    expect_exit("--threads 0", broken.path, 2, "1 to 256");
    expect_exit("--io poll", broken.path, 2, "uring or epoll");
    expect_exit("--simd mmx", broken.path, 2, "\"mmx\"");
    expect_exit("--fast", broken.path, 2, "\"--fast\"");
    expect_exit("--threads", broken.path, 2, "missing");
    expect_exit("level.json", broken.path, 2, "\"level.json\"");
    expect_exit("--scene", broken.path, 1, "line 2");
    expect_exit("--scene", wrong.path, 1, "scene.bodies[0].mas: unknown field; did you mean \"mass\"?");
    unlink(broken.path);
    unlink(wrong.path);
    expect_exit("--scene", broken.path, 1, "No such file");
}
