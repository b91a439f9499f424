#include "clients/view/draw/batches.h"

#include "clients/view/draw/models.h"

enum { BUILT_IN = FORM_MESH * DETAILS };

static void add_batch(Batches *batches, const Mesh *mesh) {
    Batch batch = {.serial = mesh->serial, .edition = mesh->edition, .index_count = (GLsizei)mesh->indices.count};
    glGenVertexArrays(1, &batch.layout);
    glBindVertexArray(batch.layout);
    glGenBuffers(2, batch.buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch.buffers[0]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->indices.count * sizeof(uint32_t)), mesh->indices.items,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, batch.buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertices.count * sizeof(Vertex)), mesh->vertices.items,
                 GL_STATIC_DRAW);
    gl_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, anchor), 0);
    gl_attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), 0);
    gl_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offsetof(Vertex, tint), 0);
    glBindBuffer(GL_ARRAY_BUFFER, batches->instance_buffer);
    gl_attribute(3, 3, GL_FLOAT, sizeof(Instance), offsetof(Instance, pose.position), 1);
    gl_attribute(4, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, pose.rotation), 1);
    gl_attribute(5, 4, GL_FLOAT, sizeof(Instance), offsetof(Instance, size), 1);
    gl_attribute(6, 4, GL_UNSIGNED_BYTE, sizeof(Instance), offsetof(Instance, color), 1);
    gl_attribute(7, 1, GL_UNSIGNED_INT, sizeof(Instance), offsetof(Instance, mark), 1);
    if (mesh->serial) map_set(&batches->by_serial, mesh->serial, batches->list.count);
    array_push(&batches->list, batch);
}

static void remove_batch(Batches *batches, uint32_t index) {
    Batch *batch = &batches->list.items[index];
    glDeleteVertexArrays(1, &batch->layout);
    glDeleteBuffers(2, batch->buffers);
    for (int pass = 0; pass < PASS_COUNT; pass++) array_free(&batch->instances[pass]);
    map_set(&batches->by_serial, batches->list.items[batches->list.count - 1].serial, index);
    map_remove(&batches->by_serial, batch->serial);
    array_remove(&batches->list, index);
}

void batches_open(Batches *batches) {
    *batches = (Batches){0};
    glGenBuffers(1, &batches->instance_buffer);
    for (int index = 0; index < BUILT_IN; index++) {
        Mesh model = model_build((Form)(index / DETAILS), index % DETAILS);
        add_batch(batches, &model);
        mesh_free(&model);
    }
}

void batches_close(Batches *batches) {
    while (batches->list.count > 0) remove_batch(batches, batches->list.count - 1);
    array_free(&batches->list);
    map_free(&batches->by_serial);
    glDeleteBuffers(1, &batches->instance_buffer);
}

static Batch *batch_for(Batches *batches, const Solid *solid, float pixels_per_radian) {
    if (solid->form != FORM_MESH) {
        float pixels = solid->reach * pixels_per_radian / vec_length(solid->instance.pose.position);
        return &batches->list.items[solid->form * DETAILS + model_detail(pixels)];
    }
    if (map_get(&batches->by_serial, solid->mesh->serial) == NONE) add_batch(batches, solid->mesh);
    Batch *batch = &batches->list.items[map_get(&batches->by_serial, solid->mesh->serial)];
    if (batch->edition != solid->mesh->edition)
        gl_stream(batch->buffers[1], solid->mesh->vertices.items, solid->mesh->vertices.count * sizeof(Vertex));
    batch->edition = solid->mesh->edition;
    return batch;
}

void batches_fill(Batches *batches, const Picture *picture, const View *view) {
    for (Batch *batch = batches->list.items; batch < batches->list.items + batches->list.count; batch++) {
        batch->used = false;
        for (int pass = 0; pass < PASS_COUNT; pass++) batch->instances[pass].count = 0;
    }
    float pixels_per_radian = view->pixels[1] / (2 * view->slope[1]);
    for (uint32_t i = 0; i < picture->solids.count; i++) {
        const Solid *solid = &picture->solids.items[i];
        Batch *batch = batch_for(batches, solid, pixels_per_radian);
        batch->used = true;
        unsigned passes = view_passes(view, solid->instance.pose.position, solid->reach);
        if (solid->instance.color.a < 255) passes = passes >> PASS_OPAQUE << PASS_TRANSLUCENT;
        for (int pass = 0; pass < PASS_COUNT; pass++)
            if (passes >> pass & 1) array_push(&batch->instances[pass], solid->instance);
    }
    for (uint32_t index = batches->list.count; index-- > BUILT_IN;)
        if (!batches->list.items[index].used) remove_batch(batches, index);
}

void batches_draw(const Batches *batches, int pass) {
    glEnable(GL_CULL_FACE);
    for (uint32_t index = 0; index < batches->list.count; index++) {
        // A mesh may be an open sheet.
        if (index == BUILT_IN) glDisable(GL_CULL_FACE);
        const Batch *batch = &batches->list.items[index];
        uint32_t count = batch->instances[pass].count;
        if (count == 0) continue;
        glBindVertexArray(batch->layout);
        gl_stream(batches->instance_buffer, batch->instances[pass].items, count * sizeof(Instance));
        glDrawElementsInstanced(GL_TRIANGLES, batch->index_count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
    }
    glDisable(GL_CULL_FACE);
}
