// Soft bodies against each other, at the default materials and settings, on one thread: what a tick costs while they
// are awake, and how soon they all sleep.
#include "daemon/physics/api/soft.h"
#include "jobs/clock.h"
#include "tests/support/random.h"
#include "tests/worlds/lab.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_TICKS = 600 };

#define SIDE 0.5F

static const FabricForm CUBE = {.type = FORM_BOX, .filled = true, .size = {SIDE, SIDE, SIDE}, .segments = {4, 4, 4}};
static const FabricForm BALL = {.type = FORM_SPHERE, .filled = true, .radius = SIDE / 2, .cell_size = SIDE / 4};
static const FabricForm CLOTH = {.type = FORM_GRID, .size = {2, 0, 2}, .segments = {23, 0, 23}};

static void add_soft(Lab *lab, const FabricForm *form, Position position, Vec3 turn, bool self_collision) {
    ShapeError error;
    Fabric *fabric = fabric_build(form, NULL, &error);
    if (!fabric) errx(EXIT_FAILURE, "%s", error.message);
    SoftMaterial material = soft_default_material(fabric->kind);
    material.self_collision = self_collision;
    BodyDef def = lab_def(BODY_DYNAMIC, position);
    def.rotation = quat_from_turn(turn);
    soft_create(lab->world, &def, &material, fabric);
    fabric_release(fabric);
}

// 64 cubes and balls, dropped in a pen that leaves them about three deep.
static void fill_pen(Lab *lab) {
    for (int side = -1; side <= 1; side += 2) {
        lab_static(lab, shape_box((Vec3){0.5F, 3, 3}), (Position){2.0 * side, 3, 0});
        lab_static(lab, shape_box((Vec3){3, 3, 0.5F}), (Position){0, 3, 2.0 * side});
    }
    Random random = {1};
    for (int i = 0; i < 64; i++) {
        int column = i % 4, row = i / 4 % 4, layer = i / 16;
        Position place = {0.72 * (column - 1.5), 0.5 + 0.75 * layer, 0.72 * (row - 1.5)};
        float turn[3];
        for (int k = 0; k < 3; k++) turn[k] = random_between(&random, -0.2F, 0.2F);
        add_soft(lab, (column + row + layer) % 2 ? &BALL : &CUBE, place, (Vec3){turn[0], turn[1], turn[2]}, false);
    }
}

// 16 stacks of three cubes, each a little askew.
static void stack_cubes(Lab *lab) {
    for (int i = 0; i < 48; i++) {
        int column = i % 4, row = i / 4 % 4, layer = i / 16;
        Position place = {column + 0.01 * row * layer, 0.27 + 0.53 * layer, row};
        add_soft(lab, &CUBE, place, (Vec3){0, 0.1F * (float)(column * layer), 0}, false);
    }
}

// 64 cubes that lie apart on the ground.
static void strew_cubes(Lab *lab) {
    for (int i = 0; i < 64; i++) {
        int column = i % 8, row = i / 8;
        add_soft(lab, &CUBE, (Position){column, 0.26, row}, (Vec3){0, 0, 0}, false);
    }
}

// Two cloths of 24 x 24 particles, one over the other, over a ball.
static void layer_cloths(Lab *lab) {
    lab_static(lab, shape_sphere(0.5F), (Position){0, 0.2, 0});
    add_soft(lab, &CLOTH, (Position){0, 0.8, 0}, (Vec3){0, 0, 0}, false);
    add_soft(lab, &CLOTH, (Position){0, 1, 0}, (Vec3){0, 0.5F, 0}, false);
}

// One that collides with itself, and falls on its edge.
static void crumple_cloth(Lab *lab) {
    add_soft(lab, &CLOTH, (Position){0, 1.2, 0}, (Vec3){1.5F, 0.08F, 0.15F}, true);
}

static const struct {
    const char *name;
    void (*fill)(Lab *lab);
} SCENES[] = {{"pen", fill_pen},
              {"stacks", stack_cubes},
              {"apart", strew_cubes},
              {"layers", layer_cloths},
              {"crumple", crumple_cloth}};

static int64_t time_worked(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * CLOCK_SECOND + time.tv_nsec;
}

static void run_scene(const char *name, void (*fill)(Lab *lab)) {
    Lab lab = lab_open();
    lab_floor(&lab);
    fill(&lab);
    int64_t total = 0, longest = 0;
    uint32_t ticks = 0;
    for (; ticks < MOST_TICKS && world_counts(lab.world).awake > 0; ticks++) {
        int64_t began = time_worked();
        lab_run(&lab, 1);
        int64_t spent = time_worked() - began;
        total += spent, longest = spent > longest ? spent : longest;
    }
    printf("%-8s %6.2f ms a tick, and at most %6.2f; %u awake after %u ticks\n", name,
           (double)total / CLOCK_MILLISECOND / ticks, (double)longest / CLOCK_MILLISECOND,
           world_counts(lab.world).awake, ticks);
    lab_free(&lab);
}

int main(int argc, char **argv) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        if (argc > 1 && strcmp(argv[1], SCENES[i].name) != 0) continue;
        run_scene(SCENES[i].name, SCENES[i].fill);
        found = true;
    }
    if (!found || argc > 2) errx(2, "Usage: heaps [pen | stacks | apart | layers | crumple]");
    return EXIT_SUCCESS;
}
