// Parses a file and copies its tree into one array, so that Go pays for one
// cgo call a file and not for several a node.
#include "flatten.h"

#include <stdlib.h>

#include "arena.h"

// The part of tree-sitter's interface that is used here. Its header cannot be
// included from another module; the Go binding links the code in.
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void ts_parser_set_cancellation_flag(void *, const size_t *);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
const char *ts_language_field_name_for_id(const void *, uint16_t);

const char *flat_field_name(const void *language, uint16_t field) {
  return ts_language_field_name_for_id(language, field);
}

static flat_node describe(const TSTreeCursor *cursor, uint32_t parent, uint32_t previous) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  TSPoint start = ts_node_start_point(node), end = ts_node_end_point(node);
  return (flat_node){
      .from = ts_node_start_byte(node),
      .to = ts_node_end_byte(node),
      .line = start.row,
      .end_line = end.column == 0 && end.row > start.row ? end.row - 1 : end.row,
      .parent = parent,
      .previous = previous,
      .symbol = ts_node_symbol(node),
      .field = (uint8_t)ts_tree_cursor_current_field_id(cursor),
      .flags = (ts_node_is_named(node) ? FLAT_NAMED : 0) | (ts_node_is_extra(node) ? FLAT_EXTRA : 0) |
               (ts_node_has_error(node) ? FLAT_BROKEN : 0),
  };
}

static void flatten(TSNode root, uint32_t max_depth, flat_tree *flat) {
  uint32_t capacity = ts_node_descendant_count(root) + 2;
  flat_node *nodes = flat->nodes = calloc(capacity, sizeof(flat_node));
  if (nodes == NULL) return;
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t parent = 0, previous = 0, depth = 0;
  for (flat->count = 1; flat->count < capacity;) {
    uint32_t at = flat->count++;
    nodes[at] = describe(&cursor, parent, previous);
    if (previous != 0) {
      nodes[previous].next = at;
    } else if (parent != 0) {
      nodes[parent].flags |= FLAT_PARENT;
    }
    if (depth == max_depth) {
      flat->cut = true;
    } else if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at, previous = 0, depth++;
      continue;
    }
    previous = at;
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      previous = parent, parent = nodes[parent].parent, depth--;
    }
    if (depth == 0) break;
  }
  ts_tree_cursor_delete(&cursor);
}

flat_tree flat_parse(const void *language, const char *source, uint32_t length, uint32_t max_depth,
                     uint64_t timeout_micros, const size_t *cancelled) {
  flat_tree flat = {0};
  arena_open();
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, timeout_micros);
  ts_parser_set_cancellation_flag(parser, cancelled);
  void *tree = ts_parser_parse_string(parser, NULL, source, length);
  ts_parser_delete(parser);
  if (tree != NULL) flatten(ts_tree_root_node(tree), max_depth, &flat);
  arena_close(); // and with it the tree
  return flat;
}
