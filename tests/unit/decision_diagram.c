#include "decision_diagram.h"

#include "base/numbers.h"
#include "check.h"

#include <stdlib.h>

enum { CAPACITY = 1 << 25, BUCKETS = 1 << 22, MEMOS = 1 << 18 };

struct diagram {
    struct choice {
        int variable, low, high, next_in_bucket;
    } choices[CAPACITY];
    int count;
    int buckets[BUCKETS];
    struct memo {
        int a, b, either, result;
    } memos[MEMOS];
};

struct diagram *diagram_create(void)
{
    struct diagram *diagram = calloc(1, sizeof *diagram);
    if (!diagram)
        abort();
    diagram->count = DIAGRAM_TRUE + 1;
    return diagram;
}

void diagram_free(struct diagram *diagram)
{
    free(diagram);
}

static unsigned hash(int a, int b, int c)
{
    uint64_t mixed = (uint64_t)a * 0x9e3779b97f4a7c15U + (uint64_t)b * 0xc2b2ae3d27d4eb4fU +
                     (uint64_t)c * 0x165667b19e3779f9U;
    return (unsigned)(mixed >> 36);
}

int diagram_choice(struct diagram *diagram, int variable, int low, int high)
{
    if (low == high)
        return low;
    int *bucket = &diagram->buckets[hash(variable, low, high) % BUCKETS];
    for (int i = *bucket; i; i = diagram->choices[i].next_in_bucket) {
        const struct choice *choice = &diagram->choices[i];
        if (choice->variable == variable && choice->low == low && choice->high == high)
            return i;
    }
    assert_true(diagram->count < CAPACITY);
    diagram->choices[diagram->count] = (struct choice){variable, low, high, *bucket};
    return *bucket = diagram->count++;
}

int diagram_combine(struct diagram *diagram, bool either, int a, int b)
{
    if (a > b)
        return diagram_combine(diagram, either, b, a);
    if (a == b || a <= DIAGRAM_TRUE)
        return (a == DIAGRAM_TRUE) == either ? a : b;
    struct memo *memo = &diagram->memos[hash(a, b, either) % MEMOS];
    if (memo->a == a && memo->b == b && memo->either == either)
        return memo->result;

    struct choice x = diagram->choices[a], y = diagram->choices[b];
    int variable = min_int(x.variable, y.variable);
    if (x.variable != variable)
        x.low = x.high = a;
    if (y.variable != variable)
        y.low = y.high = b;
    int low = diagram_combine(diagram, either, x.low, y.low);
    int high = diagram_combine(diagram, either, x.high, y.high);
    *memo = (struct memo){a, b, either, diagram_choice(diagram, variable, low, high)};
    return memo->result;
}
