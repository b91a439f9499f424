#include "tests/physics/lab.h"

#include "daemon/physics/api/image.h"

void lab_close(Lab *lab) {
    audit_world(lab->world);
    lab_free(lab);
}

Event lab_last(const Lab *lab, EventType type) {
    for (uint32_t i = lab->log->count; i-- > 0;)
        if (lab->log->items[i].type == type) return lab->log->items[i];
    ck_abort_msg("there was no event of type %d", type);
    return (Event){0};
}

static void drop_caches(Image *image) {
    for (uint32_t i = image->tables.count; i-- > 0;)
        if (image->tables.items[i].cache) array_remove(&image->tables, i);
}

World *copy_by_image(const World *world, bool caches) {
    Image image = {0};
    ShapeList old_shapes = {0}, new_shapes = {0};
    world_export(world, &image, &old_shapes);
    shapes_export(&old_shapes, NULL, &image);
    if (!caches) drop_caches(&image);
    WorldSettings settings = world_default_settings();
    World *copy = world_create(&settings);
    if (!shapes_import(&new_shapes, &image) || !world_import(copy, &image, &new_shapes))
        ck_abort_msg("%s", image.fault);
    shape_list_free(&old_shapes);
    shape_list_free(&new_shapes);
    image_free(&image);
    return copy;
}
