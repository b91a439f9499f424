#include "clients/import/outline.h"

#include "clients/import/names.h"
#include "daemon/base/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_MEBIBYTES = 64, MAX_ENTRIES = 1 << 20 };

static const char BLANKS[] = " \t\n";

static void *allocate(Outline *outline, size_t size) {
    void *memory = outline->zone ? msgpack_zone_malloc(outline->zone, (size + 7) / 8 * 8) : NULL;
    if (!memory) memory_run_out(1, size);
    return memset(memory, 0, size);
}

bool outline_begin(Outline *outline, Bytes *file, Problem *problem) {
    *outline = (Outline){.zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    outline->top = allocate(outline, sizeof(Entry));
    *outline->top = (Entry){.kind = "", .line = 1, .taken = true};
    if (file->size > (size_t)MAX_MEBIBYTES << 20)
        return problem_set(problem, "the file is over the limit of %d MiB", MAX_MEBIBYTES);
    if (!bytes_decode_text(file, problem)) return false;
    // Exporters pad files with zeros, and end them with Ctrl-Z.
    while (file->size > 0 && (unsigned char)file->data[file->size - 1] <= ' ') file->data[--file->size] = '\0';
    return true;
}

void outline_free(Outline *outline) {
    if (outline->zone) msgpack_zone_free(outline->zone);
    *outline = (Outline){0};
}

const char *outline_keep(Outline *outline, Text text) {
    return memcpy(allocate(outline, (size_t)text.size + 1), text.data, text.size);
}

Entry *outline_add(Outline *outline, Entry *parent, Text kind, size_t line, Problem *problem) {
    if (outline->count++ >= MAX_ENTRIES) {
        problem_set(problem, "line %zu: it is over the limit of %d blocks and properties", line, MAX_ENTRIES);
        return NULL;
    }
    Entry *entry = allocate(outline, sizeof *entry);
    *entry = (Entry){.kind = outline_keep(outline, kind), .line = line, .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = entry;
    return parent->last = entry;
}

bool entry_is(const Entry *entry, const char *kind) {
    return strcasecmp(entry->kind, kind) == 0;
}

static Entry *take(Entry *entry, const char *kind, bool is_block) {
    while (entry && !((entry->value == NULL) == is_block && entry_is(entry, kind))) entry = entry->next;
    if (entry) entry->taken = true;
    return entry;
}

Entry *entry_block(Entry *parent, const char *kind) {
    return parent ? take(parent->first, kind, true) : NULL;
}

Entry *entry_property(Entry *parent, const char *kind) {
    return parent ? take(parent->first, kind, false) : NULL;
}

Entry *entry_next_of_kind(Entry *block) {
    return take(block->next, block->kind, true);
}

void entry_ignore(Entry *parent, const char *kind) {
    EACH_BLOCK(block, parent, kind) block->first = block->last = NULL;
}

bool entry_refuse(const Entry *entry, Problem *problem, const char *format, ...) {
    int lead = snprintf(problem->text, sizeof problem->text, "line %zu: ", entry->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text + lead, sizeof problem->text - (size_t)lead, format, arguments);
    va_end(arguments);
    return false;
}

static const char *advice_on(const char *value) {
    if (strstr(value, "${") || strstr(value, "$(")) return "; run xacro on the file first";
    return strchr(value, ',') ? "; write decimals with a point, and blanks between numbers" : "";
}

bool entry_numbers(Entry *parent, const char *kind, int count, Range range, double *numbers, Problem *problem) {
    const Entry *property = entry_property(parent, kind);
    if (!property) return true;
    const char *at = property->value;
    int found = 0;
    for (char *rest; found < count; found++, at = rest) {
        numbers[found] = strtod(at, &rest);
        if (rest != at && rest[0] == ',' && rest[1] == ' ') rest++; // no decimal comma has a blank after it
        if (rest == at || !strchr(BLANKS, *rest) || !(numbers[found] >= range.low && numbers[found] <= range.high))
            break;
    }
    if (found == count && !at[strspn(at, BLANKS)]) return true;
    char bounds[64] = "";
    if (isfinite(range.high)) snprintf(bounds, sizeof bounds, " from %g to %g", range.low, range.high);
    if (!isfinite(range.high) && isfinite(range.low)) snprintf(bounds, sizeof bounds, " from %g up", range.low);
    return entry_refuse(property, problem, "the %s of %s must be %s%s, not \"%.80s\"%s", kind, parent->kind,
                        count == 1 ? "a number" : "three numbers", bounds, property->value, advice_on(property->value));
}

// In the file's order, and not into what was not taken.
static const Entry *walk_on(const Entry *entry) {
    if (entry->taken && entry->first) return entry->first;
    while (entry && !entry->next) entry = entry->parent;
    return entry ? entry->next : NULL;
}

void outline_note_the_rest(const Outline *outline, Notes *notes) {
    typedef struct {
        size_t line;
        uint32_t others;
    } Tally;
    Names kinds = {0};
    Array(Tally) tallies = {0};
    for (const Entry *entry = outline->top; entry; entry = walk_on(entry)) {
        if (entry->taken) continue;
        char kind[160];
        const char *within = entry->parent->parent ? entry->parent->kind : "the file";
        if (outline->is_xml) {
            snprintf(kind, sizeof kind, entry->value ? "%.64s in <%.64s>" : "<%.64s> in <%.64s>", entry->kind, within);
        } else {
            snprintf(kind, sizeof kind, "%.64s in %.64s", entry->kind, within);
        }
        uint32_t index = names_find_or_add(&kinds, text_of(kind));
        if (index < tallies.count) {
            tallies.items[index].others++;
        } else {
            array_push(&tallies, (Tally){entry->line, 0});
        }
    }
    for (uint32_t i = 0; i < tallies.count; i++) {
        char more[32] = "";
        if (tallies.items[i].others) snprintf(more, sizeof more, ", and %u more", tallies.items[i].others);
        notes_add(notes, tallies.items[i].line, "passed over %s%s", kinds.list.items[i], more);
    }
    array_free(&tallies);
    names_free(&kinds);
}
