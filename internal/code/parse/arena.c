// A parse makes several small allocations for each token. Taking them from
// free lists, and dropping the tree in one go, is far cheaper than malloc.
#include "arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

enum { STEP = 16, SMALL_CLASSES = 32, CLASSES = SMALL_CLASSES + 48, CHUNK = 64 << 10 };

typedef struct link { struct link *next; } link;

// Each block is preceded by the number of its size class.
typedef uint64_t header;

static _Thread_local struct {
  bool open;
  link *chunks, *unused[CLASSES];
  char *next;
  size_t left;
} arena;

// Small classes grow by a step, and the others by doubling.
static size_t capacity(header class) {
  return class < SMALL_CLASSES ? (class + 1) * STEP : (size_t)(SMALL_CLASSES * STEP) << (class - SMALL_CLASSES + 1);
}

// Tree-sitter does not expect an allocation to fail.
static void *checked(void *block, size_t size) {
  if (block == NULL && size > 0) abort();
  return block;
}

static char *new_chunk(size_t size) {
  link *chunk = checked(malloc(STEP + size), 1);
  chunk->next = arena.chunks;
  arena.chunks = chunk;
  return (char *)chunk + STEP;
}

static void *allocate(size_t size) {
  if (!arena.open) return checked(malloc(size), size);
  header class = size > SMALL_CLASSES * STEP ? SMALL_CLASSES : size == 0 ? 0 : (size - 1) / STEP;
  while (capacity(class) < size) {
    if (++class == CLASSES) abort();
  }
  link *reused = arena.unused[class];
  if (reused != NULL) {
    arena.unused[class] = reused->next;
    return reused;
  }
  size_t needed = sizeof(header) + capacity(class);
  header *block;
  if (needed > CHUNK / 8) {
    block = (header *)new_chunk(needed);
  } else {
    if (needed > arena.left) arena.next = new_chunk(CHUNK), arena.left = CHUNK;
    block = (header *)arena.next;
    arena.next += needed, arena.left -= needed;
  }
  *block = class;
  return block + 1;
}

static void release(void *block) {
  if (!arena.open) {
    free(block);
  } else if (block != NULL) {
    link **list = &arena.unused[((header *)block)[-1]];
    ((link *)block)->next = *list;
    *list = block;
  }
}

static void *allocate_zeroed(size_t count, size_t size) {
  return arena.open ? memset(allocate(count * size), 0, count * size) : checked(calloc(count, size), count * size);
}

static void *resize(void *block, size_t size) {
  if (!arena.open) return checked(realloc(block, size), size);
  if (block == NULL) return allocate(size);
  size_t held = capacity(((header *)block)[-1]);
  if (size <= held) return block;
  void *larger = memcpy(allocate(size), block, held);
  release(block);
  return larger;
}

void arena_install(void) { ts_set_allocator(allocate, allocate_zeroed, resize, release); }

void arena_open(void) { arena.open = true; }

void arena_close(void) {
  for (link *chunk = arena.chunks, *next; chunk != NULL; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  memset(&arena, 0, sizeof arena);
}
