/* The headers of this folder as text, put into the rewriter when it is built. */
#ifndef CLMIGRATE_RULES_SUPPORT_H
#define CLMIGRATE_RULES_SUPPORT_H

struct support_file {
    const char *name, *text;
};

/* Ends with a row whose name is NULL. */
extern const struct support_file support_files[];

#endif
