// Brings worlds back from the bytes of a checkpoint, and of the journals after it. It trusts neither, and changes no
// file. What it cannot bring back as it was, it reports in the log.
#pragma once

#include "daemon/service/journal/crash_guard.h"
#include "daemon/service/journal/player.h"

typedef struct {
    uint64_t key;
    uint64_t part; // the last of the journal that its checkpoint includes
    Player *player;
    bool differs; // which has been reported
    bool halted;  // a tick was set aside, so it takes no more
} Recovered;

// Set the first five, and zero the rest.
typedef struct {
    const char *path; // of the folder, for messages
    Log *log;
    Stepper *stepper;
    Crashes crashes;
    bool (*is_cancelled)(void); // asked between frames; or NULL

    Array(Recovered) worlds; // in the order of their keys
    uint64_t last_key;       // of any that it has had
    uint64_t last_part, era;
    uint64_t records; // that were played from journals
    bool flawed;      // something is lost, or is not as it was
    msgpack_zone *zone;
} Recovery;

typedef enum {
    RECOVERY_GOES_ON,
    RECOVERY_DAMAGED, // the file is of no use from some place on; a checkpoint's worlds have been dropped
    RECOVERY_REFUSED, // it needs a later release, or it was cancelled; `refusal` says which
} RecoveryStatus;

// For one that has no worlds.
RecoveryStatus recovery_read_checkpoint(Recovery *recovery, uint64_t number, FileView file, Refusal *refusal);
RecoveryStatus recovery_read_journal(Recovery *recovery, uint64_t number, FileView file, Refusal *refusal);

// From the newest good checkpoint in the folder, as far as the journals go. It sets `checkpoint` to the number of that,
// or to 0. It refuses if a file cannot be read, or if there is damage and nothing good.
bool recovery_read_folder(Recovery *recovery, const Folder *folder, uint64_t *checkpoint, Refusal *refusal);

void recovery_free(Recovery *recovery);
