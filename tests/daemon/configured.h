// Daemons that read a configuration file.
#pragma once

#include "tests/daemon/stage.h"

typedef struct {
    char path[40];
} TemporaryFile;

// In the text, ' stands for ". Unlink it.
TemporaryFile temporary_file(const char *text);

Daemon configured_start(const char *json, const char *flags);
