/* Proves every median network in the tiling table. A network of minima and maxima that is right on
 * all zeros and ones is right on all numbers, and there it is a Boolean function, which a decision
 * diagram compares with the majority for all inputs at once.
 *
 * The sizes above 15 take a minute, so they are proved only with the argument `all`. */
#include "check.h"
#include "decision_diagram.h"
#include "filter/filter.h"
#include "filter/kinds/network.h"

#include <stdlib.h>
#include <string.h>

struct proof {
    const struct network *network;
    struct diagram *diagram;
    int *functions; /* by wire; 0 until known, since none is constant */
    int left, top;  /* of the window */
    int variables;
    bool strays; /* a tap lies outside the window */
};

/* Taps are numbered as they are met, which keeps the diagrams of merged runs small. */
static int function_of(struct proof *proof, int number)
{
    const struct wire *wire = &proof->network->wires[number];
    int *function = &proof->functions[number];
    if (*function)
        return *function;
    if (wire->kind == WIRE_TAP) {
        unsigned size = (unsigned)proof->network->shape.size;
        proof->strays |=
            (unsigned)(wire->a - proof->left) >= size || (unsigned)(wire->b - proof->top) >= size;
        return *function =
                   diagram_choice(proof->diagram, proof->variables++, DIAGRAM_FALSE, DIAGRAM_TRUE);
    }
    int a = function_of(proof, wire->a), b = function_of(proof, wire->b);
    return *function = diagram_combine(proof->diagram, wire->kind == WIRE_MAX, a, b);
}

static int majority(struct diagram *diagram, int variables)
{
    int at_least[NETWORK_MAX_SIZE * NETWORK_MAX_SIZE] = {DIAGRAM_TRUE};
    for (int variable = variables - 1; variable >= 0; variable--)
        for (int ones = variables / 2 + 1; ones > 0; ones--)
            at_least[ones] = diagram_choice(diagram, variable, at_least[ones], at_least[ones - 1]);
    return at_least[variables / 2 + 1];
}

static bool finds_median(const struct network *network, int x, int y)
{
    struct error error;
    struct proof proof = {.network = network,
                          .diagram = diagram_create(),
                          .functions = error_allocate((size_t)network->count * sizeof(int), &error),
                          .left = x,
                          .top = y};
    int function = function_of(&proof, network->medians[y][x]);
    bool proved = !proof.strays && proof.variables == network->shape.size * network->shape.size &&
                  function == majority(proof.diagram, proof.variables);
    diagram_free(proof.diagram);
    free(proof.functions);
    return proved;
}

static bool is_moved_down(const struct network *network, int number, int lower, int rows,
                          int *known)
{
    const struct wire *wire = &network->wires[number], *twin = &network->wires[lower];
    if (wire->kind != twin->kind)
        return false;
    if (wire->kind == WIRE_TAP)
        return twin->a == wire->a && twin->b == wire->b + rows;
    if (known[number] == lower)
        return true;
    for (int swap = 0; swap < 2; swap++)
        if (is_moved_down(network, wire->a, swap ? twin->b : twin->a, rows, known) &&
            is_moved_down(network, wire->b, swap ? twin->a : twin->b, rows, known)) {
            known[number] = lower;
            return true;
        }
    return false;
}

/* What a tile recalls has to be what the tile that many above computed and kept. */
static void check_twins(const struct network *network)
{
    for (int age = 1; age < network->shape.size; age++) {
        struct error error;
        int *known = error_allocate((size_t)network->count * sizeof(int), &error);
        for (int i = 0; i < network->count; i++) {
            const struct wire *wire = &network->wires[i], *twin = &network->wires[wire->twin];
            if (!wire->used || wire->age != age)
                continue;
            assert_true(twin->used && twin->age == 0 && twin->kept_for >= age);
            assert_true(
                is_moved_down(network, i, wire->twin, age * network->shape.tile_height, known));
        }
        free(known);
    }
}

static void prove(struct network_shape shape)
{
    struct network network;
    struct error error;
    assert_works(network_generate(&network, shape, &error));
    for (int y = 0; y < shape.tile_height; y++)
        for (int x = 0; x < shape.tile_width; x++)
            if (!finds_median(&network, x, y))
                fail_msg("size %d is wrong at %d, %d of a %dx%d tile", shape.size, x, y,
                         shape.tile_width, shape.tile_height);
    check_twins(&network);
    network_free(&network);
}

TEST(every_network_in_use_finds_the_median)
{
    int largest = *(const int *)*state;
    for (enum lane_kind lanes = LANES_STANDARD; lanes <= LANES_PACKED; lanes++) {
        struct compute compute = {
            .lanes = lanes, .lane_pixels = 16, .device.platform = "Portable Computing Language"};
        for (int size = 3; size <= largest; size += 2) {
            struct tiling tiling = tiling_for_median(&compute, size);
            bool descends = tiling.method == METHOD_MEDIAN_DESCENDING;
            if (descends || tiling.method == METHOD_MEDIAN_NETWORK ||
                tiling.method == METHOD_THREE_BY_THREE)
                prove(
                    (struct network_shape){size, tiling.tile_width, tiling.tile_height, descends});
        }
    }
}

TEST(the_proof_rejects_a_wrong_network)
{
    struct network network;
    struct error error;
    assert_works(network_generate(&network, (struct network_shape){5, 2, 2, false}, &error));
    struct wire *last = &network.wires[network.medians[0][0]];
    last->kind = last->kind == WIRE_MIN ? WIRE_MAX : WIRE_MIN;
    assert_false(finds_median(&network, 0, 0));
    network_free(&network);
}

int main(int count, char **arguments)
{
    int largest = count > 1 && strcmp(arguments[1], "all") == 0 ? FILTER_MAX_SIZE : 15;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_network_in_use_finds_the_median, &largest),
        cmocka_unit_test(the_proof_rejects_a_wrong_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
