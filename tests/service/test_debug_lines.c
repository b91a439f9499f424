// Debug lines, drawings and islands.
#include "schemas/params_debug.h"
#include "tests/service/expect.h"

#include <unistd.h>

#define STROKE "{'from': [1, 2, 3], 'to': [4, 5, 6]}"

typedef struct {
    double from[3], to[3];
    uint8_t color[4];
} Line;

static Line line_at(Reply reply, uint32_t index) {
    const msgpack_object_bin *points = &value_at(reply, "points")->via.bin,
                             *colors = &value_at(reply, "colors")->via.bin;
    uint64_t count = integer_at(reply, "count");
    EXPECT(index < count && points->size == 48 * count && colors->size == 4 * count);
    Line line;
    memcpy(line.from, points->ptr + (size_t)48 * index, sizeof line.from);
    memcpy(line.to, points->ptr + (size_t)48 * index + 24, sizeof line.to);
    memcpy(line.color, colors->ptr + (size_t)4 * index, sizeof line.color);
    return line;
}

static Reply lines_of(Peer *peer, const char *kind) {
    return CALL(peer, "debug.lines", "{'kinds': ['%s']}", kind);
}

static uint64_t drawn_count(Peer *peer) {
    return integer_at(lines_of(peer, "drawn"), "count");
}

TEST(contacts_are_drawn_at_a_crates_corners_and_redden_under_load) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "world.step", "{'ticks': 10}");
    Reply light = lines_of(peer, "contacts");
    EXPECT(integer_at(light, "count") == 12 && integer_at(light, "tick") == 10 && !flag_at(light, "truncated"));
    for (uint32_t point = 0; point < 4; point++) {
        Line normal = line_at(light, 3 * point);
        EXPECT_NEAR(fabs(normal.from[0]) + fabs(normal.from[2]), 1, 0.01);
        EXPECT_NEAR(normal.from[1], 0, 0.01);
        EXPECT(normal.to[1] > 0.05 && normal.color[0] < 100);
    }
    CALL(peer, "body.force", "{'body': 'crate', 'force': [0, -20000, 0], 'seconds': 9}");
    CALL(peer, "world.step", "{'ticks': 10}");
    Line pressed = line_at(lines_of(peer, "contacts"), 0);
    EXPECT(pressed.color[0] > 200 && pressed.to[1] > line_at(light, 0).to[1]);
    daemon_stop(&daemon);
}

TEST(a_joint_is_drawn_at_its_anchors_and_reddens_near_breaking) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    CALL(peer, "body.create", "{'name': 'lamp', 'position': [5, 3, 0], 'mass': 10, 'shape': " BALL "}");
    CALL(peer, "joint.create",
         "{'name': 'hook', 'type': 'ball', 'a': 'ground', 'b': 'lamp', 'anchor_a': [5, %g, 0], 'anchor_b': [0, 1, 0]}",
         4 - body_number(peer, "main", "ground", "position.1"));
    CALL(peer, "world.step", "{'ticks': 10}");
    Line gap = line_at(lines_of(peer, "joints"), 0);
    EXPECT_NEAR(gap.from[1], 4, 1e-6);
    EXPECT_NEAR(gap.to[1], 4, 0.01);
    EXPECT(gap.color[1] > 200 && gap.color[0] < 80);
    CALL(peer, "joint.set", "{'joint': 'hook', 'break_force': 105}");
    CALL(peer, "world.step", "{'ticks': 5}");
    gap = line_at(lines_of(peer, "joints"), 0);
    EXPECT(gap.color[0] > 230 && gap.color[1] < 110);
    daemon_stop(&daemon);
}

TEST(bounds_keep_to_a_region_and_a_limit) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    EXPECT(integer_at(lines_of(peer, "bounds"), "count") == 24);
    Reply near = CALL(peer, "debug.lines", "{'region': [[-2, -2, -2], [2, 2, 2]]}");
    EXPECT(integer_at(near, "count") == 12);
    for (uint32_t i = 0; i < 12; i++) EXPECT_NEAR(fabs(line_at(near, i).from[0]), 0.55, 0.05);
    expect_within(CALL(peer, "debug.lines", "{'limit': 24}"), "{'count': 24, 'truncated': false}");
    expect_within(CALL(peer, "debug.lines", "{'limit': 23}"), "{'count': 23, 'truncated': true}");
    expect_within(CALL(peer, "debug.lines", "{'kinds': []}"), "{'count': 0, 'truncated': false}");
    REFUSED(peer, "invalid", "region", "debug.lines", "{'region': [[1, 1, 1], [0, 2, 2]]}");
    daemon_stop(&daemon);
}

TEST(anyone_draws_in_a_claimed_world_and_changes_nothing) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    CALL(peer, "authority.claim", "{}");
    Reply before = CALL(peer, "world.state", "{}");
    ReplyText hash = text_at(CALL(peer, "world.hash", "{}"), "hash");
    CALL(observer, "debug.draw",
         "{'lines': [" STROKE "], 'spheres': [{'position': [0, 9, 0], 'radius': 2, "
         "'color': [1, 2, 3, 4]}], 'color': [9, 8, 7]}");
    REFUSED(observer, "invalid", "spheres[0].color", "debug.draw",
            "{'lines': [" STROKE "], 'spheres': [{'position': [0, 0, 0], 'color': [1]}]}");
    Reply drawn = lines_of(peer, "drawn");
    Line stroke = line_at(drawn, 0);
    EXPECT(stroke.from[2] == 3 && stroke.to[0] == 4 && stroke.color[0] == 9 && stroke.color[3] == 255);
    EXPECT(integer_at(drawn, "count") == 73);
    for (uint32_t i = 1; i < 73; i++) {
        Line side = line_at(drawn, i);
        EXPECT_NEAR(hypot(hypot(side.to[0], side.to[1] - 9), side.to[2]), 2, 1e-5);
        EXPECT(side.color[3] == 4);
    }
    expect_same_state(peer, before);
    EXPECT(text_at_is(CALL(peer, "world.hash", "{}"), "hash", hash.string));
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(drawings_are_replaced_by_name_expire_and_cannot_crowd_out_authoritys) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer, *observer = peer_connect(&daemon, "observer");
    for (int i = 0; i < 2; i++) CALL(peer, "debug.draw", "{'name': 'path', 'seconds': 99, 'lines': [" STROKE "]}");
    CALL(observer, "debug.draw", "{'name': 'path'}");
    CALL(peer, "debug.draw", "{'seconds': 0.001, 'lines': [" STROKE "]}");
    usleep(2000);
    EXPECT(drawn_count(peer) == 1);
    char *many = repeat_json(STROKE, MAX_DRAWING_MARKS);
    for (int i = 0; i < 3; i++) {
        Reply reply = CALL(observer, "debug.draw", "{'seconds': 99, 'lines': [%s]}", many);
        EXPECT(integer_at(reply, "dropped") == (i < 2 ? 0 : MAX_DRAWING_MARKS));
    }
    free(many);
    EXPECT(drawn_count(observer) == 1 + MAX_LESSER_MARKS);
    EXPECT(integer_at(CALL(peer, "debug.draw", "{'name': 'path'}"), "kept") == 0);
    peer_close(observer);
    daemon_stop(&daemon);
}

TEST(bodies_that_touch_share_an_island) {
    Daemon daemon = start_yard();
    Peer *peer = daemon.peer;
    uint64_t ball = integer_at(CALL(peer, "body.create", "{'position': [0, 1.5, 0], 'shape': " BALL "}"), "id");
    CALL(peer, "body.create", "{'position': [5, 0.5, 0], 'shape': " BALL "}");
    CALL(peer, "world.step", "{}");
    Reply all = CALL(peer, "world.islands", "{}");
    uint64_t ids[3];
    uint32_t islands[3];
    EXPECT(integer_at(all, "count") == 3 && !value_at(all, "next") && value_at(all, "id")->via.bin.size == sizeof ids);
    memcpy(ids, value_at(all, "id")->via.bin.ptr, sizeof ids);
    memcpy(islands, value_at(all, "island")->via.bin.ptr, sizeof islands);
    EXPECT(ids[1] == ball && islands[0] == islands[1] && islands[2] != islands[0]);
    EXPECT(integer_at(CALL(peer, "world.islands", "{'offset': %d}", (int)ball), "count") == 2);
    daemon_stop(&daemon);
}
