// How the daemon is to run: the defaults, then its configuration file, then its flags.
#pragma once

#include "daemon/service/service.h"

#include <limits.h>

typedef struct {
    const char *socket, *scene; // or NULL
    ServiceOptions service;
    char socket_path[PATH_MAX], scene_path[PATH_MAX], state_path[PATH_MAX]; // as the file gives them
} Config;

void config_init(Config *config);
void config_free(Config *config);

// Takes what the file gives. `refusal` names the line, or the field, that is at fault.
bool config_read(Config *config, const char *path, Refusal *refusal);

// Takes "auto" too. It refuses an unknown name as invalid, and one that this machine cannot run as a limit.
bool config_choose_simd(Config *config, const char *name, Refusal *refusal);

// By ServerIo. It ends with NULL.
extern const char *const config_io_names[];
