// Snapshot files in tests.
#pragma once

#include "tests/service/fixtures.h"

// A paused daemon with saved/fair.json, which has some of everything, at tick 30 and with inputs pending.
Daemon start_fair(void);

// Of the main world. Destroy it.
msgpack_sbuffer save_world(Peer *peer);
// Destroy it.
msgpack_sbuffer read_saved(const char *path);
// Uploads a file, and imports it as the snapshot "file". Returns NULL if that is refused.
Reply import_world(Peer *peer, const msgpack_sbuffer *file);
// The same, but it must succeed, and is then restored.
Reply restore_world(Peer *peer, const msgpack_sbuffer *file);

void mend_checksum(msgpack_sbuffer *file);
// The file's map. It points into the file, and lasts as long as the zone.
Reply contents_of(const msgpack_sbuffer *file, msgpack_zone *zone);
