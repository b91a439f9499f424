// Reads a new checkpoint back, before the files that it replaces are pruned.
#pragma once

#include "daemon/service/budget.h"
#include "daemon/service/journal/folder.h"

// Refuses unless the draft has `size` bytes with the right checksums, and each world and snapshot in it opens with the
// hash that it had. They are opened one at a time, and for one that the budget has no room for, the checksums must do.
bool proof_read_draft(const Folder *folder, uint64_t number, uint64_t size, Budget *budget, Refusal *refusal);
