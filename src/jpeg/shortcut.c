#include "jpeg/shortcut.h"

#include "jpeg/huffman.h"

#include <stdlib.h>
#include <string.h>

enum { MARK = 0xff, RESTART_NUMBERS = 8, MAX_VALUE_BITS = 11, LONGEST_STEP = 32 };

/* A smaller picture is done before a second thread has started. */
enum { LEAST_BYTES = 32 << 10 };

int shortcut_choose_row(const struct jpeg_decompress_struct *jpeg)
{
    if (!jpeg->raw_data_out || jpeg->progressive_mode || jpeg->arith_code ||
        jpeg->num_components != 3 || jpeg->comps_in_scan != 3 ||
        jpeg->src->bytes_in_buffer < LEAST_BYTES)
        return 0;
    /* The second thread has the way there to make up for, unless there are markers. libjpeg wants
     * those to count from zero. */
    JDIMENSION rows = jpeg->total_iMCU_rows, cycle = RESTART_NUMBERS * jpeg->restart_interval;
    for (JDIMENSION row = cycle ? rows * 15 / 32 : rows * 7 / 12; row > 1 && row < rows; row++)
        if (!cycle || row * jpeg->MCUs_per_row % cycle == 0)
            return (int)row;
    return 0;
}

static bool go_to_restart(struct jpeg_source_mgr *source, unsigned count)
{
    const JOCTET *next = source->next_input_byte, *last = next + source->bytes_in_buffer - 1;
    for (unsigned met = 0; met < count; next++) {
        next = memchr(next, MARK, (size_t)(last - next));
        if (!next ||
            (next[1] != 0 && next[1] != MARK && next[1] != JPEG_RST0 + met++ % RESTART_NUMBERS))
            return false;
    }
    source->next_input_byte = next + 1;
    source->bytes_in_buffer = (size_t)(last - next);
    return true;
}

/* In coded data, each MARK byte is followed by a zero. */
struct reader {
    const JOCTET *next, *end;
    uint64_t bits; /* from the top */
    int count;
};

/* Makes sure of LONGEST_STEP bits. False at a marker or near the end. */
static inline bool refill(struct reader *reader)
{
    if (reader->count >= LONGEST_STEP)
        return true;
    if (reader->end - reader->next < 8)
        return false;
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | reader->next[i];
    if ((~word - 0x01010101) & word & 0x80808080) { /* one of them is a MARK */
        for (int i = 0; i < 4; i++) {
            word = word << 8 | *reader->next;
            if (*reader->next++ == MARK && *reader->next++ != 0)
                return false;
        }
    } else {
        reader->next += 4;
    }
    reader->bits |= (uint64_t)word << (32 - reader->count);
    reader->count += 32;
    return true;
}

/* Gives a step with no bits on failure. `value` gets the step's last 32 bits. */
static inline struct huffman_step read_step(struct reader *reader, const struct huffman *huffman,
                                            const struct huffman_step *table, uint32_t *value)
{
    if (!refill(reader))
        return (struct huffman_step){0};
    struct huffman_step step = huffman_find(huffman, table, reader->bits);
    *value = (uint32_t)(reader->bits >> 32 >> (32 - step.bits));
    reader->bits <<= step.bits;
    reader->count -= step.bits;
    return step;
}

struct component {
    struct huffman dc, ac;
    long level; /* the sum of its DC differences */
};

static inline bool skip_block(struct reader *reader, struct component *component)
{
    uint32_t value = 0;
    struct huffman_step step = read_step(reader, &component->dc, component->dc.quick, &value);
    /* A value with a leading zero is negative. */
    long most = (1L << step.symbol % 16) - 1, difference = value & most;
    component->level += difference > most / 2 ? difference : difference - most;
    /* A full block has no end symbol, so near its end a stride could reach into the next. */
    const struct huffman *ac = &component->ac;
    int done = 1;
    for (; step.bits && done < DCTSIZE2 - HUFFMAN_STRIDE_LEAD; done += step.coefficients)
        step = read_step(reader, ac, ac->strides, &value);
    for (; step.bits && done < DCTSIZE2; done += step.coefficients)
        step = read_step(reader, ac, ac->quick, &value);
    return step.bits;
}

/* Leaves the reader with less than a byte of bits. */
static bool skip_rows(const struct jpeg_decompress_struct *jpeg, int rows,
                      struct component *components, struct reader *result)
{
    struct reader reader = *result;
    for (JDIMENSION unit = 0; unit < (JDIMENSION)rows * jpeg->MCUs_per_row; unit++)
        for (int block = 0; block < jpeg->blocks_in_MCU; block++)
            if (!skip_block(&reader, &components[jpeg->MCU_membership[block]]))
                return false;
    for (; reader.count >= 8; reader.count -= 8)
        reader.next -= reader.next[-2] == MARK ? 2 : 1;
    *result = reader;
    return true;
}

struct writer {
    JOCTET *next;
    uint64_t bits; /* at the bottom */
    int count;
    bool failed; /* the picture's tables lack a symbol */
};

static void write_bits(struct writer *writer, uint64_t value, int count)
{
    writer->bits = writer->bits << count | (value & ((1U << count) - 1));
    for (writer->count += count; writer->count >= 8; writer->count -= 8)
        if ((*writer->next++ = (JOCTET)(writer->bits >> (writer->count - 8))) == MARK)
            *writer->next++ = 0;
}

/* A symbol with no zeros before its value. */
static void write_value(struct writer *writer, const struct huffman *huffman, int size, long value)
{
    writer->failed |= huffman->lengths[size] == 0;
    write_bits(writer, huffman->codes[size], huffman->lengths[size]);
    write_bits(writer, (uint64_t)(value < 0 ? value - 1 : value), size);
}

/* Writes as much of the level as the table has a code for, and takes that off it. */
static void write_difference(struct writer *writer, struct component *component)
{
    long wanted = labs(component->level);
    int size = MAX_VALUE_BITS;
    while (size > 0 && (!component->dc.lengths[size] || 1L << (size - 1) > wanted))
        size--;
    long part = wanted >> size ? (1L << size) - 1 : wanted;
    part = component->level < 0 ? -part : part;
    write_value(writer, &component->dc, size, part);
    component->level -= part;
}

/* Adds coefficients of an odd length, until `to_come` more bits will end a byte. */
static void write_padding(struct writer *writer, const struct huffman *ac, int to_come)
{
    int size = 1;
    while (size < MAX_VALUE_BITS && (!ac->lengths[size] || (ac->lengths[size] + size) % 2 == 0))
        size++;
    for (int i = 0; i < 7 && (writer->count + to_come) % 8; i++)
        write_value(writer, ac, size, 1L << (size - 1));
    writer->failed |= (writer->count + to_come) % 8 != 0;
}

static bool write_row(const struct jpeg_decompress_struct *jpeg, struct component *components,
                      const struct reader *reader, struct writer *writer)
{
    int blocks = (int)jpeg->MCUs_per_row * jpeg->blocks_in_MCU;
    for (int i = 0; i < blocks; i++) {
        struct component *component = &components[jpeg->MCU_membership[i % jpeg->blocks_in_MCU]];
        write_difference(writer, component);
        if (i == blocks - 1)
            write_padding(writer, &component->ac,
                          component->ac.lengths[HUFFMAN_END_OF_BLOCK] + reader->count);
        write_value(writer, &component->ac, HUFFMAN_END_OF_BLOCK, 0);
    }
    write_bits(writer, reader->bits >> 56 >> (8 - reader->count), reader->count);
    for (int i = 0; i < jpeg->comps_in_scan; i++)
        writer->failed |= components[i].level != 0;
    return !writer->failed;
}

/* Once the made-up row is used up, the decoder gets the source that it had. */
static boolean resume(j_decompress_ptr jpeg)
{
    *jpeg->src = *(const struct jpeg_source_mgr *)jpeg->client_data;
    return TRUE;
}

static void *allocate(struct jpeg_decompress_struct *jpeg, size_t bytes)
{
    return jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, bytes);
}

static bool go_to_bit(struct jpeg_decompress_struct *jpeg, int row)
{
    struct component components[3];
    for (int i = 0; i < 3; i++) {
        huffman_init(&components[i].dc, jpeg->dc_huff_tbl_ptrs[jpeg->cur_comp_info[i]->dc_tbl_no]);
        huffman_init(&components[i].ac, jpeg->ac_huff_tbl_ptrs[jpeg->cur_comp_info[i]->ac_tbl_no]);
        components[i].level = 0;
    }
    struct jpeg_source_mgr *source = jpeg->src;
    struct reader reader = {.next = source->next_input_byte,
                            .end = source->next_input_byte + source->bytes_in_buffer};
    /* Two steps to a block and eight more, and every byte may need a zero after it. */
    size_t steps = 2 * (size_t)jpeg->MCUs_per_row * (size_t)jpeg->blocks_in_MCU + 8;
    JOCTET *made_up = allocate(jpeg, steps * LONGEST_STEP / 8 * 2);
    struct writer writer = {.next = made_up};
    if (!skip_rows(jpeg, row, components, &reader) ||
        !write_row(jpeg, components, &reader, &writer))
        return false;

    struct jpeg_source_mgr *rest = jpeg->client_data = allocate(jpeg, sizeof *rest);
    *rest = *source;
    rest->next_input_byte = reader.next;
    rest->bytes_in_buffer = (size_t)(reader.end - reader.next);
    source->next_input_byte = made_up;
    source->bytes_in_buffer = (size_t)(writer.next - made_up);
    source->fill_input_buffer = resume;
    return rest->bytes_in_buffer > 0;
}

bool shortcut_take(struct jpeg_decompress_struct *jpeg, int row, int *made_up)
{
    *made_up = jpeg->restart_interval == 0;
    return *made_up ? go_to_bit(jpeg, row)
                    : go_to_restart(jpeg->src,
                                    (unsigned)row * jpeg->MCUs_per_row / jpeg->restart_interval);
}
