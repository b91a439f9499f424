#include "tests/import/shell.h"

#include "tests/support/test.h"

#include <ftw.h>
#include <limits.h>
#include <pty.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(shell_folder(), remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *shell_folder(void) {
    static char folder[PATH_MAX];
    if (folder[0]) return folder;
    snprintf(folder, sizeof folder, "/tmp/atoll-test-XXXXXX");
    EXPECT(mkdtemp(folder) && chdir(folder) == 0);
    atexit(remove_folder);
    char *text;
    EXPECT(asprintf(&text, "%s:%s", BUILD_DIR, getenv("PATH")) > 0);
    setenv("PATH", text, 1);
    free(text);
    // No test may reach a daemon that the user is running.
    EXPECT(asprintf(&text, "%s/atoll.sock", folder) > 0);
    setenv("ATOLL_SOCKET", text, 1);
    free(text);
    return folder;
}

static void read_back(FILE *file, char **text) {
    EXPECT(fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    free(*text);
    *text = calloc(size + 1, 1);
    rewind(file);
    EXPECT(*text && fread(*text, 1, size, file) == size);
    fclose(file);
}

Ran shell_run(const char *format, ...) {
    static char *out_text, *err_text;
    shell_folder();
    char *command;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    FILE *out = tmpfile(), *err = tmpfile();
    EXPECT(length > 0 && out && err);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    free(command);
    read_back(out, &out_text);
    read_back(err, &err_text);
    return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_text, err_text};
}

void shell_write_bytes(const char *name, const void *bytes, size_t size) {
    shell_folder();
    FILE *file = fopen(name, "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void shell_write(const char *name, const char *text) {
    shell_write_bytes(name, text, strlen(text));
}

void shell_expect(const char *command, int status, const char *text, const char *file, int line) {
    Ran ran = shell_run("%s", command);
    const char *spoken = status ? ran.err : ran.out, *silent = status ? ran.out : ran.err;
    if (ran.status == status && strstr(spoken, text) && !silent[0]) return;
    ck_abort_msg("%s:%d: `%s` should end with %d and say \"%s\", but ended with %d\n%.1000s%.1000s", file, line,
                 command, status, text, ran.status, ran.out, ran.err);
}

const json_t *shell_json(const char *command) {
    static json_t *value;
    json_decref(value);
    Ran ran = shell_run("%s", command);
    value = json_loads(ran.out, JSON_DECODE_ANY, NULL);
    if (ran.status != 0 || !value)
        ck_abort_msg("`%s` gave no JSON, and ended with %d\n%.1000s%.1000s", command, ran.status, ran.out, ran.err);
    return value;
}

const json_t *json_at(const json_t *value, const char *path) {
    char keys[128];
    snprintf(keys, sizeof keys, "%s", path);
    for (char *rest = keys, *key; (key = strtok_r(NULL, ".", &rest));)
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
    return value;
}

double json_number_at(const json_t *value, const char *path) {
    value = json_at(value, path);
    ck_assert_msg(json_is_number(value), "no number at %s", path);
    return json_number_value(value);
}

void json_expect(const json_t *value, const char *expected, const char *file, int line) {
    char text[1024] = "";
    json_dumpb(value, text, sizeof text - 1, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    if (strcmp(text, expected) != 0) ck_abort_msg("%s:%d: expected %s, not %s", file, line, expected, text);
}

const char *shell_on_terminal(const char *command, const char *cue, const char *then) {
    static char shown[1 << 16];
    shell_folder();
    setenv("TERM", "xterm", 1);
    int terminal, status;
    pid_t child = forkpty(&terminal, NULL, NULL, NULL);
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    EXPECT(child > 0);
    size_t length = 0;
    for (ssize_t size; (size = read(terminal, shown + length, sizeof shown - 1 - length)) > 0;) {
        shown[length += (size_t)size] = '\0';
        if (!then || !strstr(shown, cue)) continue;
        EXPECT(shell_run("%s", then).status == 0);
        then = NULL;
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0 && !then);
    close(terminal);
    return shown;
}
