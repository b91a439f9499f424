// Reads a glTF file through Assimp, and places every instance by its nodes' transforms.
#include "clients/import/formats.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Assimp's view of the disk: the tidy file, and the files beside the real one, where a glTF keeps its buffers.
typedef struct {
    const char *path;
    Bytes tidy;
    const char *tidy_name; // its extension picks Assimp's reader
    Problem unopened;      // about the latest file that could not be opened
} Disk;

// The top three rows of a 4 x 4 matrix.
typedef struct {
    double rows[3][4];
} Transform;

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)(void *)file->UserData;
}

static size_t file_read(struct aiFile *file, char *to, size_t size, size_t count) {
    return fread(to, size, count, stream_of(file));
}

static size_t file_tell(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, from) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static size_t file_size(struct aiFile *file) {
    size_t place = file_tell(file);
    file_seek(file, 0, aiOrigin_END);
    size_t size = file_tell(file);
    file_seek(file, place, aiOrigin_SET);
    return size;
}

// `uri` is relative to the source's folder, and may hold escapes such as %20.
static FILE *open_beside(Disk *disk, const char *uri) {
    char path[PATH_MAX] = "";
    size_t length = (size_t)snprintf(path, sizeof path, "%.*s", (int)(basename(disk->path) - disk->path), disk->path);
    for (; *uri && length + 1 < sizeof path; uri++) {
        path[length++] = *uri;
        if (*uri != '%' || !isxdigit((unsigned char)uri[1]) || !isxdigit((unsigned char)uri[2])) continue;
        path[length - 1] = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
        uri += 2;
    }
    struct stat status;
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    FILE *stream = special ? NULL : fopen(path, "rbe");
    if (!stream) problem_set(&disk->unopened, "it needs %s: %s", path, special ? "not a plain file" : strerror(errno));
    return stream;
}

static struct aiFile *disk_open(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    Disk *disk = (Disk *)(void *)io->UserData;
    bool is_tidy = strcmp(basename(name), disk->tidy_name) == 0;
    FILE *stream = is_tidy ? fmemopen(disk->tidy.data, disk->tidy.size, "rb") : open_beside(disk, name);
    if (!stream) return NULL;
    struct aiFile *file = malloc(sizeof *file);
    if (!file) {
        fclose(stream);
        return NULL;
    }
    *file = (struct aiFile){.ReadProc = file_read,
                            .TellProc = file_tell,
                            .FileSizeProc = file_size,
                            .SeekProc = file_seek,
                            .UserData = (char *)stream};
    return file;
}

static void disk_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(stream_of(file));
    free(file);
}

static bool write_tidy(Disk *disk, Bytes *file, Problem *problem) {
    FILE *tidy = open_memstream(&disk->tidy.data, &disk->tidy.size);
    if (!tidy) return problem_set(problem, "out of memory");
    bool done = gltf_tidy(file, tidy, problem), whole = !ferror(tidy);
    return (fclose(tidy) == 0 && whole) ? done : problem_set(problem, "out of memory");
}

// Assimp drops such a face, and tells only its log.
static void note_bad_index(const char *message, char *found) {
    if (strstr(message, "out-of-range indices")) *found = 1;
}

static const struct aiScene *read_tidy(Disk *disk, Problem *problem) {
    bool glb = disk->tidy.data && strncmp(disk->tidy.data, "glTF", 4) == 0;
    disk->tidy_name = glb ? "atoll-import.glb" : "atoll-import.gltf";
    char bad_index = 0;
    aiAttachLogStream(&(struct aiLogStream){note_bad_index, &bad_index});
    const struct aiScene *scene =
        aiImportFileEx(disk->tidy_name, 0, &(struct aiFileIO){disk_open, disk_close, (char *)disk});
    aiDetachAllLogStreams();
    if (scene && !bad_index) return scene;
    if (bad_index) {
        aiReleaseImport(scene);
        problem_set(problem, "the file is damaged: a face names a vertex that is not there");
    } else if (disk->unopened.text[0]) {
        *problem = disk->unopened;
    } else {
        problem_set(problem, "the file is damaged: %s", aiGetErrorString());
    }
    return NULL;
}

static Transform transform_compose(const Transform *outer, const struct aiMatrix4x4 *m) {
    const double inner[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    Transform result;
    for (int row = 0; row < 3; row++) {
        const double *r = outer->rows[row];
        for (int column = 0; column < 4; column++)
            result.rows[row][column] = r[0] * inner[0][column] + r[1] * inner[1][column] + r[2] * inner[2][column];
        result.rows[row][3] += r[3];
    }
    return result;
}

static bool transform_mirrors(const Transform *transform) {
    const double *a = transform->rows[0], *b = transform->rows[1], *c = transform->rows[2];
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

static Position transform_apply(const Transform *transform, struct aiVector3D vertex) {
    double placed[3];
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->rows[axis];
        placed[axis] = row[0] * vertex.x + row[1] * vertex.y + row[2] * vertex.z + row[3];
    }
    return (Position){placed[0], placed[1], placed[2]};
}

static void use_material(Model *model, const struct aiScene *scene, uint32_t index) {
    struct aiString name = {0};
    if (index < scene->mNumMaterials) aiGetMaterialString(scene->mMaterials[index], AI_MATKEY_NAME, &name);
    model_use_material(model, (Text){name.data, name.length});
}

// Points and lines are left out.
static bool add_primitive(Model *model, const struct aiMesh *primitive, const Transform *transform, Problem *problem) {
    uint32_t first = model->points.count, count = primitive->mVertices ? primitive->mNumVertices : 0;
    for (uint32_t i = 0; i < count; i++)
        if (!model_add_point(model, transform_apply(transform, primitive->mVertices[i]), problem)) return false;
    bool mirrored = transform_mirrors(transform);
    for (uint32_t i = 0; i < primitive->mNumFaces; i++) {
        const struct aiFace *face = &primitive->mFaces[i];
        if (face->mNumIndices < 3) continue;
        for (uint32_t corner = 0; corner < face->mNumIndices; corner++) {
            uint32_t index = face->mIndices[mirrored && corner ? face->mNumIndices - corner : corner];
            if (index >= count)
                return problem_set(problem, "face %u%s%s names a vertex that is not there", i + 1,
                                   primitive->mName.length ? " of " : "", primitive->mName.data);
            array_push(&model->corners, first + index);
        }
        if (!model_add_face(model, face->mNumIndices, problem)) return false;
    }
    return true;
}

static bool add_node(Model *model, const struct aiScene *scene, const struct aiNode *node, const Transform *parent,
                     Problem *problem) {
    Transform transform = transform_compose(parent, &node->mTransformation);
    if (node->mNumMeshes > 0) model->part = names_add(&model->parts, (Text){node->mName.data, node->mName.length});
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *primitive = scene->mMeshes[node->mMeshes[i]];
        use_material(model, scene, primitive->mMaterialIndex);
        if (!add_primitive(model, primitive, &transform, problem)) return false;
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++)
        if (!add_node(model, scene, node->mChildren[i], &transform, problem)) return false;
    return true;
}

bool gltf_read(Bytes *file, const char *path, Model *model, Problem *problem) {
    Disk disk = {.path = path};
    const struct aiScene *scene = write_tidy(&disk, file, problem) ? read_tidy(&disk, problem) : NULL;
    free(disk.tidy.data);
    if (!scene) return false;
    const Transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    bool read = !scene->mRootNode || add_node(model, scene, scene->mRootNode, &identity, problem);
    aiReleaseImport(scene);
    return read && (model->faces.count > 0 || problem_set(problem, "its scene has no triangles"));
}
