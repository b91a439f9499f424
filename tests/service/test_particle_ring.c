// The particle ring against the world that it is of, without a daemon.
#include "daemon/physics/api/soft.h"
#include "daemon/service/realm/particle_ring.h"
#include "daemon/service/realm/realm_copy.h"
#include "ipc/ring_reader.h"
#include "tests/support/test.h"

enum { PLACES = 24, MOST_PARTICLES = 200 };

typedef struct {
    Realm *realm;
    Pool *pool;
    Stepper *stepper;
    RingReader *bodies, *particles;
} Stage;

static RingReader *open_reader(RingWriter *writer) {
    const char *fault = NULL;
    return ring_reader_open(ring_writer_descriptor(writer), &fault);
}

static Stage stage_open(void) {
    WorldSettings settings = world_default_settings();
    Stage stage = {
        realm_create(&settings, false, 1, ring_writer_create(RING_BODY_COLUMNS, RING_BODY_COLUMN_COUNT, NULL)),
        .pool = pool_create(1)};
    stage.stepper = stepper_create(stage.pool, simd_best());
    stage.bodies = open_reader(stage.realm->publisher.ring);
    return stage;
}

static void stage_close(Stage *stage) {
    ring_reader_close(stage->bodies);
    ring_reader_close(stage->particles);
    realm_destroy(stage->realm);
    stepper_destroy(stage->stepper);
    pool_destroy(stage->pool);
}

static BodyId add_rope(Realm *realm, uint32_t place, uint32_t particles) {
    FabricForm form = {FORM_ROPE, .segments = {particles - 1}, .points = (Vec3[]){{0}, {9, 0, 0}}, .point_count = 2};
    Fabric *fabric = fabric_build(&form, NULL, &(ShapeError){0});
    BodyDef def = body_default_def();
    def.position = (Position){20000, 0, 3.0 * place};
    SoftMaterial material = soft_default_material(FABRIC_ROPE);
    BodyId id = soft_create(realm->world, &def, &material, fabric);
    realm_adopt_body(realm, id, (Text){0}, 0);
    fabric_release(fabric);
    return id;
}

static const void *column_of(const RingReader *reader, const RingFrame *frame, const RingColumn *column) {
    return frame->slot + ring_reader_column(reader, column->name, column->type, column->width)->offset;
}

static RingFrame take_particles(Stage *stage) {
    if (!stage->particles || ring_reader_state(stage->particles) == RING_SUPERSEDED) {
        ring_reader_close(stage->particles);
        stage->particles = open_reader(particle_ring_writer(stage->realm->publisher.particles));
    }
    RingFrame frame;
    EXPECT(ring_reader_copy_at(stage->particles, ring_reader_latest(stage->bodies), &frame));
    return frame;
}

static void expect_whole_frame(Stage *stage) {
    const World *world = stage->realm->world;
    RingFrame bodies, frame = take_particles(stage);
    EXPECT(ring_reader_view(stage->bodies, &bodies) && bodies.moment.tick == frame.moment.tick);
    const void *columns[PARTICLES_COLUMN_COUNT];
    for (int i = 0; i < PARTICLES_COLUMN_COUNT; i++)
        columns[i] = column_of(stage->particles, &frame, &RING_PARTICLE_COLUMNS[i]);
    const uint64_t *body_ids = column_of(stage->bodies, &bodies, &RING_BODY_COLUMNS[RING_ID]);
    uint64_t found = 0;
    for (size_t row = 0; row < frame.count; row++) {
        uint32_t count = ((const uint32_t *)columns[PARTICLES_COUNT])[row];
        if (count == 0) continue;
        BodyId id = ((const uint64_t *)columns[PARTICLES_ID])[row];
        EXPECT(realm_has_body(stage->realm, id) && body_ids[((const uint32_t *)columns[PARTICLES_ROW])[row]] == id);
        Position origin = ((const Position *)columns[PARTICLES_ORIGIN])[row];
        const Vec3 *offsets = (const Vec3 *)columns[PARTICLES_OFFSETS] + row * RING_ROW_PARTICLES;
        for (uint32_t i = 0; i < count; i++)
            EXPECT(vec_is_zero(position_sub(position_add(origin, offsets[i]), soft_particle_position(world, id, i))));
        found += count;
    }
    EXPECT(found == world_soft_counts(world).particles);
}

static void edit(Realm *realm, uint32_t place, BodyId *id, Random *random) {
    uint32_t choice = random_below(random, 6);
    if (!realm_has_body(realm, *id)) {
        BodyDef rigid = body_default_def();
        rigid.type = BODY_STATIC;
        *id = choice == 0 ? realm_add_body(realm, rigid, NULL, (Text){0})
                          : add_rope(realm, place, 2 + random_below(random, MOST_PARTICLES));
    } else if (choice < 2 || !body_is_soft(realm->world, *id)) {
        realm_remove_body(realm, *id);
        *id = 0;
    } else if (choice == 2) {
        realm_teleport(realm, *id, (Position){-20000, 0, 3.0 * place}, QUAT_IDENTITY, false);
    } else if (choice == 3) {
        body_set_enabled(realm->world, *id, body_state(realm->world, *id).disabled);
    } else if (!body_state(realm->world, *id).disabled) {
        body_set_asleep(realm->world, *id, choice == 4);
    }
}

TEST(every_frame_has_every_particle_as_bodies_move_sleep_come_and_go) {
    Stage stage = stage_open();
    Realm *realm = stage.realm, *saved = NULL;
    Random random = {1};
    BodyId ids[PLACES] = {add_rope(realm, 0, 40)};
    for (int round = 0; round < 150; round++) {
        for (uint32_t edits = random_below(&random, 6); edits > 0; edits--) {
            uint32_t place = 1 + random_below(&random, PLACES - 1);
            edit(realm, place, &ids[place], &random);
        }
        if (round == 50) saved = realm_clone(realm);
        if (round == 100) realm_restore(realm, saved, REALM_ALL_DIFFERENT, 2);
        // This outgrows the ring.
        if (round == 145) body_set_enabled(realm->world, add_rope(realm, PLACES, 17000), false);
        for (uint32_t ticks = random_below(&random, 3); ticks > 0; ticks--) realm_step(realm, stage.stepper);
        realm_publish_tick(realm, stage.pool);
        expect_whole_frame(&stage);
    }
    realm_destroy(saved);
    stage_close(&stage);
}
END_TEST

TEST(a_sleeper_is_not_written_and_rows_are_used_again) {
    Stage stage = stage_open();
    Realm *realm = stage.realm;
    realm_step(realm, stage.stepper);
    realm_publish(realm);
    EXPECT(!realm->publisher.particles);

    BodyId first = add_rope(realm, 0, 32), second = add_rope(realm, 1, 17), last = add_rope(realm, 2, 16);
    realm_publish(realm);
    realm_remove_body(realm, first);
    realm_remove_body(realm, second);
    body_set_asleep(realm->world, add_rope(realm, 3, 64), true);
    body_set_asleep(realm->world, last, true);
    realm_publish(realm);
    uint64_t written = ring_reader_latest(stage.bodies);
    for (int tick = 0; tick < 6; tick++) {
        realm_step(realm, stage.stepper);
        realm_publish_tick(realm, NULL);
        expect_whole_frame(&stage);
    }
    RingFrame frame = take_particles(&stage);
    EXPECT(frame.count == 5);
    EXPECT(*(const uint64_t *)(frame.slot + ring_reader_header(stage.particles)->stamps_offset) == written);
    stage_close(&stage);
}
END_TEST
