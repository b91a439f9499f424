#include "tests/worlds/lab.h"

#include <stdlib.h>

void lab_note_event(void *log, const Event *event) {
    array_push((EventLog *)log, *event);
}

static Lab open_lab(const WorldSettings *settings, uint32_t threads, Simd simd) {
    Pool *pool = pool_create(threads);
    Lab lab = {world_create(settings), pool, stepper_create(pool, simd), calloc(1, sizeof(EventLog)), 0};
    world_set_event_sink(lab.world, lab_note_event, lab.log);
    return lab;
}

Lab lab_open_with(uint32_t threads, Simd simd) {
    WorldSettings settings = world_default_settings();
    return open_lab(&settings, threads, simd);
}

Lab lab_open(void) {
    return lab_open_with(1, simd_best());
}

Lab lab_open_sleepless(void) {
    WorldSettings settings = world_default_settings();
    settings.sleep = false;
    return open_lab(&settings, 1, simd_best());
}

Lab lab_open_weightless(void) {
    WorldSettings settings = world_default_settings();
    settings.sleep = false;
    settings.gravity = (Vec3){0, 0, 0};
    return open_lab(&settings, 1, simd_best());
}

void lab_free(Lab *lab) {
    world_destroy(lab->world);
    stepper_destroy(lab->stepper);
    pool_destroy(lab->pool);
    array_free(lab->log);
    free(lab->log);
}

void lab_run(Lab *lab, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) world_step(lab->world, lab->stepper);
}

BodyDef lab_def(BodyType type, Position position) {
    BodyDef def = body_default_def();
    def.type = type;
    def.position = position;
    return def;
}

BodyId lab_add_with(Lab *lab, BodyDef def, ColliderDef collider) {
    def.colliders = &collider;
    def.collider_count = 1;
    BodyId body = body_create(lab->world, &def);
    shape_release(collider.shape);
    return body;
}

BodyId lab_add(Lab *lab, BodyDef def, Shape *shape) {
    return lab_add_with(lab, def, collider_default_def(shape));
}

uint32_t lab_surface(Lab *lab, Surface surface) {
    surface_set(lab->world, ++lab->surfaces, surface);
    return lab->surfaces;
}

uint32_t lab_count(const Lab *lab, EventType type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < lab->log->count; i++) count += lab->log->items[i].type == type;
    return count;
}

BodyId lab_dynamic(Lab *lab, Shape *shape, Position position) {
    return lab_add(lab, lab_def(BODY_DYNAMIC, position), shape);
}

BodyId lab_static(Lab *lab, Shape *shape, Position position) {
    return lab_add(lab, lab_def(BODY_STATIC, position), shape);
}

BodyId lab_floor(Lab *lab) {
    return lab_static(lab, shape_box((Vec3){200, 1, 200}), (Position){0, -1, 0});
}

Shape *lab_cube(void) {
    return shape_box((Vec3){0.5F, 0.5F, 0.5F});
}

Shape *lab_grid(uint32_t cells, float cell_size) {
    uint32_t side = cells + 1, *corners = calloc((size_t)6 * cells * cells, sizeof *corners), count = 0;
    Vec3 *vertices = calloc((size_t)side * side, sizeof *vertices);
    float middle = (float)cells / 2;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side, column = i % side, cell[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        vertices[i] = (Vec3){((float)column - middle) * cell_size, 0, ((float)row - middle) * cell_size};
        for (int k = 0; k < 6 && row < cells && column < cells; k++) corners[count++] = cell[k];
    }
    ShapeError error;
    Shape *shape = shape_mesh(vertices, side * side, corners, count / 3, &error);
    free(vertices);
    free(corners);
    return shape;
}

BodyState lab_state(const Lab *lab, BodyId body) {
    return body_state(lab->world, body);
}

Vec3 lab_place(const Lab *lab, BodyId body) {
    return position_sub(lab_state(lab, body).position, (Position){0, 0, 0});
}

Vec3 lab_angular_momentum(const Lab *lab, BodyId body) {
    BodyState state = lab_state(lab, body);
    Vec3 spin = quat_unrotate(state.rotation, state.angular_velocity);
    return quat_rotate(state.rotation, mat_apply(body_properties(lab->world, body).inertia, spin));
}

double lab_kinetic_energy(const Lab *lab, BodyId body) {
    BodyState state = lab_state(lab, body);
    double moving = body_properties(lab->world, body).mass * vec_length_squared(state.velocity);
    return (moving + vec_dot(lab_angular_momentum(lab, body), state.angular_velocity)) / 2;
}

void lab_load_axes(JointDef *def) {
    for (uint32_t i = 0; i < JOINT_AXES; i++) {
        JointAxis *axis = &def->axes[i];
        if (!(joint_open_axes(def->type) >> i & 1)) continue;
        axis->motor = (Motor){(MotorMode)(1 + (i + def->type) % 3), 0.3F, 0.5F, 30, 100, 5, 2};
        if (def->type == JOINT_DRIVE) continue;
        axis->low = def->type == JOINT_DISTANCE ? 0 : -0.4F, axis->high = 0.4F;
        axis->friction = 1, axis->stiffness = 20, axis->damping = 1;
    }
    if (def->type == JOINT_CONE_TWIST) def->swing_limit[0] = 0.6F, def->swing_limit[1] = 0.3F;
}
