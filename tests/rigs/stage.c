#include "tests/rigs/stage.h"

Stage stage_open(float tick_rate) {
    Stage stage = {.lab = lab_open()};
    stage.world = stage.lab.world;
    WorldSettings settings = *world_settings(stage.world);
    settings.tick_rate = tick_rate;
    settings.bounds = (Bounds){{-1e6F, -1e6F, -1e6F}, {1e6F, 1e6F, 1e6F}};
    world_configure(stage.world, &settings);
    return stage;
}

Stage stage_with_floor(float tick_rate) {
    Stage stage = stage_open(tick_rate);
    stage_box(&stage, BODY_STATIC, (Vec3){-200, -2, -200}, (Vec3){200, 0, 200});
    return stage;
}

void stage_close(Stage *stage) {
    troupe_free(&stage->troupe);
    lab_free(&stage->lab);
}

void stage_tick(Stage *stage) {
    troupe_step(&stage->troupe, &stage->lab);
    for (uint32_t i = 0; i < stage->troupe.characters.count; i++) {
        const CharacterNews *news = &stage->troupe.characters.items[i].news;
        if (news->landing.touch.body) stage->landings++, stage->news.landing = news->landing;
        if (news->hit.touch.body) stage->hits++, stage->news.hit = news->hit;
    }
}

uint32_t stage_ticks(const Stage *stage, float seconds) {
    return (uint32_t)lroundf(seconds * world_settings(stage->world)->tick_rate);
}

void stage_run(Stage *stage, float seconds) {
    for (uint32_t i = stage_ticks(stage, seconds); i > 0; i--) stage_tick(stage);
}

BodyId stage_add(Stage *stage, BodyType type, Shape *shape, Vec3 position, Quat rotation) {
    BodyDef def = lab_def(type, position_add(stage->origin, position));
    def.rotation = rotation;
    return lab_add(&stage->lab, def, shape);
}

BodyId stage_box(Stage *stage, BodyType type, Vec3 low, Vec3 high) {
    return stage_add(stage, type, shape_box(vec_scale(vec_sub(high, low), 0.5F)), vec_scale(vec_add(low, high), 0.5F),
                     QUAT_IDENTITY);
}

BodyId stage_crate(Stage *stage, Vec3 low, Vec3 high, float mass) {
    BodyId crate = stage_box(stage, BODY_DYNAMIC, low, high);
    body_set_mass(stage->world, crate, mass);
    return crate;
}

BodyId stage_section(Stage *stage, const float (*points)[2], uint32_t count) {
    Vec3 vertices[128];
    uint32_t corners[6 * 64], used = 0;
    for (uint32_t i = 0, v = 0; i < count; i++, v += 2) {
        vertices[v] = (Vec3){points[i][0], points[i][1], -50};
        vertices[v + 1] = (Vec3){points[i][0], points[i][1], 50};
        const uint32_t quad[] = {v - 2, v - 1, v, v, v - 1, v + 1};
        for (int k = 0; i > 0 && k < 6; k++) corners[used++] = quad[k];
    }
    Shape *mesh = shape_mesh(vertices, 2 * count, corners, used / 3, &(ShapeError){0});
    return stage_add(stage, BODY_STATIC, mesh, (Vec3){0, 0, 0}, QUAT_IDENTITY);
}

Character *stage_character(Stage *stage, Vec3 position) {
    CharacterDef def = character_default_def();
    def.position = position_add(stage->origin, position);
    def.settings.step_height = 0.3F;
    def.settings.max_slope = PI / 4;
    return troupe_add(&stage->troupe, &stage->lab, &def);
}

Vec3 stage_place(const Stage *stage, BodyId body) {
    return position_sub(body_state(stage->world, body).position, stage->origin);
}
