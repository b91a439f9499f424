// Cylinders, heightfields and materials, in and out.
#include "schemas/base64.h"
#include "schemas/schema.h"
#include "tests/service/fixtures.h"

#define GRID "'type': 'heightfield', 'rows': 2, 'columns': 3, 'spacing': [2, 4]"
#define LEVEL_GRID GRID ", 'heights': [1, 1, 1, 1, 1, 1]"
#define SQUARE "'type': 'mesh', 'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1]]"

// Names a shape, and returns what `shape.get` gives for it.
static Reply define(Peer *peer, const char *fields) {
    CALL(peer, "world.load", "{'scene': {'shapes': {'it': {%s}}}}", fields);
    return CALL(peer, "shape.get", "{'shape': 'it'}");
}

TEST(a_cylinder_has_its_mass_and_is_no_capsule) {
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    CALL(peer, "world.load",
         "{'scene': {'bodies': [{'name': 'drum', 'shape': {'type': 'cylinder', 'radius': 0.5, 'half_height': 2}},"
         " {'position': [5, 0, 0], 'shape': {'type': 'cylinder', 'radius': 0.25, 'half_height': 2}},"
         " {'position': [9, 0, 0], 'shape': {'type': 'capsule', 'radius': 0.5, 'half_height': 2}}]}}");
    EXPECT(state_integer(peer, "main", "shapes") == 3);
    EXPECT_NEAR(body_number(peer, "main", "drum", "mass"), 1000 * M_PI * 0.25 * 4, 0.01);
    EXPECT_NEAR(number_at(ray_down(peer, "main", 0.49), "point.1"), 2, 1e-5);
    Reply drum = define(peer, "'type': 'cylinder', 'radius': 0.5, 'half_height': 2");
    EXPECT(number_at(drum, "id") == body_number(peer, "main", "drum", "colliders.0.shape"));
    EXPECT(text_at_is(drum, "type", "cylinder") && number_at(drum, "radius") == 0.5);
    EXPECT(number_at(drum, "half_height") == 2);
    daemon_stop(&daemon);
}
END_TEST

static Reply ray_at(Peer *peer, double x, double z) {
    return CALL(peer, "query.ray", "{'origin': [%g, 10, %g], 'direction': [0, -1, 0]}", x, z);
}

TEST(a_heightfield_lies_where_its_samples_say_but_for_its_holes) {
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    CALL(peer, "body.create",
         "{'type': 'static', 'position': [100, 1, 0],"
         " 'shape': {" GRID ", 'heights': [[0, 0, 0], [0, 0, 8]], 'holes': [true, 0, 0, 0, 0, 0]}}");
    EXPECT(!value_at(ray_at(peer, 101, 2), ""));
    EXPECT_NEAR(number_at(ray_at(peer, 102.5, 2), "point.1"), 1, 1e-6);
    EXPECT_NEAR(number_at(ray_at(peer, 103.5, 3), "point.1"), 5, 1e-6);
    daemon_stop(&daemon);
}
END_TEST

TEST(a_heightfield_comes_back_and_is_shared_whatever_form_it_came_in) {
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    Reply plain = define(peer, LEVEL_GRID);
    EXPECT(integer_at(plain, "rows") == 2 && integer_at(plain, "columns") == 3 && number_at(plain, "spacing.1") == 4);
    EXPECT(count_at(plain, "heights") == 6 && number_at(plain, "heights.5") == 1);
    EXPECT(!value_at(plain, "materials") && !value_at(plain, "holes") && !value_at(plain, "next"));
    Reply rich = define(peer, LEVEL_GRID ", 'materials': [0, 255, 2, 3, 4, 5], 'holes': [[1, 0, 0], [0, 0, 0]]");
    EXPECT(integer_at(rich, "id") != integer_at(plain, "id"));
    EXPECT(integer_at(rich, "materials.1") == 255 && integer_at(rich, "holes.0") == 1);
    Reply again = define(
        peer, GRID ", 'heights': 'AACAPwAAgD8AAIA/AACAPwAAgD8AAIA/', 'materials': 'AP8CAwQF', 'holes': 'AQAAAAAA'");
    EXPECT(msgpack_object_equal(*rich, *again));
    daemon_stop(&daemon);
}
END_TEST

static char *to_base64(const void *bytes, size_t size) {
    char *text = calloc(base64_length(size) + 1, 1);
    base64_encode(bytes, size, text);
    return text;
}

// Appends a chunk's piece of one array.
static size_t join(Reply chunk, const char *key, void *whole, size_t size, size_t room) {
    msgpack_object_bin piece = value_at(chunk, key)->via.bin;
    EXPECT(size + piece.size <= room);
    memcpy((char *)whole + size, piece.ptr, piece.size);
    return size + piece.size;
}

TEST(a_big_heightfield_comes_in_chunks) {
    enum { ROWS = 257, COLUMNS = 260, COUNT = ROWS * COLUMNS };
    static float heights[COUNT], read_heights[COUNT];
    static uint8_t materials[COUNT], read_materials[COUNT];
    Random random = {1};
    for (int i = 0; i < COUNT; i++) heights[i] = random_between(&random, 1, 9), materials[i] = (uint8_t)(i % 251);
    char *texts[] = {to_base64(heights, sizeof heights), to_base64(materials, sizeof materials)};
    Daemon daemon = daemon_start("--paused");
    CALL(daemon.peer, "world.load",
         "{'scene': {'shapes': {'moor': {'type': 'heightfield', 'rows': %d, 'columns': %d, 'spacing': [1, 1],"
         " 'heights': '%s', 'materials': '%s'}}}}",
         ROWS, COLUMNS, texts[0], texts[1]);
    size_t height_bytes = 0, material_bytes = 0, chunks = 0;
    for (unsigned long long offset = 0; offset || !chunks; chunks++) {
        Reply chunk = CALL(daemon.peer, "shape.get", "{'shape': 'moor', 'packed': true, 'offset': %llu}", offset);
        height_bytes = join(chunk, "heights", read_heights, height_bytes, sizeof heights);
        material_bytes = join(chunk, "materials", read_materials, material_bytes, sizeof materials);
        offset = value_at(chunk, "next") ? integer_at(chunk, "next") : 0;
    }
    EXPECT(chunks == COUNT / MAX_SHAPE_CHUNK + 1);
    for (int i = 0; i < COUNT; i++) EXPECT(read_heights[i] == heights[i] && read_materials[i] == materials[i]);
    EXPECT(count_at(CALL(daemon.peer, "shape.get", "{'shape': 'moor', 'offset': %d}", COUNT + 1), "heights") == 0);
    free(texts[0]);
    free(texts[1]);
    daemon_stop(&daemon);
}
END_TEST

TEST(triangles_without_area_are_counted_and_leave_their_materials_out) {
    Daemon daemon = daemon_start("--paused");
    Peer *peer = daemon.peer;
    Reply counts =
        CALL(peer, "world.load",
             "{'scene': {'shapes': {"
             " 'a': {" SQUARE ", 'triangles': [0, 0, 1, 0, 1, 2, 3, 2, 1], 'materials': [9, 4, 5]},"
             " 'b': {" SQUARE ", 'triangles': [0, 1, 2, 3, 2, 1, 2, 2, 2, 1, 1, 3], 'materials': [4, 5, 0, 0]},"
             " 'c': {" SQUARE ", 'triangles': [0, 1, 2, 3, 2, 1]}},"
             " 'bodies': [{'type': 'static', 'shape': 'a'}]}}");
    EXPECT(integer_at(counts, "dropped_triangles") == 3 && state_integer(peer, "main", "shapes") == 2);
    Reply a = CALL(peer, "shape.get", "{'shape': 'a'}"), c = CALL(peer, "shape.get", "{'shape': 'c'}");
    EXPECT(integer_at(a, "dropped_triangles") == 1 && integer_at(a, "triangle_count") == 2);
    EXPECT(count_at(a, "materials") == 2 && integer_at(a, "materials.0") == 4 && integer_at(a, "materials.1") == 5);
    EXPECT(integer_at(c, "dropped_triangles") == 0 && !value_at(c, "materials"));
    daemon_stop(&daemon);
}
END_TEST

TEST(a_bad_shape_is_refused_with_its_path_and_changes_nothing) {
    static const char *const faults[][4] = {
        {"'type': 'cylinder', 'radius': 1, 'half_height': 0", "invalid", "half_height", "at least 0.0001"},
        {"'type': 'cylinder', 'half_height': 1", "invalid", "radius", "required"},
        {"'type': 'hull', 'points': [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1]", "invalid", "points", "plane"},
        {"'type': 'hull', 'points': [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]", "invalid", "points", "line"},
        {"'type': 'hull', 'points': []", "invalid", "points", "at least 4"},
        {"'type': 'hull', 'points': [], 'materials': []", "invalid", "materials", "not a field of a hull"},
        {SQUARE ", 'triangles': [0, 1, 2], 'materials': [0, 1]", "invalid", "materials", "1 triangles, not 2"},
        {SQUARE ", 'triangles': [0, 1, 2], 'materials': [256]", "invalid", "materials[0]", "0 to 255"},
        {SQUARE ", 'triangles': [0, 1, 2], 'holes': [0]", "invalid", "holes", "not a field of a mesh"},
        {GRID, "invalid", "heights", "required"},
        {GRID ", 'heights': [1, 1, 1, 1, 1]", "invalid", "heights", "make 6, not 5"},
        {GRID ", 'heights': [[1, 1], [1, 1], [1, 1]]", "invalid", "heights", "rows of 3"},
        {GRID ", 'heights': [[1, 1, 1], [1, 1e38, 1]]", "invalid", "heights[1][1]", "must be from"},
        {GRID ", 'heights': 'AACAPwAAgD8AAIA/AACAPwAAwH8AAIA/'", "invalid", "heights[4]", "finite"},
        {GRID ", 'heights': 'moor.png'", "invalid", "heights", "base64"},
        {LEVEL_GRID ", 'holes': [0, 1]", "invalid", "holes", "each sample"},
        {LEVEL_GRID ", 'holes': [0, 0, 2, 0, 0, 0]", "invalid", "holes[2]", "0 to 1"},
        {LEVEL_GRID ", 'materials': []", "invalid", "materials", "each sample"},
        {"'type': 'heightfield', 'rows': 1", "invalid", "rows", "from 2"},
        {"'type': 'heightfield', 'spacing': [1, 0]", "invalid", "spacing", "from 0.0001"},
        {"'type': 'heightfield', 'spacing': 1", "invalid", "spacing", "a list of 2"},
        {"'type': 'heightfield', 'rows': 65536, 'columns': 65536, 'spacing': [1, 1], 'heights': []", "invalid",
         "heights", "4294967296"},
    };
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    Reply before = CALL(peer, "world.state", "{}");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char field[80];
        snprintf(field, sizeof field, "scene.shapes.rock.%s", faults[i][2]);
        const char *message = REFUSED(peer, faults[i][1], field, "world.load",
                                      "{'scene': {'shapes': {'ball': " BALL ", 'rock': {%s}}}}", faults[i][0]);
        ck_assert_msg(strstr(message, faults[i][3]), "%s", message);
    }
    REFUSED(peer, "invalid", "shape", "body.create", "{'shape': {" LEVEL_GRID "}}");
    expect_same_state(peer, before);
    daemon_stop(&daemon);
}
END_TEST
