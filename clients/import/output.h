// A file that is replaced whole or not at all.
#pragma once

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char path[PATH_MAX];
    char draft[PATH_MAX]; // beside `path`; "" for a device or a pipe, which is written directly
    sigset_t signal_mask; // to go back to: signals wait while there is a draft that they would leave behind
} Output;

// Both return false, with errno, on failure.
bool output_open(Output *output, const char *path);

// Puts the draft in the file's place if `whole`, and removes it otherwise.
bool output_close(Output *output, bool whole);
