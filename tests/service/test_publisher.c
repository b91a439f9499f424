// A frame against the world that it is of, without a daemon.
#include "daemon/service/realm/realm.h"
#include "ipc/ring_reader.h"
#include "tests/support/test.h"

enum { BODIES = 900 };

static BodyId add_ball(Realm *realm, Shape *ball, uint32_t place, Random *random) {
    BodyDef def = body_default_def();
    def.position.x = 5.0 * place;
    def.asleep = place > BODIES - 200;
    def.user_id = random_bits(random);
    def.collider_count = 1;
    ColliderDef collider = collider_default_def(ball);
    return realm_add_body(realm, def, &collider, (Text){0});
}

static void edit(Realm *realm, BodyId id, Random *random) {
    World *world = realm->world;
    bool loose = body_type(world, id) == BODY_DYNAMIC && !body_state(world, id).disabled;
    uint32_t choice = random_below(random, 5);
    if (choice == 0) body_set_type(world, id, (BodyType)random_below(random, BODY_DYNAMIC + 1));
    if (choice == 1) body_set_enabled(world, id, random_below(random, 3) > 0);
    if (choice == 2) body_set_user_id(world, id, random_bits(random));
    if (choice == 3 && loose) body_set_asleep(world, id, true);
    if (choice == 4 && loose) body_apply_impulse(world, id, (Vec3){0, 900, 0}, NULL, (Vec3){5, 0, 0});
}

static void expect_frame_of(const Realm *realm, RingReader *reader) {
    RingFrame frame;
    EXPECT(ring_reader_copy(reader, 0, &frame) && frame.count == world_counts(realm->world).bodies);
    const RingColumn *columns = ring_writer_columns(realm->publisher.ring);
    for (size_t row = 0; row < frame.count; row++) {
        BodyId id = ((const uint64_t *)(frame.slot + columns[RING_ID].offset))[row];
        EXPECT(realm_has_body(realm, id));
        BodyState state = body_state(realm->world, id);
        uint32_t flags = (state.asleep ? RING_FLAG_ASLEEP : 0) | (state.disabled ? RING_FLAG_DISABLED : 0);
        const void *fields[] = {
            &id, &state.user_id, &state.position, &state.rotation, &state.velocity, &state.angular_velocity, &flags};
        for (int column = 0; column < RING_BODY_COLUMN_COUNT; column++) {
            size_t size = (size_t)columns[column].width * ring_type_size(columns[column].type);
            EXPECT(memcmp(frame.slot + columns[column].offset + row * size, fields[column], size) == 0);
        }
    }
}

TEST_ROUNDS(every_frame_shows_every_body_as_they_move_sleep_come_and_go, 2) {
    Pool *pool = pool_create(1 + (uint32_t)_i);
    Stepper *stepper = stepper_create(pool, simd_best());
    WorldSettings settings = world_default_settings();
    Realm *realm =
        realm_create(&settings, false, 1, ring_writer_create(RING_BODY_COLUMNS, RING_BODY_COLUMN_COUNT, NULL));
    const char *fault = NULL;
    RingReader *reader = ring_reader_open(ring_writer_descriptor(realm->publisher.ring), &fault);
    Shape *ball = shape_sphere(0.5F);
    Random random = {(uint64_t)_i};
    BodyId ids[BODIES];
    for (uint32_t i = 0; i < BODIES; i++) ids[i] = add_ball(realm, ball, i, &random);
    for (int round = 0; round < 100; round++) {
        for (uint32_t edits = random_below(&random, 3) * random_below(&random, 20); edits > 0; edits--) {
            uint32_t place = random_below(&random, BODIES);
            if (!ids[place]) {
                ids[place] = add_ball(realm, ball, place, &random);
            } else if (edits % 3) {
                edit(realm, ids[place], &random);
            } else {
                realm_remove_body(realm, ids[place]);
                ids[place] = 0;
            }
        }
        for (uint32_t ticks = random_below(&random, 3); ticks > 0; ticks--) realm_step(realm, stepper);
        realm_publish_tick(realm, pool);
        expect_frame_of(realm, reader);
    }
    ring_reader_close(reader);
    shape_release(ball);
    realm_destroy(realm);
    stepper_destroy(stepper);
    pool_destroy(pool);
}
