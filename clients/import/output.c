#include "clients/import/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_draft(Output *output, mode_t mode) {
    int folder_length = (int)(basename(output->path) - output->path);
    if (snprintf(output->draft, PATH_MAX, "%.*s.atoll-XXXXXX", folder_length, output->path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &output->signal_mask);
    int descriptor = mkostemp(output->draft, O_CLOEXEC);
    if (descriptor >= 0) {
        fchmod(descriptor, mode);
        output->stream = fdopen(descriptor, "w");
        if (output->stream) return true;
        close(descriptor);
        unlink(output->draft);
    }
    pthread_sigmask(SIG_SETMASK, &output->signal_mask, NULL);
    return false;
}

bool output_open(Output *output, const char *path) {
    *output = (Output){0};
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT) return false;
        snprintf(output->path, sizeof output->path, "%s", path);
        return open_draft(output, new_file_mode());
    }
    if (!S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "we");
        return output->stream != NULL;
    }
    // A link stays a link, and a file keeps its mode.
    return access(path, W_OK) == 0 && realpath(path, output->path) && open_draft(output, status.st_mode & 0777);
}

bool output_close(Output *output, bool whole) {
    bool has_draft = output->draft[0];
    int error = whole ? 0 : errno;
    if (!error && has_draft && fsync(fileno(output->stream)) != 0) error = errno;
    if (fclose(output->stream) != 0 && !error) error = errno;
    if (has_draft) {
        if (whole && !error && rename(output->draft, output->path) != 0) error = errno;
        if (!whole || error) unlink(output->draft);
        pthread_sigmask(SIG_SETMASK, &output->signal_mask, NULL);
    }
    errno = error;
    return whole && !error;
}
