/* One text on its way through the parser: what the files that parse it share. */
#ifndef KERNELS_VARIANT_H
#define KERNELS_VARIANT_H

#include "kernels/build_options.h"
#include "kernels/survey.h"

/* One set of macro definitions, and what had to be added to make the text parse with them. */
struct variant {
    struct text_job *job;
    GPtrArray *defines;   /* struct define, all with values */
    GPtrArray *undefined; /* names that must stay so */
    GPtrArray *stand_ins; /* struct define: a name and its declaration */
    struct arena *arena;  /* of the unit */
    struct unit *unit;    /* NULL until it is parsed, and when it must be parsed again */
    unsigned attempts;
};

struct text_job {
    struct kernel_survey *survey;
    struct candidate *candidate;
    GPtrArray *options; /* struct build_options: those that its programs may build it with */
    GPtrArray *folders; /* for includes */
    GPtrArray *variants;
    GPtrArray *conditional_names; /* have a stand-in in some variants, and may be declared by the text in others */
    GPtrArray *guessed_names;     /* types whose values are guesses already */
    GPtrArray *defaulted_names;   /* those of them that the first parse took from the text */
    GPtrArray *linked;            /* struct source: the texts that were tried as preludes for their bodies */
    GHashTable *tried;            /* the directives of the branches that have had their variant */
};

/* unknowns.c: defines what the unit's errors miss. Says whether another parse is worth while. */
bool supply_unknowns(struct variant *variant);

/* unknowns.c: the first token in a unit's sources that spells a name, or NULL. */
const struct token *first_spelling(const struct unit *unit, const char *name);

/* guesses.c: offers the values that the host may give a type at run time. */
void guess_type(struct text_job *job, const struct token *use);

/* guesses.c: the same for the options that a parse did not miss, because the text has a default for them. */
void guess_defaulted_types(struct text_job *job, const struct unit *unit);

/* guesses.c: a value for the option that an unknown type is pasted from or chosen by; NULL if there is none. */
const struct define *guess_width(const struct variant *variant, const char *type);

/* preludes.c: puts the text that defines a name before the job's. Says whether another parse is worth while. */
bool supply_prelude(struct variant *variant, const struct token *use, const char *name);

/* preludes.c: the same for the texts that hold the bodies of its prototypes, which the host links with it or puts after
 * it. They are taken out again if they do not parse together. */
bool supply_bodies(struct variant *variant);

/* preludes.c: whether the parse has only missed an #if branch that defines the name, so no other text is needed. */
bool defines_in_some_branch(const struct variant *variant, const char *name);

/* stand_ins.c: a declaration that lets the uses of an unknown word parse. */
const char *stand_in_for(struct arena *arena, const struct token *use, const struct unit *unit, bool *is_type);

/* stand_ins.c: whether any use of a word in the unit's sources is that of a type. */
bool is_type_anywhere(const struct token *use, const struct unit *unit);

/* stand_ins.c: whether a word is written in capitals where only a qualifier can stand. */
bool is_qualifier_macro(const struct token *word);

/* stand_ins.c: takes from a tree what it only seems to know because of the stand-ins. */
void forget_stand_ins(struct unit *unit, const struct source *declarations);

/* A word that a host replaces in some text. */
struct replacement {
    const struct source *host;
    const char *word, *value; /* the value is NULL if it is not a literal */
};

/* renaming.c: finds those, and gives the options that do the same to a text; NULL if it lacks the word. */
GPtrArray *find_replacements(struct kernel_survey *survey);
struct build_options *replacement_as_options(struct arena *arena, const struct replacement *replacement,
                                             struct source *text);

/* used_macros.c: the interned words that a text's sources spell outside definitions, or can expand to. Caller frees. */
GHashTable *find_used_words(const struct text_job *job, const GPtrArray *sources);

/* used_macros.c: whether a branch holds more than definitions of other words. */
bool branch_is_used(const struct branch *branch, GHashTable *used);

/* variants.c: adds variants for the options and #if branches that no parse has seen yet. */
void add_variants(struct text_job *job);

struct variant *variant_new(struct text_job *job, const struct variant *model); /* the model may be NULL */
void variant_define(struct variant *variant, const struct define *define);
void offer_define(struct text_job *job, struct define *define); /* as a set of build options of its own */

/* The first value that any of the job's options gives a name; and whether any of them mentions it at all. */
const struct define *offered_define(const struct text_job *job, const char *name);
bool is_mentioned_option(const struct text_job *job, const char *name);

#endif
