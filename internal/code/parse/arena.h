// Routes tree-sitter's allocations on this thread to an arena, from arena_open until arena_close frees them all.
void arena_open(void);
void arena_close(void);

// Must be called once before the first arena_open.
void arena_install(void);
