/* What the parts of the widening share. They read the user's tokens and write the wide code in one
 * go. Each call is written out, and each number that is worked out gets a variable, v1, v2 and so
 * on. In the wide code, `on` has all bits set in the lanes that have reached the current statement.
 */
#pragma once

#include "filter/kinds/user/wide/tokens.h"

#include <stdio.h>

enum { MOST_PARTS = 4, MOST_SYMBOLS = 512, MOST_ARGUMENTS = 16, MOST_DIMENSIONS = 2 };

/* In the order of C's conversions. A bool is kept in an int. */
enum base { BASE_PICTURE, BASE_BOOL, BASE_INT, BASE_UINT, BASE_FLOAT, BASE_DOUBLE };

struct type {
    enum base base;
    int width; /* 3 for a float3 */
};

/* How a number differs between the lanes. Only the last needs a vector. */
enum spread {
    CONSTANT, /* the compiler works it out as it reads it */
    UNIFORM,
    RISING, /* by one from lane to lane, as x does; its variable has the first */
    VARYING,
};

struct number {
    int id; /* of its variable */
    enum spread spread;
};

struct operand {
    struct type type;
    struct number parts[MOST_PARTS];
    /* The compiler fuses a product with the sum that it goes straight into, and rounds once. */
    bool is_product;
    struct number factors[2][MOST_PARTS];
};

enum role { ROLE_FIXED, ROLE_COUNTER, ROLE_VARIABLE, ROLE_ARRAY, ROLE_FUNCTION };

struct symbol {
    struct token *name;
    enum role role;
    struct operand value;
    int loop;                     /* that a counter belongs to */
    int lengths[MOST_DIMENSIONS]; /* of an array; 0 for those that it lacks */
};

/* Where `return`, `break` and `continue` lead. */
struct place {
    int first_symbol; /* of the function */
    struct operand *result;
    bool has_returned;
    int loop; /* v`loop` has the lanes that have left it, and the next variable those that wait */
};

struct widener {
    struct tokens tokens;
    struct token *at;
    struct symbol symbols[MOST_SYMBOLS];
    int symbol_count, global_count;
    struct place place;
    int stepping; /* the loop whose step is being read */
    int lanes, ids, steps, nested;
    bool has_mask;
    bool failed; /* the file needs something that is not covered */
    bool again;  /* a variable has turned out to vary, so what was written is wrong */
    FILE *out;
};

/* reading.c. After a failure there are no more tokens. */

/* Fails unless `condition` holds, and returns whether all is still well. */
bool wide_require(struct widener *state, bool condition);
/* The token that is so many ahead. */
const struct token *wide_peek(const struct widener *state, int ahead);
struct token *wide_next(struct widener *state);
bool wide_accept(struct widener *state, const char *text);
void wide_expect(struct widener *state, const char *text);
/* Goes past the bracket that closes the one just taken. */
void wide_skip_brackets(struct widener *state);
/* Counts a level of recursion, which the caller takes off `nested` again. */
void wide_descend(struct widener *state);
bool wide_type_named(const struct token *token, struct type *type);
struct symbol *wide_find(struct widener *state, const struct token *name);
struct symbol *wide_add(struct widener *state, struct symbol symbol);

/* values.c */

#define WIDE_FORMAT(place) __attribute__((format(printf, place, (place) + 1)))
const char *wide_base_name(enum base base);
/* Writes a new variable with this expression. */
WIDE_FORMAT(4)
struct number wide_define(struct widener *state, enum base base, enum spread spread,
                          const char *format, ...);
struct operand wide_single(enum base base, struct number number);
struct operand wide_zero(struct widener *state, struct type type, enum spread spread);
struct number wide_vector(struct widener *state, enum base base, struct number number);
struct operand wide_convert(struct widener *state, struct operand value, struct type type);
struct operand wide_copy(struct widener *state, struct operand value, bool varying);
struct type wide_common_type(struct type a, struct type b);
/* The id of a vector with all bits set in the lanes where the value is true. */
int wide_mask(struct widener *state, struct operand value);
struct operand wide_choose(struct widener *state, struct operand condition, struct operand yes,
                           struct operand no);
/* Changes the variables of `target` in the lanes that are on. */
void wide_store(struct widener *state, struct operand target, struct operand value);
struct operand wide_operate(struct widener *state, struct token sign, struct operand a,
                            struct operand b);

/* expressions.c, operands.c, builtins.c and statements.c */

struct operand wide_expression(struct widener *state);
struct operand wide_unary(struct widener *state);
struct operand wide_operand(struct widener *state);
/* Reads ".xy", if that follows, and gives those parts. */
struct operand wide_members(struct widener *state, struct operand value);
struct operand wide_call_builtin(struct widener *state, const struct token *name,
                                 const struct operand *arguments, int count);
struct operand wide_call(struct widener *state, const struct symbol *function,
                         const struct operand *arguments, int count);

/* variables.c */

/* Reads a type with its qualifiers, if one follows. */
bool wide_read_type(struct widener *state, struct type *type, bool *constant);
/* A `loop` other than 0 may count with the variable. */
void wide_declare(struct widener *state, struct token *name, struct operand value, bool constant,
                  int loop);
/* Reads a declaration of variables or of a function, if one follows. */
bool wide_declaration(struct widener *state, int loop);
