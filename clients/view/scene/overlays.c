#include "clients/view/scene/overlays.h"

#include "jobs/clock.h"

#include <inttypes.h>

// Of the viewer's time: for fetching what is on show, and for looking whether there is anything.
#define BUSY_SHARE 0.2
#define IDLE_SHARE 0.02
#define LINES_SECONDS (1.0 / 60)
#define SLOW_SECONDS 0.2
// Lines are fetched within so many times the camera's distance of its target.
#define REGION 4
#define WORLD_EDGE 1e7

const char *const OVERLAY_NAMES[OVERLAY_COUNT] = {"contacts",   "joints", "bounds",      "drawn",
                                                  "characters", "wheels", "skateboards", "soft"};

static double within_world(double coordinate) {
    return fmin(fmax(coordinate, -WORLD_EDGE), WORLD_EDGE);
}

static const char *corner(Link *link, Position middle, double offset) {
    return link_position(link, (Position){within_world(middle.x + offset), within_world(middle.y + offset),
                                          within_world(middle.z + offset)});
}

static void add_lines(Overlays *overlays, Link *link, const char *world, unsigned shown, const Camera *camera) {
    const char *kinds = "";
    for (int kind = 0; kind < OVERLAY_COUNT; kind++)
        if (shown >> kind & 1)
            kinds = zone_format(link->zone, "%s%s'%s'", kinds, *kinds ? ", " : "", OVERLAY_NAMES[kind]);
    double reach = REGION * camera->distance;
    Datum reply = link_call(link, world, "debug.lines", "'kinds': [%s], 'region': [%s, %s]", kinds,
                            corner(link, camera->target, -reach), corner(link, camera->target, reach));
    overlays->truncated |= field_flag(reply, "truncated");
    if (field_bytes(reply, "points").size / sizeof(Segment) != field_bytes(reply, "colors").size / sizeof(Color))
        return;
    field_append(&overlays->segments, reply, "points");
    field_append(&overlays->colors, reply, "colors");
}

void overlays_fetch_lines(Overlays *overlays, Scene *scene, const Camera *camera, double now) {
    if (now < overlays->next_lines) return;
    overlays->segments.count = overlays->colors.count = 0;
    overlays->truncated = false;
    if (!overlays->shown || !scene_world(scene)) return;

    int64_t began = clock_now();
    add_lines(overlays, &scene->link, scene->world, overlays->shown, camera);
    // Soft bodies are shown in the other worlds too, since many are cosmetic.
    for (uint32_t i = 1; i < scene->mirrors.count && overlays->shown >> OVERLAY_SOFT & 1; i++)
        if (scene->mirrors.items[i]->has_particles)
            add_lines(overlays, &scene->link, scene->mirrors.items[i]->name, 1U << OVERLAY_SOFT, camera);
    overlays->next_lines = overlays->segments.count > 0 ? link_next_turn(now, began, LINES_SECONDS, BUSY_SHARE)
                                                        : link_next_turn(now, began, SLOW_SECONDS, IDLE_SHARE);
}

// The daemon's numbers change as islands merge and split. The lowest id in each keeps its colour steadier.
static void fetch_islands(Mirror *mirror, Link *link) {
    IndexArray numbers = {0}; // by body
    Map lowest = {0};         // the index of a body, by its island's number
    while (numbers.count < mirror->bodies.count) array_push(&numbers, NONE);
    uint64_t offset = 0;
    do {
        Datum page = link_call(link, mirror->name, "world.islands", "'offset': %" PRIu64, offset);
        AtollBytes ids = field_bytes(page, "id"), islands = field_bytes(page, "island");
        for (size_t i = 0; i < ids.size / sizeof(uint64_t) && i < islands.size / sizeof(uint32_t); i++) {
            uint64_t id;
            uint32_t number;
            memcpy(&id, ids.data + i * sizeof id, sizeof id);
            memcpy(&number, islands.data + i * sizeof number, sizeof number);
            uint32_t index = map_get(&mirror->by_id, id), first = map_get(&lowest, number);
            if (index >= numbers.count) continue;
            numbers.items[index] = number;
            if (first == NONE || id < mirror->bodies.items[first].id) map_set(&lowest, number, index);
        }
        offset = field_integer(page, "next");
    } while (offset > 0);
    Body *bodies = mirror->bodies.items;
    for (uint32_t i = 0; i < numbers.count; i++)
        bodies[i].island = numbers.items[i] == NONE ? 0 : bodies[map_get(&lowest, numbers.items[i])].id;
    array_free(&numbers);
    map_free(&lowest);
}

void overlays_fetch_islands(Overlays *overlays, Scene *scene, double now) {
    if (now < overlays->next_islands) return;
    int64_t began = clock_now();
    for (uint32_t i = 0; i < scene->mirrors.count; i++) fetch_islands(scene->mirrors.items[i], &scene->link);
    overlays->next_islands = link_next_turn(now, began, SLOW_SECONDS, BUSY_SHARE);
}

void overlays_paint(const Overlays *overlays, Picture *picture) {
    Position eye = camera_eye(&picture->camera);
    for (uint32_t i = 0; i < overlays->segments.count; i++) {
        const Segment *segment = &overlays->segments.items[i];
        array_push(&picture->lines,
                   (Line){position_sub(segment->from, eye), position_sub(segment->to, eye), overlays->colors.items[i]});
    }
}

void overlays_free(Overlays *overlays) {
    array_free(&overlays->segments);
    array_free(&overlays->colors);
}
