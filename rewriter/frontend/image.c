/* Each `pass_` function both writes and reads its part, so the two directions cannot drift apart.
 *
 * All numbers are variable-length. A name, type or symbol is its position in a table, from 1, with 0 for NULL; a
 * position one past the table's end adds an entry. A new name is spelled out on the spot. New types and symbols wait
 * until the nodes are done, so that a long chain of them needs no recursion. */
#include "frontend/image.h"

#include "frontend/limits.h"
#include "frontend/pruning.h"
#include "model/roots.h"

#include <string.h>
#include <xxhash.h>

struct table {
    GPtrArray *entries;
    GHashTable *positions; /* only when writing */
    unsigned done;
};

struct codec {
    GByteArray *output; /* NULL when reading */
    const uint8_t *next, *end;
    bool is_damaged;
    struct arena *arena, *scratch; /* nodes are read into the second */
    GPtrArray *part;               /* the roots that were last read */
    struct unit *unit;
    struct table names, types, symbols, lists;
    uint32_t last_offset;
    struct image_reader reader;
    GHashTable *spares, *listed;    /* when writing; the second holds the symbols of the parts so far */
    GPtrArray *roots, *all_symbols; /* when reading: the unit's, with NULL for those of a later part */
};

static uint64_t pass_number(struct codec *codec, uint64_t value)
{
    if (codec->output) {
        uint8_t bytes[10];
        unsigned count = 0;
        for (uint64_t rest = value; rest || !count; rest >>= 7)
            bytes[count++] = (rest & 127) | (rest > 127 ? 128 : 0);
        g_byte_array_append(codec->output, bytes, count);
        return value;
    }
    value = 0;
    for (unsigned shift = 0; codec->next < codec->end && shift < 64 && !codec->is_damaged; shift += 7) {
        value |= (uint64_t)(*codec->next & 127) << shift;
        if (*codec->next++ < 128)
            return value;
    }
    codec->is_damaged = true;
    return 0;
}

static uint64_t pass_bounded(struct codec *codec, uint64_t value, uint64_t most)
{
    value = pass_number(codec, value);
    codec->is_damaged |= value > most;
    return value > most ? 0 : value;
}

/* Each item takes a byte at least, which bounds what a damaged count can allocate. */
static uint32_t pass_count(struct codec *codec, uint32_t count)
{
    return pass_bounded(codec, count, codec->output ? UINT32_MAX : (uint64_t)MAX(codec->end - codec->next - 1, 0));
}

static void pass_flags(struct codec *codec, bool *const *flags, unsigned count)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < count; i++)
        bits |= (uint64_t)*flags[i] << i;
    bits = pass_number(codec, bits);
    for (unsigned i = 0; i < count; i++)
        *flags[i] = bits >> i & 1;
}

static const char *pass_bytes(struct codec *codec, struct arena *arena, const char *bytes, uint32_t *size)
{
    *size = pass_count(codec, *size);
    if (codec->output) {
        g_byte_array_append(codec->output, (const uint8_t *)bytes, *size);
        return bytes;
    }
    codec->is_damaged |= *size > (size_t)(codec->end - codec->next);
    *size = codec->is_damaged ? 0 : *size;
    codec->next += *size;
    return arena_copy(arena, (const char *)codec->next - *size, *size);
}

/* Passes an entry's position. A new one is added: when reading, as `size` zeroed bytes, or as a stand-in if that is 0.
 */
static void *pass_entry(struct codec *codec, struct table *table, const void *entry, size_t size)
{
    unsigned position = 0, fresh = table->entries->len + 1;
    if (codec->output && entry) {
        position = GPOINTER_TO_UINT(g_hash_table_lookup(table->positions, entry));
        if (!position)
            g_hash_table_insert(table->positions, (void *)entry, GUINT_TO_POINTER(position = fresh));
    }
    position = pass_bounded(codec, position, fresh);
    if (position == fresh)
        g_ptr_array_add(table->entries, codec->output ? (void *)entry : size ? arena_allocate(codec->arena, size) : "");
    return position ? table->entries->pdata[position - 1] : NULL;
}

static void pass_name(struct codec *codec, const char **name, bool is_required)
{
    struct table *names = &codec->names;
    *name = pass_entry(codec, names, *name, 0);
    if (names->done < names->entries->len) {
        uint32_t size = strlen(*name);
        *name = g_intern_string(pass_bytes(codec, codec->scratch, *name, &size));
        names->entries->pdata[names->done++] = (char *)*name;
    }
    codec->is_damaged |= is_required && !*name;
}

static void pass_type(struct codec *codec, struct type **type, bool is_required)
{
    *type = pass_entry(codec, &codec->types, *type, sizeof **type);
    codec->is_damaged |= is_required && !*type;
}

static void pass_symbol(struct codec *codec, struct symbol **symbol)
{
    *symbol = pass_entry(codec, &codec->symbols, *symbol, sizeof **symbol);
}

static void pass_source(struct codec *codec, struct source **source)
{
    const GPtrArray *sources = codec->unit->sources;
    unsigned index = 0;
    bool is_known = *source && g_ptr_array_find((GPtrArray *)sources, *source, &index);
    index = pass_bounded(codec, is_known ? index + 1 : 0, sources->len);
    *source = index ? sources->pdata[index - 1] : NULL;
}

/* A span begins near the one before, so the difference is passed, with its sign in the lowest bit. */
static void pass_span(struct codec *codec, struct span *span)
{
    pass_source(codec, &span->source);
    if (!span->source)
        return;
    uint32_t step = span->begin - codec->last_offset;
    step = pass_number(codec, (uint32_t)(step << 1) ^ (0 - (step >> 31)));
    codec->last_offset = span->begin = codec->last_offset + ((step >> 1) ^ (0 - (step & 1)));
    codec->is_damaged |= span->begin > span->source->size;
    span->end = span->begin + pass_bounded(codec, span->end - span->begin, span->source->size - span->begin);
}

/* Passes the length of a list. When reading, gives it that many items of `size` zeroed bytes, or NULLs. */
static unsigned pass_length(struct codec *codec, GPtrArray *list, size_t size)
{
    unsigned length = pass_count(codec, list->len);
    while (list->len < length)
        g_ptr_array_add(list, size ? arena_allocate(codec->arena, size) : NULL);
    return length;
}

/* A list of types or symbols, which several types may share. */
static void pass_entries(struct codec *codec, GPtrArray **list, struct table *table, size_t size)
{
    struct table *lists = &codec->lists;
    *list = pass_entry(codec, lists, *list, 0);
    if (!*list || lists->done == lists->entries->len)
        return;
    if (!codec->output)
        lists->entries->pdata[lists->done] = *list = arena_list(codec->arena);
    lists->done++;
    for (unsigned i = 0, length = pass_length(codec, *list, 0); i < length; i++) {
        (*list)->pdata[i] = pass_entry(codec, table, (*list)->pdata[i], size);
        codec->is_damaged |= !(*list)->pdata[i];
    }
}

static void pass_type_fields(struct codec *codec, struct type *type)
{
    type->kind = pass_bounded(codec, type->kind, TYPE_IMAGE);
    type->space = pass_bounded(codec, type->space, SPACE_GENERIC);
    pass_name(codec, &type->name, true);
    pass_name(codec, &type->alias, false);
    pass_type(codec, &type->element, type->kind >= TYPE_POINTER && type->kind <= TYPE_VECTOR);
    pass_entries(codec, &type->arguments, &codec->types, sizeof(struct type));
    pass_entries(codec, &type->bases, &codec->types, sizeof(struct type));
    pass_entries(codec, &type->fields, &codec->symbols, sizeof(struct symbol));
    type->size = (int64_t)pass_bounded(codec, type->size, INT64_MAX);
    type->alignment = (int64_t)pass_bounded(codec, type->alignment, INT64_MAX);
    type->count = (int64_t)pass_bounded(codec, type->count, INT64_MAX);
    bool *flags[] = {&type->is_const, &type->is_volatile, &type->is_signed, &type->is_union, &type->is_system};
    pass_flags(codec, flags, G_N_ELEMENTS(flags));
}

static void pass_symbol_fields(struct codec *codec, struct symbol *symbol)
{
    symbol->kind = pass_bounded(codec, symbol->kind, SYMBOL_LABEL);
    pass_name(codec, &symbol->name, true);
    pass_name(codec, &symbol->qualified, true);
    pass_name(codec, &symbol->key, false);
    pass_type(codec, &symbol->type, true);
    pass_type(codec, &symbol->owner, false);
    pass_span(codec, &symbol->at);
    pass_span(codec, &symbol->declaration);
    pass_entries(codec, &symbol->overridden, &codec->symbols, sizeof(struct symbol));
    symbol->index = (int)pass_bounded(codec, symbol->index, INT_MAX);
    bool *flags[] = {&symbol->is_system,     &symbol->is_method,  &symbol->is_constructor,
                     &symbol->is_destructor, &symbol->is_virtual, &symbol->is_variadic,
                     &symbol->is_noreturn,   &symbol->is_kernel,  &symbol->is_instance};
    pass_flags(codec, flags, G_N_ELEMENTS(flags));
}

static bool has_its_shape(const struct node *node)
{
    static const uint8_t least_children[NODE_STATEMENTS + 1] = {
        [NODE_FUNCTION] = 1,  [NODE_IF] = 4,     [NODE_WHILE] = 2,  [NODE_DO] = 2,    [NODE_FOR] = 4,
        [NODE_FOR_RANGE] = 3, [NODE_SWITCH] = 2, [NODE_CASE] = 2,   [NODE_LABEL] = 1, [NODE_RETURN] = 1,
        [NODE_TRY] = 1,       [NODE_MEMBER] = 1, [NODE_PAREN] = 1,  [NODE_CAST] = 1,  [NODE_UNARY] = 1,
        [NODE_BINARY] = 2,    [NODE_ASSIGN] = 2, [NODE_CHOICE] = 3, [NODE_INDEX] = 2, [NODE_SWIZZLE] = 1,
        [NODE_CALL] = 1,      [NODE_ENTRY] = 1,  [NODE_DELETE] = 1, [NODE_THROW] = 1, [NODE_VA_ARG] = 1,
        [NODE_STATEMENTS] = 1};
    static const bool needs_symbol[NODE_STATEMENTS + 1] = {
        [NODE_FUNCTION] = true, [NODE_VARIABLE] = true, [NODE_LABEL] = true, [NODE_NAME] = true,
        [NODE_MEMBER] = true,   [NODE_ENTRY] = true,    [NODE_LAMBDA] = true};
    return node->count >= least_children[node->kind] && (node->symbol || !needs_symbol[node->kind]) &&
           node->expansion.source && (node->place == PLACE_NONE || node->spelling.source);
}

static void pass_node_fields(struct codec *codec, struct node *node)
{
    bool has_text = node->text, defines = node->symbol && node->symbol->definition == node;
    bool is_plain = node->spelling.source && span_equal(node->spelling, node->expansion);
    bool has_value = node->has_value;
    pass_flags(codec, (bool *[]){&has_value, &has_text, &defines, &is_plain}, 4);
    node->has_value = has_value;
    node->kind = pass_bounded(codec, node->kind, NODE_STATEMENTS);
    node->op = pass_bounded(codec, node->op, OP_OTHER);
    node->place = pass_bounded(codec, node->place, PLACE_MACRO);
    if (node->has_value)
        node->value = (int64_t)pass_number(codec, node->value);
    if (has_text)
        node->text = pass_bytes(codec, codec->arena, node->text, &node->text_size);
    pass_type(codec, &node->type, true);
    pass_symbol(codec, &node->symbol);
    if (defines && node->symbol)
        node->symbol->definition = node;
    pass_span(codec, &node->expansion);
    if (is_plain)
        node->spelling = node->expansion;
    else
        pass_span(codec, &node->spelling);
    pass_span(codec, &node->name);
    node->count = pass_count(codec, node->count);
    node->unit = codec->unit;
    codec->is_damaged |= !has_its_shape(node);
}

static void pass_node(struct codec *codec, struct node *node, unsigned depth)
{
    pass_node_fields(codec, node);
    codec->is_damaged |= depth > 2 * NESTING_LIMIT;
    if (!codec->output && node->count && !codec->is_damaged)
        node->children = ARENA_ARRAY(codec->scratch, struct node *, node->count);
    for (unsigned i = 0; i < node->count && !codec->is_damaged; i++) {
        if (!codec->output)
            node->children[i] = ARENA_NEW(codec->scratch, struct node);
        node->children[i]->parent = node;
        pass_node(codec, node->children[i], depth + 1);
    }
}

static void pass_records(struct codec *codec, struct unit *unit)
{
    pass_length(codec, unit->macro_uses, sizeof(struct macro_use));
    FOR_EACH (struct macro_use *, use, unit->macro_uses) {
        pass_name(codec, &use->name, true);
        pass_span(codec, &use->invocation);
        pass_span(codec, &use->definition);
    }
    pass_length(codec, unit->inclusions, sizeof(struct inclusion));
    FOR_EACH (struct inclusion *, inclusion, unit->inclusions) {
        pass_span(codec, &inclusion->directive);
        pass_name(codec, &inclusion->written, true);
        pass_name(codec, &inclusion->path, false);
        pass_source(codec, &inclusion->source);
    }
    pass_length(codec, unit->diagnostics, sizeof(struct diagnostic));
    FOR_EACH (struct diagnostic *, diagnostic, unit->diagnostics) {
        pass_span(codec, &diagnostic->at);
        pass_name(codec, &diagnostic->message, true);
        diagnostic->is_error = pass_number(codec, diagnostic->is_error);
    }
    GPtrArray *span_lists[] = {unit->skipped, unit->templates};
    for (size_t i = 0; i < G_N_ELEMENTS(span_lists); i++) {
        pass_length(codec, span_lists[i], sizeof(struct span));
        FOR_EACH (struct span *, span, span_lists[i])
            pass_span(codec, span);
    }
}

static void pass_sources(struct codec *codec)
{
    GPtrArray *sources = codec->unit->sources;
    for (unsigned i = 0, length = pass_length(codec, sources, 0); i < length && !codec->is_damaged; i++) {
        struct source *source = sources->pdata[i];
        const char *path = source ? source->path : NULL;
        pass_name(codec, &path, true);
        if (!source && path)
            source = sources->pdata[i] = codec->reader.find(codec->reader.context, path);
        uint64_t hash = source ? XXH3_64bits(source->bytes, source->size) : 0;
        codec->is_damaged |= !source || pass_number(codec, hash) != hash;
    }
}

static void pass_waiting_fields(struct codec *codec)
{
    struct table *types = &codec->types, *symbols = &codec->symbols;
    while (!codec->is_damaged && (types->done < types->entries->len || symbols->done < symbols->entries->len)) {
        if (types->done < types->entries->len)
            pass_type_fields(codec, types->entries->pdata[types->done++]);
        else
            pass_symbol_fields(codec, symbols->entries->pdata[symbols->done++]);
    }
}

static bool is_spare(const struct codec *codec, const struct node *root)
{
    return codec->spares && g_hash_table_contains(codec->spares, root);
}

static void pass_roots(struct codec *codec, bool of_spares)
{
    for (unsigned i = 0; i < codec->roots->len && !codec->is_damaged; i++) {
        void **root = &codec->roots->pdata[i];
        if (!pass_number(codec, codec->output && is_spare(codec, *root) == of_spares))
            continue;
        if (!codec->output)
            *root = ARENA_NEW(codec->scratch, struct node);
        g_ptr_array_add(codec->part, *root);
        pass_node(codec, *root, 0);
        codec->is_damaged |= !((struct node *)*root)->symbol;
    }
}

/* A part lists the symbols that it has mentioned, and the last part all the others. */
static void pass_symbols(struct codec *codec, bool is_last)
{
    for (unsigned i = 0; i < codec->all_symbols->len && !codec->is_damaged; i++) {
        struct symbol **symbol = (struct symbol **)&codec->all_symbols->pdata[i];
        bool is_listed = codec->output && (is_last || g_hash_table_contains(codec->symbols.positions, *symbol)) &&
                         g_hash_table_add(codec->listed, *symbol);
        if (pass_number(codec, is_listed))
            pass_symbol(codec, symbol);
    }
}

static void copy_present(GPtrArray *list, const GPtrArray *with_gaps)
{
    g_ptr_array_set_size(list, 0);
    for (unsigned i = 0; i < with_gaps->len; i++)
        if (with_gaps->pdata[i])
            g_ptr_array_add(list, with_gaps->pdata[i]);
}

static void pass_part(struct codec *codec, bool of_spares)
{
    codec->part = arena_list(codec->scratch);
    pass_roots(codec, of_spares);
    pass_waiting_fields(codec);
    pass_symbols(codec, of_spares || !codec->spares);
    pass_waiting_fields(codec);
    if (codec->output)
        return;
    copy_present(codec->unit->roots, codec->roots);
    copy_present(codec->unit->symbols, codec->all_symbols);
}

static void pass_spares(struct codec *codec)
{
    g_autoptr(GArray) spans = g_array_new(false, true, sizeof(struct span));
    FOR_EACH (const struct node *, root, codec->unit->roots)
        if (is_spare(codec, root))
            g_array_append_val(spans, root->expansion);
    g_array_set_size(spans, pass_count(codec, spans->len));
    for (unsigned i = 0; i < spans->len; i++)
        pass_span(codec, &g_array_index(spans, struct span, i));
    const struct image_reader *reader = &codec->reader;
    if (!spans->len || codec->is_damaged)
        return;
    if (!reader->choose_spares) {
        pass_part(codec, true);
        return;
    }
    GHashTable *needed = span_table(codec->scratch);
    reader->choose_spares(reader->context, codec->unit, spans, needed);
    if (g_hash_table_size(needed)) {
        pass_part(codec, true);
        if (!codec->is_damaged)
            prune_spares(codec->arena, codec->unit, codec->part, needed);
        return;
    }
    codec->next = MAX(codec->next, codec->end - 1);
    for (unsigned i = 0; i < spans->len; i++)
        unit_omit(codec->arena, codec->unit, g_array_index(spans, struct span, i));
}

static void pass_unit(struct codec *codec)
{
    struct table *tables[] = {&codec->names, &codec->types, &codec->symbols, &codec->lists};
    struct arena *scratch = codec->scratch = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = (struct table){arena_list(scratch), arena_table(scratch), 0};
    struct unit *unit = codec->unit;
    codec->listed = arena_table(scratch);
    codec->roots = codec->output ? unit->roots : arena_list(scratch);
    codec->all_symbols = codec->output ? unit->symbols : arena_list(scratch);
    pass_sources(codec);
    pass_name(codec, &unit->failure, false);
    pass_length(codec, codec->roots, 0);
    pass_length(codec, codec->all_symbols, 0);
    pass_records(codec, unit);
    pass_part(codec, false);
    pass_spares(codec);
    if (!codec->output && !codec->is_damaged)
        roots_adopt(codec->arena, unit);
    arena_free(scratch);
}

GBytes *image_write(struct unit *unit, GHashTable *spares)
{
    struct codec codec = {.output = g_byte_array_new(), .unit = unit, .spares = spares};
    pass_unit(&codec);
    pass_number(&codec, 0);
    return g_byte_array_free_to_bytes(codec.output);
}

bool image_read(struct arena *arena, GBytes *image, struct unit *unit, struct image_reader reader)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(image, &size);
    if (!size)
        return false;
    struct codec codec = {.next = bytes, .end = bytes + size, .arena = arena, .unit = unit, .reader = reader};
    pass_unit(&codec);
    return pass_number(&codec, 0) == 0 && !codec.is_damaged && codec.next == codec.end;
}
