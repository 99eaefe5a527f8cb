#include "filter/kinds/network_text.h"

#include "base/numbers.h"

#include <limits.h>
#include <stdlib.h>

/* A CPU starts this many operations while one is under way, and the compiler keeps our order. So in
 * a network that descends, later steps are brought forward to fill the wait, but only from nearby,
 * which keeps few values in registers. */
enum { LATENCY = 8, LOOKAHEAD = 40 };

struct note {
    int place;     /* of a kept wire's ring in the history */
    bool declared; /* in the text so far */
    int ready;     /* the count of operations at which it can be used without a wait */
};

struct writer {
    const struct network *network;
    struct note *notes; /* by wire */
    FILE *source;
    int second_turns, exchanges, operations;
};

static bool is_computed(const struct wire *wire)
{
    return wire->used && wire->age == 0;
}

static void keep(const struct writer *writer, int number)
{
    int kept_for = writer->network->wires[number].kept_for;
    writer->notes[number].declared = true;
    if (kept_for > 0)
        fprintf(writer->source, " KEEP(v%d, %d, %d)", number, writer->notes[number].place,
                kept_for + 1);
}

/* Declares a wire that is read from memory, unless that has been done. */
static void load(const struct writer *writer, int number)
{
    const struct wire *wires = writer->network->wires, *wire = &wires[number];
    if (writer->notes[number].declared)
        return;
    if (wire->age > 0)
        fprintf(writer->source, " RECALL(v%d, %d, %d, %d)", number, writer->notes[wire->twin].place,
                wires[wire->twin].kept_for + 1, wire->age);
    else
        fprintf(writer->source, " TAP(v%d, %d, %d)", number, wire->a, wire->b);
    keep(writer, number);
}

/* Declares a wire. A minimum brings its maximum along, if that is needed too. */
static void write_step(struct writer *writer, int number)
{
    const struct wire *wire = &writer->network->wires[number];
    if (wire->kind == WIRE_TAP) {
        load(writer, number);
        return;
    }
    load(writer, wire->a);
    load(writer, wire->b);
    int count = wire->kind == WIRE_MIN && is_computed(wire + 1) ? 2 : 1;
    if (count == 2)
        fprintf(writer->source, " EXCHANGE(v%d, v%d, v%d, v%d, %d)", number, number + 1, wire->a,
                wire->b, (2 * writer->exchanges++ + 4) % 5 < writer->second_turns);
    else
        fprintf(writer->source, " %s(v%d, v%d, v%d)", wire->kind == WIRE_MIN ? "LOWER" : "HIGHER",
                number, wire->a, wire->b);
    writer->operations += count;
    for (int i = number; i < number + count; i++) {
        writer->notes[i].ready = writer->operations + LATENCY;
        keep(writer, i);
    }
}

static bool is_pending(const struct writer *writer, int number)
{
    return is_computed(&writer->network->wires[number]) && !writer->notes[number].declared;
}

static int ready_at(const struct writer *writer, int number)
{
    bool is_tap = writer->network->wires[number].kind == WIRE_TAP;
    return !is_tap && is_pending(writer, number) ? INT_MAX : writer->notes[number].ready;
}

/* Of the pending wires from `first` on, the first whose operands have the shortest wait. */
static int soonest(const struct writer *writer, int first)
{
    const struct network *network = writer->network;
    int best = first, best_time = INT_MAX;
    for (int i = first, seen = 0; i < network->count && seen < LOOKAHEAD; i++) {
        const struct wire *wire = &network->wires[i];
        if (!is_pending(writer, i) || (wire->kind == WIRE_TAP && i > first))
            continue;
        if (wire->kind == WIRE_TAP)
            return i;
        int time = max_int(max_int(ready_at(writer, wire->a), ready_at(writer, wire->b)),
                           writer->operations);
        if (time < best_time) {
            best = i;
            best_time = time;
        }
        seen++;
    }
    return best;
}

static void write_wires(struct writer *writer)
{
    const struct network *network = writer->network;
    for (int i = 0; i < network->count; i++)
        while (is_pending(writer, i))
            write_step(writer, network->shape.descends ? soonest(writer, i) : i);
    for (int y = 0; y < network->shape.tile_height; y++)
        for (int x = 0; x < network->shape.tile_width; x++) {
            load(writer, network->medians[y][x]);
            fprintf(writer->source, " MEDIAN(v%d, %d, %d)", network->medians[y][x], x, y);
        }
}

bool network_write(struct network_shape shape, int second_turns, FILE *source)
{
    struct network network;
    struct error memory;
    if (!network_generate(&network, shape, &memory))
        return false;
    struct note *notes = calloc((size_t)network.count, sizeof *notes);
    bool allocated = notes != NULL;
    if (allocated) {
        int history = 0;
        for (int i = 0; i < network.count; i++) {
            notes[i].place = history;
            history += network.wires[i].kept_for + (network.wires[i].kept_for > 0);
        }
        fprintf(source, "#define RADIUS %d\n#define HISTORY %d\n#define NETWORK", shape.size / 2,
                history);
        write_wires(&(struct writer){&network, notes, source, second_turns, 0, 0});
        fputc('\n', source);
    }
    free(notes);
    network_free(&network);
    return allocated;
}
