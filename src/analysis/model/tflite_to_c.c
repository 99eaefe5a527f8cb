/* A build step: tflite_to_c NAME FILE prints the tables of analysis/model.h for a TensorFlow Lite
 * file. The build has checked the file's sum, so its contents are trusted. */
#include "analysis/model.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FILE_BYTES = 1 << 20, TENSORS = 1024, DEQUANTIZE = 6, CUSTOM = 32 };

/* The places of fields in their tables, from TensorFlow Lite's schema. */
enum { MODEL_CODES = 1, MODEL_GRAPHS = 2, MODEL_BUFFERS = 4 };
enum { GRAPH_TENSORS = 0, GRAPH_OPERATORS = 3 };
enum { TENSOR_SHAPE = 0, TENSOR_BUFFER = 2 };
enum { OPERATOR_CODE = 0, OPERATOR_INPUTS = 1, OPERATOR_OUTPUTS = 2 };
enum { CODE_BUILTIN = 0, BUFFER_DATA = 0 };

/* By TensorFlow Lite's codes. The only custom operator is the transposed convolution. */
static const enum operator_kind kinds[] = {
    [0] = OPERATOR_ADD,       [1] = OPERATOR_MEAN,        [3] = OPERATOR_CONVOLUTION,
    [4] = OPERATOR_DEPTHWISE, [14] = OPERATOR_LOGISTIC,   [18] = OPERATOR_MULTIPLY,
    [19] = OPERATOR_RELU,     [23] = OPERATOR_DOUBLE,     [CUSTOM] = OPERATOR_TRANSPOSED,
    [40] = OPERATOR_MEAN,     [117] = OPERATOR_HARD_SWISH};

/* A place in a FlatBuffer. */
typedef const uint8_t *place;

static int32_t word_at(place at)
{
    int32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static int half_word_at(place at)
{
    return at[0] | at[1] << 8;
}

/* NULL for a field that has its default. */
static place field(place table, long index)
{
    place layout = table - word_at(table);
    int offset = 4 + 2 * index < half_word_at(layout) ? half_word_at(layout + 4 + 2 * index) : 0;
    return offset ? table + offset : NULL;
}

static place follow(place reference)
{
    return reference + word_at(reference);
}

static int number(place table, int index)
{
    return field(table, index) ? word_at(field(table, index)) : 0;
}

/* A list starts with its length, which is at the index -1. */
static place element(place table, int list, long index)
{
    return follow(field(table, list)) + 4 + 4 * index;
}

static int word_in(place table, int list, int index)
{
    return word_at(element(table, list, index));
}

static place table_in(place table, int list, int index)
{
    return follow(element(table, list, index));
}

static int code_of(place model, place layer)
{
    place code = field(table_in(model, MODEL_CODES, number(layer, OPERATOR_CODE)), CODE_BUILTIN);
    return code ? *code : 0;
}

static int side_of(place graph, int tensor, int dimension)
{
    return word_in(table_in(graph, GRAPH_TENSORS, tensor), TENSOR_SHAPE, dimension);
}

static double from_half_precision(int bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* All weights are stored in half precision, and reach their layer through a DEQUANTIZE. */
static void print_weights(place model, place graph, place layer)
{
    place tensor = table_in(graph, GRAPH_TENSORS, word_in(layer, OPERATOR_INPUTS, 0));
    place buffer = table_in(model, MODEL_BUFFERS, number(tensor, TENSOR_BUFFER));
    printf("static const float tensor_%d[] = {", word_in(layer, OPERATOR_OUTPUTS, 0));
    for (int i = 0; i < word_in(buffer, BUFFER_DATA, -1); i += 2)
        printf("%af,", from_half_precision(half_word_at(element(buffer, BUFFER_DATA, 0) + i)));
    puts("};");
}

/* `results` tells for each tensor which operator has made it. */
static void print_operator(place graph, place layer, enum operator_kind kind, const int *results)
{
    int input = word_in(layer, OPERATOR_INPUTS, 0), output = word_in(layer, OPERATOR_OUTPUTS, 0);
    bool binary = kind == OPERATOR_ADD || kind == OPERATOR_MULTIPLY;
    printf("{.kind = %d, .inputs = {%d, %d}, .input_channels = %d, .channels = %d", kind,
           results[input], binary ? results[word_in(layer, OPERATOR_INPUTS, 1)] : 0,
           side_of(graph, input, 3), side_of(graph, output, 3));
    if (kind <= OPERATOR_TRANSPOSED) {
        int weights = word_in(layer, OPERATOR_INPUTS, 1);
        printf(", .size = %d, .stride = %d, .weights = tensor_%d, .biases = tensor_%d",
               side_of(graph, weights, 1), side_of(graph, input, 2) / side_of(graph, output, 2),
               weights, word_in(layer, OPERATOR_INPUTS, 2));
    }
    puts("},");
}

static void print_model(const char *name, place model)
{
    place graph = table_in(model, MODEL_GRAPHS, 0);
    int length = word_in(graph, GRAPH_OPERATORS, -1), results[TENSORS] = {0}, count = 0;
    puts("#include \"analysis/model.h\"");
    for (int i = 0; i < length; i++)
        if (code_of(model, table_in(graph, GRAPH_OPERATORS, i)) == DEQUANTIZE)
            print_weights(model, graph, table_in(graph, GRAPH_OPERATORS, i));
    puts("static const struct model_operator operators[] = {");
    for (int i = 0; i < length; i++) {
        place layer = table_in(graph, GRAPH_OPERATORS, i);
        if (code_of(model, layer) == DEQUANTIZE)
            continue;
        print_operator(graph, layer, kinds[code_of(model, layer)], results);
        results[word_in(layer, OPERATOR_OUTPUTS, 0)] = ++count;
    }
    printf("};\nconst struct model %s = {operators, %d};\n", name, count);
}

int main(int count, char **arguments)
{
    static uint8_t bytes[FILE_BYTES];
    FILE *file = count == 3 ? fopen(arguments[2], "rb") : NULL;
    if (!file) {
        perror("tflite_to_c NAME FILE");
        return 1;
    }
    bool whole = fread(bytes, 1, sizeof bytes, file) > 0 && feof(file);
    fclose(file);
    if (whole)
        print_model(arguments[1], follow(bytes));
    return !whole || fflush(stdout) != 0;
}
