/* What a user's file declares: its parameters, and a per-pixel function or a textbook kernel. */
#pragma once

#include "filter/kinds/user/user_kernel.h"

/* Takes a kernel whose `code` is a copy of its text. */
bool declarations_read(struct user_kernel *kernel, struct error *error);

/* The length of the identifier that starts at this place in `code`; 0 if none does. */
size_t declarations_word_at(const char *code, const char *place);
/* The parenthesis that closes the one which follows, after any spaces; NULL if there is none. */
const char *declarations_closing(const char *place);
/* The first place from `from` on with this word, or with it after two underscores; or NULL. */
const char *declarations_find_word(const char *code, const char *from, const char *word);
