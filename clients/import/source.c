#include "clients/import/source.h"

#include "clients/import/formats.h"

#include <string.h>

typedef bool Reader(Bytes *file, const char *path, Model *model, Problem *problem);

static const struct {
    const char *extension;
    Reader *read;
} FORMATS[] = {{".obj", obj_read}, {".stl", stl_read}, {".gltf", gltf_read}, {".glb", gltf_read}};

static Reader *reader_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (path_has_extension(path, FORMATS[i].extension)) return FORMATS[i].read;
    return NULL;
}

static bool read_file(Source *source, Bytes *file, const Options *options, Problem *problem) {
    Reader *read = reader_of(options->source);
    if (!read && options->form != AS_HEIGHTFIELD)
        return problem_set(problem, "unknown kind of file; its name must end in .obj, .stl, .gltf, .glb or .png");
    if (file->size == 0) return problem_set(problem, "the file is empty");
    if (strncmp(file->data, "version https://git-lfs", strlen("version https://git-lfs")) == 0)
        return problem_set(problem, "it is only a Git LFS pointer; fetch the real file with `git lfs pull`");
    return read ? read(file, options->source, &source->model, problem)
                : heightmap_read(&source->heightmap, *file, options, problem);
}

bool source_read(Source *source, const Options *options, Progress *progress, Problem *problem) {
    *source = (Source){.model = model_begin(progress)};
    Bytes file;
    if (!bytes_read_file(options->source, &file, problem)) return false;
    bool read = read_file(source, &file, options, problem);
    free(file.data);
    if (!read || options->form == AS_HEIGHTFIELD) return read;
    progress_stage(progress, "Making triangles");
    if (!trimesh_from_model(&source->mesh, &source->model, options, problem)) return false;
    if (options->form == AS_MESH) return true;
    progress_stage(progress, "Making hulls");
    return hulls_from_mesh(&source->hulls, &source->mesh, &source->model, options->form, problem);
}

void source_free(Source *source) {
    heightmap_free(&source->heightmap);
    hulls_free(&source->hulls);
    trimesh_free(&source->mesh);
    model_free(&source->model);
}
