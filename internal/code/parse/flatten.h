#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_BROKEN = 4, FLAT_PARENT = 8 };

// One node of a syntax tree. Nodes are stored in source order, so a node's
// first child follows it. Index 0 is no node, and the root is index 1.
typedef struct {
  uint32_t from, to, line, end_line;
  uint32_t parent, previous, next;
  uint16_t symbol;
  uint8_t field, flags;
} flat_node;

typedef struct {
  flat_node *nodes; // NULL if the parse was cancelled or timed out; else the caller frees it
  uint32_t count;
  bool cut; // some nodes lay too deep and were left out
} flat_tree;

flat_tree flat_parse(const void *language, const char *source, uint32_t length, uint32_t max_depth,
                     uint64_t timeout_micros, const size_t *cancelled);

const char *flat_field_name(const void *language, uint16_t field);
