#include "daemon/service/journal/spool.h"

#include "daemon/base/memory.h"
#include "daemon/service/output.h"
#include "ipc/buffer.h"

enum { LONGEST_COPIED = 128 << 10 };

msgpack_packer spool_packer(Spool *spool) {
    return output_packer(&spool->tail);
}

static void add_piece(Spool *spool, SpoolPiece *piece) {
    // The caller holds it already, so there is nothing to order.
    atomic_fetch_add_explicit(&piece->holders, 1, memory_order_relaxed);
    array_push(&spool->pieces, piece);
    spool->size_of_pieces += piece->size;
}

static void release_piece(SpoolPiece *piece) {
    // Each holder's reads come before the last holder's free.
    if (atomic_fetch_sub_explicit(&piece->holders, 1, memory_order_acq_rel) != 1) return;
    buffer_free(piece->bytes);
    free(piece);
}

static void make_piece(Spool *spool, msgpack_sbuffer *buffer) {
    if (buffer->size == 0) return;
    SpoolPiece *piece = memory_allocate(1, sizeof *piece);
    piece->size = buffer->size;
    piece->bytes = msgpack_sbuffer_release(buffer);
    add_piece(spool, piece);
}

static void copy_to_tail(Spool *spool, const msgpack_sbuffer *buffer) {
    msgpack_packer out = spool_packer(spool);
    out.callback(out.data, buffer->data, buffer->size);
}

void spool_adopt(Spool *spool, msgpack_sbuffer *buffer) {
    if (buffer->size <= LONGEST_COPIED) {
        copy_to_tail(spool, buffer);
    } else {
        make_piece(spool, &spool->tail);
        make_piece(spool, buffer);
    }
    free(msgpack_sbuffer_release(buffer));
}

void spool_append(Spool *to, Spool *from) {
    if (from->tail.size > LONGEST_COPIED) make_piece(from, &from->tail);
    if (from->pieces.count > 0 || to->tail.size > LONGEST_COPIED) make_piece(to, &to->tail);
    for (uint32_t i = 0; i < from->pieces.count; i++) add_piece(to, from->pieces.items[i]);
    copy_to_tail(to, &from->tail);
}

void spool_read(Spool *spool, char *bytes, size_t size) {
    if (size > spool->size_of_pieces) make_piece(spool, &spool->tail);
    spool->size_of_pieces -= size;
    while (size > 0) {
        SpoolPiece **pieces = spool->pieces.items;
        size_t left = pieces[0]->size - spool->read, taken = size < left ? size : left;
        memcpy(bytes, pieces[0]->bytes + spool->read, taken);
        bytes += taken;
        size -= taken;
        spool->read += taken;
        if (taken < left) break;
        release_piece(pieces[0]);
        memmove((void *)pieces, (void *)(pieces + 1), --spool->pieces.count * sizeof(SpoolPiece *));
        spool->read = 0;
    }
}

void spool_clear(Spool *spool) {
    while (spool->pieces.count > 0) release_piece(array_pop(&spool->pieces));
    spool->size_of_pieces = spool->read = spool->tail.size = 0;
    if (spool->tail.alloc > 2 * (size_t)LONGEST_COPIED) buffer_free(msgpack_sbuffer_release(&spool->tail));
}

void spool_free(Spool *spool) {
    spool_clear(spool);
    array_free(&spool->pieces);
    free(msgpack_sbuffer_release(&spool->tail));
}
