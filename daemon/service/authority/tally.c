#include "daemon/service/authority/tally.h"

#include "schemas/params_authority.h"

void tally_note(Tally *tally, QueueOutcome outcome) {
    tally->counts.failed += outcome.failed;
    if (tally->outcomes.count < MAX_REMEMBERED_OUTCOMES) {
        array_push(&tally->outcomes, outcome);
        return;
    }
    free(tally->outcomes.items[tally->oldest].answer);
    tally->outcomes.items[tally->oldest] = outcome;
    tally->oldest = (tally->oldest + 1) % MAX_REMEMBERED_OUTCOMES;
}

const QueueOutcome *tally_find(const Tally *tally, uint64_t epoch, uint64_t number) {
    for (uint32_t i = 0; i < tally->outcomes.count; i++) {
        const QueueOutcome *outcome = &tally->outcomes.items[i];
        if (outcome->number == number && outcome->epoch == epoch) return outcome;
    }
    return NULL;
}

void tally_free(Tally *tally) {
    for (uint32_t i = 0; i < tally->outcomes.count; i++) free(tally->outcomes.items[i].answer);
    array_free(&tally->outcomes);
}
