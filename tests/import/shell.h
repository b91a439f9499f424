// Runs the programs as a user does: from a shell, in a scratch folder, with the build folder first on PATH.
#pragma once

#include <jansson.h>
#include <stddef.h>

// The texts last until the next command.
typedef struct {
    int status; // 128 plus the number of a signal that ended it
    const char *out, *err;
} Ran;

// The first use makes the folder and moves into it. It is removed when the test's process ends.
const char *shell_folder(void);

__attribute__((format(printf, 1, 2))) Ran shell_run(const char *format, ...);

void shell_write(const char *name, const char *text);
void shell_write_bytes(const char *name, const void *bytes, size_t size);

// The command succeeds, complains of nothing, and has `text` in its output.
#define EXPECT_SAYS(command, text) shell_expect(command, 0, text, __FILE__, __LINE__)

// The command ends with `status`, prints nothing, and has `text` in its complaint.
#define EXPECT_FAILS(command, status, text) shell_expect(command, status, text, __FILE__, __LINE__)

void shell_expect(const char *command, int status, const char *text, const char *file, int line);

// The output of a command that succeeds. It lasts until the next use.
const json_t *shell_json(const char *command);

// A value by keys and indices with dots between, such as "bodies.0.id", or NULL.
const json_t *json_at(const json_t *value, const char *path);
// The test fails if there is no number there.
double json_number_at(const json_t *value, const char *path);

// The value at the path is `expected`: compact JSON, in which ' stands for ".
#define EXPECT_JSON(value, path, expected) json_expect(json_at(value, path), expected, __FILE__, __LINE__)

void json_expect(const json_t *value, const char *expected, const char *file, int line);

// Runs a command with a terminal, and gives all that it wrote there. Once that holds `cue`, the
// command `then` runs beside it.
const char *shell_on_terminal(const char *command, const char *cue, const char *then);
