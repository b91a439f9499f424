#include "clients/import/robot_meshes.h"

#include "clients/import/source.h"
#include "daemon/geometry/mesh.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

// Over all of a robot's meshes, since a short file can ask for a large one at many scales.
enum { MAX_MESHES = 4096 };
static const size_t MAX_BYTES = (size_t)2 << 30;

typedef struct {
    char path[PATH_MAX];
    struct stat status;
} Found;

// Only a plain file will do: a pipe or a device might never end.
__attribute__((format(printf, 2, 3))) static bool try_path(Found *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(found->path, sizeof found->path, format, arguments);
    va_end(arguments);
    return length < PATH_MAX && stat(found->path, &found->status) == 0 && S_ISREG(found->status.st_mode);
}

static bool try_ancestors(Found *found, const char *robot_path, const char *rest) {
    char robot[PATH_MAX];
    if (!realpath(robot_path, robot)) return false;
    for (int length = (int)strlen(robot); length-- > 0;)
        if (robot[length] == '/' && try_path(found, "%.*s/%s", length, robot, rest)) return true;
    return false;
}

static bool try_variable(Found *found, const char *variable, const char *between, const char *rest) {
    for (const char *at = getenv(variable); at && *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        if (length > 0 && try_path(found, "%.*s/%s%s", length, at, between, rest)) return true;
        at += length;
    }
    return false;
}

// `rest` is PACKAGE/PATH. The last try is for a package whose folder has another name, as a download's often has.
static bool find_in_package(Found *found, const char *robot_path, const char *rest) {
    const char *within = strchr(rest, '/');
    return try_ancestors(found, robot_path, rest) || try_variable(found, "ROS_PACKAGE_PATH", "", rest) ||
           try_variable(found, "ROS_PACKAGE_PATH", "../", rest) ||
           try_variable(found, "AMENT_PREFIX_PATH", "share/", rest) ||
           (within && try_ancestors(found, robot_path, within + 1));
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool find_file(Found *found, MeshRequest request, Problem *problem) {
    char filename[PATH_MAX];
    snprintf(filename, sizeof filename, "%s", request.filename);
    for (char *at = filename; (at = strchr(at, '\\'));) *at = '/';
    const char *rest = after(filename, "package://");
    if (rest)
        return find_in_package(found, request.robot_path, rest) ||
               problem_set(problem, "no such file in a folder above the robot's, or on ROS_PACKAGE_PATH");
    rest = after(filename, "file://");
    if (!rest) rest = filename;
    int folder = rest[0] == '/' ? 0 : (int)(basename(request.robot_path) - request.robot_path);
    return try_path(found, "%.*s%s", folder, request.robot_path, rest) || problem_set(problem, "no such file");
}

// A mirrored model keeps its outside.
static void scale_model(Model *model, Precise scale) {
    for (Position *point = model->points.items; point < model->points.items + model->points.count; point++)
        *point = (Position){point->x * scale.x, point->y * scale.y, point->z * scale.z};
    uint32_t *corners = model->corners.items;
    for (uint32_t i = 0; i < model->faces.count; corners += model->faces.items[i++].corner_count) {
        model->faces.items[i].material = 0;
        if (scale.x * scale.y * scale.z > 0) continue;
        for (uint32_t *low = corners + 1, *high = corners + model->faces.items[i].corner_count - 1; low < high;) {
            uint32_t corner = *low;
            *low++ = *high;
            *high-- = corner;
        }
    }
}

// The builder's advice is to keep the triangles, which a moving link cannot do.
static bool make_hulls(RobotMesh *mesh, const Model *model, Form form, Problem *problem) {
    if (hulls_from_mesh(&mesh->hulls, &mesh->triangles, model, form, problem)) return true;
    char *advice = strrchr(problem->text, ';');
    if (advice) *advice = '\0';
    return false;
}

static bool read_mesh(RobotMeshes *meshes, RobotMesh *mesh, const char *path, MeshRequest request, Problem *problem) {
    Model model = model_begin(NULL);
    bool read = source_read_model(&model, path, problem);
    meshes->triangles += model.triangle_count;
    if (read && meshes->triangles > MESH_MAX_TRIANGLES)
        read = problem_set(problem, "the robot's meshes are over the limit of %d triangles", MESH_MAX_TRIANGLES);
    if (read) scale_model(&model, request.scale);
    Options options = {.form = request.form, .scale = 1, .z_up = true};
    read = read && trimesh_from_model(&mesh->triangles, &model, &options, problem);
    if (request.form != AS_MESH) {
        read = read && make_hulls(mesh, &model, request.form, problem);
        trimesh_free(&mesh->triangles);
    }
    model_free(&model);
    return read;
}

uint32_t robot_meshes_read(RobotMeshes *meshes, MeshRequest request, Problem *problem) {
    uint64_t key = hash_bytes(hash_bytes(request.form, &request.scale, sizeof request.scale), request.filename,
                              strlen(request.filename));
    uint32_t index = map_get(&meshes->index_by_hash, key);
    if (index != NONE) return index;
    Found found = {0};
    if (!find_file(&found, request, problem)) return NONE;
    meshes->bytes += (size_t)found.status.st_size;
    if (meshes->bytes > MAX_BYTES || meshes->list.count == MAX_MESHES) {
        problem_set(problem, "the robot is over the limit of %d meshes, or of 2 GiB of them", MAX_MESHES);
        return NONE;
    }
    index = meshes->list.count;
    array_push(&meshes->list, (RobotMesh){0});
    map_set(&meshes->index_by_hash, key, index);
    return read_mesh(meshes, &meshes->list.items[index], found.path, request, problem) ? index : NONE;
}

void robot_meshes_free(RobotMeshes *meshes) {
    for (uint32_t i = 0; i < meshes->list.count; i++) {
        trimesh_free(&meshes->list.items[i].triangles);
        hulls_free(&meshes->list.items[i].hulls);
    }
    array_free(&meshes->list);
    map_free(&meshes->index_by_hash);
}
