// Steps 16 cloths of 32 x 32 particles over rigid bodies, and prints a line of JSON for each count of substeps: the
// time of a step, and how far the cloths' threads stretch. A solver is only as fast as it is at the stretch that it
// allows.
#include "daemon/physics/api/soft.h"
#include "daemon/physics/physics.h"
#include "jobs/clock.h"
#include "tests/bench/numbers.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

enum { ROWS = 4, CLOTHS = ROWS * ROWS, SIDE = 32, STEPS = 180, MOST_SUBSTEPS = 64 };

#define USAGE "Usage: cloths [THREADS [SUBSTEPS...]]"
#define WIDTH 2.0F
#define GAP 5.0
#define DROP_HEIGHT 1.5

typedef struct {
    double sum, greatest_sum, greatest; // the second adds up each tick's greatest
    uint64_t count;
} Stretch;

static void add_rigid(World *world, BodyType type, Shape *shape, Position position, Quat rotation) {
    ColliderDef collider = collider_default_def(shape);
    collider.density = 50;
    BodyDef def = body_default_def();
    def.type = type, def.position = position, def.rotation = rotation;
    def.colliders = &collider, def.collider_count = 1;
    body_create(world, &def);
    shape_release(shape);
}

static void add_prop(World *world, uint32_t column, double x, double z) {
    const Quat lying = {0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2};
    if (column == 0) add_rigid(world, BODY_STATIC, shape_sphere(0.5F), (Position){x, 0.7, z}, QUAT_IDENTITY);
    if (column == 1) add_rigid(world, BODY_STATIC, shape_capsule(0.25F, 0.6F), (Position){x, 0.9, z}, lying);
    if (column == 2)
        add_rigid(world, BODY_DYNAMIC, shape_box((Vec3){0.4F, 0.4F, 0.4F}), (Position){x, 0.4, z}, QUAT_IDENTITY);
    if (column == 3) add_rigid(world, BODY_DYNAMIC, shape_capsule(0.3F, 0.4F), (Position){x, 0.3, z}, lying);
}

// Every other row hangs by two corners. There is no air and no damping, so that any engine can run the same scene.
static void add_cloths(World *world, BodyId cloths[CLOTHS]) {
    FabricForm form = {.type = FORM_GRID, .size = {WIDTH, 0, WIDTH}, .segments = {SIDE - 1, 0, SIDE - 1}};
    ShapeError error;
    Fabric *fabric = fabric_build(&form, NULL, &error);
    if (!fabric) errx(EXIT_FAILURE, "%s", error.message);
    SoftMaterial material = soft_default_material(FABRIC_SHEET);
    material.drag = material.lift = material.damping = 0;
    for (uint32_t i = 0; i < CLOTHS; i++) {
        uint32_t row = i / ROWS, column = i % ROWS;
        BodyDef def = body_default_def();
        def.position = (Position){GAP * column, DROP_HEIGHT, GAP * row};
        add_prop(world, column, def.position.x, def.position.z);
        cloths[i] = soft_create(world, &def, &material, fabric);
        if (row % 2) soft_pin(world, cloths[i], (uint32_t[]){0, SIDE - 1}, 2, NULL, 0);
    }
    fabric_release(fabric);
}

// Of the edges along a grid's rows and columns, whether they are longer or shorter. Its diagonals are meant to give.
static void add_stretch(const World *world, const BodyId cloths[CLOTHS], Stretch *stretch) {
    double greatest = 0;
    for (uint32_t cloth = 0; cloth < CLOTHS; cloth++) {
        Vec3 at[SIDE * SIDE];
        soft_read_particles(world, cloths[cloth], at, NULL);
        for (uint32_t i = 0; i < SIDE * (SIDE - 1); i++) {
            uint32_t in_row = i + i / (SIDE - 1);
            const Vec3 threads[] = {vec_sub(at[in_row + 1], at[in_row]), vec_sub(at[i + SIDE], at[i])};
            for (size_t k = 0; k < COUNT_OF(threads); k++, stretch->count++) {
                double strain = fabs(vec_length(threads[k]) * (SIDE - 1.0) / WIDTH - 1);
                stretch->sum += strain;
                greatest = fmax(greatest, strain);
            }
        }
    }
    stretch->greatest_sum += greatest;
    stretch->greatest = fmax(stretch->greatest, greatest);
}

static void race(Pool *pool, uint32_t threads, uint32_t substeps) {
    WorldSettings settings = world_default_settings();
    settings.sleep = false;
    settings.soft_substeps = substeps;
    World *world = world_create(&settings);
    add_rigid(world, BODY_STATIC, shape_box((Vec3){30, 0.5F, 30}), (Position){0, -0.5, 0}, QUAT_IDENTITY);
    BodyId cloths[CLOTHS];
    add_cloths(world, cloths);

    Stepper *stepper = stepper_create(pool, simd_best());
    Stretch stretch = {0};
    int64_t time = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        int64_t start = clock_now();
        world_step(world, stepper);
        world_forget_changes(world);
        time += clock_now() - start;
        add_stretch(world, cloths, &stretch);
    }
    double height = 0;
    for (uint32_t i = 0; i < CLOTHS; i++) height += body_state(world, cloths[i]).position.y / CLOTHS;
    printf("{\"engine\":\"atoll\",\"threads\":%u,\"substeps\":%u,\"mean_ms\":%.3f,\"mean_stretch\":%.6f,"
           "\"greatest_stretch\":%.4f,\"peak_stretch\":%.4f,\"height\":%.3f,\"hash\":\"%016" PRIx64 "\"}\n",
           threads, substeps, (double)time / CLOCK_MILLISECOND / STEPS, stretch.sum / (double)stretch.count,
           stretch.greatest_sum / STEPS, stretch.greatest, height, world_hash(world));
    stepper_destroy(stepper);
    world_destroy(world);
}

static uint32_t read_count(const char *word, uint32_t most) {
    uint32_t count = count_from_word(word, most);
    if (count == 0) errx(2, "\"%s\" is not from 1 to %u\n" USAGE, word, most);
    return count;
}

int main(int argc, char **argv) {
    uint32_t threads = argc > 1 ? read_count(argv[1], POOL_MAX_THREADS) : 1;
    Pool *pool = pool_create(threads);
    if (!pool) errx(EXIT_FAILURE, "cannot start %u threads", threads);
    if (argc < 3) race(pool, threads, world_default_settings().soft_substeps);
    for (int i = 2; i < argc; i++) race(pool, threads, read_count(argv[i], MOST_SUBSTEPS));
    pool_destroy(pool);
    return EXIT_SUCCESS;
}
