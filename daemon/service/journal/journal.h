// The journal, as the loop sees it. The worlds' records gather into a group while a thread writes the group before.
// A group is one frame, so a crash keeps all of it or none, and the replies to its commands wait until it is written.
//
// Room on the disk is reserved before a command is let in, so a full disk refuses commands that have not been done.
#pragma once

#include "daemon/service/journal/clerk.h"
#include "daemon/service/journal/segment.h"

// Each start of the daemon counts epochs and revisions from a multiple of this that none can have reached before.
#define ERA_LENGTH UINT64_C(1000000000)

// What a connection has been sent from `position` on waits for a group.
typedef struct {
    Connection *connection;
    uint64_t position, group;
} Receipt;

typedef struct {
    Service *service;
    const Folder *folder;
    int64_t sync_interval; // 0 syncs each group before its replies go

    Spool gathering;
    uint64_t last_part; // a world's key is the number of its first
    uint64_t open_key;  // of the world whose part the next records continue, or 0
    uint64_t era;
    uint64_t groups, groups_written; // sealed so far, and how many of those
    uint64_t sealed_part;            // the last in a group that is sealed
    bool awaited;                    // the group that gathers
    int64_t write_at;                // when one that is not awaited may go
    Array(Receipt) receipts;         // oldest first
    uint64_t bytes;                  // written so far

    // Bytes. `promised` is for commands whose records have yet to be collected, and `wanted` for those that wait.
    uint64_t room, promised, wanted;
    uint64_t refused_size; // of a command for which there was lately no room
    int shortage;          // the errno of that, or 0
    int failure;           // of the last write, whose group is kept for another try
    int64_t failing_since;
    int64_t retry_at; // for both

    Clerk writer;
    struct {
        Segment segment;
        Spool group;
        uint64_t size, wanted;
        int failure, shortage;
    } writing; // the writer's, while that is busy. The loop can still read `size` and the segment's descriptor.

    Clerk syncer;
    struct {
        int descriptor;
        Segment retired;
        int failure;
    } syncing;
    bool unsynced, sync_failed;
    int64_t sync_at;
    Segment next;            // to go on in, as soon as no group is being written
    uint64_t part_at_switch; // the last in the segments before the present one
} Journal;

// `service`, `folder`, `sync_interval` and the counters are set, and the rest is zeroed. It begins this segment.
bool journal_start(Journal *journal, uint64_t number, Refusal *refusal);
// No thread is busy. It syncs what has been written.
void journal_stop(Journal *journal);

// Copies a world's records into the group that gathers. `highest` is of its epoch and its revisions.
void journal_gather(Journal *journal, uint64_t key, Spool *records, uint64_t highest);
// Ends the open part, and returns its number. All that has been gathered is in the parts up to that.
uint64_t journal_cut(Journal *journal);

typedef enum { ROOM_THERE, ROOM_AWAITED, ROOM_LACKING } Room;

// For a command whose records may take so many bytes. If it is awaited, ask again when there has been progress.
Room journal_ask_room(Journal *journal, uint64_t size);
// Says why room is lacking, and returns false.
bool journal_refuse(const Journal *journal, Refusal *refusal);

// The number of a group that will be written soon, and after which all that has happened so far is on the disk.
uint64_t journal_await(Journal *journal);
// What is sent to the connection from now on waits for that group.
void journal_withhold(Journal *journal, Connection *connection, uint64_t group);
void journal_forget(Journal *journal, const Connection *connection);

// Starts what is due, once every tape that is at hand has been collected. Returns when to call it again at the latest.
int64_t journal_tend(Journal *journal);

static inline bool journal_is_busy(const Journal *journal) {
    return journal->writer.busy || journal->syncer.busy;
}
