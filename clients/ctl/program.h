// Atoll's other programs.
#pragma once

#include "clients/ctl/session.h"

#include <sys/types.h>

typedef struct {
    int output, errors; // its standard output and error
    bool detached;      // in a session of its own, so that it outlives the terminal, and ignoring no signal
} ProgramSetup;

// Runs the program of this name beside atollctl, or else the one on PATH, with a list of texts as its arguments.
// It inherits no other descriptor. A failure ends the run.
pid_t program_start(Session *session, const char *name, Datum arguments, ProgramSetup setup);

// What was written to a file from `offset` on, up to a few lines, with control characters but newlines escaped.
const char *program_read_errors(Session *session, int descriptor, off_t offset);

// "ended with code 1", "was killed by signal 9 (Killed)".
const char *program_fate(Session *session, int wait_status);
