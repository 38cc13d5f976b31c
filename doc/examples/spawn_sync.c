/* Spawn and sync: tasks build expressions, and hand them to their spawner.
 *
 *     cc -O2 spawn_sync.c $(pkg-config --cflags --libs may) */
#include <may.h>

/* (x + low) ... (x + high), expanded, by halves that run in parallel. */
static may_t rising(may_t x, long low, long high)
{
    if (low == high) {
        return may_add(x, may_set_si(low));
    }
    may_mark_t mark;
    may_mark(mark);
    const long middle = (low + high) / 2;
    may_t left = NULL;
    MAY_SPAWN_BLOCK(block, mark);
    MAY_SPAWN(
        block, (x, low, middle), { left = rising(x, low, middle); }, (left));
    const may_t right = rising(x, middle + 1, high);
    MAY_SPAWN_SYNC(block);
    return may_keep(mark, may_expand(may_mul(left, right)));
}

/* The same with a function, which is parallel under any compiler. */
static void differentiate(void *data)
{
    may_t *slot = data;
    *slot = may_diff(*slot, may_set_str("x"));
}

int main(void)
{
    may_kernel_worker(4, 0);
    may_mark_t mark;
    may_mark(mark);
    const may_t x = may_set_str("x");
    may_t values[] = {rising(x, 1, 4), may_parse_str("sin(x^2)")};

    may_spawn_block_t block;
    may_spawn_start(block, mark);
    may_spawn(block, differentiate, &values[0]);
    may_spawn(block, differentiate, &values[1]);
    const bool done =
        may_spawn_sync(block) == MAY_OK && may_out_string(stdout, may_list(2, values)) == MAY_OK;
    puts(done ? "" : may_error_message());
    may_kernel_end();
    return done ? 0 : 1;
}
