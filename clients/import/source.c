#include "clients/import/source.h"

#include "clients/import/formats.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    const char *extension;
    bool (*tidy)(Bytes *file, FILE *tidy, Problem *problem);
    const char *tidy_name; // what Assimp is told to open: its extension picks the reader
} Format;

static const Format FORMATS[] = {
    {".obj", obj_tidy, "atoll-import.obj"},
    {".stl", stl_tidy, "atoll-import.stl"},
    {".gltf", gltf_tidy, "atoll-import.gltf"},
    {".glb", gltf_tidy, "atoll-import.gltf"},
};

// Assimp's view of the disk: the tidy file, and the files beside the real one, where a glTF keeps its buffers.
typedef struct {
    const char *path;
    const Format *format;
    Bytes tidy;
    const char *tidy_name;
    Problem unopened; // about the latest file that could not be opened
} Disk;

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

static const Format *format_of(const char *path) {
    const char *extension = strrchr(basename(path), '.');
    for (size_t i = 0; extension && i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (strcasecmp(extension, FORMATS[i].extension) == 0) return &FORMATS[i];
    return NULL;
}

static bool tidy_file(Disk *disk, Bytes *file, Problem *problem) {
    if (file->size == 0) return problem_set(problem, "the file is empty");
    if (strncmp(file->data, "version https://git-lfs", strlen("version https://git-lfs")) == 0)
        return problem_set(problem, "it is only a Git LFS pointer; fetch the real file with `git lfs pull`");
    FILE *tidy = open_memstream(&disk->tidy.data, &disk->tidy.size);
    if (!tidy) return problem_set(problem, "out of memory");
    bool done = disk->format->tidy(file, tidy, problem), whole = !ferror(tidy);
    return (fclose(tidy) == 0 && whole) ? done : problem_set(problem, "out of memory");
}

static const struct aiScene *read_tidy(Disk *disk, Problem *problem) {
    bool glb = disk->tidy.data && strncmp(disk->tidy.data, "glTF", 4) == 0;
    disk->tidy_name = glb ? "atoll-import.glb" : disk->format->tidy_name;
    const struct aiScene *scene =
        aiImportFileEx(disk->tidy_name, 0, &(struct aiFileIO){disk_open, disk_close, (char *)disk});
    if (scene) return scene;
    if (disk->unopened.text[0]) {
        *problem = disk->unopened;
    } else {
        problem_set(problem, "the file is damaged: %s", aiGetErrorString());
    }
    return NULL;
}

const struct aiScene *source_read(const char *path, Problem *problem) {
    Bytes file;
    if (!bytes_read_file(path, &file, problem)) return NULL;
    Disk disk = {.path = path, .format = format_of(path)};
    if (!disk.format) problem_set(problem, "unknown kind of file; its name must end in .obj, .stl, .gltf or .glb");
    bool tidied = disk.format && tidy_file(&disk, &file, problem);
    free(file.data);
    const struct aiScene *scene = tidied ? read_tidy(&disk, problem) : NULL;
    free(disk.tidy.data);
    return scene;
}
