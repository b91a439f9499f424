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

static bool has_content(Bytes file, Problem *problem) {
    if (file.size == 0) return problem_set(problem, "the file is empty");
    return strncmp(file.data, "version https://git-lfs", strlen("version https://git-lfs")) != 0 ||
           problem_set(problem, "it is only a Git LFS pointer; fetch the real file with `git lfs pull`");
}

bool source_read_model(Model *model, const char *path, Problem *problem) {
    Reader *read = reader_of(path);
    if (!read) return problem_set(problem, "a mesh must be .obj, .stl, .gltf or .glb; convert it to one of those");
    Bytes file;
    bool done =
        bytes_read_file(path, &file, problem) && has_content(file, problem) && read(&file, path, model, problem);
    free(file.data);
    return done;
}

// Atoll's own files begin with a MessagePack list, whose first item says what they are.
static bool is_signed(Bytes file, const char *signature) {
    return file.size >= 2 + strlen(signature) && memcmp(file.data + 2, signature, strlen(signature)) == 0;
}

static bool refuse_unknown_kind(Bytes file, Problem *problem) {
    if (is_signed(file, "atoll-snapshot")) return problem_set(problem, "it is a snapshot file, for `atollctl restore`");
    if (is_signed(file, "atoll-journal")) return problem_set(problem, "it is a recording, for `atollctl replay`");
    return problem_set(problem,
                       "unknown kind of file; its name must end in .obj, .stl, .gltf, .glb, .png, .urdf or .ragdoll");
}

static bool read_file(Source *source, Bytes *file, const Options *options, Problem *problem) {
    Reader *read = reader_of(options->source);
    if (!read && options->kind == FILE_MODEL) return refuse_unknown_kind(*file, problem);
    if (!has_content(*file, problem)) return false;
    if (read) return read(file, options->source, &source->model, problem);
    if (options->kind == FILE_IMAGE) return heightmap_read(&source->heightmap, *file, options, problem);
    if (options->kind == FILE_RAGDOLL)
        return outline_from_braces(&source->outline, file, problem) &&
               skeleton_from_outline(&source->skeleton, &source->outline, options, &source->notes, problem);
    return outline_from_xml(&source->outline, file, problem) &&
           robot_from_urdf(&source->robot, &source->outline, options, &source->notes, problem) &&
           assembly_from_robot(&source->assembly, &source->robot, options, &source->notes, problem);
}

bool source_read(Source *source, const Options *options, Progress *progress, Problem *problem) {
    *source = (Source){.model = model_begin(progress)};
    Bytes file;
    if (!bytes_read_file(options->source, &file, problem)) return false;
    bool read = read_file(source, &file, options, problem);
    free(file.data);
    if (read) outline_note_the_rest(&source->outline, &source->notes);
    if (!read || options->kind != FILE_MODEL) return read;
    progress_stage(progress, "Making triangles");
    if (!trimesh_from_model(&source->mesh, &source->model, options, problem)) return false;
    if (options->form == AS_MESH) return true;
    progress_stage(progress, "Making hulls");
    return hulls_from_mesh(&source->hulls, &source->mesh, &source->model, options->form, problem);
}

void source_free(Source *source) {
    notes_free(&source->notes);
    skeleton_free(&source->skeleton);
    assembly_free(&source->assembly);
    robot_free(&source->robot);
    outline_free(&source->outline);
    heightmap_free(&source->heightmap);
    hulls_free(&source->hulls);
    trimesh_free(&source->mesh);
    model_free(&source->model);
}
