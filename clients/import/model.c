#include "clients/import/model.h"

#include "daemon/geometry/mesh.h"

Model model_begin(Progress *progress) {
    Model model = {.progress = progress};
    model.part = names_find_or_add(&model.parts, text_of(""));
    model_use_material(&model, text_of(""));
    return model;
}

void model_free(Model *model) {
    array_free(&model->points);
    array_free(&model->corners);
    array_free(&model->faces);
    names_free(&model->parts);
    names_free(&model->materials);
}

bool model_add_point(Model *model, Position point, Problem *problem) {
    if (model->points.count == MESH_MAX_VERTICES)
        return problem_set(problem, "it is over the limit of %d vertices", MESH_MAX_VERTICES);
    array_push(&model->points, point);
    return true;
}

bool model_add_face(Model *model, uint32_t corner_count, Problem *problem) {
    model->triangle_count += corner_count - 2;
    if (model->triangle_count > MESH_MAX_TRIANGLES)
        return problem_set(problem, "it is over the limit of %d triangles", MESH_MAX_TRIANGLES);
    array_push(&model->faces, (Face){corner_count, model->part, model->material});
    return true;
}

void model_use_material(Model *model, Text name) {
    model->material = names_find_or_add(&model->materials, name.size ? name : text_of("default"));
}
