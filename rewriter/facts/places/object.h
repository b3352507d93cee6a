/* Whether two expressions mean the same queue, buffer, kernel or mapped memory.
 *
 * Two kinds of evidence are weighed. Equal locations are the same object, as long as nothing has assigned them in
 * between. The values of facts/flow tell objects apart, and identify one that the program creates only once. */
#ifndef FACTS_PLACES_OBJECT_H
#define FACTS_PLACES_OBJECT_H

#include "facts/places/location.h"

struct object {
    struct location *location;
    const GPtrArray *values; /* struct value, without VALUE_UNKNOWN */
    bool may_be_unknown;
    bool goes_by_name; /* `relate` takes `a.input.memory` and `b.output.memory` for different objects */
};

/* From least to most alike, so that they can be compared. */
enum relation {
    RELATION_DISTINCT,
    RELATION_UNTOLD,  /* one comes from unseen code, and nothing connects it with the other */
    RELATION_SIBLING, /* slices of one parent */
    RELATION_MAYBE,   /* also a slice and its parent */
    RELATION_SAME,
};

bool type_is_queue(const struct type *type); /* of the C API or the bindings */
bool type_is_event(const struct type *type);
bool type_is_pointer_like(const struct type *type); /* `->` selects from it */
bool type_holds_svm(const struct type *type);       /* a container or smart pointer with a cl::SVMAllocator */
bool type_mentions(const struct type *type, const char *name); /* among its template arguments, however deep */

/* These give NULL for no node. */
struct object *object_at(struct project *project, struct moment handle);
struct object *object_behind(struct project *project, struct moment address);       /* the handle that it points at */
struct object *object_pointed_into(struct project *project, struct moment pointer); /* mapped or SVM memory */

/* These have no location. The values must live, unchanged, as long as the project. */
struct object *object_of_values(struct project *project, const GPtrArray *values);
struct object *object_of_any(struct project *project, const GPtrArray *objects);

/* `has_moved`: a location has been assigned since `a` was named. A NULL object is distinct from any other. */
enum relation relate(struct project *project, const struct object *a, const struct object *b, bool has_moved);

/* Whether two locations are one variable or field, of whichever object, or elements of it. */
bool locations_may_meet(const struct location *a, const struct location *b);

/* Its value, if it has just one, which stands for just one object; else NULL. */
struct value *object_only_value(struct project *project, const struct object *object);

/* The pointer that a call returns (struct object): by itself, then in each variable or field that it is put in. */
GPtrArray *objects_of_result(struct project *project, struct moment call);

/* Whether an assignment, other than the call's own, puts something else where one of those is kept, or moves the index
 * that it is kept at. */
bool replaces_result(struct project *project, struct moment call, const GPtrArray *objects, struct moment assignment);

/* Whether it is surely an SVM allocation that the host may touch only while it is mapped. */
bool is_coarse_grained(struct project *project, const struct object *memory);

/* The value of one kind that a call makes, or NULL. */
struct value *value_made_by(struct project *project, struct moment call, enum value_kind kind);

/* Whether a value may be kept anywhere but in local variables. */
bool value_is_stored(struct project *project, const struct value *value);

/* The local, of a class with a destructor, that alone holds an object, which therefore ends with it; or NULL. */
const struct location *object_owner(struct project *project, const struct object *object);

#endif
