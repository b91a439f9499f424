#include "daemon/service/realm/directory.h"

#include "daemon/base/copy.h"

// The seed is an address, which differs from run to run, so that nobody can prepare names that collide.
static uint64_t hash_of(Text name) {
    static const char anchor = 0;
    return hash_bytes((uintptr_t)&anchor, name.data, name.size);
}

Text directory_name(const Directory *directory, uint32_t index) {
    if (index == NONE) return (Text){0};
    return (Text){directory->entries.items[index].name, directory->entries.items[index].size};
}

// Linear hashing: the table grows by splitting one bucket at a time, so that no addition has to move all the names.
static uint32_t *bucket_of(const Directory *directory, Text name) {
    uint32_t count = directory->buckets.count, mask = UINT32_MAX >> __builtin_clz(count);
    uint32_t bucket = (uint32_t)hash_of(name) & mask;
    return &directory->buckets.items[bucket < count ? bucket : bucket & mask >> 1];
}

static void enter_bucket(Directory *directory, uint32_t index) {
    uint32_t *bucket = bucket_of(directory, directory_name(directory, index));
    directory->entries.items[index].next = *bucket;
    *bucket = index;
}

static void add_bucket(Directory *directory) {
    uint32_t added = directory->buckets.count;
    array_push(&directory->buckets, NONE);
    if (added == 0) return;
    uint32_t *split = &directory->buckets.items[added & (INT32_MAX >> __builtin_clz(added))], index = *split;
    *split = NONE;
    for (uint32_t next; index != NONE; index = next) {
        next = directory->entries.items[index].next;
        enter_bucket(directory, index);
    }
}

uint32_t directory_find(const Directory *directory, Text name) {
    if (directory->entries.count == 0) return NONE;
    uint32_t index = *bucket_of(directory, name);
    while (index != NONE && !text_equal(directory_name(directory, index), name))
        index = directory->entries.items[index].next;
    return index;
}

uint32_t directory_add(Directory *directory, Text name, uint64_t value) {
    uint32_t index = directory->spare.count ? array_pop(&directory->spare) : directory->entries.count;
    if (index == directory->entries.count) {
        array_resize(&directory->entries, index + 1);
        add_bucket(directory);
    }
    directory->entries.items[index] =
        (DirectoryEntry){name_store_keep(&directory->names, name), value, name.size, NONE};
    enter_bucket(directory, index);
    return index;
}

void directory_remove(Directory *directory, uint32_t index) {
    if (index == NONE) return;
    DirectoryEntry *entries = directory->entries.items;
    uint32_t *link = bucket_of(directory, directory_name(directory, index));
    while (*link != index) link = &entries[*link].next;
    *link = entries[index].next;
    name_store_drop(&directory->names, entries[index].name, entries[index].size);
    entries[index] = (DirectoryEntry){0};
    array_push(&directory->spare, index);
}

uint32_t directory_find_or_add(Directory *directory, Text name, uint32_t most) {
    uint32_t index = directory_find(directory, name);
    return index == NONE && directory->entries.count < most ? directory_add(directory, name, 0) : index;
}

void directory_copy(Directory *directory, const Directory *source) {
    for (uint32_t i = 0; i < directory->entries.count; i++) {
        const DirectoryEntry *entry = &directory->entries.items[i];
        if (entry->name) name_store_drop(&directory->names, entry->name, entry->size);
    }
    array_copy(&directory->entries, &source->entries);
    array_copy(&directory->spare, &source->spare);
    array_copy(&directory->buckets, &source->buckets);
    for (uint32_t i = 0; i < directory->entries.count; i++) {
        DirectoryEntry *entry = &directory->entries.items[i];
        if (entry->name) entry->name = name_store_keep(&directory->names, directory_name(source, i));
    }
}

size_t directory_bytes(const Directory *directory) {
    return array_bytes(&directory->entries) + array_bytes(&directory->buckets) + name_store_bytes(&directory->names);
}

void directory_free(Directory *directory) {
    array_free(&directory->entries);
    array_free(&directory->spare);
    array_free(&directory->buckets);
    name_store_free(&directory->names);
}

void directory_offer(const Directory *directory, Nearest *nearest) {
    for (uint32_t i = 0; i < directory->entries.count; i++)
        if (!nearest_offer(nearest, directory_name(directory, i))) return;
}

bool directory_refuse(const Directory *directory, const Directory *more, const char *noun, Text name, const char *field,
                      Refusal *refusal) {
    Nearest nearest = nearest_begin(name);
    if (more) directory_offer(more, &nearest);
    directory_offer(directory, &nearest);
    return refuse(refusal, REFUSED_NOT_FOUND, field, "there is no %s \"%s\"%s", noun, name_escape(name).string,
                  nearest_suggestion(&nearest).string);
}
