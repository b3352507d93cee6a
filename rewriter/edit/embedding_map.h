/* Decodes kernel text from pieces of another source, and records where each byte came from.
 *
 * The other source may be decoded text too: placeholders are masked by decoding a text once more. */
#ifndef EDIT_EMBEDDING_MAP_H
#define EDIT_EMBEDDING_MAP_H

#include "edit/embedding.h"

enum piece_style {
    PIECE_PLAIN,    /* bytes as they stand: part of a kernel file, or the inside of a raw string */
    PIECE_QUOTED,   /* the inside of a string literal */
    PIECE_FORMAT,   /* part of a printf format, where %% is a per cent sign */
    PIECE_ARGUMENT, /* the argument of a stringify macro */
    PIECE_BYTES,    /* the numbers or characters of a byte array */
    PIECE_FIXED,    /* supplied by the host: a macro, an operand, a placeholder. It cannot be edited. */
};

struct piece {
    enum piece_style style;
    struct span span;
    const char *value;  /* what a fixed piece reads as; NULL if that is not known, and it reads as its mask */
    const char *repeat; /* how to spell a fixed piece inside one of its neighbours; NULL if that cannot be done */
    const struct node *operand; /* the argument that a printf conversion stands for, if that is known */
    bool takes_commas;          /* an argument that is a macro's `...` */
};

/* A stretch of text and the bytes that spell it. If their lengths differ it is an escape, and cannot be split. */
struct segment {
    uint32_t begin, end;
    struct span spelling;
    const struct piece *piece;
};

struct embedding {
    GArray *pieces, *segments;
    GArray *lengths;      /* struct span: numbers in the host that state the text's size */
    uint32_t capacity;    /* the size that it must stay below, or 0 */
    uint32_t line_room;   /* the same for a line with its end */
    uint32_t most_lines;  /* or 0 */
    const char *veto;     /* why it must not change at all, or NULL */
    bool keeps_lines;     /* the host may pick lines by their numbers */
    bool loses_line_ends; /* the host may join its lines */
    bool adds_elements;   /* it is an array of lines that may get longer */
    bool splits_literals; /* a new line may become a literal of its own */
};

/* Takes the array of pieces, which must not be empty, into the arena. */
struct source *embedding_decode(struct arena *arena, GArray *pieces, const char *path);

void embedding_limit(struct embedding *embedding, int64_t capacity); /* keeps the least; 0 is none */

uint32_t text_longest_line(const GString *text); /* with its line end */
uint32_t text_line_count(const GString *text);
bool text_has_directive(struct source *text);
bool text_needs_line_ends(struct source *text); /* it has a directive or a line comment before its end */

/* Appends what a piece reads as. */
void piece_read(const struct piece *piece, GString *text);

/* The identifier that stands for a fixed piece. Pieces that are spelled alike have the same one. */
#define MASK_PREFIX "clm_piece_"
const char *piece_mask(const struct piece *piece);

/* The segment that holds a byte; NULL past the end. */
const struct segment *segment_at(const struct source *text, uint32_t offset);

/* The part of a segment's spelling that stands for [begin, end) of the text. */
struct span segment_spelling(const struct segment *segment, uint32_t begin, uint32_t end);

/* One edit that makes a byte array spell `after`, laid out as it is. Fails if the array holds comments. */
bool bytes_respell(const struct source *text, const GString *after, struct edit *edit);

#endif
