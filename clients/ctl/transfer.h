// Moving the connection's file, a snapshot or a recording, between the daemon and a path. A failure ends the run.
#pragma once

#include "clients/ctl/session.h"

// A file that is there is replaced whole or not at all.
void transfer_download(Session *session, const char *path);
// "-" is standard input.
void transfer_upload(Session *session, const char *path);

// Calls a method that reads what was uploaded. If that is unsound, the message names the path.
Datum transfer_open(Session *session, const char *path, const char *method, Datum params);
