// A renderer joins a running game, and rebuilds its world while the game spawns, changes and removes bodies between
// every two of the renderer's calls.
#include "daemon/base/array.h"
#include "tests/daemon/stage.h"

#include <stdio.h>

enum { PAGE = 100, SYNCS = 8, SHAPE_TYPES = 5 };

static const char *const SHAPE_NAMES[SHAPE_TYPES] = {"sphere", "capsule", "box", "hull", "mesh"};
// Where shape.get tells the one size that each is made with.
static const char *const SIZE_PATHS[SHAPE_TYPES] = {"radius", "half_height", "half_extents.1", "bounds.1.1",
                                                    "vertices.2.1"};

// A body, or else a joint between `a` and `b`.
typedef struct {
    unsigned long long id, user_id, a, b;
    uint32_t shape_type;
    double size;
} Thing;

typedef Array(Thing) Things;

typedef struct {
    Things bodies, joints;
} Picture;

typedef struct {
    Peer *peer;
    Random random;
    Picture truth;
    unsigned long long spawned;
} Game;

typedef struct {
    Peer *peer;
    AtollReader *reader;
    Picture picture;
    unsigned long long revision;
} Renderer;

static Thing *find(const Things *things, unsigned long long id) {
    for (uint32_t i = 0; i < things->count; i++)
        if (things->items[i].id == id) return &things->items[i];
    return NULL;
}

static void forget(Things *things, unsigned long long id) {
    const Thing *thing = find(things, id);
    if (thing) array_remove(things, thing - things->items);
}

static void learn(Things *things, Thing thing) {
    forget(things, thing.id);
    array_push(things, thing);
}

static ReplyText shape_json(const Thing *body) {
    ReplyText json;
    char *out = json.string;
    size_t room = sizeof json.string;
    out += snprintf(out, room, "{'type': '%s', ", SHAPE_NAMES[body->shape_type]);
    room -= (size_t)(out - json.string);
    switch (body->shape_type) {
    case 0: snprintf(out, room, "'radius': %g}", body->size); break;
    case 1: snprintf(out, room, "'radius': 0.1, 'half_height': %g}", body->size); break;
    case 2: snprintf(out, room, "'half_extents': [0.5, %g, 0.5]}", body->size); break;
    case 3: snprintf(out, room, "'points': [[0, 0, 0], [1, 0, 0], [0, %g, 0], [0, 0, 1]]}", body->size); break;
    default:
        snprintf(out, room, "'vertices': [[0, 0, 0], [1, 0, 0], [0, %g, 0]], 'triangles': [[0, 1, 2]]}", body->size);
    }
    return json;
}

static double any_size(Game *game) {
    return (1 + random_below(&game->random, 32)) / 32.0;
}

static void spawn(Game *game) {
    Thing body = {.user_id = ++game->spawned, .shape_type = random_below(&game->random, SHAPE_TYPES)};
    body.size = any_size(game);
    const char *motion = body.shape_type == 4 ? "'type': 'static'"
                         : body.user_id % 8   ? "'asleep': true"
                                              : "'velocity': [0, 1, 0]";
    body.id = integer_at(CALL(game->peer, "body.create", "{'user_id': %llu, 'position': [%llu, 0, 0], %s, 'shape': %s}",
                              body.user_id, 5 * body.user_id, motion, shape_json(&body).string),
                         "id");
    array_push(&game->truth.bodies, body);
}

static Thing *any_body(Game *game) {
    return &game->truth.bodies.items[random_below(&game->random, game->truth.bodies.count)];
}

static void destroy_one(Game *game) {
    unsigned long long id = any_body(game)->id;
    CALL(game->peer, "body.destroy", "{'body': %llu}", id);
    forget(&game->truth.bodies, id);
    Things *joints = &game->truth.joints;
    for (uint32_t i = joints->count; i-- > 0;)
        if (joints->items[i].a == id || joints->items[i].b == id) array_remove(joints, i);
}

static void reshape_one(Game *game) {
    Thing *body = any_body(game);
    body->size = any_size(game);
    CALL(game->peer, "body.set", "{'body': %llu, 'shape': %s}", body->id, shape_json(body).string);
}

static void spawn_joined_pair(Game *game) {
    spawn(game);
    spawn(game);
    const Thing *pair = &game->truth.bodies.items[game->truth.bodies.count - 2];
    Thing joint = {.a = pair[0].id, .b = pair[1].id};
    joint.id = integer_at(CALL(game->peer, "joint.create",
                               "{'type': 'ball', 'a': %llu, 'b': %llu, 'anchor_a': [5, 0, 0]}", joint.a, joint.b),
                          "id");
    array_push(&game->truth.joints, joint);
}

static void churn(Game *game, int edits) {
    for (int i = 0; i < edits; i++) {
        switch (game->truth.bodies.count ? random_below(&game->random, 8) : 7) {
        case 0:
        case 1: destroy_one(game); break;
        case 2: reshape_one(game); break;
        case 3: spawn_joined_pair(game); break;
        default: spawn(game);
        }
    }
}

static void learn_body(Renderer *renderer, Reply report) {
    Thing body = {.id = integer_at(report, "id"), .user_id = integer_at(report, "user_id")};
    Reply shape = CALL(renderer->peer, "shape.get", "{'shape': %llu}", integer_at(report, "colliders.0.shape"));
    while (body.shape_type < SHAPE_TYPES - 1 && !text_at_is(shape, "type", SHAPE_NAMES[body.shape_type]))
        body.shape_type++;
    body.size = number_at(shape, SIZE_PATHS[body.shape_type]);
    learn(&renderer->picture.bodies, body);
}

static Reply item(Reply page, const char *list, uint32_t index) {
    return &value_at(page, list)->via.array.ptr[index];
}

static void apply_page(Renderer *renderer, Reply page) {
    Picture *picture = &renderer->picture;
    for (uint32_t i = 0; i < count_at(page, "removed.bodies"); i++)
        forget(&picture->bodies, integer_at(item(page, "removed.bodies", i), ""));
    for (uint32_t i = 0; i < count_at(page, "removed.joints"); i++)
        forget(&picture->joints, integer_at(item(page, "removed.joints", i), ""));
    for (uint32_t i = 0; i < count_at(page, "bodies"); i++) learn_body(renderer, item(page, "bodies", i));
    for (uint32_t i = 0; i < count_at(page, "joints"); i++) {
        Reply joint = item(page, "joints", i);
        learn(&picture->joints,
              (Thing){.id = integer_at(joint, "id"), .a = integer_at(joint, "a"), .b = integer_at(joint, "b")});
    }
}

static void catch_up(Renderer *renderer, Game *game) {
    Reply page = CALL(renderer->peer, "world.describe", "{'since': %llu, 'limit': %d}", renderer->revision, PAGE);
    EXPECT(value_at(page, "cursor"));
    for (apply_page(renderer, page); value_at(page, "cursor"); apply_page(renderer, page)) {
        churn(game, PAGE / 5);
        page = CALL(renderer->peer, "world.describe", "{'cursor': '%s', 'limit': %d}", text_at(page, "cursor").string,
                    PAGE);
    }
    renderer->revision = integer_at(page, "revision");
}

static void expect_same(const Things *seen, const Things *truth) {
    ck_assert_uint_eq(seen->count, truth->count);
    for (uint32_t i = 0; i < truth->count; i++) {
        const Thing *right = &truth->items[i], *thing = find(seen, right->id);
        EXPECT(thing && thing->user_id == right->user_id && thing->a == right->a && thing->b == right->b &&
               thing->shape_type == right->shape_type && fabs(thing->size - right->size) < 1e-6);
    }
}

// The frame at the renderer's revision has a row for each body that it knows, and no other.
static void expect_frame_matches(Renderer *renderer) {
    const AtollFrame *frame = stage_next_frame(renderer->reader);
    while (frame->revision < renderer->revision) frame = stage_next_frame(renderer->reader);
    EXPECT(frame->revision == renderer->revision && frame->count == renderer->picture.bodies.count);
    unsigned long long balance = 0;
    for (uint32_t row = 0; row < frame->count; row++) {
        const Thing *body = find(&renderer->picture.bodies, frame->id[row]);
        EXPECT(body && body->user_id == frame->user_id[row]);
        balance += frame->id[row] - renderer->picture.bodies.items[row].id;
    }
    EXPECT(balance == 0);
}

static void expect_poses_match(Renderer *renderer, Game *game) {
    CALL(game->peer, "world.pause", "{}");
    unsigned long long tick = integer_at(CALL(game->peer, "world.step", "{}"), "tick");
    const AtollFrame *frame = stage_next_frame(renderer->reader);
    EXPECT(frame->tick == tick);
    for (uint32_t row = 0; row < frame->count; row++) {
        Reply body = CALL(renderer->peer, "body.get", "{'body': %llu}", (unsigned long long)frame->id[row]);
        EXPECT(frame->position[row][0] == number_at(body, "position.0"));
        EXPECT(frame->position[row][1] == number_at(body, "position.1"));
        EXPECT(frame->rotation[row][3] == (float)number_at(body, "rotation.3"));
        EXPECT(frame->velocity[row][1] == (float)number_at(body, "velocity.1"));
        EXPECT((bool)(frame->flags[row] & ATOLL_ASLEEP) == flag_at(body, "asleep"));
    }
}

static unsigned long long ring_capacity(Peer *peer) {
    return integer_at(CALL(peer, "state.attach", "{}"), "capacity");
}

static void picture_free(Picture *picture) {
    array_free(&picture->bodies);
    array_free(&picture->joints);
}

TEST_ROUNDS(a_late_reader_rebuilds_the_world_amid_changes, BACK_ENDS) {
    Daemon daemon = stage_start(_i, "--threads 2");
    Game game = {.peer = daemon.peer, .random = {(uint64_t)_i}};
    CALL(game.peer, "world.settings", "{'gravity': [0, 0, 0], 'tick_rate': 120}");
    churn(&game, 5 * PAGE);
    stage_await_ticks(game.peer, "main", 2);

    Renderer renderer = {.peer = peer_connect(&daemon, "observer")};
    renderer.reader = stage_attach(renderer.peer, NULL);
    unsigned long long first_capacity = ring_capacity(game.peer);
    for (int i = 0; i < SYNCS || ring_capacity(game.peer) == first_capacity; i++) {
        churn(&game, 2 * PAGE);
        catch_up(&renderer, &game);
        expect_same(&renderer.picture.bodies, &game.truth.bodies);
        expect_same(&renderer.picture.joints, &game.truth.joints);
        expect_frame_matches(&renderer);
    }
    expect_poses_match(&renderer, &game);

    picture_free(&game.truth);
    picture_free(&renderer.picture);
    atoll_detach(renderer.reader);
    peer_close(renderer.peer);
    daemon_stop(&daemon);
}
